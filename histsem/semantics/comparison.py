"""Two periods' documents as evidence: which of them count as one, and which are compared."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_count, listing, warn
from .._base.years import checked_pair
from ..stats.distance import runs, summed
from ..text.corpus import Corpus
from ..text.subsets import groups_of


class Cells(NamedTuple):
    """A row for each word in each unit, stratum and period: its mean vector and number of uses."""

    means: np.ndarray
    uses: np.ndarray
    word: np.ndarray
    stratum: np.ndarray
    later: np.ndarray
    unit: np.ndarray


class Comparison(NamedTuple):
    """The corpus's `rows` that take part, and for each its stratum, period and unit, in order."""

    pair: tuple[int, int]
    rows: np.ndarray
    stratum: np.ndarray
    later: np.ndarray
    unit: np.ndarray
    min_count: int
    min_documents: int

    def cells(
        self, word: np.ndarray, document: np.ndarray, uses: np.ndarray, sums: np.ndarray
    ) -> tuple[Cells, np.ndarray]:
        """Join the documents of one unit, and keep only what can be tested.

        The arguments have a row for each word and document (a place in `rows`), sorted so. With
        the cells comes the cell of each such row, or -1.
        """
        keys = [word, self.stratum[document], self.later[document], self.unit[document]]
        cell = runs(*keys)
        first = np.flatnonzero(np.diff(cell, prepend=-1))
        word, stratum, later, unit = (key[first] for key in keys)
        counts = np.bincount(cell, uses)

        def in_each_period(groups: np.ndarray, amounts: np.ndarray) -> np.ndarray:
            """For each cell, the smaller of its group's two totals."""
            totals = (np.bincount(groups, amounts * side) for side in (later, ~later))
            return np.minimum(*totals)[groups]

        usable = in_each_period(runs(word, stratum), np.ones(len(word))) >= 2
        units = np.zeros(len(word))  # an author counts once, in however many genres
        names = (2 * word + later) * (unit.max() + 1) + unit
        units[np.flatnonzero(usable)[np.unique(names[usable], return_index=True)[1]]] = 1
        usable &= in_each_period(word, units) >= self.min_documents
        usable &= in_each_period(word, counts * usable) >= self.min_count
        means = summed(cell, 1 / counts[cell], sums)
        kept = Cells(*(part[usable] for part in (means, counts, word, stratum, later, unit)))
        return kept, np.where(usable, np.cumsum(usable) - 1, -1)[cell]


def comparison(
    corpus: Corpus,
    between: tuple[int, int] | None,
    period: Any,
    unit: str | None,
    within: str | None,
    min_count: int,
    min_documents: int,
) -> Comparison:
    """The options are those of `usage_change`."""
    check_count("min_count", min_count)
    check_count("min_documents", min_documents, 3)
    members, table = corpus.members(period), corpus.documents
    pair = checked_pair((min(members), max(members)) if between is None else between, members)
    rows = np.concatenate([members[label] for label in pair])
    later = np.arange(len(rows)) >= len(members[pair[0]])
    units = units_of(corpus, unit)[rows]
    strata = np.zeros(len(rows), int) if within is None else groups_of(table, within)[rows]

    sizes = pd.Series(units).groupby([strata, later]).nunique()
    both = (sizes >= 2).groupby(level=0).sum().reindex(strata).to_numpy() == 2
    keep = (both & (strata >= 0)) | (within is None)
    old, new = (len(np.unique(units[keep & side])) for side in (~later, later))
    if min(old, new) < min_documents:
        raise HistsemError(
            f"Periods {pair[0]} and {pair[1]} have {old} and {new} {evidence_name(unit, within)}, "
            f"and each needs {min_documents}. Choose wider periods."
        )
    if not keep.all():
        warn(
            f"Left out, since their {within} is blank or does not occur twice in each period: "
            f"{listing(table['id'].to_numpy()[rows[~keep]], 3)}."
        )
    order = np.flatnonzero(keep)[np.lexsort([units[keep], later[keep], strata[keep]])]
    needs = min_count, min_documents
    return Comparison(pair, rows[order], strata[order], later[order], units[order], *needs)


def evidence_name(unit: str | None, within: str | None = None) -> str:
    """What counts as evidence, in a message."""
    name = "documents" if unit is None else f"different values of {unit}"
    return name + f" in a {within} that both periods have" * (within is not None)


def units_of(corpus: Corpus, unit: str | None) -> np.ndarray:
    """A number for each document's unit. One with no author, say, stands alone."""
    alone = np.argsort(corpus.order)
    if unit is None:
        return alone
    named = groups_of(corpus.documents, unit)
    return np.where(named >= 0, named, named.max() + 1 + alone)
