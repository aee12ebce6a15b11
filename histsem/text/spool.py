"""A list of byte strings kept in a temporary file, so that a corpus need not fit in memory."""

import os
import tempfile
import threading
import weakref
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from .._base.errors import HistsemError


class Spool:
    """Append-only and safe to read from threads and forks. The file vanishes with the object."""

    def __init__(self, items: Iterable[bytes] = ()) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._ends = [0]
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)
        for item in items:
            self.append(item)

    def append(self, item: bytes) -> None:
        try:
            self._file.write(item)
            self._file.flush()
        except OSError as error:
            raise HistsemError(
                f"Cannot keep the corpus in {tempfile.gettempdir()}: {error.strerror}. "
                "Free some space, or set TMPDIR to a larger disk."
            ) from error
        self._ends.append(self._ends[-1] + len(item))

    def __getitem__(self, index: int) -> bytes:
        start, size = self._ends[index], self._ends[index + 1] - self._ends[index]
        if hasattr(os, "pread"):  # forked processes share the file's position, so leave it alone
            return os.pread(self._file.fileno(), size, start)
        with self._lock:  # Windows, which does not fork
            self._file.seek(start)
            return self._file.read(size)

    @cached_property
    def sizes(self) -> np.ndarray:
        """The length of each item, once all have been added."""
        return np.diff(self._ends)

    def __reduce__(self) -> tuple[Any, ...]:
        return Spool, ([self[i] for i in range(len(self._ends) - 1)],)
