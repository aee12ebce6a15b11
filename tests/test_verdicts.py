"""A result is right, or says that it cannot be had. benchmarks/calibration.py checks at scale."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from support import dated, refused, shared, topic_frame

import histsem as hs

pytestmark = pytest.mark.filterwarnings("ignore:Weak periods")
GROWTH = {"equal": np.ones(10), "growing": np.geomspace(0.1, 3, 10)}
GROWTH["shrinking"] = GROWTH["growing"][::-1]


@pytest.mark.parametrize("growth", GROWTH)
@pytest.mark.parametrize("weights", [None, "clauses"])
def test_small_texts_are_no_period(growth, weights):
    rng, clauses = np.random.default_rng(0), np.repeat(GROWTH[growth] * 500, 2).astype(int)
    p_values = []
    for _ in range(400):
        table = dated(rng.binomial(clauses[:, None], [0.1, 0.3, 0.5]) / clauses[:, None])
        found = hs.segment(table.assign(clauses=clauses), weights=weights, shuffles=99)
        p_values.append(found.p_value)
    assert np.mean(np.array(p_values) < 0.05) <= 0.08
    table.iloc[10:] += 0.3
    assert hs.segment(table.assign(clauses=clauses), weights=weights).cuts.tolist() == [10]


@pytest.mark.parametrize("growth", ["growing", "shrinking"])
def test_a_corpus_that_only_grows_has_no_stages_of_meaning(growth):
    speeches = hs.datasets.state_of_the_union()
    words = speeches.words.to_numpy()[np.concatenate([*map(speeches.tokens, range(len(speeches)))])]
    years = np.repeat(range(1800, 1900, 10), (np.sqrt(GROWTH[growth]) * 800).astype(int))
    chunks = np.random.default_rng(0).permutation(words[: 200 * len(years)].reshape(-1, 200))
    corpus = hs.read_corpus(pd.DataFrame({"year": years, "text": map(" ".join, chunks)}))
    emb = hs.train(hs.plant_changes(corpus, 1850, [("war", "law")])[0], dimensions=50)
    shared_words = emb.words(1800).intersection(emb.words(1890))
    p_values = [hs.meaning_stages(emb, word).p_value for word in shared_words[::3][:80]]
    assert np.mean(np.array(p_values) < 0.05) <= 0.08
    assert hs.meaning_stages(emb, "war").boundaries == [1850]


def test_stages_are_marked_and_name_the_periods_without_the_word():
    rng, arrays = np.random.default_rng(0), {}
    words = ["year", *(f"{kind}{i}" for kind in "ab" for i in range(20))]
    base = np.eye(6)[[0] * 21 + [1] * 20]
    for period in range(1800, 1920, 10):
        base[0] = np.eye(6)[int(period >= 1870)]
        vectors = base + rng.normal(0, 0.05, base.shape)
        vectors[0] *= period != 1820
        arrays[period] = words, vectors
    stages = hs.meaning_stages(hs.Embeddings.from_arrays(arrays), "year", k=5)
    assert stages.names == ["1800-1860", "1870-1910"]
    assert [marks[0] for marks in stages.table["marked_by"]] == ["a", "b"]
    assert stages.left_out == [1820] and "no vector in 1820" in repr(stages)
    few = {period: (words[:15], vectors[:15]) for period, (_, vectors) in arrays.items()}
    assert "19 other words" in hs.meaning_stages(hs.Embeddings.from_arrays(few), "a1", k=5).untested


def test_too_little_to_test_does_not_read_as_no_change():
    step = dated(np.repeat([0, 9], 10)[:, None] + np.random.default_rng(0).random((20, 1)))
    for found, cause in [
        (hs.meaning_stages(hs.datasets.embeddings("english-then-now"), "gay"), "there are 2"),
        (hs.segment(dated([[1], [1.1], [100], [101], [99]])), "there are 5"),
        (hs.segment(dated([[1], [1.1], [100], [101], [99]]), 2), "there are 5"),
        (hs.segment(step[9:]), "one side"),
        (hs.segment(step, max_periods=1), "only one was allowed"),
        (hs.segment(step, min_texts=11), "a period needs 11"),
        (hs.segment(dated(step, [1200] * 20)), "1 different years"),
    ]:
        assert np.isnan(found.p_value) and found.shape == "untested"
        assert "could not be tested" in repr(found) and cause in found.untested
        assert "p =" not in repr(found) and "No division" not in repr(found)
    flat = hs.segment(dated(np.tile([0, 1], 10)[:, None]))
    assert (flat.shape, flat.untested) == ("flat", "") and "No division" in repr(flat)


def test_a_random_walk_is_not_steps():
    rng = np.random.default_rng(0)
    walks = (dated(rng.normal(size=(40, 1 + i % 3)).cumsum(axis=0)) for i in range(150))
    assert sum(hs.segment(walk, shuffles=99).shape == "steps" for walk in walks) <= 4


def test_periods_span_the_years_and_texts_of_their_data():
    speeches = hs.datasets.state_of_the_union()
    years = speeches.documents["year"]
    for period in (10, 50, {1790: (1700, 1945), 1946: (1946, 1992), 1993: (1993, 2100)}):
        series = hs.word_frequency(speeches, "slavery", period)
        for found in (
            hs.vnc(series).cut(2),
            hs.segment(pd.DataFrame({"a": series, "b": series**2}), 2),
            hs.vnc(hs.bin_series(series, 100)).cut(2),
        ):
            inside = years.groupby(found.label(years)).agg(["min", "max", "size"])
            assert found.table.values.tolist() == inside.values.tolist()
            assert f"{len(speeches)} texts in" in found.describe()
    assert hs.vnc(series).merges["end"].max() == years.max()
    centuries = hs.vnc(pd.Series({1500: 1, 1600: 2, 1700: 9})).cut(2)
    assert centuries.label([1700, 1701]).fillna(0).tolist() == [2, 0]
    with refused("1905", "1900-1909"):
        hs.Periods.from_boundaries(hs.word_frequency(speeches, "war"), [1905])


@pytest.mark.parametrize("word", ["name", "text", "title", "size", "weight", "year", "start"])
def test_any_word_can_be_a_feature(word):
    speeches = hs.datasets.state_of_the_union()
    table = pd.DataFrame({w: hs.word_frequency(speeches, w) for w in (word, "war")})
    plain = table.rename(columns={word: "x"})
    assert hs.vnc(table[word]).merges.equals(hs.vnc(plain["x"]).merges)
    np.testing.assert_array_equal(hs.segment(table, 3).summary(), hs.segment(plain, 3).summary())


def test_the_posters_stages_in_any_row_order():
    table = hs.read_features(shared("reference/diahclust/icelandic.txt"))
    for seed in range(30):
        found = hs.diahclust(table.sample(frac=1, random_state=seed), exclude="1830.HELLISMENN")
        assert found.periods.boundaries == [1250, 1475, 1650, 1883]


def test_stability_reorders_the_texts_of_a_year():
    values = np.random.default_rng(3).random((9, 4))
    years = np.array([1200, 1210, 1220, 1230, 1230, 1230, 1240, 1250, 1260])
    found = hs.diahclust(dated(values, years)).periods
    runs = [
        hs.diahclust(dated(values[[0, 1, 2, *order, 6, 7, 8]], years)).periods.boundaries
        for order in permutations([3, 4, 5])
    ]
    exact = [np.mean([boundary in run for run in runs]) for boundary in found.boundaries]
    assert min(exact) < 0.7
    np.testing.assert_allclose(hs.stability(found, 600).table["reordered"], exact, atol=0.07)


def test_one_cut_is_credited_to_one_boundary():
    values = np.random.default_rng(0).normal(0, 0.1, 21) + np.repeat([0, 5, 10], [10, 1, 10])
    table = hs.stability(hs.segment(dated(values[:, None]), 3)).table
    assert table["moved_by"].to_dict() == {1250: ["t10"], 1255: []}


def test_the_stability_of_noise_is_that_of_chance():
    rng = np.random.default_rng(0)
    results = (hs.stability(hs.segment(dated(rng.normal(size=(30, 3))), 3), 20) for _ in range(25))
    means = pd.concat(result.table for result in results).mean(numeric_only=True)
    for name in ("resampled", "leave_one_out"):
        assert means[name] == pytest.approx(means[f"{name}_shuffled"], abs=0.07)


def test_neighbour_stability_counts_only_resamples_with_the_word():
    frame = topic_frame()
    frame.loc[[0, 1], "text"] += " a1 a2 rare a3 a4" * 30
    options = {"k": 11, "dimensions": 8, "min_count": 5}
    near = hs.bootstrap(hs.read_corpus(frame), "rare", (1850, 1860), **options).neighbors
    assert near["n_resamples"].between(6, 18).all() and near["stability"].max() == 1


def test_bootstrap_intervals_cover_the_mean_of_other_samples():
    words = [f"{topic}{i}" for topic in "abcdef" for i in range(12)]
    options = {"between": (1850, 1860), "resamples": 3, "dimensions": 6}
    results = (hs.bootstrap(hs.read_corpus(topic_frame(s)), words, **options) for s in range(10))
    scores = pd.concat((result.scores for result in results), ignore_index=True)
    truth = scores.groupby(["word", "measure"])["observed"].transform("mean")
    assert truth.between(scores["low"], scores["high"]).mean() >= 0.95


@pytest.mark.parametrize("seed", range(2))
def test_a_control_trains_wherever_the_dated_corpus_does(seed):
    speeches = hs.datasets.state_of_the_union()
    sizes = hs.train(speeches, control=True, seed=seed).summary()["n_words"]
    np.testing.assert_allclose(sizes, speeches.summary()["n_words"], rtol=0.1)


def test_significance_of_chosen_words_on_any_number_of_threads():
    corpus = hs.read_corpus(topic_frame())
    options = {"between": (1850, 1860), "shuffles": 3, "dimensions": 8, "k": 10}
    everything = hs.significance(corpus, **options).set_index(["word", "measure"])
    one = hs.significance(corpus, words="A1", n_jobs=1, **options).set_index(["word", "measure"])
    assert len(one) == 2 and one["q_value"].equals(everything["p_value"][one.index])
    for mistake, cause in [({"words": "a111"}, "a11"), ({"n_jobs": 0}, "-1"), ({"dims": 8}, "dim")]:
        with refused(cause):
            hs.significance(corpus, **options, **mistake)


def test_three_words_in_the_right_order_are_no_proof():
    assert hs.evaluate({"a": 1, "b": 2, "c": 3}, {"a": 4, "b": 5, "c": 6})[
        "p_value"
    ] == pytest.approx(1 / 3)


def test_a_tokenizer_of_ones_own_leaves_the_quotations_alone():
    def stems(text):
        return [w.rstrip("s").replace("wa", "be") for w in hs.tokenize(text) if w != "the"]

    frame = pd.DataFrame({"year": [1850], "text": ["Aid to the States was up 25 percent."]})
    corpus = hs.read_corpus(frame, tokenizer=stems)
    assert hs.concordance(corpus, "state").values[0, 2:].tolist() == [
        "Aid to the", "States", "was up 25 percent.",
    ]  # fmt: skip
    assert hs.concordance(corpus, "be")["word"].tolist() == ["was"]
    unspaced = hs.read_corpus(frame.assign(text="去河边看船。"), tokenizer=lambda _: ["河边", "船"])
    assert hs.concordance(unspaced, "河边").values[0, 2:].tolist() == ["去", "河边", "看船。"]
