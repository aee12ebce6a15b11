"""Text to words, and words to numbers."""

import unicodedata
from collections.abc import Iterable
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

_INSIDE = r"[\p{L}\p{M}\p{N}]"
#: A word starts with a letter. Apostrophes divide words (l'homme), except in English n't.
WORD = regex.compile(rf"(?<!{_INSIDE})\p{{L}}{_INSIDE}*(?:'[tT](?!{_INSIDE}))?")
# ASCII folded to lower case, with a space for each character that no word can hold.
_ASCII_FOLD = bytes(
    ord(chr(b).lower() if regex.match(f"{_INSIDE}|'", chr(b)) else " ") for b in range(128)
) + bytes(range(128, 256))


def normalize(text: str) -> str:
    """Unify the spellings that print alike: accents, ligatures, long s, apostrophes."""
    return unicodedata.normalize("NFKC", text).replace("’", "'").replace("\xad", "")


def fold(word: str) -> str:
    """Spell a typed word as the tokeniser would."""
    return normalize(word).strip().lower()


def tokenize(text: str) -> list[str]:
    """Split text into lower-case words.

    Examples
    --------
    >>> tokenize("L’été of 1850: we don't ſay Þórður's name.")
    ['l', 'été', 'of', 'we', "don't", 'say', 'þórður', 's', 'name']
    """
    return [word.lower() for word in WORD.findall(normalize(text))]


Chunks = tuple[list[str], np.ndarray, np.ndarray]


def split_chunks(texts: list[bytes]) -> Chunks:
    """Cut UTF-8 texts at ASCII spaces and punctuation, outside the interpreter.

    Returns the distinct chunks, each occurrence's chunk number, and where each text starts.
    Only the distinct chunks then need `tokenize`, which is the slow part.
    """
    folded = pa.array([text.translate(_ASCII_FOLD) for text in texts], pa.large_binary())
    pieces = pc.ascii_split_whitespace(folded.view(pa.large_string()))
    coded = pieces.flatten().dictionary_encode()
    return coded.dictionary.to_pylist(), coded.indices.to_numpy(), pieces.offsets.to_numpy()


class Numbering:
    """Gives each new word the next free number."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self._chunks: dict[str, tuple[int, ...]] = {}

    def of_words(self, words: Iterable[str]) -> list[int]:
        numbers = self.numbers
        return [numbers.setdefault(word, len(numbers)) for word in words]

    def of_chunks(self, chunks: Chunks) -> list[np.ndarray]:
        """The word numbers of each text that went into `split_chunks`."""
        distinct, codes, starts = chunks
        if len(self._chunks) > 500_000:
            self._chunks.clear()
        for chunk in distinct:
            if chunk not in self._chunks:
                self._chunks[chunk] = tuple(self.of_words(tokenize(chunk)))
        words = [self._chunks[chunk] for chunk in distinct]
        sizes = np.fromiter(map(len, words), np.int32, len(words))
        flat = np.fromiter(chain.from_iterable(words), np.int32)
        # Most chunks hold one word, but some hold none or several: spread them out.
        lengths = sizes[codes]
        ends = np.zeros(len(codes) + 1, np.int32)
        np.cumsum(lengths, out=ends[1:])
        shift = (np.cumsum(sizes, dtype=np.int32) - sizes)[codes] - ends[:-1]
        numbers = flat[np.repeat(shift, lengths) + np.arange(ends[-1], dtype=np.int32)]
        return np.split(numbers, ends[starts[1:-1]])
