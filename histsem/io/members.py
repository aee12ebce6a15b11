"""The members of histsem's own files, which are zips of JSON and plain arrays."""

import datetime
import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, warn
from .files import File

MANIFEST = "manifest.json"
_MAX_JSON = 1_000_000_000
_DATES: dict[str, Any] = {"$datetime": pd.Timestamp, "$date": datetime.date.fromisoformat}


def put_json(archive: zipfile.ZipFile, name: str, value: Any) -> None:
    text = json.dumps(value, separators=(",", ":"), default=_for_json)
    archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)


def get_json(file: File) -> Any:
    return json.loads(file.read(_MAX_JSON), object_hook=_from_json)


def _for_json(value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, datetime.date):
        return {"$datetime" if isinstance(value, datetime.datetime) else "$date": value.isoformat()}
    warn(f"Details of the type {type(value).__name__} are saved as text.")
    return str(value)


def _from_json(fields: dict[str, Any]) -> Any:
    kind = next(iter(fields), "")
    return _DATES[kind](fields[kind]) if len(fields) == 1 and kind in _DATES else fields


def members_of(path: Path, content: bytes | None = None) -> dict[str, File]:
    """The members by name, to be read later: from `content` if given, or else from the disk."""

    def archive() -> zipfile.ZipFile:
        return zipfile.ZipFile(path if content is None else io.BytesIO(content))

    @contextmanager
    def member(entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        with archive() as now:
            if (entry.filename, entry.CRC) not in ((e.filename, e.CRC) for e in now.infolist()):
                raise HistsemError(f"{path} has changed since it was loaded. Load it again.")
            with now.open(entry.filename) as stream:
                yield stream

    with archive() as opened:
        return {
            e.filename: File(e.filename, f"{path}: {e.filename}", partial(member, e))
            for e in opened.infolist()
        }
