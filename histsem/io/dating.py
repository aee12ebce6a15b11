"""The year of a document in a file: from a metadata table, the file itself, or its path."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

import pandas as pd

from ..errors import HistsemError, listing
from ..years import parse_year, years_in
from . import tables
from .files import File

_FILE_NAMES = ("file", "filename", "file name", "file_name", "path", "id", "textid", "name", "text")
_COHA_NAME = re.compile(r"(?:fic|mag|news|nf|acad|tvm)_(\d{4})_\d+")


class Metadata:
    """A table with a row for each file or document id."""

    def __init__(self, table: Any, year: str | None, encoding: str | None) -> None:
        names = tables.year_names(year)
        if isinstance(table, pd.DataFrame):
            records = table.rename(columns=lambda c: str(c).strip().lower()).to_dict("records")
        else:
            file = table if isinstance(table, File) else File.at(table)
            records = [record for _, record in tables.records_of(file, names, encoding)]
        columns = list(records[0]) if records else []
        keys, dates = (
            [name for name in group if name in columns] for group in (_FILE_NAMES, names)
        )
        if not keys or not dates:
            raise HistsemError(
                f"The metadata needs the columns file and year, not: {listing(columns)}."
            )
        self.rows: dict[str, dict[str, Any]] = {}
        for record in records:
            name = str(record.pop(keys[0]))
            if _key(name) in self.rows:
                raise HistsemError(f"The metadata lists {name} twice.")
            record["year"] = parse_year(record.pop(dates[0]), f"{name} in the metadata")
            self.rows[_key(name)] = record
        self.unused = dict.fromkeys(self.rows)

    def find(self, file: File, document: str | None = None) -> dict[str, Any]:
        """The row for a document's id, or else for the longest ending of its file's path."""
        paths = (PurePosixPath(file.name), file.plain, file.plain.with_suffix(""))
        names = ["/".join(path.parts[i:]) for i in range(len(file.plain.parts)) for path in paths]
        for name in map(_key, [document, *names] if document else names):
            if name in self.rows:
                self.unused.pop(name, None)
                return self.rows[name]
        return {}


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().replace("\\", "/").removeprefix("./").lower()


class Dater:
    """Dates the documents among some files, one of which may be their metadata table."""

    def __init__(
        self, files: list[File], metadata: Any, year: str | None, encoding: str | None
    ) -> None:
        own = [
            f for f in files if f.plain.stem.lower() == "metadata" and f.suffix in tables.SUFFIXES
        ]
        if metadata is None and own and len(files) > 1:
            if len(own) > 1:
                raise HistsemError(f"Choose one with metadata=: {listing(f.label for f in own)}.")
            metadata = own[0]
        given = metadata.label if isinstance(metadata, File) else str(metadata)
        self.documents = [file for file in files if file.label != given]
        self.metadata = None if metadata is None else Metadata(metadata, year, encoding)

    def date(self, file: File, own: Mapping[str, str]) -> tuple[int, dict[str, Any]]:
        """A document's year and other details, given what it says of itself."""
        details = {**own, **(self.metadata.find(file, own.get("id")) if self.metadata else {})}
        for name in ("year", "date"):
            if name in details:
                return parse_year(details[name], file.label), details
        return _year_from_path(file, own.get("id", "")), details

    def unused(self) -> list[str]:
        return list(self.metadata.unused) if self.metadata else []


def _year_from_path(file: File, document: str) -> int:
    if coha := _COHA_NAME.fullmatch(file.plain.stem):
        return int(coha[1])  # the number after the year is an id, however much it looks like one
    folders = [years_in(folder) for folder in reversed(file.plain.parts[:-1])]
    folder = next((years[0] for years in folders if len(years) == 1), None)
    named = [] if document.isdigit() else years_in(document)
    named = named or years_in(file.plain.stem)
    if len(named) > 1 and folder:
        named = [year for year in named if year // 10 == folder // 10] or named
    if len(named) == 1:
        # In 1850/text1001.txt the number is a serial, but nothing in the path proves it.
        dated_folder = re.fullmatch(r"\d{4}s?", file.plain.parent.name)
        if folder and dated_folder and not folder <= named[0] < folder + 100:
            raise HistsemError(
                f"Cannot date {file.label}: its name says {named[0]}, and its folder {folder}. "
                "Rename it, or list it in a metadata table with the columns file and year."
            )
        return named[0]
    if folder and not named:
        return folder
    problem = f"its name holds several years ({listing(named)})" if named else "it has no year"
    raise HistsemError(
        f"Cannot date {file.label}: {problem}. Put one year in its file or folder name, or list "
        "it in a metadata table with the columns file and year."
    )
