"""Tables of results as CSV or Excel files."""

import io
from pathlib import Path
from typing import Any

import pandas as pd

from ..._base.errors import HistsemError, check_type, listing
from ..files import PathLike
from ..writing import writing

_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".txt": ",", "": ","}
_COMPRESSIONS: dict[str, Any] = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz"}
_EXCEL_ROWS = 1_048_575
FORMULA_SIGNS = tuple("=+-@\t\r")


def write_table(
    table: pd.DataFrame | pd.Series, path: PathLike, *, overwrite: bool = False
) -> None:
    """Save a table as .csv, .tsv or .xlsx, with its index unless that only numbers the rows.

    Text files may end in .gz, .bz2 or .xz. In them, text that starts with =, +, - or @ gets a
    leading apostrophe, so that a spreadsheet does not take it for a formula.

    Examples
    --------
    >>> hs.write_table(hs.datasets.icepahc(), "icepahc.xlsx")
    """
    check_type(table, pd.DataFrame | pd.Series, "a table, such as a result's .table or .summary()")
    with writing(path, overwrite) as stream:
        name = Path(Path(path).name.lower())
        compression = _COMPRESSIONS.get(name.suffix)
        suffix = name.with_suffix("").suffix if compression else name.suffix
        if suffix == ".xlsx" and not compression:
            stream.write(workbook(table))
        elif suffix in _SEPARATORS:
            options = {"sep": _SEPARATORS[suffix], "compression": compression}
            _inert(table).to_csv(stream, encoding="utf-8-sig", **options, **_CSV)
        else:
            endings = listing([*filter(None, _SEPARATORS), ".xlsx"])
            raise HistsemError(f"Cannot write a table as {name}. End its name in one of {endings}.")


_CSV: dict[str, Any] = {"index": False, "lineterminator": "\n"}


def csv_text(table: pd.DataFrame) -> str:
    """A table as CSV in which no cell is taken for a formula by a spreadsheet."""
    return _inert(table).to_csv(**_CSV)


def _flat(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    """The table with its index as columns, and one line of headings."""
    if isinstance(table, pd.Series):
        table = table.to_frame("value" if table.name is None else table.name)
    if table.columns.nlevels > 1:
        table = table.set_axis([" ".join(map(str, c)).strip() for c in table.columns], axis=1)
    index = table.index
    unnamed_numbers = index.name is None and index.dtype.kind in "iu"
    # Unnamed numbers may be years, or what filtering and sorting left of 0, 1, 2. Only in a
    # table that has its own column of words or dates are they sure to be the latter.
    own_labels = {"word", "year"} & {n for n, kind in table.dtypes.items() if kind.kind != "f"}
    if unnamed_numbers and (own_labels or sorted(index) == list(range(len(index)))):
        return table
    names = [name or "label" for name in index.names]
    return table.reset_index(names=names, allow_duplicates=True)


def _inert(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    def inert(cell: Any) -> Any:
        risky = isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_SIGNS)
        return f"'{cell}" if risky else cell

    table = _flat(table).rename(columns=inert)
    for i, kind in enumerate(table.dtypes):
        if kind.kind == "O":
            table.isetitem(i, table.iloc[:, i].astype(object).map(inert))
    return table


def workbook(table: pd.DataFrame | pd.Series) -> bytes:
    from openpyxl.utils.exceptions import IllegalCharacterError

    table = _flat(table)
    if len(table) > _EXCEL_ROWS:
        raise HistsemError(f"Excel holds at most {_EXCEL_ROWS:,} rows. Write a .csv file.")
    content = io.BytesIO()
    with pd.ExcelWriter(content, engine="openpyxl") as book:
        try:
            table.to_excel(book, index=False)
        except IllegalCharacterError as error:
            raise HistsemError(
                "Excel cannot hold control characters. Write a .csv file."
            ) from error
        for cell in (cell for row in book.book.active.iter_rows() for cell in row):
            if cell.data_type in ("f", "e"):  # text that looks like a formula or an error
                cell.data_type = "s"
    return content.getvalue()
