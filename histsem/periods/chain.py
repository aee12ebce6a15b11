"""The fast form of `diahclust.round_by_definition`, which needs no matrix of distances.

All texts but neighbours in time are the largest distance, z, apart. What is left is a chain, in
which each link has a *closeness* of 1 - (its length / z). In units of z:

- Two adjacent clusters A and B are joined by one link, so their mean distance is
  1 - closeness / (|A| |B|).
- A text's mean distance to its own cluster C is 1 - (its links inside C) / (|C| - 1), and to any
  other cluster 1, unless it touches that cluster. So inside C its silhouette is
  (its two links) / (|C| - 1), and only the two texts at each cut need the full formula.

Shuffles and resamples need thousands of runs, so every array has a row for each of several chains.
Place i is the cut before unit i; a chain shorter than the others is padded with empty units.
"""

from typing import NamedTuple

import numpy as np

from .merging import rounded

LINKAGES = ("average", "single", "complete", "weighted")
TIE = 1e-12


class Merges(NamedTuple):
    """For each chain and place: the merge across that cut. It joins the units start to stop."""

    start: np.ndarray
    stop: np.ndarray
    cost: np.ndarray  # the distance of the two clusters, less 1
    step: np.ndarray  # its turn among the chain's merges; past the last where there is no cut


def merge_chains(close: np.ndarray, sizes: np.ndarray, linkage: str) -> Merges:
    """Merge the nearest neighbours until each chain is one cluster; the earliest wins a tie.

    A merge never brings other clusters nearer. So each link that is cheaper than the two beside
    it will be merged as it stands, and all such links can be merged at once.
    """
    width = close.shape[1]
    places, links = np.arange(width), close.ravel()
    is_cut = (places > 0) & (places < sizes[:, None])
    start, stop, cost = np.zeros(close.size, int), np.zeros(close.size, int), np.zeros(close.size)
    halved = np.ones(close.size)  # weighted linkage halves a link each time one of its sides merges
    left = np.flatnonzero(places <= sizes[:, None])  # the cuts that remain, and the chains' ends
    while True:
        before, at, after = left[:-2], left[1:-1], left[2:]
        prices = -links[at]
        if linkage == "average":
            prices /= (at - before) * (after - at)
        elif linkage != "single":
            prices *= halved[at] if linkage == "weighted" else after - before == 2
        keys = np.concatenate([[0], rounded(prices), [0]])
        now = np.flatnonzero((keys[1:-1] < keys[:-2]) & (keys[1:-1] <= keys[2:]))
        if not len(now):
            break
        merged = at[now]
        start[merged], stop[merged], cost[merged] = before[now], after[now], prices[now]
        if linkage == "weighted":
            halved[before[now]] /= 2
            halved[after[now]] /= 2
        left = np.delete(left, now + 1)
    stop[at], start[at] = after, at - at % width  # what is left is z apart, and merges in order

    # Rounding leaves a cost's last 16 bits free for its place, so that one sort orders both.
    bits = rounded(abs(cost)).view(np.int64).reshape(close.shape)
    order = np.sort(np.where(is_cut, -bits, 1 << 16) + places, axis=1) & 0xFFFF
    step = np.empty(close.shape, int)
    np.put_along_axis(step, order, places, axis=1)
    firsts = width * np.arange(len(close))[:, None]
    starts, stops = (flat.reshape(close.shape) - firsts for flat in (start, stop))
    return Merges(starts, stops, cost.reshape(close.shape), np.where(is_cut, step, width - 1))


def silhouette_sums(close: np.ndarray, merges: Merges) -> np.ndarray:
    """The sum of each chain's silhouettes after each step.

    Each part of that sum is added at the step that makes it, and taken off at the one that ends it.
    """
    width, links, running = close.shape[1], np.append(close, 0), close.cumsum(axis=1).ravel()
    cuts = np.flatnonzero(merges.step < width - 1)
    firsts = width * np.arange(len(close))[:, None]
    start, stop = ((ends + firsts).ravel()[cuts] for ends in merges[:2])
    turn = (merges.step + firsts).ravel()
    made, size = turn[cuts], stop - start

    # The inner texts of each new cluster count until one of its two outer cuts is merged.
    inner = (running[stop - 2] - running[start] + running[stop - 1] - running[start + 1]) / (
        size - 1
    )
    changes = np.bincount(made, inner, close.size)
    changes -= np.bincount(np.minimum(turn[start], turn[stop]), inner, close.size)

    # The two texts at a cut change whenever a cluster beside it grows. List those events by cut
    # and step; the sizes only grow, so the latest on each side is the largest so far.
    steps = merges.step.ravel()[cuts]
    events = np.sort(
        np.r_[start << 33 | steps << 17 | size, stop << 33 | steps << 17 | 1 << 16 | size]
    )
    cut, on_left = events >> 33, events >> 16 & 1
    left, right = (
        np.maximum(np.maximum.accumulate(cut << 16 | (events & 0xFFFF) * side) & 0xFFFF, 1)
        for side in (on_left, 1 - on_left)
    )
    across = links[cut]  # zero at a chain's ends, beyond which there is no text
    value = at_edge(links[cut - 1], left, across, right) + at_edge(
        links[cut + 1], right, across, left
    )
    begins, is_last = (events >> 17 & 0xFFFF) + cut // width * width, np.diff(cut, append=-1) != 0
    changes += np.bincount(begins, value, close.size)
    changes -= np.bincount(np.where(is_last, turn[cut], np.roll(begins, -1)), value, close.size)
    return changes.reshape(close.shape).cumsum(axis=1)


def at_edge(
    inward: np.ndarray, size: np.ndarray, outward: np.ndarray, other: np.ndarray
) -> np.ndarray:
    """The silhouette of the text at one end of a cluster of `size`, beside a cluster of `other`."""
    own, rival = 1 - inward / np.maximum(size - 1, 1), 1 - outward / other
    return (size > 1) * (rival - own) / np.maximum(np.maximum(own, rival), 1e-300)


def unit_silhouettes(close: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """The silhouette of each unit of one chain, when it is cut so."""
    edges = np.r_[0, cuts, len(close) - 1]
    start, stop, sizes = edges[:-1], edges[1:], np.diff(edges)
    values = (close[:-1] + close[1:]) / np.maximum(sizes - 1, 1).repeat(sizes)
    values[start] = at_edge(close[start + 1], sizes, close[start], np.roll(sizes, 1))
    values[stop - 1] = at_edge(close[stop - 1], sizes, close[stop], np.roll(sizes, -1))
    return values
