"""Retraining two periods on other mixes of their documents."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from functools import partial
from typing import Any

import numpy as np

from .._base.errors import HistsemError, check_choice, check_count, listing, word_list
from .._base.work import progress, spread
from .._base.years import checked_pair
from ..text.controls import shuffle
from ..text.cooccurrence import Piece, cooccurrences, word_counts, word_stream
from ..text.corpus import Corpus, check_corpus
from ..vectors.embeddings import Embeddings, Space
from ..vectors.ppmi import ppmi_vectors
from ..vectors.training import Mix, Recipe, Trainer

PASSAGE_WORDS = 2000
#: With fewer pieces there are too few different mixes to say what chance can do.
MIN_PIECES = 8


def two_periods(
    corpus: Corpus, between: tuple[int, int], period: Any, unit: str, training: Mapping[str, Any]
) -> Trainer:
    """A trainer for the documents, or the passages, of two periods."""
    check_corpus(corpus)
    check_choice("unit", unit, ("documents", "passages"))
    for name in training:
        check_choice("option", name, [field.name for field in fields(Recipe)])
    members, sizes = corpus.members(period), corpus.documents["n_words"].to_numpy()
    step = PASSAGE_WORDS if unit == "passages" else max(sizes)
    dated = {
        label: [
            Piece(row, start, min(start + step, sizes[row]))
            for row in members[label]
            for start in range(0, sizes[row], step)
        ]
        for label in checked_pair(between, members)
    }
    old, new = map(len, dated.values())
    if old + new < MIN_PIECES or min(old, new) < 2:
        advice = "more text" if unit == "passages" else 'unit="passages"'
        raise HistsemError(
            f"The periods have {old} and {new} {unit}. Resampling needs two in each "
            f"and {MIN_PIECES} in all: use wider periods or {advice}."
        )
    return Trainer(corpus, Recipe(**training), dated)


def checked_words(pair: Trainer, words: str | Iterable[str]) -> list[str]:
    """The words as the corpus spells them, if each is common enough in both periods."""
    spelled = word_list(map(pair.corpus.spelling, word_list(words)))
    if not spelled:
        raise HistsemError("Name at least one word.")
    for label, numbers in pair.words.items():
        if rare := sorted(set(spelled) - set(pair.corpus.words[numbers])):
            raise HistsemError(
                f"Too rare for a vector in period {label}: {listing(rare)}. "
                "Widen the periods, or lower min_count."
            )
    return spelled


def with_controls(pair: Trainer, count: int, n_jobs: int) -> Iterator[Embeddings]:
    """Vectors for the dated periods, and then for `count` controls."""
    check_count("shuffles", count, 3, 1000)
    old, new = pair.dated.values()
    pieces, rng = [*old, *new], np.random.default_rng(pair.recipe.seed)
    sizes = np.array([(piece.stop or 0) - piece.start for piece in pieces])
    targets, mixes = [sizes[: len(old)].sum(), sizes[len(old) :].sum()], [pair.dated]
    for _ in range(count):
        piles = shuffle(sizes, targets, rng)
        mixes.append({p: [pieces[i] for i in pile] for p, pile in zip(pair.dated, piles)})
    if pair.recipe.method != "ppmi":
        return map(Embeddings, pair.fit(mixes, "Shuffling", n_jobs))
    return map(Embeddings, _fit_by_subtraction(pair, pieces, mixes, n_jobs))


def _fit_by_subtraction(
    pair: Trainer, pieces: list[Piece], mixes: list[Mix], n_jobs: int
) -> Iterator[dict[int, Space]]:
    """What one period lacks, the other has. So count everything once, then one period a mix."""
    corpus, recipe, plans = pair.corpus, pair.recipe, deque[dict[int, tuple[Any, Any]]]()
    common = np.flatnonzero(pair.totals >= recipe.min_count)
    stream = partial(word_stream, corpus, vocabulary=common, window=recipe.window)
    all_pairs = cooccurrences(stream(pieces), len(common), recipe.window)

    def jobs() -> Iterator[tuple[Any, ...]]:
        for mix in mixes:
            first, _ = mix.values()
            counts = word_counts(corpus, first)
            sizes = dict(zip(mix, (counts, pair.totals - counts)))
            words = {p: pair.vocabulary(sizes[p], p, anchored=mix is not pair.dated) for p in mix}
            plans.append({p: (words[p], sizes[p]) for p in mix})
            yield recipe, all_pairs, stream(first), [np.searchsorted(common, words[p]) for p in mix]

    for matrices in progress(spread(_both_periods, jobs(), n_jobs), "Shuffling", total=len(mixes)):
        plan = plans.popleft()
        yield {p: pair.space(p, *plan[p], matrix) for p, matrix in zip(plan, matrices)}


def _both_periods(job: tuple[Any, ...]) -> list[np.ndarray]:
    recipe, all_pairs, stream, places = job
    pairs = cooccurrences(stream, all_pairs.shape[0], recipe.window)
    periods = zip((pairs, all_pairs - pairs), places)
    return [ppmi_vectors(own[at][:, at], recipe.dimensions, recipe.seed) for own, at in periods]


def redrawn(pair: Trainer, count: int, n_jobs: int) -> Iterator[Embeddings]:
    """Vectors for the dated periods, and then for `count` draws with replacement within each."""
    rng = np.random.default_rng(pair.recipe.seed)
    mixes = [
        {p: [own[i] for i in rng.choice(len(own), len(own))] for p, own in pair.dated.items()}
        for _ in range(count)
    ]
    return map(Embeddings, pair.fit([pair.dated, *mixes], "Resampling", n_jobs))
