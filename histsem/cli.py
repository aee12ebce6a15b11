"""The `histsem` command. Each function is a command, and its docstring is its help."""

import inspect
import os
import re
import subprocess
import sys
import textwrap
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, Literal

import pandas as pd
from cyclopts import App, CycloptsError, Parameter

import histsem as hs

from ._base.cures import COMMAND, in_terms_of
from ._base.errors import check_choice
from .course import notebooks
from .io.tables.export import csv_text
from .io.writing import check_free
from .periods.result import as_periods
from .tables.columns import account_of
from .vectors.training import Recipe

commands = App(
    "histsem",
    "Study how language changes. Start with: histsem lab",
    version=f"histsem {hs.__version__}",
    result_action="return_value",
    default_parameter=Parameter(negative=(), consume_multiple=True),
)
Out = Annotated[Path, Parameter(alias="-o", help="Where to write the result.")]
CsvOut = Annotated[Path | None, Parameter(alias="-o", help="Write a file, and not print.")]
Overwrite = Annotated[bool, Parameter(help="Replace what is there.")]
Year = Annotated[str | None, Parameter(help="The column of dates, if it is not plain.")]
Sheet = Annotated[str | None, Parameter(help="The sheet of an Excel workbook.")]
Encoding = Annotated[str | None, Parameter(help="For files whose encoding is guessed wrongly.")]
Variant = Annotated[str | None, Parameter(help="In a table of tokens or counts: what to count.")]
Context = Annotated[str | None, Parameter(help="In such a table: the column of contexts.")]
Other = Annotated[str, Parameter(allow_leading_hyphen=True, show=False)]
Skip = Annotated[Literal["error", "skip"], Parameter(help="skip leaves such texts out.")]


@commands.command
def lab(*arguments: Other, port: int | None = None, solutions: bool = False) -> int:
    """Copy the course to a folder, by default histsem-course, and open it in JupyterLab.

    Notebooks that are already there are kept. --solutions also copies those with the answers.
    Other options, such as --no-browser or --ip=127.0.0.1 (with its equals sign), go to JupyterLab.
    """
    name = next((word for word in arguments if not word.startswith("-")), "histsem-course")
    folder, others = Path(name).expanduser().resolve(), [w for w in arguments if w != name]
    notebooks.copy_course(folder, solutions)
    print(f"Your notebooks are in {folder}", file=sys.stderr)
    # JupyterLab refuses to start as root, which is who one is in most containers.
    root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    return _serve(
        "jupyterlab", f"--ServerApp.root_dir={folder}", "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        f"--LabApp.default_url=/lab/tree/{notebooks.notebooks()[0].name}",
        *root, *([f"--port={port}"] if port else []), *others,
    )  # fmt: skip


@commands.command
def app(*others: Other, host: str = "127.0.0.1", port: int = 8866) -> int:
    """Serve the whole job, from texts to ranked words and periods, with no code in sight.

    With another --host than this computer, visitors need the token in the address that is printed.
    Other options, such as --no-browser or --theme=dark, go to Voila.
    """
    from .course.serving import voila_options

    return _serve("voila", *voila_options(host, port), *others)


@commands.command
def replicate(*, out: Out, histwords: Sequence[str] = (), overwrite: Overwrite = False) -> None:
    """Run every notebook, write a page for each, and compare with the published results.

    --histwords also uses those of the paper's own sets, of gigabytes each.
    """
    from .course import report

    table, widths = report.replicate(out, list(histwords), overwrite), [26, 22, 34, 18, 16]
    for row in [table.columns, ["-" * width for width in widths], *table.to_numpy()]:
        cells = [textwrap.wrap(cell, n, break_on_hyphens=False) for cell, n in zip(row, widths)]
        for line in zip_longest(*cells, fillvalue=""):
            print("  ".join(map(str.ljust, line, widths)).rstrip())
    print(f"The pages start at {out / 'index.html'}", file=sys.stderr)


@commands.command
def fetch(name: str, /, *, periods: list[int] | None = None) -> None:
    """Download a HistWords set, or the poster's table (icepahc-published), into the cache.

    Example: histsem fetch coha-word --periods 1850 1990

    An interrupted download carries on when run again. HISTSEM_DATA names another cache folder.
    """
    check_choice("download", name, [*hs.datasets.HISTWORDS, "icepahc-published"])
    if name == "icepahc-published":
        print(f"{name}: {len(hs.datasets.icepahc_published())} texts")
    else:
        print(f"{name}: {hs.datasets.histwords(name, periods)}")


