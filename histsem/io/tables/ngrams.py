"""Google Books n-grams, versions 2 and 3.

Version 2 has a line for each n-gram and year: ngram, year, matches and volumes, between tabs.
Version 3 has a line for each n-gram, and then between tabs: year,matches,volumes.
"""

import re
from collections import Counter

import pandas as pd

from ..._base.cures import cure
from ..._base.errors import HistsemError, listing, warn
from ..._base.work import progress
from ..files import File, bounded

_LINE = re.compile(r"([^\t]+)((?:\t\d{4},\d+,\d+)+|\t\d{4}\t\d+\t\d+)\s*")
_COUNT = re.compile(r"\t(\d{4})[,\t](\d+)[,\t]\d+")
_MAX_LINE = _MAX_TOTALS = 1_000_000


def holds_ngrams(file: File) -> bool:
    if file.suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
        return False
    with file.open() as stream:
        lines = stream.read(100_000).decode("utf-8-sig", "replace").splitlines()[:3]
    return bool(lines and lines[0]) and all(_LINE.fullmatch(line) for line in lines if line.strip())


def read_ngram(file: File, ngram: str | None, totals: File | None) -> pd.Series:
    """One n-gram's matches in each year; with the file of total counts, per million."""
    counts, seen = Counter[int](), dict[str, None]()
    with file.lines("utf-8") as stream:
        lines = progress(bounded(stream, _MAX_LINE, file.label), "Searching", unit=" lines")
        for number, line in enumerate(lines, 1):
            name = line[: line.find("\t")].strip()
            if line.isspace():
                continue
            if len(seen) < 6 and (ngram is None or name.lower().startswith(ngram.lower()[:4])):
                seen[name] = None
            if ngram is None and len(seen) > 1:
                raise HistsemError(
                    f"{file.label} has several n-grams: {listing(seen)} and perhaps more. "
                    f"{cure('feature', next(iter(seen)))}."
                )
            if ngram in (None, name):
                if not (found := _LINE.fullmatch(line)):
                    raise HistsemError(f"{file.label}, line {number}: this is no n-gram's counts.")
                counts.update({int(year): int(n) for year, n in _COUNT.findall(found[2])})
    if not counts:
        close = f" It has: {listing(seen)}." * bool(seen)
        raise HistsemError(f"{file.label} has no n-gram {ngram!r}, in that letter case.{close}")
    series = pd.Series(counts, dtype=float, name=ngram or next(iter(seen))).sort_index()
    if totals is None:
        warn(
            "These are raw counts, which grow with the corpus. For rates, give totals=, Google's "
            "file of total counts."
        )
        sizes = pd.Series(1e6, range(series.index[0], series.index[-1] + 1))
    else:
        sizes = _sizes(totals, series.index)
    # Google lists no year in which the count is zero.
    return (
        (series.reindex(sizes.index, fill_value=0) * (1e6 / sizes))
        .rename(series.name)
        .rename_axis("year")
    )


def _sizes(file: File, years: pd.Index) -> pd.Series:
    """Each year's words from the n-gram's first on. The file has year,matches,pages,volumes."""
    found = re.findall(r"(?<!\S)(\d{4}),(\d+),\d+,\d+", file.text(_MAX_TOTALS, "utf-8"))
    sizes = pd.Series({int(year): float(n) for year, n in found if int(n)}, dtype=float)
    if len(missing := years.difference(sizes.index)):
        raise HistsemError(f"{file.label} has no total count for {listing(missing)}.")
    return sizes.sort_index().loc[years[0] :]
