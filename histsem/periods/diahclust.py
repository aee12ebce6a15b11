"""DiaHClust, as the authors' R package runs it. chain.py and runs.py are the fast form.

`round_by_definition` is one round. While it leaves too many clusters, each is replaced by the
mean of its vectors, and another round follows.

Schätzle, C. and Booth, H. (2019). DiaHClust: an iterative hierarchical clustering approach for
identifying stages in language change. LChange 2019.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from .._base.cures import cure
from .._base.errors import HistsemError, check_choice, check_count, listing
from ..tables.columns import feature_columns
from ..tables.features import as_features, check_texts, texts_of, values_of, without
from .chain import LINKAGES
from .rounds import DiaHClust, Round
from .runs import Run


def round_by_definition(vectors: np.ndarray) -> tuple[float, list[int]]:
    """With average linkage: the best mean silhouette, and each text's cluster at that point."""
    from sklearn.metrics import pairwise_distances, silhouette_score

    texts = np.arange(len(vectors))
    distances = pairwise_distances(np.corrcoef(vectors))
    distances[abs(texts[:, None] - texts) > 1] = distances.max()  # unless neighbours in time

    labels, scored = texts, []
    for count in range(len(texts), 2, -1):
        apart = [distances[labels == i][:, labels == i + 1].mean() for i in range(count - 1)]
        labels = labels - (labels > np.argmin(np.round(apart, 11)))  # the nearest two merge
        scored.append((silhouette_score(distances, labels, metric="precomputed"), labels.tolist()))
    return max(reversed(scored), key=lambda each: each[0])  # of equals, the fewest clusters


def diahclust(
    features: Any,
    linkage: str = "average",
    max_periods: int = 9,
    min_silhouette: float | None = None,
    exclude: str | Iterable[str] = (),
    *,
    shuffles: int = 200,
    seed: int = 0,
) -> DiaHClust:
    """Cluster neighbouring texts, then the clusters, until few enough periods are left.

    Parameters
    ----------
    linkage
        "average", "single", "complete" or "weighted".
    max_periods
        Run another round while there are more clusters than this.
    min_silhouette
        Keep the fewest clusters that reach this silhouette, in place of the best-scoring
        number. A round that cannot reach it keeps the best, and says so.
    exclude
        Names of texts to leave out.
    shuffles, seed
        Random orders of the texts to compare with. They run when first asked for.

    Examples
    --------
    >>> result = hs.diahclust(hs.datasets.icepahc(), max_periods=6)
    >>> len(result.periods) <= 6
    True
    """
    check_choice("linkage", linkage, LINKAGES)
    check_count("max_periods", max_periods, 2)
    check_count("shuffles", shuffles, 1, 100_000)
    if min_silhouette is not None and not -1 <= min_silhouette <= 1:
        raise HistsemError(f"A silhouette lies between -1 and 1, not at {min_silhouette}.")
    table = without(as_features(features), exclude)
    check_texts(table, 3, "diahclust")
    values = values_of(table)
    if values.shape[1] < 3:
        raise HistsemError(
            "DiaHClust correlates texts over their features, which takes at least three. The "
            f"table has: {listing(feature_columns(table))}. vnc and segment take fewer."
        )
    if (flat := np.ptp(values, axis=1) == 0).any():
        raise HistsemError(
            f"All features are equal in {listing(texts_of(table)[flat])}, so no correlation "
            f"can be computed. {cure('exclude', *texts_of(table)[flat])}."
        )
    run = Run(values, linkage, max_periods, min_silhouette, shuffles, seed)
    rounds = list[Round]()
    for number, found in enumerate(run.rounds([np.arange(len(table))]), 1):
        if number == 1 and found.z[0] < 1e-9:
            raise HistsemError("All texts correlate perfectly, so there is nothing to divide.")
        cuts = found.edges[found.begins][1:]
        last = len(cuts) < max_periods
        recut = partial(run.recut, None if last else number)
        rounds.append(Round("DiaHClust", table, cuts, number, last, found, run, recut=recut))
    return DiaHClust(rounds)
