"""histsem beside other programs, on the same input, with a check that the answers agree."""

import json
import lzma
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from measure import CORPORA, best, header, row, seconds
from support import dated

import histsem as hs
from histsem._base.work import cores


def report(work, peer, ours, theirs, target=""):
    row(
        work,
        peer,
        seconds(ours),
        seconds(theirs),
        f"{theirs / ours:,.{2 if theirs < 10 * ours else 0}f}x",
        target,
    )


def change():
    import faiss
    from gensim.models import KeyedVectors
    from sklearn.neighbors import NearestNeighbors

    rng, words = np.random.default_rng(0), [f"w{i}" for i in range(50_000)]
    old = rng.standard_normal((50_000, 300), np.float32)
    arrays = {1850: (words, old), 1860: (words, old + rng.standard_normal(old.shape, np.float32))}
    fresh = [hs.Embeddings.from_arrays(arrays, aligned=True) for _ in range(5)]
    emb, asked = fresh[0], words[:4000]
    ours, _ = best(lambda: hs.change(fresh.pop(), asked), 5)
    spaces = [emb.vectors(period) for period in emb.periods]
    expected = [set(hs.neighbors(emb, word, 1860, 25)["word"]) for word in asked[:200]]

    def scikit(m):
        search = NearestNeighbors(n_neighbors=26, metric="cosine", algorithm="brute").fit(m)
        return search.kneighbors(m[:4000], return_distance=False)[:, 1:]

    def gensim(m):
        keyed = KeyedVectors(300)
        keyed.add_vectors(words, m)
        return [[int(w[1:]) for w, _ in keyed.most_similar(word, topn=25)] for word in asked]

    def flat(m):
        index = faiss.IndexFlatIP(300)
        index.add(m)
        return index.search(m[:4000], 26)[1][:, 1:]

    work = "`change`, cold: 4,000 words, 2 x 50,000 x 300"
    for peer, search, target in [
        ("scikit-learn's search", scikit, "3x"),
        ("gensim's `most_similar`", gensim, ""),
        ("faiss, flat", flat, ""),
    ]:
        theirs, found = best(
            lambda search=search: [search(m) for m in spaces], 1 if search is gensim else 3
        )
        assert np.mean([{words[i] for i in a} == b for a, b in zip(found[1], expected)]) > 0.98
        report(work, peer, ours, theirs, target)
        work = "the same"
    out = np.empty((1000, 50_000), np.float32)
    bare, _ = best(
        lambda: [
            np.matmul(block, m.T, out=out).shape for m in spaces for block in np.split(m[:4000], 4)
        ],
        5,
    )
    report(work, "the bare float32 products", ours, bare, "0.67x")


def mixed_model():
    import mixedlm
    import statsmodels.formula.api as smf

    rng, n = np.random.default_rng(0), 100_000
    word = rng.integers(10_000, size=n)
    data = pd.DataFrame(
        {"word": [f"w{i}" for i in word], "verb": word % 2, "x": rng.normal(size=n)}
    )
    data["decade"] = rng.integers(10, size=n) * 10 + 1850
    data["y"] = 0.2 * data["verb"] + data["x"] + rng.normal(size=10_000)[word] + rng.normal(size=n)
    formula, work = "y ~ verb + x + C(decade)", "`mixed_model`, 100,000 rows"
    ours, fit = best(lambda: hs.mixed_model(formula, data, "word"), 7)
    theirs, other = best(lambda: smf.mixedlm(formula, data, groups="word").fit(), 1)
    assert abs(other.params["verb"] - fit.params["verb"]) < 1e-4
    report(work, "statsmodels", ours, theirs, "50x")
    factors = data.assign(decade=data["decade"].astype(str))
    theirs, other = best(lambda: mixedlm.lmer("y ~ verb + x + decade + (1 | word)", factors))
    assert abs(other.fixef()["verb"] - fit.params["verb"]) < 1e-4
    report("the same", "`mixedlm`", ours, theirs, "5x")
    lme4("lmer(y ~ verb + x + factor(decade) + (1 | word), d)", data, ours, fit)


