"""Text to words, and words to numbers."""

import difflib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, compress, count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from .._base.errors import HistsemError, check_type, listing
from .._base.work import without_collection
from .hyphens import join_broken_words

_INSIDE = r"[\p{L}\p{M}\p{N}]"
#: A word starts with a letter. Apostrophes divide words (l'homme), except in English n't.
WORD = regex.compile(rf"(?<!{_INSIDE})\p{{L}}{_INSIDE}*(?:'[tT](?!{_INSIDE}))?")
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_UNSPACED_RUN = regex.compile(f"[{UNSPACED}]+")
_INVISIBLE = "\xad\u200c\u200d\u2060\ufeff"  # soft hyphen, joiners and byte-order mark
_FRAGMENT = regex.compile(
    r"[cdjlmnst]|ll|ve|re|em|th|n't"  # English, French and German
    r"|(jus|lors|puis|quoi|quel|pres)?qu|aujourd|hui|dell|dall|sull|quell"
    r"|'\p{L}{1,2}|\p{L}{1,2}'|\p{L}*qu'"  # as tagged corpora write them
)
# ASCII folded to lower case, with a space for each character that no word can hold.
ASCII_FOLD = bytes(
    ord(chr(b).lower() if regex.match(f"{_INSIDE}|'", chr(b)) else " ") for b in range(128)
) + bytes(range(128, 256))


def normalize(text: str) -> str:
    """Unify the spellings that print alike: accents, ligatures, long s, apostrophes."""
    if text.isascii():
        return text
    for mark in _INVISIBLE:
        text = text.replace(mark, "")
    return unicodedata.normalize("NFKC", text).replace("’", "'")


def lower(word: str) -> str:
    """Lower case, in which Turkish İ is a plain i."""
    return word.lower().replace("i\u0307", "i")


def fold(word: str) -> str:
    """Spell a typed word as the tokeniser would."""
    return lower(normalize(word).strip())


def tokenize(text: str) -> list[str]:
    """Split text into lower-case words.

    Examples
    --------
    >>> tokenize("L’été of 1850: we don't ſay Þórður's name.")
    ['l', 'été', 'of', 'we', "don't", 'say', 'þórður', 's', 'name']
    """
    check_type(text, str, "a text")
    return _words(join_broken_words(text))


def _words(text: str) -> list[str]:
    if text.isalpha() and unicodedata.is_normalized("NFKC", text):
        return [lower(text)]
    return [lower(word) for word in WORD.findall(normalize(text))]


def is_fragment(word: str) -> bool:
    """Whether this is what an apostrophe cuts off a word, and so has no meaning to rank.

    >>> [word for word in tokenize("A nation's qu'il we'll") if is_fragment(word)]
    ['s', 'qu', 'll']
    """
    return bool(_FRAGMENT.fullmatch(word))


def lacks_spaces(text: str) -> bool:
    """Whether a text starts in a script such as Chinese or Thai, with no spaces between words."""
    head = text[:300]
    if head.isascii():
        return False
    letters = sum(map(len, _UNSPACED_RUN.findall(head)))
    return letters >= max(8, len(head) / 2) and 10 * head.count(" ") < letters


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


Chunks = tuple[list[str], np.ndarray, np.ndarray]


def split_chunks(texts: list[bytes]) -> Chunks:
    """Cut UTF-8 texts at ASCII spaces and punctuation, outside the interpreter.

    Returns the distinct chunks, each occurrence's chunk number, and where each text starts.
    Only the distinct chunks then need `tokenize`, which is the slow part.
    """
    folded = pa.array([text.translate(ASCII_FOLD) for text in texts], pa.large_binary())
    pieces = pc.ascii_split_whitespace(folded.view(pa.large_string()))
    coded = pieces.flatten().dictionary_encode()
    return coded.dictionary.to_pylist(), coded.indices.to_numpy(), pieces.offsets.to_numpy()


def numbering() -> dict[str, int]:
    """A dictionary that gives each new key the next free number."""
    return defaultdict(count().__next__)


class Numbering:
    """Gives each new word the next free number."""

    def __init__(self) -> None:
        self.numbers = numbering()
        self._forget()

    def _forget(self) -> None:
        """Each chunk has a number too, under which it has a run of word numbers in `_flat`."""
        self._chunks = numbering()
        self._flat, self._sizes = np.zeros(0, np.int32), np.zeros(0, np.int32)

    def of_words(self, words: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self.numbers.__getitem__, words), np.int32)

    def of_chunks(self, chunks: Chunks) -> list[np.ndarray]:
        """The word numbers of each text that went into `split_chunks`."""
        distinct, codes, starts = chunks
        if len(self._chunks) > 500_000:
            self._forget()
        known = np.fromiter(map(self._chunks.__getitem__, distinct), np.int32, len(distinct))
        with without_collection():
            new = list(map(_words, compress(distinct, (known >= len(self._sizes)).tolist())))
        self._flat = np.concatenate([self._flat, self.of_words(chain.from_iterable(new))])
        self._sizes = np.concatenate([self._sizes, np.fromiter(map(len, new), np.int32)])
        # Most chunks hold one word, but some hold none or several: spread them out.
        lengths = self._sizes[known].take(codes)
        ends = np.zeros(len(codes) + 1, np.int32)
        np.cumsum(lengths, out=ends[1:])
        firsts = (np.cumsum(self._sizes, dtype=np.int32) - self._sizes)[known].take(codes)
        places = np.repeat(firsts - ends[:-1], lengths) + np.arange(ends[-1], dtype=np.int32)
        return np.split(self._flat.take(places), ends[starts[1:-1]])
