"""One round of DiaHClust, in closed form.

The method sets the distance of all non-adjacent texts to the largest distance, z. What is left
is a chain, and all that matters is each link's *closeness*: 1 - (its length / z). Distances here
are in units of z.
"""

from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from .merging import merge_neighbors

LINKAGES = ("average", "single", "complete", "weighted")
_TIE = 1e-12


class Clustering(NamedTuple):
    """The merges of a round, as (start, cut, stop), and the cut that was chosen."""

    steps: list[tuple[int, int, int]]
    heights: np.ndarray
    by_size: np.ndarray  # the mean silhouette with 2, 3, ... n - 1 clusters
    cuts: np.ndarray
    silhouette: float
    closeness: list[float]


def correlation_points(values: np.ndarray) -> np.ndarray:
    """Points as far apart as the texts' rows in their correlation matrix, without building it.

    With U the centred unit rows and U = QR, the matrix is U U' = (U R') Q', and Q' keeps lengths.
    """
    centred = values - values.mean(axis=1, keepdims=True)
    lengths = np.sqrt((centred**2).sum(axis=1, keepdims=True))
    units = centred / np.where(lengths > 0, lengths, 1)
    return units @ np.transpose(np.linalg.qr(units, mode="r"))


def largest_distance(points: np.ndarray) -> float:
    """The distance between the two points that lie farthest apart."""
    points = points - points.mean(axis=0)
    squares, most = (points**2).sum(axis=1), 0.0
    for i in range(0, len(points), 256):
        block = -2 * points[i : i + 256] @ points[i:].T + squares[i:]
        most = max(most, (block.max(axis=1) + squares[i : i + 256]).max())
    return most**0.5


def cluster_round(
    points: np.ndarray, z: float, linkage: str, threshold: float | None
) -> Clustering:
    """Merge all the way, score every number of clusters, and choose one."""
    n, links = len(points), np.sqrt((np.diff(points, axis=0) ** 2).sum(axis=1))
    near = 1 - links / z if z > 1e-9 else np.zeros(n - 1)
    # close[i] belongs to the link between texts i - 1 and i.
    close = [0.0, *np.where(near > _TIE, near, 0).tolist(), 0.0]
    total = list(accumulate(close))
    halved = [1.0] * (n + 1)  # weighted linkage halves a link each time one of its sides merges
    shares: dict[str, Callable[[int, int, int], float]] = {
        "average": lambda start, cut, stop: -close[cut] / ((cut - start) * (stop - cut)),
        "single": lambda start, cut, stop: -close[cut],
        "complete": lambda start, cut, stop: -close[cut] if stop - start == 2 else 0.0,
        "weighted": lambda start, cut, stop: -close[cut] * halved[cut],
    }
    inner, edges = [0.0] * n, [0.0] * (n + 1)  # sums of silhouettes: inside a run, and at a cut
    steps, heights, scores, score = [], [], [], 0.0
    for before, start, cut, stop, after, price in merge_neighbors(n, shares[linkage]):
        halved[start] /= 2
        halved[stop] /= 2
        size = stop - start
        score -= inner[start] + inner[cut] + edges[start] + edges[cut] + edges[stop]
        within = total[stop - 2] - total[start] + total[stop - 1] - total[start + 1]
        inner[start] = within / (size - 1)
        edges[start] = _at_cut(close, start, start - before if before >= 0 else 0, size)
        edges[stop] = _at_cut(close, stop, size, after - stop if after >= 0 else 0)
        score += inner[start] + edges[start] + edges[stop]
        steps.append((start, cut, stop))
        heights.append(price)
        scores.append(score)
    by_size = np.array(scores[-2::-1]) / n
    goal = by_size.max() if threshold is None else min(threshold, by_size.max())
    k = 2 + int(np.argmax(by_size >= goal - _TIE))
    cuts = np.array(sorted(cut for _, cut, _ in steps[n - k :]))
    return Clustering(
        steps, z * (1 + np.array(heights)), by_size, cuts, float(by_size[k - 2]), close
    )


def _at_cut(close: list[float], cut: int, left: int, right: int) -> float:
    """The silhouettes of the two texts that face each other across a cut."""
    return _at_edge(close[cut - 1], left, close[cut], right) + (
        _at_edge(close[cut + 1], right, close[cut], left) if right else 0
    )


def _at_edge(inward: float, size: int, outward: float, other: int) -> float:
    if size < 2:
        return 0.0
    own, rival = 1 - inward / (size - 1), 1 - outward / other if other else 1.0
    return (rival - own) / (own if own > rival else rival) if own != rival else 0.0


def unit_silhouettes(found: Clustering) -> np.ndarray:
    """The silhouette of each clustered unit at the chosen cut."""
    close = found.closeness
    sizes = np.diff(found.cuts, prepend=0, append=len(close) - 1).tolist()
    values: list[float] = []
    for before, size, after in zip([0, *sizes], sizes, [*sizes[1:], 0]):
        start, last = len(values), len(values) + size - 1
        values.append(_at_edge(close[start + 1], size, close[start], before))
        if size > 1:
            values += [(close[i] + close[i + 1]) / (size - 1) for i in range(start + 1, last)]
            values.append(_at_edge(close[last], size, close[last + 1], after))
    return np.array(values)
