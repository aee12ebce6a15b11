"""Planting known changes in a corpus, to see whether a method finds them."""

import dataclasses
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_count, listing
from ..text.spool import Spool
from .cooccurrence import Piece, by_frequency, word_counts
from .corpus import Corpus, check_corpus
from .document import join_forms


def plant_changes(
    corpus: Corpus,
    since: int,
    swaps: int | Iterable[tuple[str, str]] = 10,
    *,
    rate: float = 1.0,
    min_count: int = 100,
    seed: int = 0,
) -> tuple[Corpus, pd.DataFrame]:
    """Make pairs of words trade places in all documents from the year `since` on.

    Parameters
    ----------
    swaps
        The pairs, or how many to draw. Drawn words have `min_count` uses both before and
        after `since`, and are paired with a word of like frequency.
    rate
        The share of uses that are swapped. Below 1, a word gains a sense and keeps its old one.

    Returns
    -------
    The new corpus, and the truth: a row for each changed word, with its `partner`.

    Examples
    --------
    >>> corpus, truth = hs.plant_changes(hs.datasets.state_of_the_union(), 1900, [("war", "tax")])
    >>> truth.values.tolist()
    [['war', 'tax'], ['tax', 'war']]
    """
    check_corpus(corpus)
    later = corpus.documents["year"].to_numpy() >= since
    if later.all() or not later.any():
        raise HistsemError(f"since={since} needs documents before and after it. {corpus!r}.")
    if not 0 < rate <= 1:
        raise HistsemError(f"rate is a share above 0 and at most 1, not {rate!r}.")
    rng = np.random.default_rng(seed)
    if isinstance(swaps, Iterable):
        numbers = [[corpus.words.get_loc(corpus.spelling(w)) for w in pair] for pair in swaps]
        pairs = np.array(numbers)
        if pairs.shape[1:] != (2,) or len(np.unique(pairs)) < pairs.size:
            raise HistsemError(f"Give pairs of words, each word once, not {listing(swaps)}.")
    else:
        old, new = (
            word_counts(corpus, map(Piece, np.flatnonzero(m).tolist())) for m in (~later, later)
        )
        usable = np.flatnonzero(np.minimum(old, new) >= min_count)
        ranked = by_frequency(usable, new, corpus)[::-1]
        pairs = ranked[: len(ranked) // 2 * 2].reshape(-1, 2)
        if not len(pairs):
            raise HistsemError(f"No two words have {min_count} uses on both sides of {since}.")
        check_count("swaps", swaps, high=len(pairs))
        pairs = rng.choice(pairs, swaps, replace=False)
    swapped = np.arange(len(corpus.words), dtype=np.int32)
    swapped[pairs] = pairs[:, ::-1]
    tokens, texts, spellings = Spool(), Spool(), corpus.words.to_numpy()
    for row, place in enumerate(np.argsort(corpus.order)):
        words, text = corpus.tokens(row), corpus.text(row)
        if later[row]:
            draws = np.random.default_rng([seed, place]).random(len(words))
            words = np.where(draws < rate, swapped[words], words)
            text = join_forms(spellings[words])
        tokens.append(words.tobytes())
        texts.append(text.encode())
    split = corpus.ready_split | later
    lemmas = Spool(b"" if new else corpus.lemma_store[row] for row, new in enumerate(later))
    planted = dataclasses.replace(
        corpus, token_store=tokens, lemma_store=lemmas, text_store=texts, ready_split=split
    )
    truth = {"word": spellings[pairs.ravel()], "partner": spellings[pairs[:, ::-1].ravel()]}
    return planted, pd.DataFrame(truth)
