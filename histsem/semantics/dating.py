"""Dating a change in use from a corpus's documents, with no periods chosen beforehand."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
import pandas as pd

from .._base.errors import HistsemError
from ..periods.segment import segment
from ..periods.segmentation import Segmentation
from ..stats.distance import summed, worth
from ..text.corpus import Corpus
from ..text.query import Query, find, surroundings
from ..vectors.contexts import WINDOW, contexts_of
from .comparison import evidence_name, units_of
from .telling import Company

MIN_DOCUMENTS = 5
#: Beyond about this many documents, some of each year are pooled, to keep the shuffles quick.
MAX_ROWS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class UsageStages(Segmentation):
    """Periods of a word's use. `table` names each by the context words that mark it."""

    _facts: pd.DataFrame

    @cached_property
    def table(self) -> pd.DataFrame:
        return super().table.assign(**self._facts)

    @property
    def _material(self) -> str:
        return f"{self._facts['n_uses'].sum():,} uses in {self._facts['n_texts'].sum():,} texts"

    def _shown(self) -> tuple[str, pd.DataFrame]:
        return self.describe(), self.table


def usage_stages(
    corpus: Corpus, query: Query, n_periods: int | None, unit: str | None
) -> UsageStages:
    """`meaning_stages` for a corpus: `segment` on each document's mean vector for the query."""
    matches = find(corpus, query)
    years = corpus.documents["year"].to_numpy()[matches.document]
    units = np.unique(units_of(corpus, unit)[matches.document], return_inverse=True)[1]
    if (count := units.max(initial=-1) + 1) < 2 * MIN_DOCUMENTS:
        raise HistsemError(
            f"“{matches.name}” occurs in {count} {evidence_name(unit)}, "
            f"and two stages need {MIN_DOCUMENTS} each."
        )
    space, near = contexts_of(corpus, corpus.order), surroundings(corpus, matches, WINDOW)
    vectors = space.of_uses(space.places[near]) - space.of_own_documents(corpus, matches.document)
    uses = np.bincount(units)
    means, heft = summed(units, 1 / uses[units], vectors), worth(uses)
    dates = pd.Series(years).groupby(units).quantile(0.5, "lower").to_numpy()

    pool = pd.Series(dates).groupby(dates).cumcount().to_numpy() // -(-count // MAX_ROWS)
    keys, rows = np.unique(np.c_[dates, pool], axis=0, return_inverse=True)
    totals = np.bincount(rows, heft)
    names = [f"{number:06}" for number in range(len(keys))]
    index = pd.MultiIndex.from_arrays([keys[:, 0], names], names=["year", "text"])
    table = pd.DataFrame(summed(rows, heft / totals[rows], means), index, dtype=float)
    found = segment(
        table.add_prefix("context "),
        n_periods,
        weights=pd.Series(totals, index),
        min_texts=MIN_DOCUMENTS,
        standardize=False,
    )

    stage = np.searchsorted(found.cuts, rows, side="right")
    facts = {
        "n_texts": np.bincount(stage[units[np.unique(matches.document, return_index=True)[1]]]),
        "n_uses": np.bincount(stage[units]),
        "marked_by": Company.of(corpus, near).telling(stage[units], len(found)),
    }
    parts = {field.name: getattr(found, field.name) for field in fields(found)}
    parts["method"] = "Stages of use"
    return UsageStages(**parts, _facts=pd.DataFrame(facts, found.table.index))