def lme4(call, data, ours, fit, target=""):
    if shutil.which("Rscript"):
        script = f"d <- read.csv('stdin'); library(lme4); t <- system.time(m <- {call}); "
        script += "cat(t[['elapsed']], fixef(m)[['x']])"
        answer = subprocess.check_output(
            ["Rscript", "-e", script], input=data.to_csv(), text=True, stderr=subprocess.DEVNULL
        )
        theirs, x = map(float, answer.split())
        assert abs(x - fit.params["x"]) < 1e-3
        report("the same", "lme4", ours, theirs, target)


def logistic():
    """x differs from token to token, so that no rows can be pooled."""
    import mixedlm

    rng, n = np.random.default_rng(0), 100_000
    text = rng.integers(1000, size=n)
    data = pd.DataFrame({"text": [f"t{i}" for i in text], "x": rng.normal(size=n)})
    data["century"] = rng.uniform(-3, 3, 1000)[text]
    odds = 0.5 * data["century"] + 0.3 * data["x"] + rng.normal(size=1000)[text]
    data["y"] = (rng.logistic(size=n) < odds).astype(int)
    ours, fit = best(lambda: hs.mixed_model("y ~ century + x", data, "text"), 7)
    formula = "y ~ century + x + (1 | text)"
    theirs, other = best(lambda: mixedlm.glmer(formula, data, family=mixedlm.families.Binomial()))
    assert abs(other.fixef()["x"] - fit.params["x"]) < 0.01
    report("Logistic `mixed_model`, 100,000 tokens in 1,000 texts", "`mixedlm`", ours, theirs, "4x")
    lme4(f"glmer({formula}, d, binomial)", data, ours, fit, "20x")


def skipgram(file):
    """With histsem's default dimensions, window and least count."""
    from gensim.models import Word2Vec
    from gensim.utils import simple_preprocess

    with open(file) as lines:
        books = [simple_preprocess(json.loads(line)["text"], min_len=1) for line in lines]
    pieces = [book[i : i + 10_000] for book in books for i in range(0, len(book), 10_000)]
    return Word2Vec(pieces, vector_size=100, window=4, min_count=20, sg=1, workers=cores()).wv


def plain_ppmi(file):
    """histsem's method, as one would write it with scikit-learn and SciPy."""
    from gensim.models import KeyedVectors
    from scipy import sparse
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import CountVectorizer

    split = CountVectorizer(token_pattern=r"[^\W\d_]+").build_analyzer()
    with open(file) as lines:
        tokens = [token for line in lines for token in split(json.loads(line)["text"])]
    ids, words = pd.factorize(np.array(tokens, object))
    common = np.bincount(ids) >= 20
    ids, n = (common.cumsum() - 1)[ids[common[ids]]], common.sum()
    counts = sum(
        sparse.csr_array((np.ones(len(ids) - gap, np.float32), (ids[gap:], ids[:-gap])), (n, n))
        for gap in range(1, 5)
    )
    counts = (counts + counts.T).tocoo()
    totals = counts.sum(axis=1)
    contexts = totals**0.75 / (totals**0.75).sum()
    counts.data = np.log(counts.data / totals[counts.row] / contexts[counts.col]).clip(0)
    counts.eliminate_zeros()
    svd = TruncatedSVD(100, algorithm="arpack", tol=1e-4)
    vectors = svd.fit_transform(counts.tocsr()) / svd.singular_values_**0.5
    keyed = KeyedVectors(100)
    keyed.add_vectors(list(words[common]), vectors)
    return keyed


