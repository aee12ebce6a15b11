from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import refused, topic_frame

import histsem as hs
from histsem.text.query import find

HALVES = {1790: (1790, 1909), 1910: (1910, 2100)}
SMALL = {"dimensions": 6, "min_count": 5, "k": 10}


@pytest.fixture(scope="module", params=[1, 2])
def control(request):
    """The bounds below leave room for any seed. benchmarks/calibration.py measures the rates."""
    return hs.shuffle_dates(hs.datasets.state_of_the_union(), HALVES, seed=request.param)


def test_few_false_alarms_in_any_frequency_band(control):
    tests = hs.significance(control, (1790, 1910), HALVES, seed=111, min_count=40)
    alarms = tests["p_value"] < 0.05
    bands = alarms.groupby([tests["measure"], pd.qcut(tests["frequency"], 3)], observed=True).mean()
    assert 0.02 < alarms.mean() < 0.08 and len(bands) == 6 and bands.max() < 0.12
    assert (tests["q_value"] < 0.05).mean() < 0.005


def test_planted_swaps_are_found(control):
    planted, truth = hs.plant_changes(control, 1910)
    tests = hs.significance(planted, (1790, 1910), HALVES, seed=111, min_count=40)
    found = tests.query("q_value < 0.05 and measure == 'global'")["word"].isin(truth["word"])
    assert len(truth) == 20 and found.sum() >= 14 and found.mean() > 0.7
    local = tests.query("measure == 'local'")
    gold = local["word"].isin(truth["word"]).set_axis(local["word"])
    assert hs.evaluate(local, gold)["auc"] > 0.95


@pytest.mark.filterwarnings("ignore:Weak periods")
def test_observed_scores_are_those_of_train_and_change():
    corpus = hs.read_corpus(topic_frame())
    tests = hs.significance(corpus, (1850, 1860), shuffles=3, **SMALL).pivot(
        index="word", columns="measure", values="observed"
    )
    scores = (
        hs.change(hs.train(corpus, dimensions=6, min_count=5), k=10).set_index("word").sort_index()
    )
    np.testing.assert_allclose(tests["global"], scores["global_change"], atol=1e-4)
    # Rounding can swap a tenth neighbour for an eleventh.
    assert np.isclose(tests["local"], scores["local_change"], atol=1e-5).mean() > 0.95


@pytest.mark.parametrize("seed", range(4))
def test_few_documents_need_passages(seed):
    frame = topic_frame(seed, documents=2, length=20_000)
    corpus, _ = hs.plant_changes(hs.read_corpus(frame), 1860, [("a1", "b1")])
    with refused("1 and 1 documents", "passages"):
        hs.significance(corpus, (1850, 1860))
    tests = hs.significance(corpus, (1850, 1860), unit="passages", **SMALL)
    assert set(tests.query("measure == 'global'")["word"][:8]) >= {"a1", "b1"}
    assert tests.equals(hs.significance(corpus, (1850, 1860), unit="passages", **SMALL))


def test_fragments_of_words_are_not_ranked():
    emb = hs.train(hs.datasets.state_of_the_union(), HALVES, min_count=50)
    assert "s" in hs.change(emb)["word"].tolist()
    assert "s" not in hs.top_changes(emb, n=None)["word"].tolist()


def test_planting_changes_only_later_uses_at_the_rate():
    corpus = hs.read_corpus(
        pd.DataFrame({"year": [1850, 1900], "text": ["a b c", "a " * 2000 + "c"]})
    )
    planted, _ = hs.plant_changes(corpus, 1900, [("a", "b")], rate=0.25)
    b, c = (find(planted, word).counts(planted) for word in "bc")
    assert c.tolist() == [1, 1] and b[0] == 1 and find(corpus, "b").counts(corpus)[1] == 0
    assert 430 < b[1] == len(hs.concordance(planted, "b")) - 1 < 570


def test_bootstrap_separates_a_changed_word_from_a_stable_one():
    corpus, _ = hs.plant_changes(hs.read_corpus(topic_frame()), 1860, [("a1", "b1")])
    result = hs.bootstrap(corpus, ["a1", "c1"], (1850, 1860), **SMALL | {"k": 14})
    scores = result.scores.set_index(["measure", "word"]).loc["global"]
    assert scores.loc["c1", "high"] < scores.loc["a1", "low"] < scores.loc["a1", "observed"]
    near = result.neighbors.query("word == 'c1'")
    stability = near.groupby(near["neighbor"].str[0] == "c")["stability"].mean()
    assert stability[True] == 1 and stability[False] < 0.7


def test_adjusted_ranking_is_not_led_by_rare_words_and_gay_stands_clear():
    emb, control = (hs.datasets.embeddings("english-then-now", control=c) for c in (False, True))
    raw, adjusted = (hs.top_changes(emb, control=control, adjust=a, n=None) for a in (False, True))
    assert raw["score"].is_monotonic_decreasing and adjusted["z"].is_monotonic_decreasing
    assert raw["score"].corr(raw["frequency"], method="spearman") < -0.25
    assert abs(adjusted["z"].corr(adjusted["frequency"], method="spearman")) < 0.1
    assert adjusted.set_index("word").loc["gay", "z"] > 2
    assert hs.change(emb, "gay")["local_change"][0] > hs.change(control)["local_change"].quantile(
        0.995
    )


def test_evaluate_reads_semeval_files():
    Path("gold.txt").write_text("a_nn\t0.9\nb_vb\t0.1\nc_nn\t0.5\nd_nn\t0.2\nlost_nn\t0.3\n")
    result = hs.evaluate({"a": 4, "b": 1, "c": 2, "d": 3}, "gold.txt")
    assert (result["spearman"], result["n_scored"], result["missing"]) == (
        pytest.approx(0.8),
        4,
        ["lost_nn"],
    )
    with refused("several rows"):
        hs.evaluate(hs.change(hs.datasets.embeddings(), "horse"), "gold.txt")
