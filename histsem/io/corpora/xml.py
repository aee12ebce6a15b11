"""Parsing XML with an element for each of millions of words, in little memory."""

from collections.abc import Iterable
from functools import lru_cache
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

from ..._base.work import progress

#: Elements that come a word at a time. `_shrink` names the attributes that are read.
_SMALL = {"w", "pc", "c", "link", "lb"}
_NO_ATTRIBUTES: dict[str, str] = {}


def parse(pieces: Iterable[str]) -> Element:
    """The tree, with no namespaces in its tags. Words that are alike share one element."""
    builder = TreeBuilder()
    top = builder.start("", {})  # so that the tree can be reached while it grows
    parser, known = XMLParser(target=builder), dict[tuple, Element]()
    finished = dict[Element, int]()  # for each open element, how many of its children are shrunk
    for piece in progress(pieces, "Parsing", unit=" pieces"):
        parser.feed(piece)
        # Only the last child of an open element can still change.
        element, before, finished = top, finished, {}
        while len(element):
            finished[element] = len(element) - 1
            _shrink(element, before.get(element, 0), len(element) - 1, known, before)
            element = element[-1]
    parser.close()
    _shrink(top, 0, 1, known, finished)
    return top[0]


def _shrink(
    parent: Element,
    start: int,
    stop: int,
    known: dict[tuple, Element],
    finished: dict[Element, int],
) -> None:
    """Some children that have ended, and all below them that is not yet `finished`."""
    waiting = [(parent, start, stop)]
    while waiting:
        parent, start, stop = waiting.pop()
        children = parent[start:stop]
        for place, child in enumerate(children):
            child.tag = tag = _bare(child.tag)
            if len(child):
                if tag == "s":  # there are many sentences too, and nothing is asked of them
                    child.attrib = _NO_ATTRIBUTES
                waiting.append((child, finished.get(child, 0), len(child)))
            elif tag in _SMALL:
                get = child.get
                alike = (
                    tag,
                    child.text,
                    child.tail,
                    get("lemma"),
                    get("pos"),
                    get("msd"),
                    get("part"),
                    get("break"),
                )
                children[place] = known.setdefault(alike, child)
        parent[start:stop] = children


@lru_cache(1000)
def _bare(tag: str) -> str:
    return tag.rpartition("}")[2].removesuffix(".2")
