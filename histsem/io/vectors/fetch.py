"""Download the decades of a HistWords set that are wanted, and convert each to our store."""

import sys
import zipfile
from itertools import pairwise
from pathlib import Path
from typing import Any

from filelock import FileLock

from ..._base.errors import HistsemError, warn
from ..._base.work import progress
from ...vectors.embeddings import Embeddings
from ..files import DAMAGE, File, files_in_zip, naming
from ..store import save
from .histwords import Archive
from .remote import NotOnServer, RemoteFile


def fetch_histwords(url: str, periods: list[int], folder: Path) -> None:
    """Leave PERIOD.histsem in `folder` for each period. `url` lacks the archive's ending."""
    with naming(folder, "write to"):
        folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        wanted = [period for period in periods if not (folder / f"{period}.histsem").exists()]
        if not wanted:
            return
        for leftover in folder.glob(".*.part"):  # from a process that was killed
            leftover.unlink()
        try:
            remote = RemoteFile(f"{url}.zip", folder / "download")
        except NotOnServer:
            remote = RemoteFile(f"{url}_sgns.zip", folder / "download")
            warn(f"Only {remote.url} is there. It has no frequencies or parts of speech.")
        try:
            _convert(remote, wanted, folder)
        except HistsemError as error:
            if isinstance(error.__cause__, DAMAGE):
                remote.discard()  # so that the next call does not meet the same bad bytes
            raise


def _convert(remote: RemoteFile, periods: list[int], folder: Path) -> None:
    if not remote.ranges:
        with _bar(remote, [(0, remote.size)]) as bar:
            remote.fetch(0, remote.size, bar.update)
    with naming(remote.url):
        zipped = zipfile.ZipFile(remote)  # type: ignore[call-overload]
    archive = Archive(files_in_zip(zipped, remote.url), remote.url)
    ends = dict(pairwise([*sorted(m.header_offset for m in zipped.infolist()), zipped.start_dir]))

    def stretches(files: list[File]) -> list[tuple[int, int]]:
        starts = [zipped.getinfo(file.name).header_offset for file in files]
        return [(start, ends[start]) for start in starts]

    shared = stretches(archive.shared_files())
    own = {p: stretches(list(archive.own_files(p).values())) for p in archive.checked(periods)}
    with _bar(remote, shared + [part for parts in own.values() for part in parts]) as bar:
        for period, parts in own.items():
            for part in shared + parts:
                remote.fetch(*part, bar.update)
            spaces = {period: archive.space(period)}
            decade = Embeddings(spaces, aligned=True, settings=archive.settings)
            save(decade, folder / f"{period}.histsem")
            for part in parts:
                remote.discard(*part)
    if all((folder / f"{period}.histsem").exists() for period in archive.periods):
        remote.discard()


def _bar(remote: RemoteFile, stretches: list[tuple[int, int]]) -> Any:
    size = sum(last - first for part in stretches for first, last in remote.missing(*part))
    if size:
        print(f"Downloading {size / 1e6:,.1f} MB of {remote.url}", file=sys.stderr)
    return progress(None, "Downloading", total=size, unit="B", unit_scale=True)
