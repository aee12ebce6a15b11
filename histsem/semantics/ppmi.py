"""Word vectors from counts: co-occurrence, positive pointwise mutual information, SVD."""

from typing import Any

import numpy as np

_CHUNK = 500_000


def cooccurrences(stream: np.ndarray, n_words: int, window: int) -> Any:
    """Count how often two words stand within `window` places, as a sparse symmetric matrix.

    In `stream` the number `n_words` marks a gap: a rare word, or the space between documents.
    """
    from scipy import sparse

    base = n_words + 1
    kind = np.uint32 if base < 2**16 else np.uint64
    total, first = sparse.csr_array((base, base), dtype=np.int32), 0
    while first < len(stream):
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


def ppmi_vectors(counts: Any, dimensions: int, seed: int) -> np.ndarray:
    """Weigh counts by PPMI (contexts raised to 0.75) and keep U times the root of S.

    Lanczos iteration runs to convergence. A randomised SVD takes half the time, but moves
    similarities by about 0.02, which would read as change.
    """
    from scipy.sparse.linalg import LinearOperator, eigsh

    totals = counts.sum(axis=1, dtype=float)
    contexts = totals**0.75 / (totals**0.75).sum()
    matrix = counts.astype(np.float32)
    matrix.data /= np.repeat(totals.astype(np.float32), np.diff(matrix.indptr))
    matrix.data /= contexts.astype(np.float32)[matrix.indices]
    np.log(np.maximum(matrix.data, 1, out=matrix.data), out=matrix.data)
    matrix.eliminate_zeros()
    if not matrix.nnz:
        return np.zeros((len(totals), dimensions), np.float32)
    transposed = matrix.T
    square = LinearOperator(matrix.shape, lambda v: matrix @ (transposed @ v), dtype=np.float32)
    start = np.random.default_rng(seed).standard_normal(len(totals), np.float32)
    values, vectors = eigsh(square, dimensions, v0=start, tol=1e-4)
    vectors[np.diff(matrix.indptr) == 0] = 0  # no informative context: absent, not rounding noise
    vectors *= np.sign(vectors[abs(vectors).argmax(axis=0), np.arange(dimensions)])
    return (vectors * values.clip(0) ** 0.25)[:, ::-1]
