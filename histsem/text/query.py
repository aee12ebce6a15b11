"""Finding a query in a corpus: a word, a phrase, a pattern, a {lemma}, or a list of them."""

import fnmatch
import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex

from .._base.errors import HistsemError, check_type, listing, warn, word_list
from .corpus import Corpus, check_corpus
from .tokens import fold, tokenize, unknown_word

Query = str | Iterable[str]
_WILDCARD = re.compile(r"[*?]")
_PATTERN = regex.compile(r"[\p{L}\p{M}\p{N}*?]+(?:'t\b)?")


class Matches(NamedTuple):
    """A query's name, and for each match in date order its document and its run of tokens."""

    name: str
    document: np.ndarray
    start: np.ndarray
    stop: np.ndarray

    def take(self, rows: np.ndarray) -> "Matches":
        return Matches(self.name, self.document[rows], self.start[rows], self.stop[rows])

    def counts(self, corpus: Corpus) -> np.ndarray:
        """The number of matches in each document."""
        return np.bincount(self.document, minlength=len(corpus))

    def by_document(self) -> Iterable[tuple[int, slice]]:
        """Each document that has matches, with their rows."""
        edges = np.flatnonzero(np.diff(self.document, prepend=-1, append=-1))
        return zip(self.document[edges[:-1]].tolist(), map(slice, edges, edges[1:]))


class _Slot(NamedTuple):
    """What may stand at one place of a phrase, as a yes or no for every word or lemma."""

    name: str
    allowed: np.ndarray
    is_lemma: bool


class _Absent(HistsemError):
    """An item of a query that names something which the corpus lacks."""


def find(corpus: Corpus, query: Query) -> Matches:
    """Every match. One that lies inside another, as rights in civil rights, counts once."""
    check_corpus(corpus)
    phrases = _phrases(corpus, query)
    by_lemma = {slot.is_lemma for phrase in phrases for slot in phrase}
    if True in by_lemma and not corpus.has_lemmas.all():
        lacking = corpus.documents["id"][~corpus.has_lemmas]
        warn(f"These documents have no lemmas, so none was found in them: {listing(lacking)}.")
    found = []
    for rows in corpus.batches(corpus.order):
        tokens, edges = corpus.joined(rows)
        lemmas = corpus.joined(rows, lemmas=True)[0] if True in by_lemma else tokens
        starts, stops = np.hstack([_runs(phrase, tokens, lemmas) for phrase in phrases])
        owner = np.digitize(starts, edges) - 1
        whole = np.flatnonzero(stops <= edges[owner + 1])
        kept = whole[np.lexsort([-stops[whole], starts[whole]])]
        kept = kept[stops[kept] > np.r_[0, np.maximum.accumulate(stops[kept])][:-1]]
        first = edges[owner[kept]]
        found.append([rows[owner[kept]], starts[kept] - first, stops[kept] - first])
    name = ", ".join(" ".join(slot.name for slot in phrase) for phrase in phrases)
    return Matches(name, *np.hstack(found))


def _runs(phrase: list[_Slot], tokens: np.ndarray, lemmas: np.ndarray) -> np.ndarray:
    """Two rows: where the phrase starts and stops."""
    first, *others = phrase
    starts = np.flatnonzero(first.allowed[lemmas if first.is_lemma else tokens])
    starts = starts[starts + len(phrase) <= len(tokens)]
    for step, slot in enumerate(others, 1):
        starts = starts[slot.allowed[(lemmas if slot.is_lemma else tokens)[starts + step]]]
    return np.array([starts, starts + len(phrase)])


def _phrases(corpus: Corpus, query: Query) -> list[list[_Slot]]:
    check_type(query, Iterable, "a word, a phrase, a pattern such as state*, or a list of them")
    phrases, absent = [], []
    for item in word_list(query):
        try:
            phrases.append([_slot(corpus, part) for part in _parts(corpus, item)])
        except _Absent as error:
            absent.append(str(error))
    if not phrases:
        raise HistsemError(" ".join(absent[:3]) or "The query is empty: name at least one word.")
    if absent:
        warn(f"Left out of the query: {' '.join(absent[:8])}")
    return phrases


def _parts(corpus: Corpus, item: str) -> list[str]:
    """An item cut into words as the corpus's own text was, so that nation's is nation s."""
    if item in corpus.words:
        return [item]
    if re.search(r"\w\s*[,;|]\s*\w", item):
        items = re.split(r"\s*[,;|]\s*", item)
        raise HistsemError(f"Give alternatives as a list, {items}, and a phrase without commas.")
    parts = []
    for piece in item.split():
        if piece in corpus.words or fold(piece) in corpus.words or _lemma_in(piece):
            parts.append(piece)
        elif _WILDCARD.search(piece):
            parts += _PATTERN.findall(fold(piece))
        else:
            parts += tokenize(piece) or [piece]  # a number, which `_slot` refuses
    if not parts:
        raise HistsemError("The query is empty: name at least one word.")
    return parts


def _lemma_in(part: str) -> str:
    return part[1:-1] if part[0] + part[-1] == "{}" else ""


def _slot(corpus: Corpus, part: str) -> _Slot:
    lemma = "" if part in corpus.words else _lemma_in(part)
    if lemma and not corpus.has_lemmas.any():
        raise HistsemError(
            f"{part} asks for a lemma, and only tagged files have lemmas. "
            f"List the word's forms, or use a pattern such as {lemma}*."
        )
    known, typed = (corpus.lemmas, lemma) if lemma else (corpus.words, part)
    typed = typed if typed in known else fold(typed)
    allowed = np.zeros(len(known) + 1, bool)  # the last place is for a token with no lemma
    allowed[_numbers(known, typed)] = True
    if not allowed.any():
        place = "the corpus's lemmas" if lemma else "the corpus"
        raise _Absent(str(unknown_word(lemma or part, place, known.to_numpy())))
    return _Slot(f"{{{typed}}}" if lemma else typed, allowed, bool(lemma))


def _numbers(known: pd.Index, typed: str) -> list[int]:
    if typed in known:
        return [known.get_loc(typed)]
    if not _WILDCARD.search(typed):
        return []
    fits = re.compile(fnmatch.translate(typed.replace("[", "[[]"))).match
    return [number for number, word in enumerate(known.to_numpy()) if fits(word)]


def surroundings(corpus: Corpus, matches: Matches, window: int) -> np.ndarray:
    """The words before and after each match, as (matches, 2 * window); -1 outside its document."""
    near = np.empty((len(matches.start), 2 * window), np.int32)
    gap, steps = np.full(window, -1, np.int32), np.arange(window)
    for document, rows in matches.by_document():
        padded = np.concatenate([gap, corpus.tokens(document), gap])
        near[rows, :window] = padded[matches.start[rows, None] + steps]
        near[rows, window:] = padded[matches.stop[rows, None] + window + steps]
    return near
