"""Penn-Helsinki .psd files: IcePaHC, PPCME2, PPCEME, YCOE and their kin."""

import gc
import re
import sys
from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..errors import HistsemError
from ..periods.treebank import Text, Treebank
from ..periods.trees import Tree
from ..work import progress
from .dating import Dater
from .files import File, PathLike, files_in
from .tables import MAX_DOCUMENT

_TOKEN = re.compile(r"\s*+(?:(\()\s*+([^\s()]*+)(?:\s++([^\s()]++)\s*+\))?|(\))|([^\s()]++))")
_COMMENT = re.compile(
    r"^[ \t]*(?:/\*.*?\*/|/~\*.*?\*~/|<\+.*?\+>|//[^\n]*)", re.DOTALL | re.MULTILINE
)
_ICEPAHC_NAME = re.compile(r"(\d{4}\.[^.]+)\.([a-z]{3}-[a-z]{3})", re.IGNORECASE)


def read_treebank(
    source: PathLike, metadata: Any = None, *, encoding: str | None = None
) -> Treebank:
    """Read a .psd file, or a folder or archive of them.

    A text is dated by its file name, as in ``1150.firstgrammar.sci-lin.psd``, or by `metadata`:
    a ``{file name: year}`` mapping, or a table with file, year and perhaps genre.

    Examples
    --------
    >>> _ = open("1850.tale.psd", "w").write("( (IP-MAT (VBD Came) (NP-SBJ (PRO he))) (ID T,1))")
    >>> hs.read_treebank("1850.tale.psd").count(hs.POSTER_FEATURES)["V1"].tolist()
    [100.0]
    """
    if isinstance(metadata, Mapping):
        metadata = pd.DataFrame(list(metadata.items()), columns=["file", "year"])
    dater = Dater(files_in(source), metadata, None, encoding)
    files = [file for file in dater.documents if file.suffix == ".psd"]
    if not files:
        raise HistsemError(f"{source} holds no .psd files.")
    collecting = gc.isenabled()
    gc.disable()  # millions of new nodes would set it off again and again, and trees have no cycles
    try:
        texts = [_read(file, dater, encoding) for file in progress(files, "Parsing")]
    finally:
        if collecting:
            gc.enable()
    return Treebank(sorted(texts, key=lambda text: (text.year, text.name)))


def _read(file: File, dater: Dater, encoding: str | None) -> Text:
    year, details = dater.date(file, {})
    named = _ICEPAHC_NAME.fullmatch(file.plain.stem)
    name, genre = (named[1].upper(), named[2].lower()) if named else (file.plain.stem, "")
    trees, found = parse(file.text(MAX_DOCUMENT, encoding), file.label)
    ids = [tree.find("ID").word or str(i) for i, tree in enumerate(trees, 1)]
    clauses = [(ids[number], clause) for number, clause in found]
    return Text(name, year, str(details.get("genre", genre)), trees, clauses)


def parse_tree(text: str) -> Tree:
    """Read one tree from labelled brackets."""
    trees, _ = parse(text, "The tree")
    if len(trees) != 1:
        raise HistsemError(f"Expected one tree, and found {len(trees)}.")
    return trees[0] if trees[0].label or not trees[0].children else trees[0].children[0]


def parse(text: str, label: str) -> tuple[list[Tree], list[tuple[int, Tree]]]:
    """All the trees in a text, and each clause with the number of its tree.

    Where words come as ``form-lemma``, the lemma is dropped.
    """
    if any(mark in text for mark in ("/*", "/~*", "<+", "//")):
        text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    tokens = _TOKEN.findall(text.rstrip())
    sample = [word for _, tag, word, *_ in tokens[:2000] if Tree(tag, (), word).spoken]
    lemmatised = sum("-" in word for word in sample) > len(sample) / 2

    def fail(index: int, problem: str) -> HistsemError:
        match = next(m for i, m in enumerate(_TOKEN.finditer(text)) if i == index)
        start = match.end() - len(match[0].lstrip())
        return HistsemError(f"{label}, line {text.count(chr(10), 0, start) + 1}: {problem}.")

    trees, clauses = list[Tree](), []
    open_lists, children, began, share = list[list[Tree]](), trees, 0, sys.intern
    for index, (opens, tag, word, closes, stray) in enumerate(tokens):
        if word and open_lists:
            if lemmatised and tag != "ID" and word[0] != "*":
                word = word[: max(word.find("-", 1), 0)] or word
            children.append(Tree(share(tag), (), share(word)))
        elif opens and not word:
            if not open_lists:
                began = index
            elif not tag:  # only a sentence's outermost bracket has no label
                raise fail(began, "unbalanced brackets: the tree that starts here lacks a ')'")
            open_lists.append(children)
            children = []
            open_lists[-1].append(Tree(share(tag), children))
            if tag.startswith(("IP", "CP")):
                clauses.append((len(trees) - 1, open_lists[-1][-1]))
        elif closes and open_lists:
            children = open_lists.pop()
        elif stray:
            raise fail(index, f"{stray[:30]!r} stands outside any word's brackets")
        else:
            raise fail(index, "unbalanced brackets: a ')' too many, here or just above")
    if open_lists:
        raise fail(began, "unbalanced brackets: the tree that starts here lacks a ')'")
    return trees, clauses
