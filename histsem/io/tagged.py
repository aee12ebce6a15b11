"""Corpora with a word on each line: CoNLL-U, and COHA's word, lemma and tag."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..errors import HistsemError
from ..tokens import WORD, fold
from .files import File


@dataclass
class Tagged:
    """A document's tokens. `details` holds its id and date where the file gives them."""

    details: dict[str, str] = field(default_factory=dict)
    forms: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)

    def add(self, form: str, lemma: str, tag: str, lemmas: bool) -> None:
        word = fold(lemma if lemmas and lemma not in ("", "_") else form)
        if WORD.search(word):
            self.forms.append(form)
            self.words.append(word)
            self.tags.append("" if tag == "_" else tag)
        elif self.forms:
            self.forms[-1] += f" {form}"  # punctuation is no word, but concordances show it


def read_conllu(file: File, lemmas: bool, encoding: str | None) -> Iterator[Tagged]:
    """A document for each ``# newdoc``, dated by a ``# year`` or ``# date`` comment if any."""
    doc = Tagged()
    with file.lines(encoding) as lines:
        for number, line in enumerate(lines, 1):
            if line.startswith("#"):
                key, _, value = (part.strip() for part in line[1:].partition("="))
                key = key.lower().removeprefix("meta::")
                dated = key in ("year", "date")
                if doc.words and (
                    key.startswith("newdoc") or (dated and doc.details.get(key) != value)
                ):
                    yield doc
                    doc = Tagged()
                if dated or key == "newdoc id":
                    doc.details[key.removeprefix("newdoc ")] = value
            elif line.strip():
                cells = line.rstrip().split("\t")
                if len(cells) != 10:
                    raise HistsemError(
                        f"{file.label}, line {number}: CoNLL-U has 10 columns between tabs, "
                        f"and this line has {len(cells)}."
                    )
                if cells[0].isdigit():  # not a range (du = de le) or an empty node
                    doc.add(cells[1], cells[2], cells[4] if cells[3] == "_" else cells[3], lemmas)
    yield doc


def looks_tagged(text: str) -> bool:
    """Whether a .txt file is laid out as COHA's are: short cells, three or five to a line."""
    lines = [line for line in text[:5000].splitlines()[:50] if line.strip()]
    fits = sum(bool(re.fullmatch(r"(\d+\t\d+\t)?\S+\t\S*\t\S+\s*", line)) for line in lines)
    return fits > 0.7 * len(lines)


def read_wlp(text: str, label: str, lemmas: bool) -> Iterator[Tagged]:
    """Lines of word, lemma and tag, perhaps after a text id and a token id.

    A new text id, or a marker such as ``@@1234``, starts a new document.
    """
    doc = Tagged()
    for number, line in enumerate(text.replace("\0", "").split("\n"), 1):
        cells = line.split("\t")
        marker = re.fullmatch(r"(?:@@|##)(\d+)", cells[0].strip())
        name = marker[1] if marker else cells[0] if len(cells) == 5 else None
        if name and name != doc.details.get("id"):
            if doc.words:
                yield doc
            doc = Tagged({"id": name})
        if marker or not line.strip():
            continue
        if len(cells) not in (3, 5):
            raise HistsemError(
                f"{label}, line {number}: expected word, lemma and tag between tabs, "
                f"but found {len(cells)} columns."
            )
        doc.add(cells[-3], cells[-2], cells[-1].strip(), lemmas)
    yield doc
