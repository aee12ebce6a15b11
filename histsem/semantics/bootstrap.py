"""How much a word's scores and neighbours depend on which documents happen to be in the corpus."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import check_count
from .._base.value import Shown
from ..text.corpus import Corpus
from ..vectors.embeddings import Embeddings
from ..vectors.search import depth_for, neighbor_lists
from .measures import MEASURES, change
from .resampling import checked_words, redrawn, two_periods


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Shown):
    """Two tables from one set of resamples.

    Attributes
    ----------
    scores
        word, measure, observed, low, high (95%), and the mean and number of resampled scores.
    neighbors
        word, period, neighbor, similarity, and `stability`: how often it is still among the k
        nearest, out of the `n_resamples` in which the word has a vector.
    """

    scores: pd.DataFrame
    neighbors: pd.DataFrame

    def _shown(self) -> tuple[str, pd.DataFrame]:
        return "Scores with 95% intervals", self.scores.round(3)


def bootstrap(
    corpus: Corpus,
    words: str | Iterable[str],
    between: tuple[int, int],
    period: Any = 10,
    *,
    k: int = 25,
    resamples: int = 20,
    unit: str = "documents",
    n_jobs: int = -1,
    **training: Any,
) -> Bootstrap:
    """Retrain on documents drawn with replacement within each period. Options are `significance`'s.

    A resample repeats some documents and lacks others, which raises every score. So the
    interval takes its width from the resamples and its centre from the observed score. It is
    no test of change: scores are above zero even when nothing changed.

    Examples
    --------
    >>> corpus = hs.datasets.state_of_the_union()
    >>> hs.bootstrap(corpus, "power", (1800, 1900), 100, resamples=3, min_count=200).scores.shape
    (2, 7)
    """
    from scipy.special import stdtrit

    check_count("resamples", resamples, 3, 1000)
    pair = two_periods(corpus, between, period, unit, training)
    chosen, runs = checked_words(pair, words), redrawn(pair, resamples, n_jobs)
    real = next(runs)
    observed = change(real, chosen, between, k)

    def lists(emb: Embeddings) -> list[pd.DataFrame]:
        return [_neighbors(emb, chosen, label, k) for label in pair.dated]

    def long(changes: pd.DataFrame) -> pd.DataFrame:
        named = changes.rename(columns={f"{measure}_change": measure for measure in MEASURES})
        return named.melt("word", list(MEASURES), "measure", "observed")

    keys, own = ["word", "period", "neighbor"], pd.concat(lists(real))
    as_asked = pd.Index(chosen).get_indexer
    own = own.sort_values("word", key=as_asked, kind="stable", ignore_index=True)
    drawn, drawn_lists = [], [own[:0]]
    for emb in runs:
        drawn.append(long(change(emb, chosen, k=k, skip_missing=True)))
        drawn_lists += lists(emb)
    spread = pd.concat(drawn).groupby(["word", "measure"])["observed"].agg(["std", "mean", "count"])
    scores = long(observed).join(spread, on=["word", "measure"])
    # A spread from few resamples, or from few documents, is itself uncertain and a little low.
    fewest = min(map(len, pair.dated.values()))
    freedom = np.minimum(scores["count"], fewest) - 1
    reach = stdtrit(freedom, 0.975) * np.sqrt(fewest / (fewest - 1)) * scores.pop("std")
    scores.insert(3, "low", (scores["observed"] - reach).clip(0))
    scores.insert(4, "high", scores["observed"] + reach)
    scores = scores.rename(columns={"mean": "resampled_mean", "count": "n_resamples"})
    listed = pd.concat(drawn_lists)
    times = own.join(listed.groupby(keys).size().rename("n"), on=keys)["n"].fillna(0)
    chances = own.join(listed.groupby(keys[:2]).size().rename("n") // k, on=keys[:2])["n"]
    kept = own[[*keys, "similarity"]].assign(stability=times / chances)
    return Bootstrap(scores, kept.assign(n_resamples=chances.fillna(0).astype(int)))


def _neighbors(emb: Embeddings, words: list[str], period: int, k: int) -> pd.DataFrame:
    """The k nearest to each of the words that the period has."""
    known = emb.words(period)
    rows = known.get_indexer([word for word in words if word in known])
    near, similar = neighbor_lists(emb, period, rows, depth_for(emb, k, period))
    columns = {"word": known[rows].repeat(k), "neighbor": known[near[:, :k].ravel()]}
    return pd.DataFrame(columns).assign(period=period, similarity=similar[:, :k].ravel().tolist())
