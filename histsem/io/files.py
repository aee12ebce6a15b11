"""Opening files, folders and archives."""

import bz2
import codecs
import csv
import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast

from .._base.cures import cure
from .._base.errors import HistsemError, listing, warn
from .encodings import PROSE, TABLES, detect

PathLike = str | os.PathLike[str]
_UNPACK: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
DAMAGE = (EOFError, zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError)
#: The encoding of a file that is read as a stream is judged by this many of its bytes.
MAX_JUDGED = 16_000_000
_PIECE = 1_000_000


@contextmanager
def naming(file: object, action: str = "read") -> Iterator[None]:
    """Turn a failure to read or write into an error that names the file and the cause."""
    try:
        yield
    except HistsemError:
        raise
    except DAMAGE as error:
        raise HistsemError(
            f"Cannot {action} {file}: it is cut short or damaged ({error})."
        ) from error
    except RecursionError as error:
        raise HistsemError(f"Cannot {action} {file}: it is nested too deeply.") from error
    except UnicodeDecodeError as error:
        before = error.object[max(0, error.start - 30) : error.start].decode("utf-8", "ignore")
        raise HistsemError(
            f"Cannot {action} {file}: the byte 0x{error.object[error.start]:02X} after {before!r} "
            f"is not {error.encoding}. Retype that character. If the whole file is in another "
            f"encoding, {cure('encoding', 'cp1252')}."
        ) from error
    except (OSError, ValueError, LookupError, RuntimeError, SyntaxError, csv.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise HistsemError(f"Cannot {action} {file}: {cause}.") from error


@dataclass
class File:
    """A file on disk or in an archive. `name` is its path inside the folder or archive.

    `within` is the name of that folder or archive. Once the file has been read as text,
    `encoding` says how. If that was a guess and not Unicode, `example` is a word as it came out.
    """

    name: str
    label: str
    opener: Callable[[], Any]
    within: str = ""
    encoding: str = ""
    example: str = ""

    @classmethod
    def at(cls, path: PathLike) -> "File":
        path = Path(path).expanduser()
        return cls(path.name, str(path), partial(path.open, "rb"))

    @classmethod
    def of_bytes(cls, name: str, content: bytes) -> "File":
        return cls(name, name, partial(io.BytesIO, content))

    @cached_property
    def plain(self) -> PurePosixPath:
        """The name without .gz, .bz2 or .xz."""
        path = PurePosixPath(self.name)
        return path.with_suffix("") if path.suffix.lower() in _UNPACK else path

    @cached_property
    def suffix(self) -> str:
        return self.plain.suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, decompressed. Failures inside the block name the file."""
        unpack = _UNPACK.get(PurePosixPath(self.name).suffix.lower(), lambda stream: stream)
        with naming(self.label), self.opener() as raw, unpack(raw) as stream:
            yield stream

    def read(self, limit: int) -> bytes:
        """All the bytes, or an error if there are more than `limit`."""
        with self.open() as stream:
            size = os.path.getsize(self.label) if os.path.isfile(self.label) else 0
            if size > limit or len(data := stream.read(limit + 1)) > limit:
                raise HistsemError(f"{self.label} is over the limit of {limit / 1e6:,.0f} MB.")
            return data

    def text(self, limit: int, encoding: str | None = None, among: list[str] = PROSE) -> str:
        """The whole file as running text."""
        data = self.read(limit)
        with naming(self.label):
            self._settle(encoding, data, len(data), among)
            return io.TextIOWrapper(io.BytesIO(data), self._codec).read()

    @contextmanager
    def lines(
        self, encoding: str | None = None, errors: str = "strict", among: list[str] = TABLES
    ) -> Iterator[IO[str]]:
        """The file as a stream of text, for tables and other files of any size."""
        with self.open() as stream:
            buffered = io.BufferedReader(cast(io.RawIOBase, stream), MAX_JUDGED + 1)
            self._settle(encoding, buffered.peek(), MAX_JUDGED, among)
            yield io.TextIOWrapper(buffered, self._codec, errors)

    def _settle(self, given: str | None, data: bytes, size: int, among: list[str]) -> None:
        if not given:
            self.encoding, self.example = detect(data, size, among)
        elif given != self.encoding:
            self.encoding, self.example = given, ""

    @property
    def _codec(self) -> str:
        """The encoding, in the form that does not keep a byte-order mark as text."""
        return "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding


def bounded(stream: IO[str], limit: int, label: str) -> Iterator[str]:
    """The lines of a stream. One that is longer than the limit is refused before it is whole."""

    def blocks() -> Iterator[Iterable[str]]:
        unended, size = [""], 0
        while block := stream.read(_PIECE):
            ended, mark, rest = block.rpartition("\n")
            if size + (block.index("\n") if mark else len(block)) > limit:
                raise HistsemError(f"{label} has a line over the limit of {limit / 1e6:,.0f} MB.")
            if mark:
                first, _, others = (ended + mark).partition("\n")
                yield ["".join([*unended, first, mark]), *io.StringIO(others, "\n")]
                unended, size = [], 0
            unended.append(rest)
            size += len(rest)
        yield filter(None, ["".join(unended)])

    return chain.from_iterable(blocks())


def pieces(stream: IO[str], limit: int, label: str) -> Iterator[str]:
    """A stream's text in small pieces, of which there may be no more than the limit in all."""
    size = 0
    while piece := stream.read(_PIECE // 16):
        if (size := size + len(piece)) > limit:
            raise HistsemError(f"{label} is over the limit of {limit / 1e6:,.0f} MB.")
        yield piece


def warn_of_encodings(files: Iterable[File]) -> None:
    """Say once which of the files that were read are not Unicode, with a word of each."""
    if guessed := [f"{f.name} ({f.encoding}: {f.example})" for f in files if f.example]:
        warn(
            f"Not Unicode, so the encoding was guessed: {listing(guessed)}. "
            f"If a word looks wrong, {cure('encoding', 'cp1250')}. One stray byte can spoil a "
            "UTF-8 file, and naming utf-8 then shows where it is."
        )


def files_in(path: PathLike) -> list[File]:
    """The files of a folder, zip or tar, hidden ones aside; or else the file itself.

    Archives are read in place. Nothing is unpacked, so no member can land anywhere.
    """
    path = Path(path).expanduser()
    with naming(path):
        path.stat()
        if path.is_dir():
            walked = (
                Path(top, name)
                for top, _, names in os.walk(path, followlinks=True)
                for name in names
            )
            found = [replace(File.at(p), name=p.relative_to(path).as_posix()) for p in walked]
            found.sort(key=lambda file: file.name)
        elif path.suffix.lower() == ".zip":
            found = files_in_zip(zipfile.ZipFile(path), str(path))
        elif File.at(path).suffix in (".tar", ".tgz"):
            found = _files_in_tar(path)
        else:
            return [replace(File.at(path), within=path.absolute().parent.name)]
    for file in found:
        file.within = path.absolute().name.partition(".")[0]
    return [file for file in found if not any(map(_hidden, PurePosixPath(file.name).parts))]


def _files_in_tar(path: Path) -> list[File]:
    tar: Any = tarfile.open(path)  # noqa: SIM115  (its members are read later)

    @lru_cache(1)  # to go back in a compressed tar is to decompress it again from its start
    def content(member: tarfile.TarInfo) -> bytes:
        return tar.extractfile(member).read()

    def opened(member: tarfile.TarInfo) -> IO[bytes]:
        small = member.size <= MAX_JUDGED
        return io.BytesIO(content(member)) if small else tar.extractfile(member)

    members = [member for member in tar.getmembers() if member.isfile()]
    return [File(m.name, f"{path}: {m.name}", partial(opened, m)) for m in members]


def files_in_zip(archive: zipfile.ZipFile, label: str) -> list[File]:
    members = sorted((m for m in archive.infolist() if not m.is_dir()), key=lambda m: m.filename)
    return [File(m.filename, f"{label}: {m.filename}", partial(archive.open, m)) for m in members]


def _hidden(name: str) -> bool:
    clutter = name in ("__MACOSX", "Thumbs.db", "desktop.ini")
    return clutter or (name.startswith((".", "~$")) and name != "..")
