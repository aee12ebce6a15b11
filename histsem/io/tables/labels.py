"""A table of senses, back from a spreadsheet."""

import os
import re
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from ..._base.errors import HistsemError, check_type, listing, warn
from ..._base.years import is_blank
from ...semantics.senses import Senses, check_one_word, senses
from ...semantics.uses import Uses
from ..files import File, warn_of_encodings
from .export import FORMULA_SIGNS
from .records import lacks, rows_of_frame
from .rows import records_of


def read_senses(uses: Uses, source: Any, *, encoding: str | None = None) -> Senses:
    """Senses from their saved `table`, with whatever has been typed under `label` since.

    Rows are known by the column `use`, so they may be sorted or deleted. `guess` is not read.

    Examples
    --------
    >>> energy = hs.uses(hs.datasets.state_of_the_union(), "energy")
    >>> found = hs.senses(energy, examples={"vigour": [0, 1], "fuel": [500, 600]})
    >>> hs.write_table(found.table, "energy.xlsx")
    >>> hs.read_senses(energy, "energy.xlsx").examples
    {'fuel': [500, 600], 'vigour': [0, 1]}
    """
    check_one_word(uses)
    check_type(source, str | os.PathLike | File | pd.DataFrame, "a saved table of senses")
    if isinstance(source, pd.DataFrame):
        owner, records = "The table", list(rows_of_frame(source))
    else:
        file = source if isinstance(source, File) else File.at(source)
        owner, records = file.label, list(records_of(file, ["use"], encoding))
        warn_of_encodings([file])
    rows = {key: row for row, key in enumerate(uses.keys)}
    examples, strays = defaultdict(list), []
    clusters, names = np.zeros(len(uses), int), dict[int, str]()
    for line, record in records:
        for column in {"use", "label"} - record.keys():
            raise HistsemError(lacks(owner, column, record))
        label, row = _text(record["label"]), rows.get(_text(record["use"]).lower())
        if row is None:
            strays += [line] * bool(label)
            continue
        examples[label].append(row)
        if (number := _text(record.get("cluster"))).isdecimal() and 0 < int(number) < 1000:
            clusters[row], name = (
                int(number),
                _text(record.get("cluster_name", record.get("cluster name"))) or number,
            )
            if names.setdefault(int(number), name) != name:
                raise HistsemError(
                    f"{owner}, line {line}: cluster {number} is called both {names[int(number)]!r} "
                    f"and {name!r}. To correct one use, type its sense under label."
                )
    if not examples:
        raise HistsemError(f"{owner} has none of these uses. Is it for another word or corpus?")
    examples.pop("", None)
    if not examples and not names:
        raise HistsemError(f"{owner} has no labels. Type some senses in the column label.")
    if strays:
        warn(f"Labels left out of {owner}, since their uses are not here: lines {listing(strays)}.")
    if not names:
        return senses(uses, examples=examples)
    blank = np.full(len(uses), "", object)
    return Senses(uses, clusters, dict(sorted(names.items())), blank).label(examples)


def _text(cell: Any) -> str:
    """A cell as it was typed: 2 for a spreadsheet's 2.0, and without `write_table`'s apostrophe."""
    text = "" if is_blank(cell) else str(cell).strip()
    if text.startswith("'") and text[1:].startswith(FORMULA_SIGNS):
        return text[1:]
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)
