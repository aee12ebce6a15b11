"""Change in use: its definition, its error rates, and what it must not take for change."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import refused, shared

import histsem as hs
from histsem.semantics import dating, usage
from histsem.text import corpus as corpus_module
from histsem.vectors.contexts import contexts_of

PAIR, HALVES = (1850, 1900), {1790: (1790, 1899), 1900: (1900, 2100)}


def texts(seed=0, documents=60, topic=lambda row, rng: 0, length=60):
    """Runs of ten words of one topic. A third of those of the chosen topic hold the word x."""
    rng, rows = np.random.default_rng(seed), []
    for i in range(documents):
        row = {"year": PAIR[i % 2] + i // 2 % 10, "author": f"p{i % 14}", "genre": "ab"[i % 7 < 3]}
        words = []
        for run in rng.integers(6, size=length):
            words += [f"{'abcdef'[run]}{n}" for n in rng.integers(12, size=10)]
            if run == topic(row, rng) and rng.random() < 0.7:
                words[-5] = "x"
        rows.append(row | {"text": " ".join(words)})
    return hs.read_corpus(pd.DataFrame(rows))


def gains(row, rng):
    return int(row["year"] >= 1900 and rng.random() < 0.5)


def by_definition(corpus, word, unit=None, within=None, relative=True):
    space, cells = contexts_of(corpus, corpus.order), {}
    for row, facts in corpus.documents.iterrows():
        tokens = corpus.tokens(row)
        context = space.vectors[space.places[tokens]].astype(float)
        for at in np.flatnonzero(corpus.words[tokens] == word):
            around = [i for i in range(at - 4, at + 5) if i != at and 0 <= i < len(tokens)]
            use = sum((5 - abs(i - at)) / 20 * context[i] for i in around)
            side = cells.setdefault((facts.get(within), facts["year"] >= 1900), {})
            side.setdefault(facts.get(unit, row), []).append(use - relative * context.mean(axis=0))
    worth = {k: {u: len(x) / (0.9 + 0.1 * len(x)) for u, x in v.items()} for k, v in cells.items()}
    totals = {key: sum(units.values()) for key, units in worth.items()}
    heft = {g: 1 / (1 / totals[g, False] + 1 / totals[g, True]) for g, _ in cells}
    shift, errors = 0, {}
    for (genre, later), units in cells.items():
        weights = {name: worth[genre, later][name] / totals[genre, later] for name in units}
        mean = sum(weights[name] * np.mean(uses, axis=0) for name, uses in units.items())
        part = (1 if later else -1) * heft[genre] / sum(heft.values())
        shift += part * mean
        for name, uses in units.items():
            error = part * weights[name] * (np.mean(uses, 0) - mean) / np.sqrt(1 - weights[name])
            errors[name] = errors.get(name, 0) + error
    scatter = sum(np.outer(r, r) for r in errors.values())
    change = shift @ shift - scatter.trace()
    v = 2 * ((scatter**2).sum() - sum((r @ r) ** 2 for r in errors.values()))
    reach = 2 * np.sqrt(v + 4 * max(shift @ scatter @ shift - v / 2, 0))
    freedom, z = scatter.trace() ** 2 / (3 * v), change / np.sqrt(v)
    p = stats.chi2.sf(freedom + z * np.sqrt(2 * freedom), freedom)
    return [change, change - reach, change + reach, z, p]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"relative": False},
        {"unit": "author"},
        {"within": "genre"},
        {"unit": "author", "within": "genre"},
    ],
)
def test_the_fast_form_equals_the_definition(options, monkeypatch):
    monkeypatch.setattr(usage, "_CELLS", 700)
    monkeypatch.setattr(corpus_module, "_BATCH_WORDS", 9000)
    corpus = texts(topic=gains)
    documents = corpus.documents.assign(author=np.arange(60) // 3 % 11)  # of both periods
    corpus = dataclasses.replace(corpus, documents=documents)
    table = hs.usage_change(corpus, PAIR, **options).set_index("word")
    for word in ("x", "a0", "f11"):
        expected = by_definition(corpus, word, **options)
        np.testing.assert_allclose(table.loc[word].iloc[:5].astype(float), expected, 2e-3, 1e-5)
        evidence = hs.usage_evidence(corpus, word, PAIR, **options)
        np.testing.assert_allclose(evidence.test, expected, 2e-3, 1e-5)


def test_a_gained_sense_is_found_and_explained():
    corpus = texts(1, topic=gains)
    table, why = hs.usage_change(corpus), hs.usage_evidence(corpus, "x", n=6)
    assert table["word"][0] == "x" and table["low"][0] > table["high"][1:].median()
    assert {word[0] for word in table["word"][table["q_value"] < 0.01]} <= set("xab")  # its company
    topics = why.contexts.groupby("direction")["word"].agg(lambda words: {w[0] for w in words})
    assert topics.to_dict() == {"rose": {"b"}, "fell": {"a"}}
    assert [line[0] for line in why.lines["right"]] == list("aaabbb")
    assert why.lines["id"].is_unique and (why.lines["year"] >= 1900).tolist() == [0, 0, 0, 1, 1, 1]


def p_of_x(corpus, **options):
    return hs.usage_change(corpus, **options).set_index("word")["p_value"]["x"]


def test_comparing_within_genre_removes_a_change_of_genre():
    corpus = texts(2, 120, lambda row, rng: int(row["genre"] == "b"))
    table = corpus.documents
    mostly = (table["genre"] == "b") ^ (np.arange(120) % 5 == 0)
    corpus = dataclasses.replace(corpus, documents=table.assign(year=1850 + 50 * mostly))
    assert p_of_x(corpus) < 1e-4 and p_of_x(corpus, within="genre") > 0.05


def test_an_authors_habit_is_no_change_once_authors_are_the_units():
    habits = dict(zip((f"p{i}" for i in range(14)), [0, 0, 1, 1, 2, 3, 4, 5, 0, 1, 2, 2, 4, 3]))
    corpus = texts(3, 280, lambda row, rng: habits[row["author"]], length=30)
    assert p_of_x(corpus) < 1e-4 and p_of_x(corpus, unit="author") > 0.05


@pytest.mark.parametrize("early", [118, 25])
def test_p_values_agree_with_permutations_of_real_documents(early):
    """Over many permutations, a p-value that is right is spread evenly."""
    corpus, rng, runs = hs.datasets.state_of_the_union(), np.random.default_rng(5), []
    for _ in range(4):
        years = np.where(rng.permutation(len(corpus)) < early, *PAIR)
        permuted = dataclasses.replace(corpus, documents=corpus.documents.assign(year=years))
        runs.append(hs.usage_change(permuted))
    table = pd.concat(runs)
    bands = pd.qcut(table["frequency"].rank(), 3)
    assert (table["p_value"] < 0.05).groupby(bands, observed=True).mean().between(0.02, 0.07).all()
    assert stats.kstest(table["p_value"], "uniform").statistic < 0.08
    assert abs(table["z"].mean()) < 0.1 and (table["q_value"] < 0.05).mean() < 0.002


def test_half_swaps_in_real_text_are_found():
    timeless = hs.shuffle_dates(hs.datasets.state_of_the_union(), HALVES, seed=3)
    corpus, truth = hs.plant_changes(timeless, 1900, 20, rate=0.5, seed=3)
    table = hs.usage_change(corpus, period=HALVES)
    gold = table["word"].isin(truth["word"]).set_axis(table["word"])
    assert hs.evaluate(table, gold)["average_precision"] > 0.85


def test_too_little_evidence_is_refused_with_its_cause():
    corpus = texts()
    with refused("have 3 and 3 documents"):
        hs.usage_change(corpus, period=1)
    with refused("have 2 and 2 different values of genre"):
        hs.usage_change(corpus, unit="genre")
    with refused("No word has 9000 uses"):
        hs.usage_change(corpus, min_count=9000)
    with refused("“x x” cannot be tested"):
        hs.usage_evidence(corpus, "x x")
    with refused("too little text"):
        hs.usage_change(hs.read_corpus(corpus.details.assign(text=[f"w{i}" for i in range(60)])))
    odd = corpus.documents.assign(genre=["rare", None, *corpus.documents["genre"][2:]])
    with pytest.warns(hs.HistsemWarning, match="Left out, since their genre"):
        hs.usage_change(dataclasses.replace(corpus, documents=odd), within="genre")


@pytest.mark.parametrize("most_rows", [2000, 40])
def test_a_change_is_dated_from_documents_however_they_are_spread(most_rows, monkeypatch):
    monkeypatch.setattr(dating, "MAX_ROWS", most_rows)
    corpus = texts(4, 120, lambda row, rng: int(row["year"] >= 1903 and rng.random() < 0.5))
    stages = hs.meaning_stages(corpus, "x")
    assert stages.names == ["1850-1902", "1903-1909"] and stages.p_value < 0.01
    assert [marks[0] for marks in stages.table["marked_by"]] == ["a", "b"]
    assert stages.table["n_uses"].sum() == len(lines := hs.concordance(corpus, "x"))
    assert stages.table["n_texts"].sum() == lines["id"].nunique()
    assert hs.meaning_stages(corpus, "c3").shape == "flat"
    with refused("occurs in 2 different values of genre"):
        hs.meaning_stages(corpus, "x", unit="genre")


def test_the_bundled_table_is_what_the_function_gives():
    folder = shared("corpora/french-fiction/texts")
    corpus = hs.read_corpus([folder / "1850s.jsonl.xz", folder / "1860s.jsonl.xz"], pos="french")
    for relative in (True, False):
        fresh = hs.usage_change(corpus, min_count=50, relative=relative).set_index("word")
        stored = hs.datasets.usage("french-fiction", (1850, 1860), relative=relative)
        stored = stored.set_index("word").loc[fresh.index]
        assert list(stored) == list(fresh) and stored["pos"].to_csv() == fresh["pos"].to_csv()
        np.testing.assert_allclose(stored["z"], fresh["z"], rtol=0.06, atol=0.06)
        np.testing.assert_allclose(stored["frequency"], fresh["frequency"])
    assert len(hs.datasets.usage("french-fiction", (1850, 1900))) == 100


def test_the_contrast_of_usage_is_a_plain_mixed_model():
    table = hs.datasets.usage().query("pos in ('NOUN', 'VERB')")
    rows = table.assign(y=stats.zscore(table["change"], ddof=1), verb=table["pos"] == "VERB")
    model = hs.mixed_model("y ~ verb + np.log(frequency) + C(start)", rows, "word")
    estimate = hs.pos_contrast(table).loc["usage", "estimate"]
    assert estimate == pytest.approx(model.params.filter(like="verb").iloc[0], abs=1e-5)
