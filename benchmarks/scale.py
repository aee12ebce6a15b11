"""The largest jobs that users bring: all of a HistWords set, and ten times the fiction corpus."""

import os
import tempfile
from pathlib import Path

from archives import write_archive
from measure import CORPORA, alone, best, header, megabytes, row, seconds
from support import serving

import histsem as hs


def histwords(url, cache):
    os.environ.update(HISTSEM_HISTWORDS_URL=url, HISTSEM_DATA=cache)
    converting, emb = best(lambda: hs.datasets.histwords("eng-all"), 1)
    peak = megabytes("VmHWM")
    figure, result = best(
        lambda: hs.pos_contrast(hs.change(emb, hs.contrast_words(emb), skip_missing=True)), 1
    )
    assert len(hs.contrast_words(emb)) == 10_000 and result.loc["global", "low"] > 0
    return converting, peak, figure, megabytes("VmHWM")


def fiction(copies):
    took, emb = best(
        lambda: hs.train(hs.read_corpus([CORPORA / "english-fiction" / "texts"] * copies)), 1
    )
    return took, megabytes("VmHWM"), len(emb.words(1850))


def main():
    header("Job", "Time", "Peak memory")
    with tempfile.TemporaryDirectory() as folder, serving(folder) as server:
        write_archive(Path(folder, "eng-all.zip"), range(1800, 2000, 10), 100_000, 300)
        converting, first, figure, peak = alone(histwords, server.url, f"{folder}/cache")
    row(
        "Fetch over loopback and convert 20 decades of 100,000 x 300",
        seconds(converting),
        f"{first:,.0f} MB",
    )
    row("Then Figure 2 for 10,000 words", seconds(figure), f"{peak:,.0f} MB")
    for copies in (1, 10):
        took, peak, words = alone(fiction, copies)
        row(
            f"Read and train {25 * copies}M words ({words:,} vectors a decade)",
            seconds(took),
            f"{peak:,.0f} MB",
        )
