"""Long jobs: a progress bar, and a map that uses every core."""

import gc
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from io import StringIO
from itertools import chain, islice
from numbers import Integral
from typing import Any, TypeVar
from weakref import WeakSet

import numpy as np
from joblib import Parallel, cpu_count, delayed
from joblib.parallel import ThreadingBackend, get_active_backend
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from .errors import HistsemError

A = TypeVar("A")
B = TypeVar("B")

_WORKER = "histsem worker"
_listener = ContextVar[Any]("listener", default=None)
_given_up = ContextVar[threading.Event | None]("set in a worker", default=None)
_bars = WeakSet[tqdm]()
cores = cache(cpu_count)  # joblib's count respects container limits, as on Binder


@cache
def _blas() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (SciPy has a BLAS of its own, which must be loaded to be seen)

    return ThreadpoolController()


def one_blas_thread() -> Any:
    """A context in which matrix products keep to the thread that asks for them."""
    return _blas().limit(limits=1, user_api="blas")


class _Reported(tqdm):
    def display(self, *_: Any, **__: Any) -> None:
        if listener := _listener.get():
            listener(self.desc, self.n, self.total)


class _OfWorker(tqdm):
    """Shows nothing, as the whole job has a bar; but stops when that job has been given up."""

    def __iter__(self) -> Iterator[Any]:
        for item in self.iterable:
            if (given_up := _given_up.get()) and given_up.is_set():
                raise CancelledError
            yield item


@contextmanager
def reporting_to(listener: Callable[[str, int, int | None], None]) -> Iterator[None]:
    """Meanwhile, give each job's label, amount done and total to a function, and print no bar."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def progress(items: Iterable[Any] | None, label: str, **options: Any) -> Any:
    """Wrap items in a progress bar that appears after a second and vanishes at the end."""
    if _given_up.get():
        return _OfWorker(items, disable=True)
    options |= {"desc": label, "miniters": 0}
    if _listener.get():
        _bars.add(bar := _Reported(items, mininterval=0.2, delay=0.3, file=StringIO(), **options))
        return bar
    # A notebook paints stderr red; elsewhere only a terminal gets the bar, not a log file.
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    options |= {"file": sys.stdout} if hasattr(shell, "kernel") else {"disable": None}
    # Nested bars share one line, since a notebook cannot move its cursor up.
    _bars.add(bar := tqdm(items, delay=1, leave=False, position=0, **options))
    return bar


def _next_result(pending: deque[Future[B]]) -> B:
    """Meanwhile the latest bar shows the time passing, even before a first item is done."""
    while not wait([pending[0]], timeout=0.5).done:
        if not _given_up.get():
            for bar in sorted((b for b in _bars if not b.disable), key=lambda b: b.start_t)[-1:]:
                bar.update(0)
    return pending.popleft().result()


def checked_jobs(n_jobs: int) -> int:
    if n_jobs == 0 or not isinstance(n_jobs, Integral):
        raise HistsemError(f"n_jobs is a number of workers, or -1 for all cores, not {n_jobs!r}.")
    return n_jobs


def threaded(function: Callable[[A], B], items: Iterable[A], n_jobs: int = -1) -> Iterator[B]:
    """Map in order, by default on a thread per core, reading only a few items ahead.

    BLAS is held to one thread meanwhile: a thread per block also runs the work between the
    matrix products in parallel.
    """
    # Not joblib, which adds 9 ms to each call and runs through all items however far behind we are.
    pending: deque[Future[B]] = deque()
    workers = n_jobs if checked_jobs(n_jobs) > 0 else max(1, cores() + 1 + n_jobs)
    pool = _pool(workers, threading.current_thread().name.count(_WORKER), os.getpid())
    given_up = threading.Event()

    def run(item: A) -> B:
        _given_up.set(given_up)
        return function(item)

    with one_blas_thread():
        try:
            for item in items:
                pending.append(pool.submit(run, item))
                if len(pending) > workers:
                    yield _next_result(pending)
            while pending:
                yield _next_result(pending)
        finally:
            given_up.set()
            wait([job for job in pending if not job.cancel()])


@cache
def _pool(workers: int, depth: int, process: int) -> ThreadPoolExecutor:
    """Threads are kept, since on Linux each new one may hold on to memory of its own.

    Jobs started by a job have other threads than it, and a forked process has its own.
    """
    return ThreadPoolExecutor(workers, " ".join([_WORKER] * (depth + 1)))


def by_blocks(
    function: Callable[[np.ndarray], tuple[np.ndarray, ...]],
    rows: np.ndarray,
    size: int,
    label: str,
) -> tuple[np.ndarray, ...]:
    """Apply a function to blocks of at most `size` rows, and join each array that it returns."""
    if len(rows) <= size:
        return function(rows)
    rounds = -(-len(rows) // (size * cores()))
    blocks = np.array_split(rows, min(len(rows), rounds * cores()))
    results = progress(threaded(function, blocks), label, total=len(blocks))
    return tuple(np.concatenate(parts) for parts in zip(*results))


@contextmanager
def without_collection() -> Iterator[None]:
    """Millions of new objects with no cycles, as in a tree, would set off the collector in vain."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            gc.freeze()  # there and back, which leaves them among the old and seldom examined
            gc.unfreeze()
        if collecting:
            gc.enable()


def _on_threads() -> bool:
    return isinstance(get_active_backend(prefer="threads")[0], ThreadingBackend)


def spread(function: Callable[[A], B], items: Iterable[A], n_jobs: int = -1) -> Iterator[B]:
    """Like `threaded`, but on the backend that the user has chosen in joblib, such as Dask."""
    if _on_threads():
        return threaded(function, items, n_jobs)
    lazily = Parallel(checked_jobs(n_jobs), return_as="generator", batch_size=1)
    return lazily(map(delayed(function), items))


def in_batches(
    function: Callable[[list[A]], Iterable[B]],
    items: Iterable[A],
    total: int,
    size: int,
    label: str,
) -> Iterator[B]:
    """`spread` a function that takes up to `size` items at once, and yield a result for each."""
    rest, size = iter(items), max(size, 1)
    if total <= size and _on_threads():
        return iter(function(list(rest)) if total else ())
    batches = iter(lambda: list(islice(rest, size)), [])
    return chain.from_iterable(progress(spread(function, batches), label, total=-(-total // size)))
