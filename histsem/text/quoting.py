"""From a place among a document's words to the place in its text, as that was written."""

from functools import lru_cache

import numpy as np
import regex

from .corpus import Corpus
from .document import GLUE
from .tokens import ASCII_FOLD, UNSPACED, WORD, normalize, split_chunks

_PIECE = regex.compile(rf"[^\W{UNSPACED}]+|\S")
_PUNCTUATION_AFTER = regex.compile(rf"(?:{GLUE}\P{{L}}*)?\Z", regex.REVERSE)


def spans(corpus: Corpus, document: int, text: str, wanted: np.ndarray) -> np.ndarray:
    """A row for each of the wanted tokens: the characters at which it starts and stops."""
    if corpus.ready_split[document]:
        return _in_split_text(text, wanted)
    if corpus.own_tokenizer:
        return _aligned(corpus.words.to_numpy()[corpus.tokens(document)].tolist(), text, wanted)
    return _in_running_text(text, wanted)


def _in_split_text(text: str, wanted: np.ndarray) -> np.ndarray:
    forms = text.split(" ")
    starts = np.cumsum([0, *map(len, forms)])[wanted] + wanted
    sizes = [_PUNCTUATION_AFTER.search(forms[i]).start() or len(forms[i]) for i in wanted]
    return np.column_stack([starts, starts + sizes])


def _in_running_text(text: str, wanted: np.ndarray) -> np.ndarray:
    """Cut the text into the chunks that the reader saw, and look inside only the wanted ones."""
    data = text.encode()
    distinct, codes, _ = split_chunks([data])
    codes = codes[np.array(list(map(bool, distinct)))[codes]]
    inside = np.frombuffer(data.translate(ASCII_FOLD), np.uint8) != ord(" ")
    edges = np.flatnonzero(np.diff(inside, prepend=False))[::2]

    words = list(map(_words_in, distinct))
    sizes = np.array(list(map(len, words)))[codes]
    ends = np.cumsum(sizes)
    chunks = np.searchsorted(ends, wanted, side="right")
    places = zip(codes[chunks], wanted - (ends - sizes)[chunks])
    starts = edges[chunks]
    if len(data) > len(text):  # those are bytes, some of which only continue a character
        starts -= np.searchsorted(np.flatnonzero(np.frombuffer(data, np.uint8) >> 6 == 2), starts)
    return starts[:, None] + np.array([words[code][place] for code, place in places])


@lru_cache(100_000)
def _words_in(chunk: str) -> tuple[tuple[int, int], ...]:
    """The span of each word in a chunk, which normalising may lengthen or shorten."""
    plain = normalize(chunk)
    found = [match.span() for match in WORD.finditer(plain)]
    if plain == chunk:
        return tuple(found)
    letters = regex.finditer(r"\X", chunk)
    origins = [letter.span() for letter in letters for _ in normalize(letter[0])]
    origins += origins[-1:] * (len(plain) - len(origins))
    return tuple((origins[start][0], origins[stop - 1][1]) for start, stop in found)


def _aligned(words: list[str], text: str, wanted: np.ndarray) -> np.ndarray:
    """Where in the text the wanted words of a user's tokenizer came from.

    It may have dropped, joined or stemmed them, so both sides are cut into small pieces, and
    these are aligned by their first letters.
    """
    from rapidfuzz.distance import Levenshtein

    source = list(_PIECE.finditer(text))
    pieces = {word: [p[:3].lower() for p in _PIECE.findall(word)] or [""] for word in set(words)}
    ends = np.cumsum([0, *(len(pieces[word]) for word in words)])
    ours = [piece for word in words for piece in pieces[word]]
    places = np.zeros(len(ours), int)
    for block in Levenshtein.opcodes(ours, [match[0][:3].lower() for match in source]):
        steps = np.arange(block.src_end - block.src_start) * (block.tag != "delete")
        places[block.src_start : block.src_end] = block.dest_start + steps
    found = np.array([match.span() for match in source] or [(0, 0)])
    found = found[places.clip(max=len(found) - 1)]
    return np.column_stack([found[ends[wanted], 0], found[ends[wanted + 1] - 1, 1]])
