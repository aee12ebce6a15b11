"""TEI: the running text, and word tags where there are any."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ...text.hyphens import HYPHENS, join_broken_words
from ...text.tokens import WORD
from .draft import Draft
from .tei_header import read_header

# Not the author's running text: page furniture, labels, notes, and what was struck out.
_SKIPPED = {"front", "back", "fw", "speaker", "castList", "note", "desc", "figDesc", "gap",
            "kinesic", "vocal", "incident", "del", "metamark", "index", "witDetail", "interpGrp",
            "spanGrp", "formula", "binaryObject"}  # fmt: skip
# These may start or end inside a word. Any other element divides words.
_INLINE = {"hi", "emph", "g", "c", "m", "seg", "choice", "supplied", "unclear", "damage", "add",
           "del", "subst", "mod", "restore", "retrace", "surplus", "ex", "expan", "abbr", "am",
           "corr", "reg", "sic", "orig", "app", "lem", "rdg", "foreign", "name", "persName",
           "placeName", "orgName", "rs", "term", "title", "ref", "ptr", "anchor", "milestone",
           "handShift", "addSpan", "delSpan", "index", "metamark"}  # fmt: skip
_ALTERNATIVES = {"choice": ("corr", "reg", "expan"), "app": ("lem",)}
_BREAKS = ("lb", "pb", "cb")
_JOIN = "\0"  # stands for a break within a word; XML cannot hold it


def read_tei(xml: str) -> Iterator[Draft]:
    """A document for each TEI element that has a text."""
    root = ElementTree.fromstring(xml.lstrip())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].removesuffix(".2")
    documents = [tei for tei in root.iter("TEI") if tei.find("text") is not None]
    for tei in documents:
        draft = read_header(tei)
        if len(documents) > 1:
            draft.id = tei.get("{http://www.w3.org/XML/1998/namespace}id", "")
        body = tei.findall("text")[0]
        if _mostly_tagged(body):
            _add_tokens(draft, body)
        else:
            draft.text = _text(body)
        yield draft


def _mostly_tagged(body: Element) -> bool:
    tagged = sum(1 for _ in body.iter("w"))
    if not tagged:
        return False
    if tagged > len("".join(body.itertext()).split()) / 2:
        return True
    loose = "".join(piece for piece in _pieces(body, ("w",)) if isinstance(piece, str))
    return tagged > len(WORD.findall(loose))


def _add_tokens(draft: Draft, body: Element) -> None:
    start = ""
    for piece in _pieces(body, ("w", "pc")):
        if isinstance(piece, str):
            for word in WORD.findall(piece) if not piece.isspace() else ():
                draft.add(word)
            continue
        form = start + (_text(piece) if len(piece) else piece.text or "").strip()
        if piece.get("part") in ("I", "M"):  # the word goes on in the next element
            start = form.rstrip(HYPHENS)
            continue
        universal = "msd" in piece.attrib and re.match(r"UPosTag=(\w+)", piece.attrib["msd"])
        tag = universal[1] if universal else piece.get("pos", "")
        draft.add(form, piece.get("lemma", ""), tag)
        start = ""


def _text(element: Element) -> str:
    *broken, last = "".join(map(str, _pieces(element))).split(_JOIN)
    if broken:
        halves = [broken[0].rstrip(), *(half.strip() for half in broken[1:])]
        last = "".join(half.rstrip(HYPHENS).rstrip() for half in halves) + last.lstrip()
    return join_broken_words(last)


def _pieces(root: Element, whole: tuple[str, ...] = ()) -> Iterator[str | Element]:
    """The running text in order, with the elements named in `whole` left unopened."""
    waiting = _content(root)[::-1]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str) or item.tag in whole:
            yield item
        elif item.get("break") == "no" or item.get("ref", "").startswith("char:EOL"):
            yield _JOIN
        elif item.tag in _BREAKS:
            yield "\n"
        else:
            edge = [] if item.tag in _INLINE or _lost_letters(item) else ["\n"]
            waiting += edge if item.tag in _SKIPPED else [*edge, *_content(item)[::-1], *edge]


def _content(element: Element) -> list[str | Element]:
    """An element's text and children in order; of rival readings, only the editor's."""
    if element.tag in _ALTERNATIVES and len(element):
        preferred = [child for child in element if child.tag in _ALTERNATIVES[element.tag]]
        return [preferred[0] if preferred else element[0]]
    if element.tag == "subst":
        return list(element)  # the space between them is only indentation
    content: list[str | Element] = [element.text] if element.text else []
    for child in element:
        content += [child, child.tail] if child.tail else [child]
    return content


def _lost_letters(element: Element) -> bool:
    size = element.get("extent", "") + element.get("unit", "")
    return element.tag == "gap" and ("letter" in size or "char" in size)
