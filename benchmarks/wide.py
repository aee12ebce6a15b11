"""Every function, reader and command on a small input, the usual one, and ten times that."""

import contextlib
import io
import os
import signal
import tempfile
import time
from functools import cached_property
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
from archives import write_archive
from measure import alone, header, megabytes, row, seconds
from support import dated, random_arrays

import histsem as hs
from histsem import cli
from histsem._base import work

CLAUSE = "( (IP-MAT (NP-SBJ (PRO-N hann)) (HVDI hafði) (VBN séð) (NP-OB1 (N-A skip))))\n"


class Inputs:
    """At scale 1: 2M words of text, four periods of 4,000 vectors, 200 texts, 20,000 clauses."""

    def __init__(self, scale):
        self.scale, self.rng = scale, np.random.default_rng(1)

    @cached_property
    def frame(self):
        words = np.array([f"w{i}" for i in range(50_000)], object)
        odds = 1 / np.arange(1, 50_001)
        ids = self.rng.choice(50_000, (int(200 * self.scale), 10_000), p=odds / odds.sum())
        return pd.DataFrame(
            {"year": 1850 + np.arange(len(ids)) % 20, "text": [" ".join(words[i]) for i in ids]}
        )

    @cached_property
    def corpus(self):
        return hs.read_corpus(self.frame)

    @cached_property
    def emb(self):
        n = int(5000 * self.scale)
        arrays = random_arrays(1, range(1850, 1890, 10), n, 100)
        counts = {p: {w: self.rng.integers(50, 5000) for w in arrays[p][0]} for p in arrays}
        pos = {f"w{i}": ["NOUN", "VERB"][i % 2] for i in range(n)}
        return hs.Embeddings.from_arrays(arrays, counts=counts, pos=pos)

    @cached_property
    def word(self):
        return next(w for w in self.emb.words(1850) if len(self.emb.periods_of(w)) == 4)

    @cached_property
    def changes(self):
        return hs.change(self.emb)

    @cached_property
    def table(self):
        n = int(200 * self.scale)
        return dated(
            self.rng.random((n, 6)) + np.arange(n)[:, None] * 3 // n * np.arange(6) / 5,
            1200 + np.arange(n) * 800 // n,
        )

    @cached_property
    def tokens(self):
        """A row for each of 100 tokens a text."""
        text = np.arange(int(20_000 * self.scale)) // 100
        year = 1400 + text * 300 // len(self.table)
        odds = (year - 1550) / 50 + self.rng.normal(size=len(self.table))[text]
        variant = np.where(self.rng.logistic(size=len(text)) < odds, "new", "old")
        context = self.rng.choice(["question", "negative"], len(text))
        return pd.DataFrame(
            {"year": year, "text": [f"t{i}" for i in text], "context": context, "variant": variant}
        )

    @cached_property
    def treebank(self):
        return hs.read_treebank(self.file("1200.psd"))

    def file(self, name):
        writers = {
            "jsonl": lambda: self.frame.to_json(name, orient="records", lines=True),
            "parquet": lambda: self.frame.to_parquet(name),
            "texts.csv": lambda: self.frame.to_csv(name),
            "table.csv": lambda: self.table.to_csv(name),
            "tokens.csv": lambda: self.tokens.to_csv(name, index=False),
            "corpus": lambda: hs.save(self.corpus, name),
            "xlsx": lambda: self.table.reset_index().to_excel(name),
            "histsem": lambda: hs.save(self.emb, name),
            "vec": lambda: hs.write_word2vec(self.emb, 1850, name),
            "zip": lambda: write_archive(Path(name), n=int(5000 * self.scale), dimensions=100),
            "psd": lambda: Path(name).write_text(CLAUSE * int(20_000 * self.scale)),
            "conllu": lambda: Path(name).write_text(
                "".join(f"1\t{w}\t{w}\tNOUN" + "\t_" * 6 + "\n" for w in self.tenth)
            ),
            "xml": lambda: Path(name).write_text(
                "<TEI><text>" + "".join(f"<w>{w}</w>" for w in self.tenth) + "</text></TEI>"
            ),
        }
        if not os.path.exists(name):
            next(write for ending, write in writers.items() if name.endswith(ending))()
        return name

    @property
    def tenth(self):
        return " ".join(self.frame["text"][::10]).split()


