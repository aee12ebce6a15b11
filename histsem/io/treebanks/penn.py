"""Penn-Helsinki .psd files: IcePaHC, PPCME2, PCEEC, YCOE and their kin."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..._base.errors import HistsemError, check_type, listing, warn
from ..._base.work import progress, without_collection
from ...syntax.schemes import likeliest
from ...syntax.treebank import Text, Treebank
from ...syntax.trees import Tree
from ..corpora.dating import Dater
from ..files import File, PathLike, files_in, warn_of_encodings
from ..tables.rows import MAX_DOCUMENT
from .brackets import parse

_ICEPAHC_NAME = re.compile(r"(\d{4}\.[^.]+)\.([a-z]{3}-[a-z]{3})", re.IGNORECASE)


def read_treebank(
    source: PathLike | Iterable[PathLike],
    metadata: Any = None,
    *,
    scheme: str | None = None,
    undated: str = "error",
    encoding: str | None = None,
) -> Treebank:
    """Read a .psd file, a folder or archive of them, or a list of paths.

    Parameters
    ----------
    metadata
        A ``{file name: year}`` mapping, or a table with file, year and perhaps genre. Without
        it, a letter is dated by its own ``LETTER`` code, and any other text by its file's name,
        as in ``1150.firstgrammar.sci-lin.psd``.
    scheme
        The annotation scheme, if not the one that each file's labels suggest: english,
        icelandic, old-english, old-saxon, low-german, yiddish, french or portuguese.
    undated
        "skip" leaves out the texts that cannot be dated, and names them in a warning.

    Examples
    --------
    >>> _ = open("1850.tale.psd", "w").write("( (IP-MAT (VBD Came) (NP-SBJ (PRO he))) (ID T,1))")
    >>> hs.read_treebank("1850.tale.psd").count({"V1": hs.POSTER_FEATURES["V1"]})["V1"].tolist()
    [100.0]
    """
    paths: list[Any] = list(source) if isinstance(source, list | tuple | Iterator) else [source]
    for path in paths:
        check_type(path, str | os.PathLike, "the path of a .psd file, or of a folder of them")
    found = [file for path in paths for file in files_in(path)]
    dater = Dater(found, metadata, None, encoding, undated)
    files = [file for file in dater.documents if file.suffix == ".psd"]
    if not files:
        raise HistsemError(f"{listing(paths)} holds no .psd files.")
    with without_collection():
        parsed = [
            parse(file.text(MAX_DOCUMENT, encoding), file.label, scheme)
            for file in progress(files, "Parsing")
        ]
    texts, pooled = [], Counter[str]()
    for _, labels in parsed:
        pooled.update(labels)
    left_out = [file.name for file in dater.documents if file.suffix != ".psd"]
    for file, (trees, labels) in zip(files, parsed):
        # A file too short to tell two schemes apart goes with the other files.
        own = scheme or likeliest(labels, pooled)
        letters = _by_letter(_in_scheme(trees, own), "LETTER" in labels)
        texts += [(text, file) for text in _texts(file, letters, frozenset(labels), dater)]
        left_out += [] if letters else [file.name]
    dater.finish()
    if not texts:
        raise HistsemError(f"There are no dated, parsed sentences in {listing(paths)}.")
    if left_out:
        warn(f"Not read, as they are not .psd files with sentences: {listing(left_out, 4)}.")
    warn_of_encodings(dater.files)
    ordered = sorted(_told_apart(texts), key=lambda t: (t.year, t.name.casefold(), t.name))
    return Treebank(ordered)


def _in_scheme(trees: list[Tree], scheme: str) -> list[Tree]:
    if trees and trees[0].scheme != scheme:
        for tree in trees:
            for node in tree.walk(empty=True):
                node.scheme = scheme
    return trees


def _by_letter(trees: list[Tree], coded: bool) -> dict[str, list[Tree]]:
    """The sentences under each letter's code, or under "" if the file has no such codes."""
    letters: dict[str, list[Tree]] = {}
    code = ""
    for tree in trees:
        if coded:
            code = tree.find("METADATA").find("LETTER", empty=True).word or code
        if any(node.children for node in tree.children) or tree.overt:  # not just a page number
            letters.setdefault(code, []).append(tree)
    return letters


def _texts(
    file: File, letters: dict[str, list[Tree]], labels: frozenset[str], dater: Dater
) -> Iterator[Text]:
    named = _ICEPAHC_NAME.fullmatch(file.plain.stem)
    name, genre = (named[1].upper(), named[2].lower()) if named else (file.plain.stem, "")
    for code, sentences in letters.items():
        letter, _, written, *_ = f"{code}::".split(":")  # ALLEN_001:E2:1579:AUTOGRAPH:OTHER
        if date := dater.find(file, letter, written.strip("_") or None):
            kind, scheme = str(date.details.get("genre", genre)), sentences[0].scheme
            details = tuple(date.details.items())
            yield Text(letter or name, *date[:2], kind, scheme, labels, tuple(sentences), details)


def _told_apart(texts: list[tuple[Text, File]]) -> list[Text]:
    """Texts that would share a name are called by their files' paths."""
    names = Counter(text.name for text, _ in texts)
    return [
        text if names[text.name] == 1 else replace(text, name=f"{text.name} ({file.label})")
        for text, file in texts
    ]
