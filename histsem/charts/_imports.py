"""Importing Altair in a third of the time.

Altair imports jsonschema, which imports rfc3987_syntax if Jupyter has installed it. That spends one
to three seconds on a grammar of web addresses, for which no chart has any use.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

_SLOW = "rfc3987_syntax"


def _is_valid_syntax(term: str, value: str) -> bool:
    return import_module(_SLOW).is_valid_syntax(term, value)


def import_altair() -> None:
    """Meanwhile jsonschema finds a stand-in, which loads the real module if it is ever called."""
    if _SLOW in sys.modules or not find_spec(_SLOW):
        return
    sys.modules[_SLOW] = stand_in = ModuleType(_SLOW)
    vars(stand_in)["is_valid_syntax"] = _is_valid_syntax
    try:
        import_module("altair")
    finally:
        del sys.modules[_SLOW]


import_altair()
