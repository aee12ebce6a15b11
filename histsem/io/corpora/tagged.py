"""Corpora with a word on each line (CWB, Sketch Engine, TreeTagger, COHA), or with word_TAG."""

import html
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from ..._base.errors import HistsemError, listing, warn
from ...text.tags import is_known_tag
from .columns import Columns, Splitter, at_tabs, columns_by_content, named_columns, splitter
from .dating import own_date
from .draft import Draft, lacks_lemmas
from .plain import ATTRIBUTE, TAG, without_markup

SUFFIXES = (".vrt", ".vert", ".wlp")
_DOCUMENTS = ("text", "doc")
_NOT_TEXT = ("note", "speaker")
_DECLARATION = re.compile(r"<!-- #vrt positional-attributes: (.*?) *-->")
_COHA_MARKER = re.compile(r"(?:@@|##)(\d+)")
_MARKUP = re.compile(r"<[/!?]?[A-Za-z-][^\t]*>\s*$")
_COMMENT = re.compile(r"# [a-zA-Z][a-z][^\t]*\s*$")
_LIKE_A_TAG = re.compile(r"""[ ,;"](?:[A-Z]{2}|[a-z]+\d)""")
_SUFFIXED = re.compile(r"(\S+)[_/]([^\s_/]+)")


def looks_vertical(head: str) -> bool:
    """Whether a text file has a token and its tags on each line, or <text> around each text."""
    if re.match(r"\s*+(<.*> *\n\s*+)*<(text|doc) .*> *\n", head):
        return True
    if "\t" not in head and len(_LIKE_A_TAG.findall(head, 0, 1000)) < 3:
        return False
    return splitter(_token_lines(head.split("\n")[:200])) is not None


def _token_lines(lines: list[str]) -> list[str]:
    return [s for s in lines if s.strip() and not _MARKUP.match(s) and not _COMMENT.match(s)]


def read_vertical(lines: Iterable[str], label: str, lemmas: bool) -> Iterator[Draft]:
    """A document for each <text> or <doc>, each dated element, and each of COHA's text ids."""
    lines = iter(lines)
    head = list(islice(lines, 2000))
    split = splitter(_token_lines(head)) or at_tabs
    titles = _titles(head, split, label)
    columns, heading = _columns([line for line in head if line not in titles], split)
    if lemmas and columns.lemma < 0:
        raise lacks_lemmas(label)
    width = max(columns[:4]) + 1
    structure, draft, untagged = _Structure(), Draft(), list[str]()
    for number, line in enumerate(chain(head, lines, ["</text>"]), 1):
        following = None
        cells = split(line)
        if (
            line.isspace()
            or line == heading
            or line in titles
            or (width > 1 and _COMMENT.match(line))
        ):
            continue
        if line[0] == "<" and _MARKUP.match(line) and line.count("<") == 1:
            following = structure.read(line.strip())
        elif line[0] in "@#" and (marker := _COHA_MARKER.fullmatch(cells[0].strip())):
            following = Draft(id=marker[1])
        elif structure.muted:
            continue
        elif width == 1:
            untagged.append(line)
        elif len(cells) < width:
            raise HistsemError(
                f"{label}, line {number}: expected {width} columns, but found {len(cells)}."
            )
        else:
            if columns.text >= 0 and cells[columns.text] != draft.id:
                yield from _finished(draft, untagged)
                draft = Draft(id=cells[columns.text])
            _add(draft, cells, columns)
        if following:
            yield from _finished(draft, untagged)
            draft, untagged = following, []


def _titles(head: list[str], split: Splitter, label: str) -> list[str]:
    """The lines above the first tagged word, such as a spreadsheet has."""
    lines = _token_lines(head[:50])
    bare = list(takewhile(lambda line: not "".join(split(line)[1:]).strip(), lines))
    titles = [line for line in bare if not _COHA_MARKER.match(line)]
    if not titles or 2 * len(bare) > len(lines):  # no word has a tag
        return []
    named = listing(line.strip()[:40] for line in titles)
    warn(f"Left out of {label}, as a title: {named}.")
    return titles


def _columns(head: list[str], split: Splitter) -> tuple[Columns, str]:
    """The layout of a file that starts so, and its line of headings if it has one."""
    declared = _DECLARATION.search("".join(head))
    if declared and (columns := named_columns(declared[1].split())):
        return columns, ""
    lines = _token_lines(head)
    rows = [split(line) for line in lines] or [[""]]
    columns = named_columns(rows[0])
    if columns and columns.tag >= 0:
        return columns, lines[0]
    return columns_by_content(rows), ""


def _add(draft: Draft, cells: list[str], columns: Columns) -> None:
    cells.append("")
    form, lemma = cells[columns.word].strip(), cells[columns.lemma]
    if columns.lempos:
        lemma = lemma[:-2]
    if "&" in form:
        form, lemma = html.unescape(form), html.unescape(lemma)
    if not (form.startswith(("<", "@@")) and (TAG.fullmatch(form) or form[2:].isdigit())):
        draft.add(form, lemma.strip(), cells[columns.tag].strip())


def _finished(draft: Draft, untagged: list[str]) -> Iterator[Draft]:
    draft.text = without_markup("".join(untagged))
    if draft.has_words or draft.text:
        yield draft


class _Structure:
    """Follows the tags between the tokens."""

    def __init__(self) -> None:
        self.around: dict[str, dict[str, str]] = {}  # the open elements that make a document
        self.muted = False

    def read(self, line: str) -> Draft | None:
        """Take in a tag. If a document starts or ends here, give the one that follows."""
        tag = re.match(r"<(/?)([\w:.-]+)(.*?)(/?)>$", line)
        if not tag or tag[4]:
            return None
        closes, name = tag[1], tag[2].lower()
        if name in _NOT_TEXT and (closes or not tag[3]):
            self.muted = not closes
        pairs = ATTRIBUTE.findall(tag[3])
        own = {key.lower(): html.unescape("".join(values)) for key, *values in pairs}
        if not (name in _DOCUMENTS or name in self.around or (own and own_date(own))):
            return None
        self.muted = False
        self.around.pop(name, None)
        if not closes:
            self.around[name] = own
        inward = list(self.around.values())
        details = {key: value for attributes in inward for key, value in attributes.items()}
        dates = [date for date in map(own_date, inward) if date is not None]
        written = dates[-1] if dates else None
        return Draft(id=details.pop("id", ""), details=details, written=written)


def looks_suffixed(head: str) -> bool:
    """Whether the words of a text carry their tags, as in dogs_NN2 or dogs/nns."""
    if head.count("_", 0, 500) + head.count("/", 0, 500) < head.count(" ", 0, 500) / 2:
        return False
    tokens = [_SUFFIXED.fullmatch(token) for token in without_markup(head[:500]).split()]
    tags = [token[2] for token in tokens if token]
    return len(tags) > 0.8 * len(tokens) and 2 * sum(map(is_known_tag, tags)) > len(tags)


def read_suffixed(text: str) -> Draft:
    """The words of such a text, with their tags."""
    draft = Draft()
    for token in without_markup(text).split():
        tagged = _SUFFIXED.fullmatch(token)
        draft.add(tagged[1] if tagged else token, tag=tagged[2] if tagged else "")
    return draft
