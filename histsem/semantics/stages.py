"""The two papers joined: periods in the history of a word's meaning."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_type, listing
from ..periods.chance import ALPHA, MIN_ROWS
from ..periods.division import best_divisions
from ..periods.segment import segment
from ..periods.segmentation import Segmentation
from ..stats.scaling import standardize
from ..tables.bins import Bin, binned
from ..text.corpus import Corpus
from ..vectors.embeddings import Embeddings
from .dating import UsageStages, usage_stages
from .views import neighbor_profile, peer_profiles

PEERS = 199
#: With fewer, a word that outdid them all would still not reach p = 0.05.
MIN_PEERS = 19


@dataclass(frozen=True, eq=False, repr=False)
class MeaningStages(Segmentation):
    """Periods of a meaning. `table` names each by the neighbours that mark it.

    Attributes
    ----------
    left_out
        The periods in which the word has no vector.
    """

    profile: pd.DataFrame
    left_out: list[int]
    _peer_rank: float  # the share of equally frequent words that move as far

    @cached_property
    def untested(self) -> str:
        if self._peer_rank > ALPHA and len(self.profile) >= MIN_ROWS and not self._no_room:
            return ""  # the peers settle it, whatever the shuffles can show
        few = f"that takes {MIN_PEERS} other words with vectors in all the same periods"
        return super().untested or (few if np.isnan(self._peer_rank) else "")

    @cached_property
    def p_value(self) -> float:
        """The larger of two: against shuffled periods, and against equally frequent words."""
        return np.nan if self.untested else max(super().p_value, self._peer_rank)

    @property
    def _material(self) -> str:
        missing = f" (it has no vector in {listing(self.left_out, 30)})" * bool(self.left_out)
        return f"{len(self.profile)} snapshots{missing}"

    def _shown(self) -> tuple[str, pd.DataFrame]:
        return self.describe(), self.table

    def _verdict(self) -> str:
        if self._peer_rank > ALPHA:
            return "It moves no further than equally frequent words do."
        return super()._verdict()

    @cached_property
    def table(self) -> pd.DataFrame:
        profile, marks, labels = self.profile.fillna(0), [], np.arange(len(self)).repeat(self.sizes)
        for stage in range(len(self)):
            lead = profile[labels == stage].mean() - profile[labels != stage].mean().fillna(0)
            marks.append(listing(lead.nlargest(5).index))
        return super().table.assign(marked_by=marks)


def meaning_stages(
    data: Embeddings | Corpus,
    words: str | Iterable[str],
    n_periods: int | None = None,
    k: int = 25,
    *,
    unit: str | None = None,
) -> MeaningStages | UsageStages:
    """Divide the history of a word, or a set of words, into stages.

    **From a corpus**, `words` is any query, and each document is a piece of evidence, as in
    `usage_change`; `unit` may name a column, such as "author", whose documents count as one. A
    stage can begin in any year, and needs five documents.

    **From vectors**, `segment` runs on the `neighbor_profile`, using the k nearest neighbours
    that every period has, standardised within each period. A stage is marked by the neighbours
    that are nearer in it than outside it; for that alone, an absent neighbour counts as zero.

    Similarities shift with a period's size, so in a corpus that grows every word beats a shuffle.
    A word therefore has stages only if it also moves further than 95% of equally frequent words.

    Examples
    --------
    >>> stages = hs.meaning_stages(hs.datasets.embeddings("english-fiction"), "awful", 2)
    >>> list(stages.table.columns)
    ['start', 'end', 'n_texts', 'marked_by']
    """
    check_type(data, Embeddings | Corpus, "vectors from hs.train, or a corpus from hs.read_corpus")
    if isinstance(data, Corpus):
        return usage_stages(data, words, n_periods, unit)
    if unit is not None:
        raise HistsemError("unit needs a corpus: vectors do not know their documents.")
    return _from_vectors(data, words, n_periods, k)


def _from_vectors(
    emb: Embeddings, words: str | Iterable[str], n_periods: int | None, k: int
) -> MeaningStages:
    profile = neighbor_profile(emb, words, k)
    complete = profile.dropna(axis=1).add_prefix("near ")  # so that none passes for a size
    if complete.shape[1] < 3:
        raise HistsemError("Fewer than three of its neighbours have a vector in every period.")
    complete[:] = standardize(complete.to_numpy(), axis=1)
    facts = {row["period"]: row for row in emb.settings.get("periods", [])}
    if facts.keys() >= set(profile.index):
        bins = {p: Bin(facts[p]["start"], facts[p]["end"], 1) for p in profile.index}
        complete.index = binned(bins)
    found = segment(complete, n_periods, standardize=False)

    peers = peer_profiles(emb, emb.spellings(words), profile.index, k, PEERS)
    count = max(len(found), 2)
    own = _movement(complete.to_numpy()[None], count)
    others = _movement(standardize(peers, axis=2), count) if len(peers) >= MIN_PEERS else None
    rank = np.nan if others is None else np.mean(np.r_[own, others] >= own)
    parts = {field.name: getattr(found, field.name) for field in fields(found)}
    parts["method"] = "Stages of meaning"
    if n_periods is None and not rank <= ALPHA:
        parts["cuts"], parts["recut"] = found.cuts[:0], None
    left_out = [period for period in emb.periods if period not in profile.index]
    return MeaningStages(**parts, profile=profile, left_out=left_out, _peer_rank=float(rank))


def _movement(profiles: np.ndarray, count: int) -> np.ndarray:
    """The variance between the best stages of each profile, for each of its neighbours.

    `profiles` has shape (words, periods, neighbours), padded with NaN.
    """
    n, neighbors = profiles.shape[1], np.isfinite(profiles[:, 0]).sum(axis=1)
    centred = np.nan_to_num(profiles - profiles.mean(axis=1, keepdims=True))
    gain, _ = best_divisions(centred, np.ones(n), np.arange(n + 1), 1, count)
    return gain[:, -1] / neighbors.clip(1)
