"""Labels as people type them: genres, authors, variants and senses."""

import unicodedata

import pandas as pd

from .years import is_blank


def label_key(value: object) -> str:
    """What two spellings of one label share; "" for a blank.

    >>> [label_key(value) for value in (" Neg. ", "NEG", 3.0, None)]
    ['neg', 'neg', '3', '']
    """
    if is_blank(value):
        return ""
    text = f"{value:.0f}" if isinstance(value, float) and value.is_integer() else str(value)
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return text.removesuffix(".") or text


def tidy(column: pd.Series) -> pd.Categorical:
    """Each label in its commonest spelling. R's NA is a blank."""
    cells = column.astype(object).map(lambda cell: None if is_blank(cell) else str(cell).strip())
    cells = cells.mask(cells.isin(["NA", "N/A", "#N/A"]))
    rarest_first = cells.value_counts().sort_index().sort_values(kind="stable").index
    usual = {label_key(spelling): spelling for spelling in rarest_first}
    return pd.Categorical(cells.map({each: usual[label_key(each)] for each in rarest_first}))
