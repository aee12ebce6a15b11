"""A document as a file gives it, before it is dated."""

from array import array
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import compress

import numpy as np

from ..._base.errors import HistsemError
from ...text.document import GLUE, Tagged
from ...text.tokens import WORD, fold, numbering

# What taggers write where they have no lemma or tag.
_UNKNOWN = {"", "_", "<unknown>", "@card@", "@ord@", "null"}


@dataclass
class Draft:
    """Running `text`, or ready-split tokens; and what the file says of their date.

    Attributes
    ----------
    written, edition, serial
        As for `Dater.find`.
    kinds, tokens
        A number for each different form, lemma and tag (joined by NUL), and the text in numbers.
    """

    text: str = ""
    id: str = ""
    details: dict[str, str] = field(default_factory=dict)
    written: str | None = None
    edition: int | None = None
    serial: str = ""
    kinds: dict[str, int] = field(default_factory=numbering)
    tokens: array = field(default_factory=partial(array, "i"))

    def add(self, form: str, lemma: str = "", tag: str = "") -> None:
        self.tokens.append(self.kinds[f"{form}\0{lemma}\0{tag}"])

    @property
    def has_words(self) -> bool:
        return any(_as_word(kind.partition("\0")[0]) for kind in self.kinds)

    def content(self, by_lemma: bool) -> tuple[str, Tagged | None]:
        """The text, and its tokens if it came split. Their forms count as words, or the lemmas."""
        if not self.has_words:
            return self.text, None
        forms, given, tags = zip(*(kind.rsplit("\0", 2) for kind in self.kinds))
        spelled = list(map(_as_word, forms))
        lemmas = [w if lemma in _UNKNOWN else _as_word(lemma) for w, lemma in zip(spelled, given)]
        words = lemmas if by_lemma else spelled
        is_word, tokens = np.array(list(map(bool, words))), np.asarray(self.tokens)

        # Punctuation is no word, but concordances show it.
        written = [(" " if w else GLUE) + form.replace(" ", GLUE) for w, form in zip(words, forms)]
        first = is_word[tokens].argmax()
        runs = (tokens[at : at + 100_000].tolist() for at in range(first, len(tokens), 100_000))
        text = "".join(["".join(map(written.__getitem__, run)) for run in runs])[1:]
        return text, Tagged(
            (np.cumsum(is_word, dtype=np.int32) - 1)[tokens[is_word[tokens]]],
            list(compress(words, words)),
            [] if _UNKNOWN.issuperset(given) else [a or b for a, b in zip(lemmas, words) if b],
            ["" if tag in _UNKNOWN else tag for tag in compress(tags, words)],
        )


def lacks_lemmas(owner: str) -> HistsemError:
    """The error for a text whose lemmas were asked for in vain."""
    return HistsemError(
        f"{owner} has no lemmas to count. They need tagged files: CoNLL-U, a word and its lemma "
        "on each line, or TEI with <w>."
    )


@lru_cache(100_000)
def _as_word(token: str) -> str:
    word = fold(token)
    return word if WORD.search(word) else ""