CASES = {
    "`read_corpus`, DataFrame": lambda i: (hs.read_corpus, i.frame),
    "`read_corpus`, JSON Lines": lambda i: (hs.read_corpus, i.file("a.jsonl")),
    "`read_corpus`, CSV": lambda i: (hs.read_corpus, i.file("texts.csv")),
    "`read_corpus`, Parquet": lambda i: (hs.read_corpus, i.file("a.parquet")),
    "`read_corpus`, CoNLL-U (a tenth)": lambda i: (hs.read_corpus, i.file("1850.conllu")),
    "`read_corpus`, tagged TEI (a tenth)": lambda i: (hs.read_corpus, i.file("1850.xml")),
    "`concordance`": lambda i: (hs.concordance, i.corpus, "w900"),
    "`word_frequency`": lambda i: (hs.word_frequency, i.corpus, "w900"),
    "`concordance`, a phrase": lambda i: (hs.concordance, i.corpus, "w1 w2*"),
    "`collocates`": lambda i: (hs.collocates, i.corpus, "w90"),
    "`usage_change`": lambda i: (hs.usage_change, i.corpus),
    "`usage_evidence`": lambda i: (hs.usage_evidence, i.corpus, "w90"),
    "`meaning_stages` of a corpus": lambda i: (hs.meaning_stages, i.corpus, "w90"),
    "`uses` and `senses`": lambda i: (lambda c: hs.senses(hs.uses(c, "w90")), i.corpus),
    "`save` a corpus": lambda i: (lambda c: hs.save(c, "out"), i.corpus),
    "`load` a corpus": lambda i: (hs.load, i.file("a.corpus")),
    "`train`": lambda i: (hs.train, i.corpus),
    "`significance`, 3 shuffles": lambda i: (
        lambda c: hs.significance(c, (1850, 1860), shuffles=3, max_words=4000),
        i.corpus,
    ),
    "`bootstrap`, 3 resamples": lambda i: (
        lambda c: hs.bootstrap(c, "w9", (1850, 1860), resamples=3, max_words=4000),
        i.corpus,
    ),
    "`plant_changes`": lambda i: (hs.plant_changes, i.corpus, 1860),
    "`shuffle_dates`": lambda i: (hs.shuffle_dates, i.corpus),
    "`align`": lambda i: (hs.align, i.emb),
    "`neighbors`": lambda i: (hs.neighbors, i.emb, i.word, 1850),
    "`neighbor_history`": lambda i: (hs.neighbor_history, i.emb, i.word),
    "`compare_neighbors`": lambda i: (hs.compare_neighbors, i.emb, i.word, (1850, 1880)),
    "`word_path`": lambda i: (hs.word_path, i.emb, i.word),
    "`meaning_stages`": lambda i: (hs.meaning_stages, i.emb, i.word),
    "`change`, all words": lambda i: (hs.change, i.emb),
    "`top_changes`": lambda i: (hs.top_changes, i.emb),
    "`case_study`": lambda i: (hs.case_study, i.emb, {"a": i.word}),
    "`pos_contrast`": lambda i: (hs.pos_contrast, i.changes),
    "`evaluate`": lambda i: (hs.evaluate, *[i.changes.groupby("word")["local_change"].mean()] * 2),
    "`save`": lambda i: (lambda e: hs.save(e, "out", overwrite=True), i.emb),
    "`load`, one period": lambda i: (lambda p: hs.load(p).vectors(1850), i.file("a.histsem")),
    "`write_word2vec`": lambda i: (
        lambda e: hs.write_word2vec(e, 1850, "out", overwrite=True),
        i.emb,
    ),
    "`read_word2vec`": lambda i: (hs.read_word2vec, {1850: i.file("a.vec")}),
    "`read_histwords`, one period": lambda i: (
        lambda p: hs.read_histwords(p).vectors(1850),
        i.file("a.zip"),
    ),
    "`write_table`, all changes": lambda i: (
        lambda t: hs.write_table(t, "out", overwrite=True),
        i.changes,
    ),
    "`read_features`, CSV": lambda i: (hs.read_features, i.file("table.csv")),
    "`read_features`, Excel": lambda i: (hs.read_features, i.file("a.xlsx")),
    "`read_features`, tokens": lambda i: (hs.read_features, i.file("tokens.csv")),
    "`s_curve`": lambda i: (hs.s_curve, hs.read_features(i.tokens)),
    "`mixed_model`, logistic": lambda i: (hs.mixed_model, "variant ~ year", i.tokens, "text"),
    "`read_treebank`": lambda i: (hs.read_treebank, i.file("1200.psd")),
    "`Treebank.count`": lambda i: (i.treebank.count, hs.POSTER_FEATURES),
    "`vnc`": lambda i: (hs.vnc, i.table["f1"]),
    "`diahclust`, with shuffles": lambda i: (lambda t: repr(hs.diahclust(t)), i.table),
    "`segment`, choosing k": lambda i: (lambda t: repr(hs.segment(t)), i.table),
    "`stability` of `segment`": lambda i: (hs.stability, hs.segment(i.table, 3)),
    "`stability` of `diahclust`": lambda i: (hs.stability, hs.diahclust(i.table)),
    "`compare_periods`": lambda i: (
        hs.compare_periods,
        {"a": hs.segment(i.table, 3), "b": hs.diahclust(i.table)},
    ),
    **{
        f"panel `{name}`, opening": lambda i, name=name, data=data: (
            getattr(hs.widgets, name),
            *data(i),
        )
        for names, data in {
            "neighbors two_measures stages": lambda i: (i.emb, i.word),
            "top_changes nouns_and_verbs": lambda i: (i.emb,),
            "concordance collocates usage_change senses": lambda i: (i.corpus, "w90"),
            "vnc diahclust segment": lambda i: (i.table,),
            "s_curve": lambda i: (hs.read_features(i.tokens),),
        }.items()
        for name in names.split()
    },
    "`histsem curves`": lambda i: (cli.main, ["curves", i.file("tokens.csv")]),
    "`histsem train`": lambda i: (
        cli.main,
        ["train", i.file("a.jsonl"), "-o", "out", "--overwrite"],
    ),
    "`histsem change`": lambda i: (
        cli.main,
        ["change", i.file("a.histsem"), "-o", "out", "--overwrite"],
    ),
    "`histsem periods`": lambda i: (
        cli.main,
        ["periods", i.file("table.csv"), "-o", "out", "--overwrite"],
    ),
}


