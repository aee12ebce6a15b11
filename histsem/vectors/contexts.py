"""A vector for each use of a word: the weighted mean of the vectors of the words around it.

Khodak, M. and others (2018). A la carte embedding. ACL 2018.
Rodriguez, P. L., Spirling, A. and Stewart, B. M. (2023). Embedding regression. APSR 117(4).
"""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from .._base.errors import HistsemError, check_count
from .._base.work import one_blas_thread
from ..text.cooccurrence import Piece, by_frequency, cooccurrences, word_counts, word_stream
from ..text.corpus import Corpus
from .ppmi import ppmi_vectors

WINDOW, DIMENSIONS = 4, 40
STEPS = np.array([-4, -3, -2, -1, 1, 2, 3, 4])
#: What the word at each of those places counts for: the nearer, the more.
WEIGHTS = np.array([1, 2, 3, 4, 4, 3, 2, 1], np.float32) / 20
#: A word with this share of the text counts for half as much as a rare one.
DAMPING = 0.01
MAX_WORDS = 50_000
_CONTEXT_WORDS, _TRAINING_WORDS, _PASSAGE = 20_000, 20_000_000, 2000
_KEPT = WeakKeyDictionary[Corpus, dict[Any, "Contexts"]]()


class Contexts(NamedTuple):
    """One space for some documents.

    Attributes
    ----------
    words
        The corpus's numbers for their commonest words, by frequency.
    places
        For each of the corpus's numbers, and for -1, its row in `vectors`.
    vectors
        A row for each of `words`, and a last one for all else. Rare words have zeros.
    """

    words: np.ndarray
    places: np.ndarray
    vectors: np.ndarray

    def sums(self, places: np.ndarray, weights: np.ndarray, edges: np.ndarray) -> np.ndarray:
        """The weighted sum of the vectors in each run of places."""
        from scipy.sparse import csr_array

        layout = places.ravel().astype(np.int32), edges.astype(np.int32)
        return csr_array((weights, *layout), (len(edges) - 1, len(self.vectors))) @ self.vectors

    def of_uses(
        self, near: np.ndarray, weights: np.ndarray = WEIGHTS, edges: np.ndarray | None = None
    ) -> np.ndarray:
        """From a row of places for each use: each use's vector, or the sum of each run of them."""
        edges = np.arange(len(near) + 1) if edges is None else edges
        return self.sums(near, np.tile(weights, len(near)), edges * len(weights))

    def of_documents(self, corpus: Corpus, rows: np.ndarray) -> np.ndarray:
        """The mean vector of each document's words."""
        means = []
        for batch in corpus.batches(rows):
            tokens, edges = corpus.joined(batch)
            sums = self.sums(self.places[tokens], np.ones(len(tokens), np.float32), edges)
            means.append(sums / np.diff(edges).clip(1).astype(np.float32)[:, None])
        return np.concatenate(means)

    def of_own_documents(self, corpus: Corpus, rows: np.ndarray) -> np.ndarray:
        """The same, where the rows are those of uses and so repeat."""
        different, places = np.unique(rows, return_inverse=True)
        return self.of_documents(corpus, different)[places]


def contexts_of(corpus: Corpus, rows: np.ndarray, dimensions: int = DIMENSIONS) -> Contexts:
    """The space of those documents. A corpus keeps its last few."""
    check_count("dimensions", dimensions, 2, 300)
    kept, key = _KEPT.setdefault(corpus, {}), (np.sort(rows).tobytes(), dimensions)
    if key not in kept:
        with one_blas_thread():
            kept[key] = _trained(corpus, rows, dimensions)
    for old in list(kept)[:-4]:
        del kept[old]
    return kept[key]


def _trained(corpus: Corpus, rows: np.ndarray, dimensions: int) -> Contexts:
    # Dates play no part in the space, not even through the order of the documents.
    pieces = list(map(Piece, rows[np.argsort(corpus.checksums[rows], kind="stable")].tolist()))
    counts, sizes = word_counts(corpus, pieces), corpus.documents["n_words"].to_numpy()
    words = by_frequency(np.flatnonzero(counts), counts, corpus)[:MAX_WORDS]
    fewest = np.clip(counts.sum() // 300_000, 3, 20)
    common = words[counts[words] >= fewest][:_CONTEXT_WORDS]
    if len(common) < 12:
        raise HistsemError(
            f"There is too little text to tell contexts apart: {counts.sum():,} words, of which "
            f"{len(common)} occur {fewest} times or more."
        )
    if (step := -(-counts.sum() // _TRAINING_WORDS)) > 1:
        starts = ((row, at) for row, *_ in pieces for at in range(0, sizes[row], _PASSAGE))
        pieces = [Piece(row, at, at + _PASSAGE) for row, at in list(starts)[::step]]
    pairs = cooccurrences(word_stream(corpus, pieces, common, 2), len(common), 2)
    space = ppmi_vectors(pairs, min(dimensions, len(common) // 4), seed=0).astype(float)
    space /= np.linalg.norm(space, axis=1, keepdims=True).clip(1e-12)

    shares = counts[common] / counts[common].sum()
    space = (space - shares @ space) * (DAMPING / (DAMPING + shares))[:, None]
    spreads, axes = np.linalg.eigh(space.T @ (space * shares[:, None]))
    vectors = np.zeros((len(words) + 1, space.shape[1]), np.float32)
    vectors[: len(common)] = space @ axes / np.sqrt(spreads.clip(1e-9 * spreads[-1] + 1e-30))
    places = np.full(len(corpus.words) + 1, len(words), np.int32)
    places[words] = np.arange(len(words))
    return Contexts(words, places, vectors)
