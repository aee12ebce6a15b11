"""One dated text, on its way from a reader into a corpus."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

#: Joins what belongs to one word of a ready-split text: its parts, and the punctuation after it.
GLUE = "\xa0"


class Tagged(NamedTuple):
    """A text that came split into words. `kinds` gives each token's place in the three lists.

    `lemmas` is empty if the text has none.
    """

    kinds: np.ndarray
    words: list[str]
    lemmas: list[str]
    tags: list[str]


@dataclass
class Document:
    """A `tagged` document has in `text` a form for each of its words, with spaces between them.

    `details` are the user's own columns; `evidence` says how the text was dated and decoded.
    """

    id: str
    year: int
    text: str
    details: Mapping[str, Any] = field(default_factory=dict)
    tagged: Tagged | None = None
    evidence: Mapping[str, str] = field(default_factory=dict)


def join_forms(forms: Iterable[str]) -> str:
    """Write a ready-split text so that splitting at spaces gives one form for each word."""
    return " ".join(form.replace(" ", GLUE) for form in forms)
