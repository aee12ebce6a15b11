"""Where the bundled files and the user's downloads are."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parent.parent
# A wheel carries data/ and notebooks/ inside the package; a checkout has them beside it.
_ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent
BUNDLED = _ROOT / "data" / "bundled"
NOTEBOOKS = _ROOT / "notebooks"


def cache_folder() -> Path:
    """The folder for downloads: `HISTSEM_DATA`, or else the system's cache folder."""
    return Path(os.environ.get("HISTSEM_DATA") or user_cache_path("histsem")).expanduser()