@commands.command
def train(
    corpus: list[Path],
    /,
    *,
    out: Out,
    period: Annotated[str, Parameter(help="Years in each, or 1850-1869,1990-2009.")] = "10",
    metadata: Annotated[Path | None, Parameter(help="A table of file and year.")] = None,
    pos: Annotated[str | None, Parameter(help="english, french, german, or a table.")] = None,
    text: Annotated[str, Parameter(help="The column of texts.")] = "text",
    lemmas: Annotated[bool, Parameter(help="Count the lemmas of a tagged corpus.")] = False,
    control: Annotated[bool, Parameter(help="Shuffle the documents among the periods.")] = False,
    recipe: Annotated[Recipe, Parameter(name="*")] = Recipe(),  # noqa: B008  (it is frozen)
    undated: Skip = "error",
    year: Year = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    overwrite: Overwrite = False,
) -> None:
    """Train word vectors on files, folders or archives of dated texts, or a saved corpus.

    Example: histsem train novels/ --period 20 --pos english --out novels.histsem
    """
    check_free(out, overwrite)
    if not re.fullmatch(r"\d+|\d+-\d+(, *\d+-\d+)*", period):
        raise hs.HistsemError("--period takes a width such as 10, or spans: 1850-1869,1990-2009.")
    spans = {int(a): (int(a), int(b)) for a, b in re.findall(r"(\d+)-(\d+)", period)}
    stored = [path.suffix for path in corpus] == [".histsem"]
    texts = hs.load(corpus[0]) if stored else hs.read_corpus(
        corpus, metadata=metadata, undated=undated, pos=pos, lemmas=lemmas, text=text, year=year,
        encoding=encoding, sheet=sheet,
    )  # fmt: skip
    emb = hs.train(texts, spans or int(period), control=control, **asdict(recipe))
    hs.save(emb, out, overwrite=overwrite)
    _deliver(emb.summary())


@commands.command
def change(
    vectors: str,
    /,
    *,
    words: list[str] | None = None,
    between: Annotated[tuple[int, int] | None, Parameter(help="Default: each step.")] = None,
    k: Annotated[int, Parameter(alias="-k", help="Neighbours for the local measure.")] = 25,
    realign: Annotated[bool, Parameter(help="Align each pair of periods directly.")] = False,
    out: CsvOut = None,
    overwrite: Overwrite = False,
) -> None:
    """Score the words of a file from train, a data set, or a HistWords zip or folder, as CSV.

    Example: histsem change english-fiction --words awful nice --between 1840 1910
    """
    out = out and check_free(out, overwrite)
    _deliver(hs.change(_vectors(vectors), words, between, k, realign=realign), out, overwrite)


def _vectors(name: str) -> hs.Embeddings:
    if name in (*hs.datasets.BUNDLED_SETS, *hs.datasets.fetched()) and not Path(name).is_file():
        return hs.datasets.embeddings(name)
    if Path(name).is_dir() or name.lower().endswith(".zip"):
        return hs.read_histwords(name)
    return hs.load(name) if Path(name).exists() or "." in name else hs.datasets.embeddings(name)


@Parameter(name="*")
@dataclass(frozen=True)
class MethodOptions:
    n_periods: Annotated[int | None, Parameter(help="segment, vnc: how many periods.")] = None
    max_periods: Annotated[int | None, Parameter(help="segment, diahclust: 9 by default.")] = None
    min_texts: Annotated[int | None, Parameter(help="segment: the fewest in a period.")] = None
    weights: Annotated[str | None, Parameter(help="segment: the column of sizes.")] = None
    allow_for: Annotated[str | None, Parameter(help="segment: a column such as genre.")] = None
    cost: Annotated[str | None, Parameter(help="vnc: sd, the default, cv or correlation.")] = None
    linkage: Annotated[str | None, Parameter(help="diahclust: average by default.")] = None
    min_silhouette: Annotated[float | None, Parameter(help="diahclust: a threshold.")] = None


def _vnc(table: pd.DataFrame, n_periods: int | None = None, cost: str = "sd") -> hs.Periods:
    if n_periods is None:
        raise hs.HistsemError("VNC does not choose a number of periods: give --n-periods.")
    return hs.vnc(table, cost).cut(n_periods)


