"""DiaHClust's rounds, on any number of samples or orders of the texts at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from .._base.work import in_batches
from .chain import TIE, Merges, merge_chains, silhouette_sums
from .result import Sample

#: Texts, over all their orders, that are clustered at once.
BATCH = 40_000


class Clustering(NamedTuple):
    """One round of the chains that are still `going`, each with `sizes` units."""

    going: np.ndarray
    sizes: np.ndarray
    closeness: np.ndarray
    z: np.ndarray
    merges: Merges
    scores: np.ndarray  # the mean silhouette after each step
    chosen: np.ndarray  # the last step that is kept
    edges: np.ndarray  # the text at which each unit begins

    @property
    def silhouettes(self) -> np.ndarray:
        return self.scores[np.arange(len(self.sizes)), self.chosen]

    @property
    def begins(self) -> np.ndarray:
        """Whether a cluster begins at each unit."""
        exists = np.arange(self.scores.shape[1]) < self.sizes[:, None]
        return exists & (self.merges.step > self.chosen[:, None])


def correlation_points(values: np.ndarray) -> np.ndarray:
    """Points as far apart as the texts' rows in their correlation matrix, without building it.

    With U the centred unit rows, the matrix is U U'. Its rows are as far apart as those of U S,
    where S S' = U'U. `values` is (chains, texts, features), and so is the result.
    """
    centred = values - (values @ np.full(values.shape[2], 1 / values.shape[2]))[..., None]
    lengths = np.sqrt(np.einsum("ctf,ctf->ct", centred, centred))[..., None]
    units = centred / np.where(lengths > 0, lengths, 1)
    if units.shape[2] > units.shape[1]:
        return units @ units.mT
    squares, axes = np.linalg.eigh(units.mT @ units)
    return units @ (axes * np.sqrt(squares.clip(0))[:, None])


def largest_distances(points: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each chain, the distance of the two points that lie farthest apart.

    Start from a pair that is far apart. A farther pair must have a point outside the ball
    that those two span, and few points are.
    """
    chains, padding = np.arange(len(points)), np.arange(points.shape[1]) >= sizes[:, None]
    points = points - points[:, :1]
    points[padding] = 0  # as the first point
    squares = np.einsum("ctf,ctf->ct", points, points)

    def apart(others: np.ndarray) -> np.ndarray:
        """Squared distances from some points of each chain to all its points."""
        return squares[:, None] - 2 * others @ points.mT + (others**2).sum(axis=2)[..., None]

    one = other = points[chains, squares.argmax(axis=1), None]
    for _ in range(2):
        one, other = other, points[chains, apart(other)[:, 0].argmax(axis=1), None]
    most = ((one - other) ** 2).sum(axis=(1, 2))
    outside = apart((one + other) / 2)[:, 0] > most[:, None] / 4 * (1 + 1e-12)
    for chain in np.flatnonzero(outside.any(axis=1)):
        rows = np.flatnonzero(outside[chain])
        ends = np.vstack([-2 * points[chain].T, squares[chain]])
        for first in range(0, len(rows), 64):
            block = rows[first : first + 64]
            starts = np.hstack([points[chain, block], np.ones((len(block), 1))])
            most[chain] = max(
                most[chain], ((starts @ ends).max(axis=1) + squares[chain, block]).max()
            )
    return np.sqrt(most)


@dataclass(frozen=True, eq=False)
class Run:
    """The data and settings, which can be run on any of the texts in any order."""

    values: np.ndarray
    linkage: str
    max_periods: int
    min_silhouette: float | None
    shuffles: int
    seed: int

    @cached_property
    def points(self) -> np.ndarray:
        return correlation_points(self.values[None])[0]

    def rounds(self, orders: Sequence[np.ndarray]) -> Iterator[Clustering]:
        going, sizes = np.arange(len(orders)), np.array(list(map(len, orders)))
        values = _padded(self.values[np.concatenate(orders)], sizes)
        edges = np.tile(np.arange(sizes.max() + 1), (len(orders), 1))
        while len(going):
            yield (found := self._round(going, sizes, values, edges))
            counts = sizes - 1 - found.chosen
            starts, more = np.flatnonzero(found.begins), counts > self.max_periods
            ends = np.minimum(
                np.r_[starts[1:], found.begins.size],
                starts - starts % edges.shape[1] + sizes.repeat(counts),
            )
            means = (
                np.add.reduceat(values.reshape(-1, values.shape[2]), starts)
                / (ends - starts)[:, None]
            )
            going, sizes, kept = going[more], counts[more], more.repeat(counts)
            values, edges = _padded(means[kept], sizes), _padded(edges.ravel()[starts[kept]], sizes)

    def _round(
        self, going: np.ndarray, sizes: np.ndarray, values: np.ndarray, edges: np.ndarray
    ) -> Clustering:
        """Merge all the way, score every number of clusters, and choose one."""
        points, places = correlation_points(values), np.arange(values.shape[1])
        z, links = largest_distances(points, sizes), np.diff(points, axis=1, prepend=0)
        close = 1 - np.sqrt(np.einsum("ctf,ctf->ct", links, links)) / z.clip(1e-300)[:, None]
        close[
            (close <= TIE) | (places == 0) | (places >= sizes[:, None]) | (z <= 1e-9)[:, None]
        ] = 0
        merges = merge_chains(close, sizes, self.linkage)
        scores = silhouette_sums(close, merges) / sizes[:, None]
        scores[places >= sizes[:, None] - 2] = -np.inf  # one cluster has no silhouette
        goal = scores.max(axis=1).clip(max=self.min_silhouette)[:, None]
        chosen = ((scores >= goal - TIE) * places).max(axis=1)  # of equals, the fewest clusters
        return Clustering(going, sizes, close, z, merges, scores, chosen, edges)

    def recut(self, number: int | None, samples: Sequence[Sample]) -> list[np.ndarray]:
        """The cuts in each sample of the texts after a round, or with None after the last."""
        cuts = {}
        for found in islice(self.rounds([rows for rows, _ in samples]), number):
            for chain, edges, begins in zip(found.going, found.edges, found.begins):
                cuts[chain] = edges[begins][1:]
        return list(cuts.values())

    def _silhouettes(self, orders: list[np.ndarray]) -> list[list[float]]:
        scores: list[list[float]] = [[] for _ in orders]
        for found in self.rounds(orders):
            for chain, score in zip(found.going, found.silhouettes.tolist()):
                scores[chain].append(score)
        return scores

    @cached_property
    def shuffled(self) -> list[list[float]]:
        """Each round's silhouette, for each random order of the texts."""
        rng, n = np.random.default_rng(self.seed), len(self.values)
        orders = (rng.permutation(n) for _ in range(self.shuffles))
        return list(
            in_batches(self._silhouettes, orders, self.shuffles, BATCH // n, "Shuffling texts")
        )


def _padded(rows: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """From the chains' rows end to end, to a row of at least one more place for each chain."""
    width = sizes.max(initial=0) + 1
    padded = np.zeros((len(sizes), width, *rows.shape[1:]), rows.dtype)
    padded[np.arange(width) < sizes[:, None]] = rows
    return padded
