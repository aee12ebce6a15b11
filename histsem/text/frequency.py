"""How often a word occurs through time."""

from typing import Any

import pandas as pd

from ..tables.bins import Bin, binned
from .corpus import Corpus
from .query import Query, find


def word_frequency(corpus: Corpus, query: Query, period: Any = 10) -> pd.Series:
    """Matches per million words in each period that has text.

    `query` is a word, phrase, pattern or list, as for `concordance`.

    Examples
    --------
    >>> corpus = hs.read_corpus(pd.DataFrame({"year": [1850, 1861], "text": ["a b", "b"]}))
    >>> hs.word_frequency(corpus, "a").to_dict()
    {1850: 500000.0, 1860: 0.0}
    """
    matches = find(corpus, query)
    uses, (years, sizes) = (
        matches.counts(corpus),
        corpus.documents[["year", "n_words"]].to_numpy().T,
    )
    members = {label: rows for label, rows in corpus.members(period).items() if sizes[rows].sum()}
    rates = [1e6 * uses[rows].sum() / sizes[rows].sum() for rows in members.values()]
    bins = {
        label: Bin(years[rows].min(), years[rows].max(), len(rows), sizes[rows].sum())
        for label, rows in members.items()
    }
    return pd.Series(rates, binned(bins), float, matches.name)
