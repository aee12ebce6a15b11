"""Clocks, memory and table rows for the benchmarks."""

import multiprocessing
import os
import platform
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info

CORPORA = Path(__file__).parent.parent.parent / "shared" / "corpora"


def hardware():
    model = Path("/proc/cpuinfo").read_text().split("model name")[1].splitlines()[0].strip("\t: ")
    kernel = threadpool_info()[0].get("architecture")
    versions = f"Python {platform.python_version()}, NumPy {np.__version__}"
    return f"{os.cpu_count()} cores of {model} (OpenBLAS kernel {kernel}), {versions}."


def best(function, repeats=3):
    """The shortest of several runs, and the result."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - began)
    return min(times), result


def megabytes(field, process="self"):
    return int(Path(f"/proc/{process}/status").read_text().split(field + ":")[1].split()[0]) / 977


def alone(function, *args):
    """Run in a new process, so that its memory and caches are its own."""
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, warnings.simplefilter, ("ignore",)) as pool:
        return pool.submit(function, *args).result()


def seconds(value):
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells):
    row(*cells)
    row(*["---"] * len(cells))
