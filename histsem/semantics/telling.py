"""The words that tell one group of uses from the others, and from the rest of the corpus."""

from typing import NamedTuple

import numpy as np

from .._base.errors import listing
from ..text.cooccurrence import Piece, word_counts
from ..text.corpus import Corpus
from ..text.tokens import is_fragment


class Company(NamedTuple):
    """The words around some uses: a row of places in `words` for each use.

    `shares` are those words' shares of the corpus. "" stands for the edge of a document.
    """

    near: np.ndarray
    words: np.ndarray
    shares: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, near: np.ndarray) -> "Company":
        """From the result of `surroundings`."""
        counts = np.append(word_counts(corpus, map(Piece, range(len(corpus)))), 0)
        numbers, places = np.unique(near, return_inverse=True)
        words = np.append(corpus.words.to_numpy(), "")[numbers]
        order = np.argsort(words)
        return cls(np.argsort(order)[places], words[order], counts[numbers[order]] / counts.sum())

    def telling(self, groups: np.ndarray, count: int, n: int = 6) -> list[str]:
        """For each of the groups 0, 1, ..., the words most clearly commoner around its uses.

        They are ranked by their log odds ratio times its z-score, against the other uses together
        with as much ordinary text.
        """
        near, words, shares = self
        cells = (groups[:, None] * len(words) + near).ravel()
        own = np.bincount(cells, minlength=count * len(words)).reshape(count, len(words))
        sizes = own.sum(axis=1, keepdims=True)
        ours, rest = own + 0.5, own.sum(axis=0) - own + shares * near.size + 0.5
        ratio = np.log(ours / (sizes + 1)) - np.log(rest / (2 * near.size - sizes))
        scores = ratio * abs(ratio) / np.sqrt(1 / ours + 1 / rest) * (own > 1)
        scores *= [bool(word) and not is_fragment(word) for word in words]
        best = np.argsort(-scores, axis=1, kind="stable")[:, :n]
        return [listing(words[top[row[top] > 0]]) for row, top in zip(scores, best)]
