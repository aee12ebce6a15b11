"""TEI: the running text, and word tags where there are any."""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import attrgetter, is_not
from typing import cast
from xml.etree.ElementTree import Element

from ...text.hyphens import HYPHENS, join_broken_words
from ...text.tokens import WORD, numbering
from .draft import Draft
from .tei_header import read_header
from .xml import parse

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
_TAIL, _PRESENT = attrgetter("tail"), partial(is_not, None)
_JOIN = "\0"  # stands for a break within a word; XML cannot hold it


def read_tei(xml: Iterable[str]) -> Iterator[Draft]:
    """A document for each TEI element that has a text. `xml` comes in pieces."""
    documents = [tei for tei in parse(xml).iter("TEI") if tei.find("text") is not None]
    for tei in documents:
        draft = read_header(tei)
        if len(documents) > 1:
            draft.id = tei.get("{http://www.w3.org/XML/1998/namespace}id", "")
        body = tei.findall("text")[0]
        tagged = replace(draft, kinds=numbering(), tokens=array("i"))
        if body.find(".//w") is not None and _add_tokens(tagged, body):
            yield tagged
        else:
            yield replace(draft, text=_text(body))


def _add_tokens(draft: Draft, body: Element) -> bool:
    """Whether most of the words are tagged."""
    start, lead, known = "", 0, dict[Element, int]()  # the token of each element seen before
    for piece in _pieces(body, ("w", "pc")):
        if isinstance(piece, str):
            for word in WORD.findall(piece) if not piece.isspace() else ():
                draft.add(word)
                lead -= 1
            continue
        lead += piece.tag == "w"
        if piece in known and not start:
            draft.tokens.append(known[piece])
            continue
        form = start + (_text(piece) if len(piece) else piece.text or "").strip()
        if piece.get("part") in ("I", "M"):  # the word goes on in the next element
            start = form.rstrip(HYPHENS)
            continue
        universal = re.match(r"UPosTag=(\w+)", piece.get("msd", ""))
        draft.add(form, piece.get("lemma", ""), universal[1] if universal else piece.get("pos", ""))
        if not start:
            known[piece] = draft.tokens[-1]
        start = ""
    return lead > 0


def _text(element: Element) -> str:
    *broken, last = "".join(map(str, _pieces(element))).split(_JOIN)
    if broken:
        halves = [broken[0].rstrip(), *(half.strip() for half in broken[1:])]
        last = "".join(half.rstrip(HYPHENS).rstrip() for half in halves) + last.lstrip()
    return join_broken_words(last)


def _pieces(root: Element, whole: tuple[str, ...] = ()) -> Iterator[str | Element]:
    """The running text in order, with the elements named in `whole` left unopened."""
    waiting = [_content(root)]
    while waiting:
        for item in waiting[-1]:
            if isinstance(item, str) or item.tag in whole:
                yield item
            elif item.get("break") == "no" or item.get("ref", "").startswith("char:EOL"):
                yield _JOIN
            elif item.tag in _BREAKS:
                yield "\n"
            else:
                edge = [] if item.tag in _INLINE or _lost_letters(item) else ["\n"]
                yield from edge
                if item.tag not in _SKIPPED:
                    waiting.append(chain(_content(item), edge))
                    break
        else:
            waiting.pop()


def _content(element: Element) -> Iterator[str | Element]:
    """An element's text and children in order; of rival readings, only the editor's."""
    if element.tag in _ALTERNATIVES and len(element):
        preferred = [child for child in element if child.tag in _ALTERNATIVES[element.tag]]
        return iter(preferred[:1] or element[:1])
    if element.tag == "subst":
        return iter(element)  # the space between them is only indentation
    parts = chain([element.text], chain.from_iterable(zip(element, map(_TAIL, element))))
    return cast(Iterator[str | Element], filter(_PRESENT, parts))


def _lost_letters(element: Element) -> bool:
    size = element.get("extent", "") + element.get("unit", "")
    return element.tag == "gap" and ("letter" in size or "char" in size)
