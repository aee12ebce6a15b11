"""What a student waits for: the first picture, a data set's first use; and Binder's memory."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import browser
import psutil
from measure import alone, best, header, megabytes, row, seconds
from wide import Inputs

import histsem as hs
from histsem.course import notebooks as course

LIBRARIES = "import pandas, anywidget, altair"
PANEL = (
    'import histsem as hs; hs.widgets.neighbors("english-then-now", "gay", 6, path=False).still()'
)


def process(code, **variables):
    command = [sys.executable, "-c", code]
    return best(lambda: subprocess.run(command, check=True, env=os.environ | variables), 1)[0]


def first_panel():
    def ever():
        with tempfile.TemporaryDirectory() as empty:
            return process(PANEL, XDG_CACHE_HOME=empty)

    process(PANEL)
    runs = [(process(LIBRARIES), process(PANEL), ever()) for _ in range(5)]
    base, later, first = map(median, zip(*runs))
    header("A new process, median of five", "Time", "Ratio")
    row(f"`{LIBRARIES}`", seconds(base), "")
    row("Notebook 0's first panel and its picture", seconds(later), f"{later / base:.2f}")
    row("The same, the first time on a machine", seconds(first), f"{first / base:.2f}")


def notebooks():
    """From a cold kernel; then the largest in JupyterLab, with the peaks of both processes."""
    peaks = {}
    header("Notebook", "First picture", "Kernel's peak")
    for path in course.notebooks():
        began, found = time.perf_counter(), []

        def note(cell, path=path, began=began, found=found, **_):
            if any("image/png" in output.get("data", {}) for output in cell.outputs):
                found.append(time.perf_counter() - began)
            peaks[path.name] = peak("ipykernel_launcher")

        course.run(path, on_cell_executed=note)
        row(path.name[:2], seconds(found[0]), f"{peaks[path.name]:.0f} MB")
    largest = max(peaks, key=peaks.get)
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.server(folder, "lab", "course") as address,
        browser.page_for(address) as page,
    ):
        browser.open_notebook(page, address, largest)
        browser.run_all(page)
        kernel, server = peak("ipykernel_launcher"), peak("--ip=127.0.0.1")
    print(f"\n{largest} in JupyterLab: kernel {kernel:.0f} MB, server {server:.0f} MB.")


def peak(argument):
    """Of the processes under this one that have that argument."""
    running = (p for p in psutil.Process().children(True) if p.status() != psutil.STATUS_ZOMBIE)
    return sum(megabytes("VmHWM", p.pid) for p in running if argument in p.cmdline())


def first_use(panel, name):
    shown = getattr(hs.widgets, panel)("english-then-now")
    took, _ = best(lambda: setattr(shown.controls["data"], "value", name), 1)
    assert shown.view, shown.message
    return seconds(took)


def first_uses():
    sets = hs.datasets.BUNDLED_SETS[:3]
    header("First use in", *sets)
    for panel in ("neighbors", "two_measures", "top_changes", "stages", "nouns_and_verbs"):
        row(f"`{panel}`", *(alone(first_use, panel, name) for name in sets))


def read(path):
    (small := path.with_name("1850.txt")).write_text("what is imported on first use " * 100)
    hs.read_corpus(small)
    before = megabytes("VmRSS")
    took, corpus = best(lambda: hs.read_corpus(path), 1)
    assert corpus.documents["n_words"].sum() == 2_000_000
    return seconds(took), f"{megabytes('VmHWM') - before:.0f} MB"


def large():
    header("Work", "Time", "Extra memory")
    found = hs.diahclust(Inputs(10).table)
    row(
        "`stability` of DiaHClust, 2,000 texts",
        seconds(best(lambda: hs.stability(found), 1)[0]),
        "",
    )
    speeches = hs.datasets.state_of_the_union()
    words = [w for i in range(len(speeches)) for w in speeches.words[speeches.tokens(i)]]
    words = (words * 2)[:2_000_000]
    sentences = [words[i : i + 20] for i in range(0, len(words), 20)]
    tei = ("".join(f'<w lemma="{w[:6]}" pos="NOUN">{w}</w>\n' for w in s) for s in sentences)
    lines = "{0}\t{1}\t{1:.6}\tNOUN\t_\t_\t0\tdep\t_\t_\n".format
    files = {
        ("Tagged TEI", "xml"): f"<TEI><text><s>{'</s><s>'.join(tei)}</s></text></TEI>",
        ("CoNLL-U", "conllu"): "\n".join("".join(map(lines, range(1, 21), s)) for s in sentences),
    }
    with tempfile.TemporaryDirectory() as folder:
        for (name, ending), text in files.items():
            (path := Path(folder, f"1850.{ending}")).write_text(text)
            row(f"{name}, 2M words in one file", *alone(read, path))


def main():
    for part in (first_panel, notebooks, first_uses, large):
        part()
        print()