@commands.command
def periods(
    table: Path,
    /,
    *,
    method: Literal["segment", "vnc", "diahclust"] = "segment",
    features: Annotated[list[str] | None, Parameter(alias="--columns", help="To use.")] = None,
    describe: Annotated[Sequence[str], Parameter(help="Columns that are not features.")] = (),
    exclude: Annotated[Sequence[str], Parameter(help="Texts to leave out.")] = (),
    decimal: Annotated[str | None, Parameter(help=". or , where 1,234 could mean either.")] = None,
    variant: Variant = None,
    context: Context = None,
    options: MethodOptions = MethodOptions(),
    incomplete: Skip = "error",
    year: Year = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    out: CsvOut = None,
    overwrite: Overwrite = False,
) -> None:
    """Find periods in a spreadsheet: their means as CSV, and the evidence on stderr.

    Example: histsem periods features.xlsx --method diahclust
    """
    out = out and check_free(out, overwrite)
    find: Any = {"segment": hs.segment, "vnc": _vnc, "diahclust": hs.diahclust}[method]
    given = {name: value for name, value in asdict(options).items() if value is not None}
    for name in given.keys() - inspect.signature(find).parameters:
        raise hs.HistsemError(f"--{name.replace('_', '-')} does not apply to --method {method}.")
    texts = hs.read_features(
        table, features=features, exclude=exclude, incomplete=incomplete, year=year,
        describe=describe, decimal=decimal, sheet=sheet, encoding=encoding, variant=variant,
        context=context,
    )  # fmt: skip
    found = as_periods(find(texts, **given))
    print(found.describe(), account_of(found.features), file=sys.stderr)
    _deliver(found.summary(), out, overwrite)


@commands.command
def curves(
    table: Path,
    /,
    *,
    features: Annotated[list[str] | None, Parameter(help="Those to fit. Default: all.")] = None,
    by: Annotated[str | None, Parameter(help="A column whose values get a curve each.")] = None,
    years: Annotated[tuple[int, int] | None, Parameter(help="The first and the last.")] = None,
    variant: Variant = None,
    context: Context = None,
    year: Year = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    out: CsvOut = None,
    overwrite: Overwrite = False,
) -> None:
    """Fit S-curves to counts: slopes and midpoints as CSV, and the verdict on stderr.

    Example: histsem curves tokens.xlsx --variant coding --features antic --by language
    """
    out = out and check_free(out, overwrite)
    reading: dict[str, Any] = {"year": year, "sheet": sheet, "encoding": encoding}
    counts = hs.read_features(table, variant=variant, context=context, features=features, **reading)
    found = hs.s_curve(counts, by=by, years=years)
    print(found.describe(), file=sys.stderr)
    _deliver(found.table, out, overwrite)


def _deliver(table: pd.DataFrame, out: Path | None = None, overwrite: bool = False) -> None:
    if out:
        hs.write_table(table, out, overwrite=overwrite)
    else:
        sys.stdout.buffer.write(csv_text(table).encode())
        sys.stdout.flush()


def _serve(module: str, *options: str) -> int:
    if version("ipywidgets").startswith("7."):  # allowed for Google Colab, which has its own page
        raise hs.HistsemError("JupyterLab's panels need ipywidgets 8: pip install -U ipywidgets")
    command = [sys.executable, "-m", module, *options]
    os.environ.setdefault("MALLOC_ARENA_MAX", "2")  # on Linux, up to 80 MB less in each kernel
    if os.name == "posix":  # become the server, so that Ctrl-C and kill reach it
        os.execv(sys.executable, command)
    return subprocess.call(command)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. The exit status is 1 for bad input, and 2 for a bad command line."""

    def say(message: object, *_: Any, **__: Any) -> None:
        print(f"histsem: {message}", file=sys.stderr)

    try:
        with warnings.catch_warnings(), in_terms_of(COMMAND):
            warnings.showwarning = say
            return commands(argv, print_error=False, exit_on_error=False) or 0
    except BrokenPipeError:  # the reader, such as head, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (CycloptsError, hs.HistsemError, OSError) as error:
        say(error)
        return 2 if isinstance(error, CycloptsError) else 1
    except KeyboardInterrupt:
        return 130
