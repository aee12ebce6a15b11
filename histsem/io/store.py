"""`save` and `load`: histsem's own files, which docs/data.md describes. They hold no code."""

import os
import zipfile
from pathlib import Path
from typing import Any

from .._base.errors import HistsemError, check_choice, check_type
from ..text.corpus import Corpus
from ..vectors.embeddings import Embeddings
from .corpora import store as corpora
from .files import PathLike, naming
from .members import MANIFEST, get_json, members_of
from .vectors import store as vectors
from .writing import writing

HELD_BYTES = 200_000_000
_READERS: dict[str, Any] = {
    vectors.FORMAT: {vectors.VERSION: vectors.read_embeddings},
    corpora.FORMAT: {corpora.VERSION: corpora.read_stored},
}


def save(
    data: Embeddings | Corpus, path: PathLike, *, bits: int = 32, overwrite: bool = False
) -> None:
    """Store vectors or a corpus in one file, which appears whole or not at all.

    `bits=8` makes a file of vectors a quarter of the size; data/README.md says how far that moves
    scores. A corpus's file holds its full text.

    Examples
    --------
    >>> hs.save(hs.datasets.embeddings("english-fiction").select([1840, 1910]), "two.histsem")
    >>> hs.load("two.histsem").periods
    [1840, 1910]
    """
    check_type(data, Embeddings | Corpus, "vectors from hs.train, or a corpus from hs.read_corpus")
    check_choice("bits", bits, (8, 32))
    with writing(path, overwrite) as stream, zipfile.ZipFile(stream, "w") as archive:
        if isinstance(data, Corpus):
            corpora.write_corpus(data, archive)
        else:
            vectors.write_embeddings(data, archive, bits)


def load(path: PathLike) -> Any:
    """Open a file from `save`. It does not stay open, and may be replaced or deleted.

    Vectors of over 200 MB are read a period at a time, so their file must stay as it is while
    they are in use.
    """
    check_type(path, str | os.PathLike, "the name of a file that hs.save wrote")
    path = Path(path).expanduser()
    with naming(path):
        return open_store(path, path.read_bytes() if path.stat().st_size <= HELD_BYTES else None)


def open_store(path: Path, content: bytes | None = None) -> Any:
    """What a file holds. Its members come from `content` if given, or else from the disk."""
    with naming(path):
        files = members_of(path, content)
        about = get_json(files[MANIFEST]) if MANIFEST in files else {}
        if not isinstance(about, dict) or str(about.get("format")) not in _READERS:
            raise HistsemError(
                f"{path} was not written by hs.save. For HistWords, use read_histwords."
            )
        readers = _READERS[about["format"]]
        if about["version"] not in list(readers):
            raise HistsemError(
                f"{path} has format version {about['version']}, and this histsem reads version "
                f"{max(readers)}. Upgrade histsem."
            )
        return readers[about["version"]](about, files)
