"""A first draft of a word's senses: clusters of its uses, if they are clearer than chance's."""

from typing import Any

import numpy as np

from .._base.errors import HistsemError, check_count
from .._base.work import one_blas_thread

MIN_USES, MAX_SENSES = 20, 20
#: How far the clusters' silhouette must exceed that of one shapeless cloud with the same spread:
#: with the texts' own counts, which blur every cluster, and with a model. Few uses need more.
CLEAR = {False: 0.03, True: 0.08}
_MOST_CHOSEN, _DIMENSIONS, _JUDGED = 6, 20, 800


def draft(vectors: np.ndarray, count: int | None, by_model: bool, seed: int) -> np.ndarray:
    """Each use's cluster by k-means, from 1 for the largest. By default the data say how many."""
    check_count("seed", seed, 0)
    different = len(np.unique(vectors[:: -(-len(vectors) // 5000)], axis=0))
    if count is not None:
        check_count("n_senses", count, high=MAX_SENSES)
        if count > different:
            raise HistsemError(f"{different} different uses cannot have {count} senses.")
    if count == 1 or (count is None and len(vectors) < MIN_USES):
        return np.ones(len(vectors), int)
    points = (vectors - vectors.mean(axis=0)).astype(float)
    points = points @ np.linalg.eigh(points.T @ points)[1][:, -_DIMENSIONS:]
    most = min(_MOST_CHOSEN, different, len(points) // 10)
    with one_blas_thread():  # its idle threads would compete with those of k-means
        count = count or _count(points, most, CLEAR[by_model], seed)
        clusters = _k_means(points, count, seed, 8)
    return 1 + np.argsort(np.argsort(-np.bincount(clusters), kind="stable"))[clusters]


def _count(points: np.ndarray, most: int, clear: float, seed: int) -> int:
    """k-means divides anything, so its result is compared with its result on a single cloud."""
    from sklearn.metrics import silhouette_score

    rng = np.random.default_rng(seed)
    points = points[rng.permutation(len(points))[:_JUDGED]]
    clouds = rng.normal(size=(2, *points.shape)) * points.std(axis=0)

    def clarity(points: np.ndarray, count: int) -> float:
        clusters = _k_means(points, count, seed, 3)
        return silhouette_score(points, clusters) if clusters.any() else 0

    leads = {
        count: clarity(points, count) - np.mean([clarity(cloud, count) for cloud in clouds])
        for count in range(2, most + 1)
    }
    # Of the counts that do about as well as the best, take the smallest.
    enough = max(clear + 0.3 / np.sqrt(len(points)), 0.8 * max(leads.values(), default=0))
    return min((count for count, lead in leads.items() if lead >= enough), default=1)


def _k_means(points: np.ndarray, count: int, seed: int, starts: int) -> Any:
    from sklearn.cluster import KMeans

    return KMeans(count, n_init=starts, random_state=seed).fit_predict(points)
