import pickle
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from support import refused, topic_frame

import histsem as hs
from histsem.text import cooccurrence
from histsem.text.controls import shuffle

pytestmark = pytest.mark.filterwarnings("ignore:Weak periods")
SMALL = {"dimensions": 8, "min_count": 5}


def same_vectors(a, b):
    assert a.periods == b.periods
    for period in a.periods:
        pd.testing.assert_frame_equal(a.vocabulary(period), b.vocabulary(period))
        np.testing.assert_allclose(a.vectors(period), b.vectors(period), atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_fast_tokens_and_concordance_equal_the_definition(seed):
    pieces = [*"aAbtTn  \n.,'’-_—«9ßſİΣé\xad\xa0\0", "e\u0301", "हि", "n't", "ﬁ"]
    rng = np.random.default_rng(seed)
    texts = [
        "".join(pieces[i] for i in rng.integers(len(pieces), size=n)) for n in (0, 3000, 1, 500)
    ]
    corpus = hs.read_corpus(pd.DataFrame({"year": 1850, "text": texts}))
    for row, text in enumerate(texts):
        assert corpus.words[corpus.tokens(row)].tolist() == hs.tokenize(text)
    for word, uses in Counter(w for text in texts for w in hs.tokenize(text)).most_common(25):
        assert len(hs.concordance(corpus, word)) == uses, word


def test_concordance_table():
    frame = pd.DataFrame(
        {"id": ["b", "a"], "year": [1900, 1850], "text": ["Gay, gay\nnosegay", "so gay."]}
    )
    corpus = hs.read_corpus(frame)
    rows = [
        [1850, "a", "so", "gay", "."],
        [1900, "b", "", "Gay", ", ga"],
        [1900, "b", "ay,", "gay", "nos"],
    ]
    assert hs.concordance(corpus, "GAY", width=4).values.tolist() == rows
    assert hs.concordance(corpus, "gay", width=4, limit=2).values.tolist() == rows[::2]
    assert hs.concordance(corpus, "gay", years=(1700, 1800)).shape == (0, 5)
    assert pickle.loads(pickle.dumps(corpus)).text(1) == "so gay."
    with refused("nosegay"):
        hs.concordance(corpus, "nosegy")


def test_ppmi_svd_equals_a_plain_loop(monkeypatch):
    monkeypatch.setattr(cooccurrence, "_CHUNK", 1000)
    frame = topic_frame(years=[1850])
    emb = hs.train(hs.read_corpus(frame), dimensions=10, window=3, min_count=210)
    uses = Counter(" ".join(frame["text"]).split())
    assert emb.vocabulary(1850)["count"].to_dict() == {w: n for w, n in uses.items() if n >= 210}
    assert 20 < len(emb.words(1850)) < len(uses)
    rows, counts = (
        {w: i for i, w in enumerate(emb.words(1850))},
        np.zeros([len(emb.words(1850))] * 2),
    )
    for words in frame["text"].str.split():
        for i, word in enumerate(words):
            for other in words[max(0, i - 3) : i] + words[i + 1 : i + 4]:
                if word in rows and other in rows:
                    counts[rows[word], rows[other]] += 1
    contexts = counts.sum(0) ** 0.75 / (counts.sum(0) ** 0.75).sum()
    u, s, _ = np.linalg.svd(np.log(np.maximum(counts / counts.sum(1)[:, None] / contexts, 1)))
    expected = u[:, :10] * s[:10] ** 0.5
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    np.testing.assert_allclose(
        emb.vectors(1850) @ emb.vectors(1850).T, expected @ expected.T, atol=2e-3
    )


@pytest.mark.parametrize("method", ["ppmi", "sgns"])
def test_training_is_repeatable_and_finds_the_topics(method):
    if method == "sgns":
        pytest.importorskip("gensim")
    corpus = hs.read_corpus(topic_frame(documents=120), pos={"a1": "nn"})
    emb = hs.train(corpus, method=method, **SMALL)
    same_vectors(emb, hs.train(corpus, method=method, n_jobs=1, **SMALL))
    assert {word[0] for word in hs.neighbors(emb, "a1", 1860, 8)["word"]} == {"a"}
    assert (emb.settings["method"], emb.aligned) == (method, True)
    assert emb.vocabulary(1850)["pos"].dropna().to_dict() == {"a1": "NOUN"}


@pytest.mark.parametrize("seed", range(10))
def test_shuffling_keeps_sizes_and_uses_everything(seed):
    rng = np.random.default_rng(seed)
    sizes = np.r_[rng.integers(5000, 10_000, 30), rng.integers(1, 200, 2000)]
    targets = [sizes[:30].sum(), sizes[30:-1].sum(), sizes[-1]]
    piles = shuffle(sizes, targets, rng)
    assert sorted(np.concatenate(piles)) == list(range(len(sizes))) and min(map(len, piles)) > 0
    np.testing.assert_allclose([sizes[pile].sum() for pile in piles], targets, rtol=0.06)
    assert 5 < (piles[0] < 30).sum() < 27


def test_periods_from_a_result_and_what_is_left_out():
    corpus = hs.read_corpus(topic_frame(years=[1851, 1868, 1873, 1889]))
    series = hs.bin_series(pd.Series({1851: 1, 1868: 1.1, 1873: 5, 1889: 5.1}), 10)
    emb = hs.train(corpus, hs.vnc(series).cut(2), **SMALL)
    assert emb.summary()[["start", "end", "n_documents"]].values.tolist() == [
        [1851, 1868, 20],
        [1873, 1889, 20],
    ]
    with pytest.warns(hs.HistsemWarning, match="30 documents fall in none"):
        hs.train(corpus, {1850: (1850, 1859)}, **SMALL)
    with refused("overlap"):
        hs.train(corpus, {1850: (1850, 1870), 1870: (1870, 1890)})
    with refused("No documents", "1700"):
        hs.train(corpus, {1700: (1700, 1710)})
    with refused("Period 1850 is too thin", "min_count"):
        hs.train(corpus)
