"""Error rates, planted changes in real text, and PPMI against skip-gram."""

import calibration
import numpy as np
import pandas as pd
from measure import CORPORA, header, row
from support import simulated

import histsem as hs


def two_decades(language):
    return hs.read_corpus(
        [CORPORA / f"{language}-fiction/texts/{d}s.jsonl.xz" for d in (1850, 1900)]
    )


def discoveries():
    """Plant ten swaps in a timeless corpus, and sort the words that `significance` flags."""
    kinds = ["Planted words found", "Their neighbours", "Others"]
    header("Corpus, dates shuffled", "Measure", *kinds, "Neighbours among all words")
    halves = {1790: (1790, 1909), 1910: (1910, 2100)}
    for name, corpus, between, period, fewest in [
        ("State of the Union", hs.datasets.state_of_the_union(), (1790, 1910), halves, 20),
        ("French fiction", two_decades("french"), (1850, 1900), 10, 50),
        ("German fiction", two_decades("german"), (1850, 1900), 10, 50),
    ]:
        runs = []
        for seed in (11, 12, 13):
            timeless = hs.shuffle_dates(corpus, period, seed)
            planted, truth = hs.plant_changes(timeless, between[1], seed=seed)
            tests = hs.significance(planted, between, period, seed=seed + 100, min_count=fewest)
            emb = hs.train(planted, period, min_count=fewest)
            near = {
                word: truth["word"].isin(hs.neighbor_history(emb, word, 25)["word"]).any()
                for word in tests["word"].unique()
            }
            kind = np.select(
                [tests["word"].isin(truth["word"]), tests["word"].map(near)], [0, 1], 2
            )
            runs.append(tests.assign(kind=kind))
        for measure, tests in pd.concat(runs).groupby("measure"):
            found = np.bincount(tests.query("q_value < 0.05")["kind"], minlength=3)
            row(
                name, measure, f"{found[0]} of 60", *found[1:], f"{(tests['kind'] == 1).mean():.0%}"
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
    emb, control = (hs.datasets.embeddings("english-then-now", control=c) for c in (False, True))
    for label, adjust in (("Raw", False), ("Adjusted", True)):
        print(f"\n{label}:", ", ".join(hs.top_changes(emb, control=control, adjust=adjust)["word"]))


def rates():
    """Texts differ by 0.8 in log odds, and have about 100 tokens in each of three contexts."""
    header("Texts", "`mixed_model`", "Without intercepts", "`s_curve`'s slope", "Its midpoint",
           "Equal slopes kept", "Called S-shaped")  # fmt: skip
    rng = np.random.default_rng(21)
    for texts in (10, 30, 100):
        held = []
        for _ in range(500):
            table = simulated(rng, texts, (1, 1, 1))
            found, formula = hs.s_curve(table), "a_hits ~ I(year / 100)"
            models = (hs.mixed_model(formula, table, g, trials="a_total") for g in ("text", None))
            _, low, high, _, early, late, shape, *_ = found.table.loc["a"]
            intervals = [*(model.conf_int().iloc[1] for model in models), (low, high)]
            held.append([a < 1 < b for a, b in intervals])
            held[-1] += [
                not (early > 1550 or late < 1550),
                found.p_value > 0.05,
                shape == "S-shaped",
            ]
        row(texts, *(f"{share:.1%}" for share in np.mean(held, axis=0)))


def main():
    for part in (calibration.main, discoveries, methods, then_and_now, rates):
        part()
        print()
