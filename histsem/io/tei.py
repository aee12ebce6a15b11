"""TEI: the running text, the date of the source, and word tags where there are any."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ..errors import HistsemError
from ..years import years_in
from .files import File, naming
from .tables import MAX_DOCUMENT
from .tagged import Tagged

# Not the author's running text: page furniture, notes, and what was struck out.
_SKIPPED = {"fw", "note", "del", "figDesc", "rdg", "front", "back"}
_INLINE = {"hi", "emph", "g", "c", "seg", "choice", "supplied", "unclear", "add", "ex", "expan",
           "corr", "reg", "sic", "orig", "abbr", "foreign",
           "name", "persName", "placeName"}  # fmt: skip
# The most telling place first. The date of the digital edition is never used.
_DATE_PATHS = (
    "teiHeader//creation//date",
    "teiHeader//sourceDesc//bibl[@type='firstEdition']//date",
    "teiHeader//date[@type='firstPublication']",
    "teiHeader//origDate",
    "teiHeader//sourceDesc//date",
    "text//docDate",
)


def read_tei(file: File, lemmas: bool) -> Iterator[tuple[str, Tagged]]:
    """For each TEI element: its text, and its details with any tagged words."""
    with naming(file.label):
        root = ElementTree.fromstring(file.read(MAX_DOCUMENT))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].removesuffix(".2")
    documents = list(root.iter("TEI"))
    if not documents or any(tei.find("text") is None for tei in documents):
        raise HistsemError(f"{file.label} is XML, but not TEI with a <text> element.")
    for tei in documents:
        doc, body = Tagged(_details(tei)), tei.findall("text")[0]
        _prune(body)
        if body.find(".//w") is not None:
            for word in (element for element in body.iter() if element.tag in ("w", "pc")):
                form = "".join(word.itertext()).strip()
                doc.add(form, word.get("lemma", ""), word.get("pos", ""), lemmas)
        # A hyphen at a line break, or break="no", joins the two halves of a word.
        yield (
            re.sub(r"[-¬]?\s*\x00\s*|[-¬]\x01\s*", "", "".join(_pieces(body))).replace(
                "\x01", "\n"
            ),
            doc,
        )


def _details(tei: Element) -> dict[str, str]:
    details = {}
    for name in ("title", "author"):
        if (found := tei.find(f"teiHeader//titleStmt/{name}")) is not None:
            details[name] = " ".join("".join(found.itertext()).split())
    for path in _DATE_PATHS:
        dates = (date.get("when") or "".join(date.itertext()) for date in tei.iterfind(path))
        if years := [year for date in dates for year in years_in(date)]:
            return details | {"year": str(min(years))}
    return details


def _prune(element: Element) -> None:
    """Empty what is not running text, and the reading that a <choice> corrects."""
    for child in element:
        replaced = (
            element.tag == "choice" and len(element) > 1 and child.tag in ("sic", "orig", "abbr")
        )
        if child.tag in _SKIPPED or replaced:
            child[:], child.text = [], None
        else:
            _prune(child)


def _pieces(element: Element) -> Iterator[str]:
    if element.tag in ("lb", "pb", "cb"):
        yield "\x00" if element.get("break") == "no" else "\x01"
        return
    edge = "" if element.tag in _INLINE else "\n"
    yield edge + (element.text or "")
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""
    yield edge
