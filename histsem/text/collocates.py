"""The words that keep company with a query, by logDice.

Rychlý, P. (2008). A lexicographer-friendly association score. RASLAN 2008, 6-9.
"""

from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import check_count
from .cooccurrence import Piece, word_counts
from .corpus import Corpus
from .query import Query, find, surroundings


def log_dice(together: Any, matches: Any, collocate: Any) -> Any:
    """14 if two words only ever occur together, and 1 less each time that they do half as often."""
    return 14 + np.log2(2 * together / (matches + collocate))


def collocates(
    corpus: Corpus,
    query: Query,
    period: Any = 10,
    window: int = 4,
    n: int | None = 10,
    *,
    min_count: int = 1,
) -> pd.DataFrame:
    """The strongest collocates in each period: period, collocate, count, log_dice, n_documents.

    Parameters
    ----------
    query
        A word, phrase, pattern or list, as for `concordance`.
    window
        Words on each side of a match. It does not reach into another document.
    n
        How many to list in a period; None for all.
    min_count
        The fewest meetings to list. With few matches, a single meeting can score high.

    Examples
    --------
    >>> speeches = hs.datasets.state_of_the_union()
    >>> hs.collocates(speeches, "security", n=1).set_index("period")["collocate"][1990]
    'social'
    """
    matches = find(corpus, query)
    check_count("window", window, high=50)
    check_count("min_count", min_count)
    if n is not None:
        check_count("n", n)
    words, tables = corpus.words.to_numpy(), []
    for label, rows in corpus.members(period).items():
        own = matches.take(np.isin(matches.document, rows))
        near = surroundings(corpus, own, window)
        meetings = (own.document[:, None] * len(words) + near)[near >= 0]
        counts = np.bincount(meetings % len(words), minlength=len(words))
        met = np.flatnonzero(counts >= min_count)
        totals = word_counts(corpus, map(Piece, rows))[met] if len(met) else 0
        columns = {
            "period": label,
            "collocate": words[met],
            "count": counts[met],
            "log_dice": log_dice(counts[met], len(near), totals),
            "n_documents": np.bincount(np.unique(meetings) % len(words), minlength=len(words))[met],
        }
        order = ["log_dice", "count", "collocate"]
        tables.append(pd.DataFrame(columns).sort_values(order, ascending=[False, False, True])[:n])
    return pd.concat(tables, ignore_index=True)
