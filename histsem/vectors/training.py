"""From a corpus to aligned vectors, one period at a time."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from .._base.cures import cure
from .._base.errors import HistsemError, check_choice, check_count, listing, warn
from .._base.work import progress, spread
from ..text.controls import filled_members, shuffled_members
from ..text.cooccurrence import Piece, by_frequency, cooccurrences, word_counts, word_stream
from ..text.corpus import Corpus, check_corpus
from .alignment import align
from .embeddings import Embeddings, Space
from .ppmi import ppmi_vectors
from .sgns import sgns_vectors

Mix = Mapping[int, Sequence[Piece]]  # the pieces of text in each period


@dataclass(frozen=True)
class Recipe:
    """The settings that turn one period's words into vectors. `train` describes them.

    Attributes
    ----------
    method
        ppmi, or sgns, which needs gensim.
    window
        Words of context on each side.
    min_count
        Uses that a word needs in a period.
    """

    method: str = "ppmi"
    dimensions: int = 100
    window: int = 4
    min_count: int = 20
    max_words: int = 50_000
    epochs: int = 5
    seed: int = 0

    def __post_init__(self) -> None:
        check_choice("method", self.method, ("ppmi", "sgns"))
        check_count("dimensions", self.dimensions, 2, 1000)
        check_count("window", self.window, 1, 50)
        check_count("seed", self.seed, 0)
        for name in ("min_count", "max_words", "epochs"):
            check_count(name, getattr(self, name))

    def vectors(self, stream: np.ndarray, n_words: int) -> np.ndarray:
        if self.method == "sgns":
            return sgns_vectors(
                stream, n_words, self.window, self.dimensions, self.epochs, self.seed
            )
        return ppmi_vectors(cooccurrences(stream, n_words, self.window), self.dimensions, self.seed)


class Trainer:
    """Trains the `dated` pieces of a corpus, or other mixes of them."""

    def __init__(self, corpus: Corpus, recipe: Recipe, dated: Mix) -> None:
        self.corpus, self.recipe, self.dated = corpus, recipe, dated
        self.counts = {label: word_counts(corpus, pieces) for label, pieces in dated.items()}
        self.words = {label: self.vocabulary(n, label) for label, n in self.counts.items()}
        # The commonest words get a vector in any other mix, however thin its periods come out.
        # So whatever can be trained and aligned with its dates can be without them too.
        self.totals = np.sum(list(self.counts.values()), axis=0)
        common = np.flatnonzero(self.totals >= recipe.min_count * len(dated))
        self.anchors = by_frequency(common, self.totals, corpus)[: 2 * recipe.dimensions]

    def vocabulary(self, counts: np.ndarray, period: int, anchored: bool = False) -> np.ndarray:
        """The numbers of the words that get a vector: most frequent first, then by spelling."""
        recipe, wanted = self.recipe, counts >= self.recipe.min_count
        if anchored:
            wanted[self.anchors] = counts[self.anchors] > 0
        common = by_frequency(np.flatnonzero(wanted), counts, self.corpus)[: recipe.max_words]
        if len(common) <= recipe.dimensions:
            raise HistsemError(
                f"Period {period} is too thin: its {counts.sum():,} words of text give "
                f"{len(common)} words with {recipe.min_count} or more uses, too few for "
                f"{recipe.dimensions} dimensions. {cure('thin')}."
            )
        return common

    def fit(self, mixes: Sequence[Mix], label: str, n_jobs: int) -> Iterator[dict[int, Space]]:
        """Train each period of each mix. Workers get plain arrays, so they may be elsewhere."""
        corpus, recipe, plans = (
            self.corpus,
            self.recipe,
            deque[tuple[int, np.ndarray, np.ndarray]](),
        )

        def jobs() -> Iterator[tuple[np.ndarray, int]]:
            for mix in mixes:
                for period, pieces in mix.items():
                    counts, words = self.counts[period], self.words[period]
                    if mix is not self.dated:
                        counts = word_counts(corpus, pieces)
                        words = self.vocabulary(counts, period, anchored=True)
                    plans.append((period, words, counts))
                    yield word_stream(corpus, pieces, words, recipe.window), len(words)

        matrices = spread(lambda job: recipe.vectors(*job), jobs(), n_jobs)
        spaces = {}
        for matrix in progress(matrices, label, total=sum(map(len, mixes)), unit=" periods"):
            period, words, counts = plans.popleft()
            spaces[period] = self.space(period, words, counts, matrix)
            if len(spaces) == len(self.dated):
                yield spaces
                spaces = {}

    def space(self, period: int, words: np.ndarray, counts: np.ndarray, matrix: Any) -> Space:
        """Attach spellings, counts and parts of speech to trained vectors."""
        spelled, uses = self.corpus.words[words], counts[words]
        pos = self.corpus.pos.reindex(spelled).to_numpy(object, na_value=None)
        return Space.of(period, spelled, matrix, count=uses, frequency=uses / counts.sum(), pos=pos)


def train(
    corpus: Corpus,
    period: Any = 10,
    *,
    method: str = "ppmi",
    dimensions: int = 100,
    window: int = 4,
    min_count: int = 20,
    max_words: int = 50_000,
    epochs: int = 5,
    seed: int = 0,
    control: bool = False,
    n_jobs: int = -1,
) -> Embeddings:
    """Train a space of word vectors for each period, and align them.

    Parameters
    ----------
    period
        A width in years, a mapping such as ``{1850: (1850, 1869), 1990: (1990, 2009)}``, or a
        `Periods` result.
    method
        "ppmi" (PPMI and SVD), or "sgns" (skip-gram, which needs gensim) with its `epochs`.
    window
        Words on each side that count as context. Windows do not cross documents.
    min_count, max_words
        A word gets a vector in a period if it has this many uses there, and is among this many
        most frequent.
    control
        Shuffle whole documents among the periods. What change remains is noise.
    n_jobs
        Periods trained at once, through joblib; -1 is one per core. Memory grows with it.

    Examples
    --------
    >>> halves = {1790: (1790, 1909), 1910: (1910, 2030)}
    >>> hs.train(hs.datasets.state_of_the_union(), period=halves, min_count=100)
    Embeddings for 1790, 1910 (aligned)
    """
    check_corpus(corpus)
    recipe = Recipe(method, dimensions, window, min_count, max_words, epochs, seed)
    dated = filled_members(corpus, period)
    members = shuffled_members(corpus, period, seed) if control else dated
    real, mix = ({p: list(map(Piece, rows[p])) for p in rows} for rows in (dated, members))
    (spaces,) = Trainer(corpus, recipe, real).fit([mix if control else real], "Training", n_jobs)

    summary = corpus.summary(period)
    if thin := [f"{label} ({note})" for label, note in summary["note"].items() if note]:
        warn(f"Weak periods: {listing(thin)}.")
    if left_out := len(corpus) - sum(map(len, members.values())):
        warn(f"{left_out:,} documents fall in none of the periods and were left out.")
    sizes = corpus.documents["n_words"].to_numpy()
    summary["n_documents"] = [len(rows) for rows in members.values()]
    summary["n_words"] = [sizes[rows].sum() for rows in members.values()]
    facts = summary.drop(columns="note").reset_index().to_dict("records")
    settings = asdict(recipe) | {"control": control, "periods": facts, "left_out": left_out}
    return align(Embeddings(spaces, settings=settings))