@contextlib.contextmanager
def watching():
    """The moments at which progress was reported, and at which Ctrl-C would have been heard."""
    shown, heard = [], []
    signal.signal(signal.SIGALRM, lambda *_: heard.append(time.perf_counter()))
    signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
    with (
        mock.patch.object(
            work._Reported, "display", lambda *_, **__: shown.append(time.perf_counter())
        ),
        work.reporting_to(print),
    ):
        yield shown, heard
    signal.setitimer(signal.ITIMER_REAL, 0)


def time_case(name):
    cells = []
    for scale in (0.1, 0.1, 1, 10):  # the first run only loads what is imported on first use
        with (
            tempfile.TemporaryDirectory() as folder,
            contextlib.chdir(folder),
            contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            function, *args = CASES[name](Inputs(scale))
            Path("/proc/self/clear_refs").write_text("5")  # forget the peak so far
            with watching() as moments:
                before, began = megabytes("VmRSS"), time.perf_counter()
                result = function(*args)
                ended = time.perf_counter()
            cells.append(seconds(ended - began))
            assert function is not cli.main or result == 0
            assert getattr(result, "view", True) is not None, result.message
    gaps = [seconds(np.diff([began, *each, ended]).max()) * (ended - began > 2) for each in moments]
    return *cells[1:], f"{megabytes('VmHWM') - before:.0f} MB", *gaps


def main():
    header("Work", "Small", "Usual", "Ten times", "Extra memory", "No progress for", "Deaf for")
    for name in CASES:
        row(name, *alone(time_case, name))
