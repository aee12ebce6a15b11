"""How to put a table right, in the terms of Python, of the command or of a panel."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

PYTHON, COMMAND, PANEL = range(3)
_CURES = {
    "year": (
        "Name the column of years, as in year={0!r}",
        "Name the column of years, as in --year {shell}",
        'Head the column of years "year", and upload the file again',
    ),
    "exclude": (
        "To leave the text out, use read_features(..., exclude={all!r})",
        "To leave the text out, use --exclude {shell}",
        'To leave the text out, click it under "Leave out"',
    ),
    "incomplete": (
        'incomplete="skip" leaves out all such texts',
        "--incomplete skip leaves out all such texts",
        "Ctrl-click or Cmd-click adds another",
    ),
    "features": (
        "To choose the columns, use read_features(..., features={all!r})",
        "To choose the columns, use --features {shell}",
        'To choose the columns, use the list "Features"',
    ),
    "feature": (
        "Write table[{0!r}], or read_series(..., column={0!r})",
        "Use --features {shell}",
        'Click one under "Features"',
    ),
    "describe": (
        "If each row is a text, use read_features(..., describe={all!r})",
        "If each row is a text, use --describe {shell}",
        'If each row is a text, add a column "text" with their names',
    ),
    "variant": (
        "Name the column of variants, as in read_features(..., variant={0!r})",
        "Name the column of variants, as in --variant {shell}",
        'Choose the column of variants under "Count"',
    ),
    "counts": (
        "If it holds counts and their total, use read_features(..., variant=, context={0!r})",
        "If it holds counts and their total, use --variant with --context {shell}",
        'If it holds counts, head its columns "context", "hits" and "total"',
    ),
    "decimal": (
        'Name the decimal mark: decimal="." or decimal=","',
        "Name the decimal mark: --decimal . or --decimal ,",
        "Save the table as .xlsx, and upload that",
    ),
    "encoding": (
        "name the encoding, as in encoding={0!r}",
        "name the encoding, as in --encoding {shell}",
        'save the file as "CSV UTF-8"',
    ),
    "undated": (
        'To leave them out, use undated="skip"',
        "To leave them out, use --undated skip",
        'To leave them out, tick "Leave out undated texts"',
    ),
    "metadata": (
        "Choose one, as in metadata={0!r}",
        "Choose one, as in --metadata {shell}",
        "Upload only one",
    ),
    "tokenizer": (
        "Give read_corpus a tokenizer= for the language",
        "Put spaces between the words first, or use tokenizer= in Python",
        "Put spaces between the words first",
    ),
    "thin": (
        "Widen the periods, or lower min_count or dimensions",
        "Widen --period, or lower --min-count or --dimensions",
        'Choose wider "Periods", or fewer "Uses that a word needs"',
    ),
    "controls": (
        "Give control= a list, trained with different seeds",
        "Compare more periods",
        "Take in more steps",
    ),
    "sheet": (
        "Name one, as in sheet={0!r}",
        "Name one, as in --sheet {shell}",
        "Save that sheet as a file of its own, and upload it",
    ),
}
_terms = ContextVar("terms", default=PYTHON)


def cure(option: str, *values: object) -> str:
    """A sentence, without its full stop, that tells the user to set an option to the values.

    >>> with in_terms_of(COMMAND):
    ...     cure("exclude", "Njáls saga")
    "To leave the text out, use --exclude 'Njáls saga'"
    """
    shown = list(values[:6])
    return _CURES[option][_terms.get()].format(*shown, all=shown, shell=shlex.join(map(str, shown)))


@contextmanager
def in_terms_of(interface: int) -> Iterator[None]:
    """Word the cures meanwhile for `COMMAND` or `PANEL`."""
    token = _terms.set(interface)
    try:
        yield
    finally:
        _terms.reset(token)
