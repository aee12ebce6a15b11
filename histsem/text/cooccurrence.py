"""Counting words, and pairs of words that stand near each other."""

from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from .._base.work import progress
from .corpus import Corpus

_CHUNK = 500_000


class Piece(NamedTuple):
    """A document, or a passage of one."""

    document: int
    start: int = 0
    stop: int | None = None

    def tokens(self, corpus: Corpus) -> np.ndarray:
        return corpus.tokens(self.document)[self.start : self.stop]


def word_counts(corpus: Corpus, pieces: Iterable[Piece]) -> np.ndarray:
    """How often each word of the corpus occurs in the pieces."""
    counts = np.zeros(len(corpus.words), np.int64)
    for piece in pieces:
        np.add.at(counts, piece.tokens(corpus), 1)
    return counts


def by_frequency(words: np.ndarray, counts: np.ndarray, corpus: Corpus) -> np.ndarray:
    """Word numbers, the most frequent first, and then by spelling."""
    words = words[np.argsort(corpus.words.to_numpy()[words])]
    return words[np.argsort(-counts[words], kind="stable")]


def word_stream(
    corpus: Corpus, pieces: Iterable[Piece], vocabulary: np.ndarray, window: int
) -> np.ndarray:
    """The pieces as places in `vocabulary`, with gaps for other words and between pieces."""
    gap = len(vocabulary)
    places = np.full(len(corpus.words), gap, np.min_scalar_type(gap))
    places[vocabulary] = np.arange(gap)
    between, stream = np.full(window, gap, places.dtype).tobytes(), bytearray()
    for piece in pieces:  # joining arrays at the end would hold everything twice
        stream += places.take(piece.tokens(corpus)).tobytes() + between
    return np.frombuffer(stream or between, places.dtype)


def cooccurrences(stream: np.ndarray, n_words: int, window: int) -> Any:
    """Count how often two words stand within `window` places, as a sparse symmetric matrix.

    In `stream` the number `n_words` marks a gap: a rare word, or the space between documents.
    """
    from scipy import sparse

    base = n_words + 1
    kind = np.uint32 if base < 2**16 else np.uint64
    total, first = sparse.csr_array((base, base), dtype=np.int32), 0
    for _ in progress(count(), "Counting pairs"):
        if first >= len(stream):
            break
        # Chunks grow with the matrix, so that adding to it never outweighs the counting.
        size = max(_CHUNK, total.nnz // window)
        piece = np.full(min(size, len(stream) - first) + window, n_words, kind)
        piece[: len(stream) - first] = stream[first : first + len(piece)]
        left, pairs = piece[:-window], np.empty((window, len(piece) - window), kind)
        for distance, row in enumerate(pairs, 1):
            right = piece[distance : distance + len(left)]
            np.add(np.minimum(left, right) * kind(base), np.maximum(left, right), out=row)
        keys = pairs.ravel()
        keys.sort()
        starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]])
        rows, columns = np.divmod(keys[starts], kind(base))
        counts = np.diff(starts, append=len(keys)).astype(np.int32)
        layout = (
            columns.astype(np.int32),
            np.searchsorted(rows, np.arange(base + 1)).astype(np.int32),
        )
        total += sparse.csr_array((counts, *layout), shape=total.shape)
        first += size
    upper = total[:n_words, :n_words]
    return upper + upper.T
