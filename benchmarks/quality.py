"""False alarms and planted changes in real text, and PPMI against skip-gram."""

import pandas as pd
from measure import CORPORA, header, row

import histsem as hs


def two_decades(language):
    return hs.read_corpus(
        [CORPORA / f"{language}-fiction/texts/{d}s.jsonl.xz" for d in (1850, 1900)]
    )


def calibration():
    header(
        "Corpus, dates shuffled",
        "Seed",
        "p < 0.05 by band",
        "q < 0.05",
        "Swaps found",
        "Their words",
        "Other words",
    )
    halves = {1790: (1790, 1909), 1910: (1910, 2100)}
    for name, corpus, between, period, fewest in [
        ("State of the Union", hs.datasets.state_of_the_union(), (1790, 1910), halves, 20),
        ("French fiction", two_decades("french"), (1850, 1900), 10, 50),
        ("German fiction", two_decades("german"), (1850, 1900), 10, 50),
    ]:
        for seed in (11, 12):
            timeless = hs.shuffle_dates(corpus, period, seed)
            planted, truth = hs.plant_changes(timeless, between[1], seed=seed)
            null, tests = (
                hs.significance(c, between, period, seed=seed + 100, min_count=fewest)
                for c in (timeless, planted)
            )
            bands = [null["measure"], pd.qcut(null["frequency"], 5, labels=False)]
            rates = (null["p_value"] < 0.05).groupby(bands).mean()
            flagged = set(tests.query("q_value < 0.05")["word"])
            found = truth["word"].isin(flagged).to_numpy()
            row(
                name,
                seed,
                f"{rates.min():.1%} to {rates.max():.1%}",
                (null["q_value"] < 0.05).sum(),
                f"{found.reshape(-1, 2).any(axis=1).sum()} of 10",
                f"{found.sum()} of 20",
                len(flagged) - found.sum(),
            )


def methods():
    header("Uses swapped", "PPMI, global", "PPMI, local", "Skip-gram, global", "Skip-gram, local")
    timeless = hs.shuffle_dates(two_decades("french"), 10, seed=5)
    for rate in (1, 0.5, 0.25):
        planted, truth = hs.plant_changes(timeless, 1900, 50, rate=rate, seed=5)
        cells = []
        for method in ("ppmi", "sgns"):
            emb = hs.train(planted, method=method, min_count=50)
            for measure in ("global", "local"):
                ranking = hs.top_changes(emb, measure=measure, n=None)
                gold = ranking["word"].isin(truth["word"]).set_axis(ranking["word"])
                cells.append(f"{hs.evaluate(ranking, gold)['average_precision']:.2f}")
        row(f"{rate:.0%}", *cells)


def then_and_now():
    corpus = hs.read_corpus(CORPORA / "english-then-now" / "texts")
    tests = hs.significance(corpus, (1850, 1990), {1850: (1850, 1869), 1990: (1990, 2009)})
    header("*gay*", "Observed", "Expected", "z", "q", "Rank", "Share of words with q < 0.05")
    for measure, part in tests.groupby("measure"):
        gay = part.reset_index(drop=True).query("word == 'gay'").iloc[0]
        row(
            measure,
            f"{gay.observed:.2f}",
            f"{gay.expected:.2f}",
            f"{gay.z:.1f}",
            f"{gay.q_value:.4f}",
            f"{gay.name + 1} of {len(part):,}",
            f"{(part['q_value'] < 0.05).mean():.0%}",
        )
    emb, twin = (hs.datasets.embeddings("english-then-now", control=c) for c in (False, True))
    for label, adjust in (("Raw", False), ("Adjusted", True)):
        print(f"\n{label}:", ", ".join(hs.top_changes(emb, control=twin, adjust=adjust)["word"]))


def main():
    for part in (calibration, methods, then_and_now):
        part()
        print()
