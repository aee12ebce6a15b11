"""Concordance lines: the matches of a query in their contexts."""

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_count
from .._base.work import progress
from .corpus import Corpus
from .query import Matches, Query, find
from .quoting import spans
from .subsets import column_named
from .tokens import tokenize

MAX_LINES = 1_000_000
MAX_WIDTH = 1000
PARTS = ["left", "word", "right"]


def concordance(
    corpus: Corpus,
    query: Query,
    *,
    years: tuple[int, int] | None = None,
    limit: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    sort: str = "year",
    width: int = 50,
) -> pd.DataFrame:
    """Quote each match as it was written: year, id, left, word, right, and the document's details.

    Parameters
    ----------
    query
        A word; a phrase, "civil rights"; a pattern, "state*" or "wom?n"; a lemma of a tagged
        corpus, "{be} going to"; or a list of them.
    years
        The first and last year to search.
    limit, sample
        Show at most this many: spread evenly over all matches, or drawn at random with `seed`.
    sort
        Any column. "left" and "right" go by the words nearest to the match.
    width
        Characters of context on each side.

    Examples
    --------
    >>> corpus = hs.read_corpus(pd.DataFrame({"year": [1850], "text": ["I promise to pay."]}))
    >>> hs.concordance(corpus, "promis* to")[["left", "word", "right"]].values.tolist()
    [['I', 'promise to', 'pay.']]
    """
    matches = chosen(corpus, find(corpus, query), years, limit, sample, seed)
    return in_order(lines_of(corpus, matches, width), sort)


def chosen(
    corpus: Corpus,
    matches: Matches,
    years: tuple[int, int] | None = None,
    limit: int | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> Matches:
    """Some of the matches, still in date order. The options are those of `concordance`."""
    rows = np.arange(len(matches.start))
    if years is not None:
        if np.shape(years) != (2,) or years[0] > years[1]:
            raise HistsemError(f"Give years as (first, last), not {years!r}.")
        dates = corpus.documents["year"].to_numpy()[matches.document]
        rows = rows[(dates >= years[0]) & (dates <= years[1])]
    if sample is not None:
        check_count("sample", sample)
        check_count("seed", seed, 0)
        rows = np.sort(np.random.default_rng(seed).choice(rows, min(sample, len(rows)), False))
    if limit is not None:
        check_count("limit", limit)
        rows = rows[np.linspace(0, len(rows) - 1, min(limit, len(rows))).astype(int)]
    return matches.take(rows)


def lines_of(corpus: Corpus, matches: Matches, width: int) -> pd.DataFrame:
    """A row for each match."""
    check_count("width", width, high=MAX_WIDTH)
    if len(matches.start) > MAX_LINES:
        raise HistsemError(
            f"There are {len(matches.start):,} matches, over the limit of {MAX_LINES:,} lines. "
            "Use sample= or years=."
        )
    lines = []
    for document, rows in progress(matches.by_document(), "Quoting", unit=" documents"):
        text, ends = corpus.text(document), np.r_[matches.start[rows], matches.stop[rows] - 1]
        first, last = np.split(spans(corpus, document, text, ends), 2)
        lines += [quote(text, a, b, width) for a, b in zip(first[:, 0], last[:, 1])]
    details = corpus.details.iloc[matches.document].reset_index(drop=True)
    details = details.rename(columns={name: f"own_{name}" for name in PARTS})
    quoted = pd.DataFrame(lines, columns=PARTS)
    return pd.concat(
        [details[["year", "id"]], quoted, details.drop(columns=["year", "id"])], axis=1
    )


def quote(text: str, start: int, stop: int, width: int) -> list[str]:
    """What stands before, at and after a place in a text, each on one line."""
    parts = text[max(0, start - width) : start], text[start:stop], text[stop : stop + width]
    return [" ".join(part.split()) for part in parts]


def in_order(lines: pd.DataFrame, sort: str) -> pd.DataFrame:
    """Lines sorted by a column, and otherwise as they were."""
    keys = column_named(lines, sort)
    if keys.name in PARTS:
        step = -1 if keys.name == "left" else 1
        keys = keys.map(lambda text: " ".join(tokenize(text)[::step]))
    elif keys.dtype.kind == "O":
        keys = keys.astype(str).str.casefold()
    return lines.loc[keys.sort_values(kind="stable").index].reset_index(drop=True)
