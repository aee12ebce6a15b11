"""Change in use and senses: planted changes, error rates, speed, memory, and people's ratings."""

import dataclasses
import os
import tempfile
from functools import partial

import numpy as np
import pandas as pd
from measure import CORPORA, alone, best, header, megabytes, row, seconds

import histsem as hs

# The method was developed on other pairs of decades, and with other seeds.
PAIRS = {"english": (1870, 1910), "french": (1840, 1870), "german": (1860, 1910)}
DWUG = CORPORA.parent / "reference" / "dwug"


def decades(language):
    folder = CORPORA / f"{language}-fiction" / "texts"
    return hs.read_corpus([folder / f"{decade}s.jsonl.xz" for decade in PAIRS[language]])


def precision(table, truth):
    gold = table["word"].isin(truth["word"]).set_axis(table["word"])
    return hs.evaluate(table, gold)["average_precision"]


def planted():
    """100 words swap some of their uses. All words with 50 uses in each decade are ranked."""
    header("Uses swapped", "Method", *map(str.title, PAIRS), "Mean")
    found = {}
    for language, pair in PAIRS.items():
        corpus = decades(language)
        for rate in (0.5, 0.25):
            for seed in (101, 102, 103):
                changed, truth = hs.plant_changes(corpus, pair[1], 50, rate=rate, seed=seed)
                tables = {"`usage_change`, z": hs.usage_change(changed, pair, min_count=50)}
                for method in ("ppmi", "sgns") if seed == 101 else ():
                    emb = hs.train(changed, method=method, min_count=50)
                    tables[f"`top_changes`, {method}"] = hs.top_changes(emb, n=None)
                for name, table in tables.items():
                    scores = found.setdefault((rate, name), {}).setdefault(language, [])
                    scores.append(precision(table, truth))
    for (rate, name), scores in found.items():
        means = list(map(np.mean, scores.values()))
        row(f"{rate:.0%}", name, *(f"{mean:.2f}" for mean in [*means, np.mean(means)]))


def permuted(corpus, share, seed):
    """That share of the documents is dated 1800, at random, and the others 1900."""
    places = np.random.default_rng(seed).permutation(len(corpus))
    years = np.where(places < share * len(corpus), 1800, 1900)
    return dataclasses.replace(corpus, documents=corpus.documents.assign(year=years))


def chance():
    header("Dates shuffled", "Periods", "p < 0.05, by frequency band", "p < 0.01", "p < 0.001",
           "Runs with no q < 0.05")  # fmt: skip
    corpora = {f"{language.title()} fiction": decades(language) for language in PAIRS}
    for name, corpus in corpora.items():
        for label, share in (("Equal", 0.5), ("1 to 5", 1 / 6)):
            rates(
                name, label, [hs.usage_change(permuted(corpus, share, 200 + s)) for s in range(10)]
            )
    corpus = hs.read_corpus(CORPORA / "english-then-now" / "texts")
    spans = {1850: (1850, 1869), 1990: (1990, 2009)}
    controls = (hs.shuffle_dates(corpus, spans, 200 + seed) for seed in range(5))
    rates("Then and now", "Equal", [hs.usage_change(c, period=spans) for c in controls])


def rates(name, label, runs):
    table = pd.concat(run.assign(band=pd.qcut(run["frequency"].rank(), 5, False)) for run in runs)
    p, quiet = table["p_value"], sum(run["q_value"].min() >= 0.05 for run in runs)
    bands = (p < 0.05).groupby(table["band"].to_numpy()).mean()
    tails = f"{(p < 0.01).mean():.2%}", f"{(p < 0.001).mean():.3%}"
    row(name, label, f"{bands.min():.1%} to {bands.max():.1%}", *tails, f"{quiet} of {len(runs)}")


def permutations():
    """Each word's p for the real dates, beside its rank among 199 permutations of the dates."""
    corpus = hs.datasets.state_of_the_union().where(year=(1840, 1899))
    period = {1840: (1840, 1869), 1870: (1870, 1899)}
    real, rng = hs.usage_change(corpus, period=period).set_index("word"), np.random.default_rng(300)
    null = []
    for _ in range(199):
        documents = corpus.documents.assign(year=rng.permutation(corpus.documents["year"]))
        table = hs.usage_change(dataclasses.replace(corpus, documents=documents), None, period, 5)
        null.append(table.set_index("word")["z"].reindex(real.index))
    null = pd.concat(null, axis=1)
    exact = (1 + null.ge(real["z"], axis=0).sum(axis=1)) / (1 + null.count(axis=1))
    ours = real["p_value"]
    header("Words", "Spearman", "Median gap", "Same side of 0.05", "p < 0.05", "By permutation")
    shares = ((ours < 0.05) == (exact < 0.05), ours < 0.05, exact < 0.05)
    gap = f"{ours.corr(exact, 'spearman'):.3f}", f"{(ours - exact).abs().median():.3f}"
    row(f"{len(ours):,}", *gap, *(f"{share.mean():.1%}" for share in shares))


def large():
    corpus = hs.read_corpus([CORPORA / "english-fiction" / "texts"] * 10)
    took, table = best(lambda: hs.usage_change(corpus, period=corpus.halves()), 1)
    return corpus.documents["n_words"].sum(), len(table), took, megabytes("VmHWM")


def speed():
    header(
        "Words of text", "Words tested", "`usage_change`", "`significance`", "Ratio", "Peak memory"
    )
    corpus, pair = decades("german"), PAIRS["german"]
    ours, table = best(lambda: hs.usage_change(dataclasses.replace(corpus), pair))  # nothing kept
    theirs, _ = best(lambda: hs.significance(corpus, pair), 1)
    size = f"{corpus.documents['n_words'].sum() / 1e6:.0f}M"
    row(size, f"{len(table):,}", seconds(ours), seconds(theirs), f"{theirs / ours:.0f}x", "")
    size, words, took, peak = alone(large)
    row(f"{size / 1e6:.0f}M", f"{words:,}", seconds(took), "", "", f"{peak:,.0f} MB")


def five_examples(uses, rng):
    """Balanced accuracy on the other uses, for a word's senses with ten uses or more."""
    path = DWUG / uses.table["target"][0] / "clusters.csv"
    clusters = pd.read_csv(path, sep="\t", quoting=3, index_col="identifier")["cluster"]
    truth = uses.table["identifier"].map(clusters).astype(str)
    truth = truth[(truth != "-1") & (truth.map(truth.value_counts()) >= 10)]
    for _ in range(20 if truth.nunique() > 1 else 0):
        examples = {sense: rng.choice(own.index, 5, False) for sense, own in truth.groupby(truth)}
        rest = truth.drop(np.concatenate(list(examples.values())))
        right = hs.senses(uses, examples=examples).labels[rest.index] == rest
        yield right.groupby(rest).mean().mean()


def ratings():
    header("Vectors", "Spearman with ratings", "Five examples a sense", "Time", "Again")
    for model in (None, "sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"):
        with tempfile.TemporaryDirectory() as os.environ["HISTSEM_DATA"]:
            (took, uses), (again, _) = (best(partial(hs.read_uses, DWUG, model), 1) for _ in "12")
        rho = hs.evaluate(hs.usage_change(uses), DWUG / "graded.csv", "score")["spearman"]
        words, rng = uses.table["target"].unique(), np.random.default_rng(400)
        right = np.mean([a for word in words for a in five_examples(uses.where(target=word), rng)])
        row(model or "Counts", f"{rho:.2f}", f"{right:.2f}", seconds(took), seconds(again))


def main():
    for part in (planted, chance, permutations, speed, ratings):
        part()
        print()
