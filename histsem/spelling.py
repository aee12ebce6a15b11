"""Words as users type them: lists of them, and help when one is unknown."""

import difflib
from collections.abc import Iterable

from .errors import HistsemError, listing
from .tokens import fold


def word_list(words: str | Iterable[str]) -> list[str]:
    """One word or many, as a list without repeats."""
    return [words] if isinstance(words, str) else list(dict.fromkeys(map(str, words)))


def unknown_word(
    word: str, place: str, known: Iterable[str], elsewhere: Iterable[int] = ()
) -> HistsemError:
    """The error for a word that is missing from `place`, with its nearest spellings."""
    message = f"{word[:60]!r} is not in {place}."
    if periods := list(elsewhere):
        message += f" It occurs in {listing(periods, 30)}."
    typed = fold(word)[:60]
    similar = [other for other in known if abs(len(other) - len(typed)) <= 2 and other != typed]
    if close := difflib.get_close_matches(typed, similar, n=5, cutoff=0.65):
        message += f" Close spellings: {listing(close)}."
    return HistsemError(message)
