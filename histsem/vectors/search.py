"""Exact nearest neighbours by cosine, searched in blocks and kept for reuse."""

import threading

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_count
from .._base.work import by_blocks, cores
from .caches import Arrays, RowCache, SpaceCache
from .embeddings import Embeddings, check_embeddings

#: Lists are searched this deep, the top of the paper's range, so any smaller k is free.
DEPTH = 50
MAX_K = 1000
#: Similarities held at once, over all threads.
_CELLS = 52_000_000
_LISTS = SpaceCache()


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
    lists = _LISTS.get(emb, [period], depth, lambda: RowCache(len(emb.words(period))))
    return lists.get(rows, lambda new: nearest(emb.vectors(period), new, depth))


def nearest(vectors: np.ndarray, rows: np.ndarray, depth: int) -> Arrays:
    """Search unit vectors for the neighbours of some rows, each row itself left out.

    The vocabulary is cut into tiles of one width. The best `depth` words must stand at the
    `depth` positions whose maxima across the tiles are highest, so only those need a closer look.
    """
    n = len(vectors)
    tiles = max(1, int((n / depth / 2) ** 0.5))
    width = -(-n // tiles)
    size = max(1, min(len(rows), 512, max(_CELLS // cores(), 4_000_000) // n))
    scratch = threading.local()

    def search(block: np.ndarray) -> Arrays:
        if not hasattr(scratch, "scores"):
            scratch.scores = np.empty((tiles, size, width), np.float32)
        scores, line, queries = scratch.scores, np.arange(len(block))[:, None], vectors[block]
        maxima = np.full((len(block), width), -np.inf, np.float32)
        for number, tile in enumerate(scores[:, : len(block)]):
            words = vectors[number * width : (number + 1) * width]
            np.matmul(queries, words.T, out=tile[:, : len(words)])
            tile[:, len(words) :] = -np.inf
            own = np.flatnonzero(block // width == number)
            tile[own, block[own] % width] = -np.inf
            np.maximum(maxima, tile, out=maxima)  # while the tile is still in the cache
        best = np.sort(_top(maxima, depth), axis=1)
        cells = (line * width + best)[:, None] + size * width * np.arange(tiles)[:, None]
        candidates = scores.take(cells).reshape(len(block), tiles * depth)
        chosen = np.sort(_top(candidates, depth), axis=1)  # ties keep the vocabulary's order
        chosen = chosen[line, np.argsort(-candidates[line, chosen], axis=1, kind="stable")]
        found = chosen // depth * width + best[line, chosen % depth]
        return found.astype(np.int16 if n < 2**15 else np.int32), candidates[line, chosen]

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
    check_embeddings(emb)
    row = np.array([emb.row(word, period)])
    rows, similarities = neighbor_lists(emb, period, row, depth_for(emb, k, period))
    words = emb.words(period).to_numpy()[rows[0, :k]]
    return pd.DataFrame({"word": words, "similarity": similarities[0, :k].astype(float)})


def similarities(emb: Embeddings, word: str, others: pd.Index, period: int) -> np.ndarray:
    """The word's similarity to each of the others in a period; NaN for those absent from it."""
    rows = emb.words(period).get_indexer(others)
    return np.where(rows >= 0, emb.vectors(period)[rows] @ emb.vector(word, period), np.nan)