def train():
    for language in ("english", "french", "german"):
        with tempfile.TemporaryDirectory() as folder:
            files = [Path(folder, f"{decade}s.jsonl") for decade in (1880, 1910)]
            for file in files:
                packed = CORPORA / f"{language}-fiction" / "texts" / f"{file.name}.xz"
                file.write_bytes(lzma.decompress(packed.read_bytes()))
            ours, emb = best(lambda: hs.train(hs.read_corpus(folder)))
            work = f"`read_corpus` and `train` at their defaults, 6M {language.title()} words"
            # By chance, lists of ten would share 0.02 words.
            for peer, make, least, target in [
                ("gensim's skip-gram: another method, unaligned", skipgram, 1, "15x"),
                ("the same method in scikit-learn and SciPy, unaligned", plain_ppmi, 7, "3x"),
            ]:
                theirs, (keyed, _) = best(partial(each, make, files), 1)
                shared = [
                    hs.neighbors(emb, word, 1880)["word"].isin(dict(keyed.most_similar(word))).sum()
                    for word in emb.words(1880)[:500]
                    if word in keyed
                ]
                assert np.mean(shared) > least, np.mean(shared)
                report(work, peer, ours, theirs, target)
                work = "the same"


def each(function, items):
    return list(map(function, items))


def vnc():
    from google_ngrams.vnc_helpers import _linkage_matrix

    series = pd.Series(np.random.default_rng(0).random(500).cumsum(), range(1500, 2000))
    ours, tree = best(lambda: hs.vnc(series), 20)
    # Its public class computes both costs; this is the function behind one of them.
    theirs, linkage = best(lambda: _linkage_matrix(series.index.to_numpy(), series.to_numpy()), 2)
    np.testing.assert_allclose(tree.merges["height"], linkage[:, 2], rtol=1e-6)
    report("`vnc`, 500 points", "`google-ngrams`", ours, theirs, "100x")


def diahclust():
    from scipy.cluster.hierarchy import cut_tree, linkage
    from scipy.spatial.distance import pdist, squareform
    from sklearn.metrics import silhouette_score

    values = np.random.default_rng(0).random((600, 6)) + np.linspace(0, 1, 600)[
        :, None
    ] * np.arange(6)

    def one_round():
        true = squareform(pdist(np.corrcoef(values)))
        bent = np.where(abs(np.subtract.outer(range(600), range(600))) > 1, true.max(), true)
        labelings = cut_tree(linkage(squareform(bent), "average")).T[1:-1]
        return max(silhouette_score(bent, labels, metric="precomputed") for labels in labelings)

    table = dated(values)
    ours, _ = best(lambda: hs.diahclust(table).periods.table, 20)
    theirs, score = best(one_round, 2)
    assert abs(hs.diahclust(table).rounds[0].silhouette - score) < 1e-9
    report(
        "`diahclust`, 600 texts, all rounds",
        "one round in SciPy and scikit-learn",
        ours,
        theirs,
        "50x",
    )


def segment():
    import ruptures

    values = np.random.default_rng(0).normal(size=(2000, 6)) + np.arange(2000)[:, None] // 400
    table, z = dated(values), (values - values.mean(0)) / values.std(0)
    ours, found = best(lambda: hs.segment(table, 5).table, 20)
    theirs, ends = best(lambda: ruptures.KernelCPD("linear", min_size=1).fit(z).predict(4), 20)
    assert found["n_texts"].cumsum().tolist() == ends
    report("`segment`, 2,000 texts, 5 periods", "ruptures' `KernelCPD`", ours, theirs, "2x")


def main():
    header("Work", "Peer", "histsem", "Peer's time", "Peer / histsem", "Target")
    for work in (change, mixed_model, logistic, train, vnc, diahclust, segment):
        work()
    icelandic, long = (
        hs.datasets.icepahc(),
        pd.Series(np.random.default_rng(0).random(10**5), range(1, 10**5 + 1)),
    )
    for work, run in {
        "1,000 shuffles of DiaHClust, Icelandic": lambda: (
            hs.diahclust(icelandic, shuffles=1000).periods.shuffled_share
        ),
        "`vnc`, 100,000 points": lambda: hs.vnc(long),
    }.items():
        row(work, "", seconds(best(run)[0]), "", "", "2 s")
