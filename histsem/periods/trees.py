"""Syntactic trees in the Penn-Helsinki style, with the few questions that a query asks of them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

#: Finite verbs in the Penn historical corpora: VBD, BEPI, MD, VBP^N, NEG+HVD, RP+VBDI and so on.
FINITE = "*VB[PD]*|*BE[PD]*|*HV[PD]*|*DO[PD]*|*RD[PD]*|*AX[PD]*|*MD[PD]*|MD|*+MD"
_NOT_TEXT = {"CODE", "ID", "META", "METADATA", "CODING", "LB", "LABEL"}
_EMPTY = re.compile(r"0|\*.*")


class _Pattern(dict[str, bool]):
    """Remembers which labels fit a pattern."""

    def __init__(self, pattern: str) -> None:
        body = re.escape(pattern.replace(" ", ""))
        for wild, meaning in {r"\*": ".*", r"\?": ".", r"\|": "|", r"\[": "[", r"\]": "]"}.items():
            body = body.replace(wild, meaning)
        self.regex = re.compile(f"(?:{body})(?:[-=^].*)?")

    def __missing__(self, label: str) -> bool:
        return self.setdefault(label, bool(self.regex.fullmatch(label)))


_fits = cache(_Pattern)


class Tree:
    """A node: a phrase with `children`, or a leaf with a `word`.

    Patterns name labels. "NP-SBJ" also fits its extensions (NP-SBJ-1, NP-SBJ=2); ``*`` and ``?``
    are wildcards, and ``|`` separates alternatives. Queries look at immediate children.

    Examples
    --------
    >>> clause = hs.parse_tree("(IP-MAT (CONJ og) (VBDI kom) (NP-SBJ (PRO-N hann)))")
    >>> clause.precedes("VB*", "NP-SBJ"), clause.find("NP-SBJ").text
    (True, 'hann')
    """

    __slots__ = ("children", "label", "word")

    def __init__(self, label: str, children: Sequence["Tree"] = (), word: str = "") -> None:
        self.label, self.children, self.word = label, children, word

    def __bool__(self) -> bool:
        return self is not NOTHING

    def fits(self, pattern: str) -> bool:
        """Whether this node's label fits the pattern."""
        return _fits(pattern)[self.label]

    def all(self, pattern: str) -> list["Tree"]:
        """The children that fit."""
        fits = _fits(pattern)
        return [child for child in self.children if fits[child.label]]

    def find(self, pattern: str) -> "Tree":
        """The first child that fits. If none does, an empty node that counts as false."""
        fits = _fits(pattern)
        for child in self.children:
            if fits[child.label]:
                return child
        return NOTHING

    def has(self, pattern: str) -> bool:
        return self.find(pattern) is not NOTHING

    def precedes(self, first: str, second: str) -> bool:
        """Whether both are there, and the first comes earlier."""
        a, b = self.find(first), self.find(second)
        return bool(a and b) and self.children.index(a) < self.children.index(b)

    def before(self, pattern: str) -> list["Tree"]:
        """The overt children in front of the first that fits."""
        found = self.find(pattern)
        return [c for c in self.children[: self.children.index(found)] if c.overt] if found else []

    def walk(self) -> Iterator["Tree"]:
        """This node and all below it, in reading order."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            stack.extend(reversed(node.children))

    @property
    def spoken(self) -> bool:
        """Whether this is a leaf of running text: no trace, empty category or editor's code."""
        return bool(self.word) and self.label not in _NOT_TEXT and not _EMPTY.fullmatch(self.word)

    @property
    def overt(self) -> bool:
        """Whether anything here is pronounced. Punctuation is not."""
        return any(node.spoken and node.label[0].isalpha() for node in self.walk())

    @property
    def text(self) -> str:
        return " ".join(node.word for node in self.walk() if node.spoken).replace("$ $", "")

    def __repr__(self) -> str:
        return self._lines(0)

    def _lines(self, indent: int) -> str:
        inner = indent + len(self.label) + 2
        parts = ("\n" + " " * inner).join(child._lines(inner) for child in self.children)
        return f"({self.label} {self.word or parts})"


NOTHING = Tree("")
