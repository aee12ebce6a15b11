"""CoNLL-U, and CoNLL-U Plus, which names its own columns."""

import re
from collections.abc import Iterable, Iterator

from ..._base.errors import HistsemError
from .dating import own_date
from .draft import Draft

SUFFIXES = (".conllu", ".conll", ".conllup", ".cupt")
_COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]
_NEWDOC = ("newdoc", "newdoc id", "newdoc_id")
_OF_SENTENCES = ("text", "sent_id", "newpar", "newpar id")


def looks_like_conllu(head: str) -> bool:
    """Whether a text file starts as CoNLL-U does."""
    return bool(re.match(r"\s*(# global\.columns|(#.*\n+)*1(-\d)?(\t[^\t\n]+){9}\n)", head))


def read_conllu(lines: Iterable[str], label: str) -> Iterator[Draft]:
    """A document for each ``# newdoc``, and for each change of date."""
    draft, comments, columns = Draft(), dict[str, str](), _COLUMNS
    number_at, form, lemma, upos, xpos = _places(columns, label)
    for number, line in enumerate(lines, 1):
        if line[0] == "#":
            key, _, value = line[1:].partition("=" if "=" in line else ":")
            key = key.strip().lower()
            if key == "global.columns":
                columns = value.upper().split()
                number_at, form, lemma, upos, xpos = _places(columns, label)
            elif key not in _OF_SENTENCES:
                comments[key] = value.strip()
        elif line := line.rstrip():
            if comments:  # all the comments above a sentence count together, in whatever order
                if (following := _next_document(draft, comments)) is not draft and draft.has_words:
                    yield draft
                draft, comments = following, {}
            cells = line.split("\t")
            if len(cells) != len(columns):
                raise HistsemError(
                    f"{label}, line {number}: expected {len(columns)} columns between tabs, "
                    f"and this line has {len(cells)}."
                )
            cells.append("_")
            if number_at < 0 or cells[number_at].isdigit():  # not a range, as du is for de le
                draft.add(cells[form], cells[lemma], cells[xpos if cells[upos] == "_" else upos])
    if draft.has_words:
        yield draft


def _places(columns: list[str], label: str) -> list[int]:
    """Where the id, form, lemma and two tags stand; -1 for those that are missing."""
    if "FORM" not in columns:
        raise HistsemError(f"{label} has no FORM among its global.columns.")
    return [columns.index(name) if name in columns else -1 for name in _COLUMNS[:5]]


def _next_document(current: Draft, comments: dict[str, str]) -> Draft:
    """The document to which the sentence under these comments belongs."""
    fields = {key.removeprefix("meta::"): value for key, value in comments.items()}
    written = own_date(fields)
    ids = [comments[key] for key in _NEWDOC if key in comments]
    if not ids and written in (None, current.written):
        return current
    kept = [key for key in fields if key in ("title", "author", "genre") or key not in comments]
    details = {key: fields[key] for key in kept}
    return Draft(id=max(ids, default=current.id), details=details, written=written)
