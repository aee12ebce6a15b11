"""The two papers joined: periods in the history of a word's meaning."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property

import pandas as pd

from .errors import HistsemError, listing
from .periods.segment import Segmentation, segment
from .semantics.embeddings import Embeddings
from .semantics.views import neighbor_profile


@dataclass(frozen=True, eq=False, repr=False)
class MeaningStages(Segmentation):
    """Periods of a meaning. `table` names each by the neighbours that mark it."""

    profile: pd.DataFrame

    def describe(self) -> str:
        return super().describe().replace("texts", "snapshots")

    @cached_property
    def table(self) -> pd.DataFrame:
        table = super().table.copy()
        profile, marks = self.profile.fillna(0), []
        for start, end in table[["start", "end"]].to_numpy():
            inside = (profile.index >= start) & (profile.index <= end)
            lead = profile[inside].mean() - profile[~inside].mean().fillna(0)
            marks.append(listing(lead.nlargest(5).index))
        return table.assign(marked_by=marks)


def meaning_stages(
    emb: Embeddings, words: str | Iterable[str], n_periods: int | None = None, k: int = 25
) -> MeaningStages:
    """Divide the history of a word, or a set of words, by its similarity to its neighbours.

    `segment` runs on the `neighbor_profile`, using the neighbours that every period has. A
    stage is marked by the neighbours that are nearer in it than outside it; for that alone, an
    absent neighbour counts as zero.

    Examples
    --------
    >>> stages = hs.meaning_stages(hs.datasets.embeddings("english-fiction"), "awful", 2)
    >>> list(stages.table.columns)
    ['start', 'end', 'n_texts', 'marked_by']
    """
    profile = neighbor_profile(emb, words, k)
    complete = profile.dropna(axis=1).add_prefix("near ")  # so that "year" is no year column
    if complete.empty:
        raise HistsemError(
            "No neighbour has a vector in every period. Choose fewer, with emb.select."
        )
    found = segment(complete, n_periods, standardize=False)
    parts = {field.name: getattr(found, field.name) for field in fields(found)}
    parts["method"] = "Stages of meaning"
    return MeaningStages(**parts, profile=profile)
