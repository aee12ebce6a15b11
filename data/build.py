"""Build everything in data/bundled from the source corpora.

Usage: python data/build.py CORPORA [lexicons] [vectors] [usage] [icepahc]
"""

import sys
from collections.abc import Iterator
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pandas as pd

import histsem as hs
from histsem._base.paths import BUNDLED
from histsem.io.tables.lexicon import LANGUAGES, read_lexicon
from histsem.io.writing import writing

SETS = {
    "english-fiction": {"period": 10, "min_count": 50},
    "french-fiction": {"period": 10, "min_count": 50},
    "german-fiction": {"period": 10, "min_count": 50},
    "english-then-now": {"period": {1850: (1850, 1869), 1990: (1990, 2009)}, "min_count": 20},
}


def lexicons(corpora: Path) -> None:
    for language in LANGUAGES:
        path = corpora / f"{language}-fiction" / "pos-counts.tsv.xz"
        counts = pd.read_csv(path, sep="\t", quoting=3, keep_default_na=False)
        tags = read_lexicon(counts)
        words = [word for word in tags.index if hs.tokenize(word) == [word]]
        with writing(BUNDLED / f"{language}.pos.csv.xz", overwrite=True) as stream:
            tags[words].to_csv(stream, compression="xz")


def vectors(corpora: Path) -> None:
    print("set, measure, mean error of 8 bits, largest error, correlation")
    for name, settings in SETS.items():
        corpus = hs.read_corpus(corpora / name / "texts", pos=name.split("-")[0])
        exact = hs.train(corpus, **settings)
        hs.save(exact, BUNDLED / f"{name}.histsem", bits=8, overwrite=True)
        control = hs.train(corpus, **settings, control=True)
        hs.save(control, BUNDLED / f"{name}.control.histsem", bits=8, overwrite=True)
        before, after = hs.change(exact), hs.change(hs.load(BUNDLED / f"{name}.histsem"))
        for measure in ("global_change", "local_change"):
            error, r = abs(before[measure] - after[measure]), before[measure].corr(after[measure])
            print(f"{name}, {measure}, {error.mean():.5f}, {error.max():.4f}, {r:.5f}")


def usage(corpora: Path) -> None:
    """This follows `vectors`, whose vocabularies name the words."""
    for name, settings in SETS.items():
        corpus = hs.read_corpus(corpora / name / "texts")
        shuffled = hs.shuffle_dates(corpus, settings["period"])  # the same shuffle as in `train`
        table = pd.concat([*_usage(name, corpus, False), *_usage(name, shuffled, True)])
        options = {"compression": "zstd", "compression_level": 19, "index": False}
        options["use_dictionary"] = [column for column in table if column != "row"]
        with writing(BUNDLED / f"{name}.usage.parquet", overwrite=True) as stream:
            table.to_parquet(stream, column_encoding={"row": "DELTA_BINARY_PACKED"}, **options)


def _usage(name: str, corpus: hs.Corpus, control: bool) -> Iterator[pd.DataFrame]:
    emb = hs.datasets.embeddings(name, control=control)
    for pair in combinations(emb.periods, 2):
        whole = pair in [*pairwise(emb.periods), (emb.periods[0], emb.periods[-1])]
        for relative in (True, False) if whole else (True,):
            table = hs.usage_change(corpus, pair, **SETS[name], relative=relative)
            table = table[: None if whole else 100].assign(control=control, relative=relative)
            table["row"] = [emb.words(pair[0]).get_loc(word) for word in table["word"]]
            table["error"] = (table["high"] - table["low"]) / 4
            figures = np.where(table.index < 100, 4, 2)  # the leaders keep their order
            for column in ("change", "error", "z", "p_value", "q_value"):
                table[column] = [float(f"{v:.{n}g}") for v, n in zip(table[column], figures)]
            table["z"] = table["z"].round(1)
            yield table.drop(columns=["word", "low", "high", "frequency", "pos"]).sort_values("row")


def icepahc(corpora: Path) -> None:
    table = hs.read_treebank(corpora / "icepahc.tar.xz").count(hs.POSTER_FEATURES)
    hs.write_table(table, BUNDLED / "icepahc.csv", overwrite=True)


if __name__ == "__main__":
    steps = {step.__name__: step for step in (lexicons, vectors, usage, icepahc)}
    for step in sys.argv[2:] or steps:
        steps[step](Path(sys.argv[1]))
