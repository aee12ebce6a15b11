"""Exact nearest neighbours by cosine, searched in blocks and kept for reuse."""

import threading
from collections.abc import Callable

import numpy as np
import pandas as pd

from ..errors import HistsemError, check_count
from ..work import by_blocks
from .embeddings import Embeddings

#: Lists are searched this deep, the top of the paper's range, so any smaller k is free.
DEPTH = 50
MAX_K = 1000
_BLOCK_CELLS = 16_000_000

Arrays = tuple[np.ndarray, ...]


class RowCache:
    """Results for some of a period's words. Only words not seen before are computed."""

    def __init__(self, n_words: int) -> None:
        self._slots = np.full(n_words, -1, np.int32)
        self._arrays: Arrays = ()

    def get(self, rows: np.ndarray, compute: Callable[[np.ndarray], Arrays]) -> Arrays:
        new = rows[self._slots[rows] < 0]
        if len(new) or not self._arrays:
            found = compute(new)
            held = self._arrays or tuple(array[:0] for array in found)
            self._arrays = tuple(np.concatenate(pair) for pair in zip(held, found))
            self._slots[new] = len(held[0]) + np.arange(len(new))
        return tuple(array[self._slots[rows]] for array in self._arrays)


def depth_for(emb: Embeddings, k: int, *periods: int) -> int:
    """Check k against the vocabularies, and say how deep to search for it."""
    check_count("k", k)
    smallest = min(periods, key=lambda period: len(emb.words(period)))
    most = len(emb.words(smallest)) - 1
    if k > most:
        raise HistsemError(
            f"k={k} is too large: period {smallest} has {most + 1:,} words, "
            f"so a word has at most {max(most, 0):,} neighbours."
        )
    check_count("k", k, high=MAX_K)
    return min(-(-k // DEPTH) * DEPTH, most)


def neighbor_lists(emb: Embeddings, period: int, rows: np.ndarray, depth: int) -> Arrays:
    """The rows and similarities of each word's `depth` nearest neighbours, nearest first."""
    key = ("neighbors", period, depth)
    if key not in emb.kept:
        emb.kept[key] = RowCache(len(emb.words(period)))
    return emb.kept[key].get(rows, lambda new: nearest(emb.vectors(period), new, depth))


def nearest(vectors: np.ndarray, rows: np.ndarray, depth: int) -> Arrays:
    """Search unit vectors for the neighbours of some rows, each row itself left out.

    The columns are dealt into groups. The best `depth` columns must lie in the `depth` groups
    with the highest maxima, so only those groups need a closer look.
    """
    n = len(vectors)
    fold = max(1, int((n / depth / 2) ** 0.5))
    groups = -(-n // fold)
    size = max(1, min(len(rows), 512, _BLOCK_CELLS // n))
    scratch = threading.local()

    def search(block: np.ndarray) -> Arrays:
        if not hasattr(scratch, "scores"):
            scratch.scores = np.empty((size, fold * groups), np.float32)
            scratch.scores[:, n:] = -np.inf
        scores, line = scratch.scores[: len(block)], np.arange(len(block))[:, None]
        np.matmul(vectors[block], vectors.T, out=scores[:, :n])
        scores[line[:, 0], block] = -np.inf
        best = _top(scores.reshape(len(block), fold, groups).max(axis=1), depth)
        columns = (best[:, None] + groups * np.arange(fold)[:, None]).reshape(-1, fold * depth)
        columns = columns[line, _top(scores.take(columns + line * scores.shape[1]), depth)]
        columns.sort(axis=1)  # so that equal similarities come in the order of the vocabulary
        found = scores[line, columns]
        order = np.argsort(-found, axis=1, kind="stable")
        return columns[line, order].astype(np.int32), found[line, order]

    return by_blocks(search, rows, size, "Finding neighbours")


def _top(values: np.ndarray, count: int) -> np.ndarray:
    return np.argpartition(values, -count, axis=1)[:, -count:]


def neighbors(emb: Embeddings, word: str, period: int, k: int = 10) -> pd.DataFrame:
    """The k words nearest to a word in one period: word, similarity.

    Examples
    --------
    >>> hs.neighbors(hs.datasets.embeddings("english-fiction"), "sword", 1850, k=3).shape
    (3, 2)
    """
    row = np.array([emb.row(word, period)])
    rows, similarities = neighbor_lists(emb, period, row, depth_for(emb, k, period))
    words = emb.words(period).to_numpy()[rows[0, :k]]
    return pd.DataFrame({"word": words, "similarity": similarities[0, :k].astype(float)})


def similarities(emb: Embeddings, word: str, others: pd.Index, period: int) -> np.ndarray:
    """The word's similarity to each of the others in a period; NaN for those absent from it."""
    rows = emb.words(period).get_indexer(others)
    return np.where(rows >= 0, emb.vectors(period)[rows] @ emb.vector(word, period), np.nan)
