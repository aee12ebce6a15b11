"""Labelled controls with one look. They report on release, so that moves do not queue up."""

import re
from collections.abc import Iterable
from pathlib import PureWindowsPath
from typing import Any

import ipywidgets as w
from IPython import get_ipython

from .._base.errors import HistsemError, listing, warn

MAX_UPLOAD = 200_000_000
_SNUG = {"width": "auto", "margin": "2px 14px 2px 0"}


def _look(label: str, width: int) -> dict[str, Any]:
    layout = _SNUG | {"width": f"{width}px"}
    return {"description": label, "style": {"description_width": "initial"}, "layout": layout}


def _on_release(label: str, width: int) -> dict[str, Any]:
    return _look(label, width) | {"continuous_update": False}


def menu(label: str, options: Iterable[Any], value: Any = None, width: int = 150) -> w.Dropdown:
    chosen = {} if value is None else {"value": value}
    return w.Dropdown(options=list(options), **chosen, **_look(label, width))


def slider(
    label: str, value: float, low: float, high: float, step: float = 1, width: int = 290
) -> Any:
    kind = w.IntSlider if isinstance(step, int) else w.FloatSlider
    return kind(value=value, min=low, max=high, step=step, **_on_release(label, width))


def k_slider(value: int, low: int = 5, high: int = 50) -> w.IntSlider:
    return slider("Neighbours (k)", value, low, high)


def span(label: str, first: int, last: int) -> w.IntRangeSlider:
    return w.IntRangeSlider(value=(first, last), min=first, max=last, **_on_release(label, 420))


def word_box(label: str, value: str, options: Iterable[str] = (), width: int = 200) -> w.Combobox:
    """A box that completes words, and takes others too."""
    box = w.Combobox(value=value, placeholder="type, then Enter", **_on_release(label, width))
    offer(box, options)
    return box


def offer(box: w.Combobox, words: Iterable[str]) -> None:
    """Set a box's completions. ipywidgets writes them into HTML, so some cannot be offered."""
    box.options = [word for word in words if not set(word) & set('"<>&')]


def text_box(label: str, value: str, width: int = 350) -> w.Text:
    return w.Text(value=value, **_on_release(label, width))


def tick(label: str, value: bool = False) -> w.Checkbox:
    return w.Checkbox(value=value, indent=False, description=label, layout=_SNUG)


def several(label: str, options: Iterable[str] = (), width: int = 300) -> w.SelectMultiple:
    return w.SelectMultiple(options=list(options), rows=4, **_look(label, width))


def button(label: str) -> w.Button:
    return w.Button(description=label, layout=_SNUG)


def typed(word: str) -> str:
    if not word.strip():
        raise HistsemError("Type a word, then press Enter.")
    return word.strip()


def query(text: str) -> str | list[str]:
    """What is typed in a box, as a query. Commas divide alternatives.

    >>> query(' "civil rights"; state*, ')
    ['civil rights', 'state*']
    """
    items = [bare for item in re.split("[,;|]", text) if (bare := item.strip(' "“”‘’'))]
    return items if len(items) > 1 else typed("".join(items))


def keywords(options: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def count_menu(label: str, first: int, last: int) -> w.Dropdown:
    numbers = ((str(n), n) for n in range(first, last + 1))
    return menu(label, [("as the data say", 0), *numbers], width=190)


def split(text: str) -> list[str]:
    """The words typed in a box, without the quotation marks and stops around them.

    >>> split("‘gay’, virus; don't.")
    ['gay', 'virus', "don't"]
    """
    words = []
    for item in re.split(r"[,;]", text):
        parts = re.findall(r"\w(?:\S*\w)?", item)
        if len(parts) > 1 and re.search(r'[,;]|^\W*["“‘\'].*\w \w.*["”’\']\W*$', text):
            warn(f"“{' '.join(parts)}” is left out: a phrase has no vector.")
            continue
        if len(parts) > 1:
            warn(f"Read as separate words: {listing(parts)}.")
        words += parts
    return words


def upload(label: str, several: bool = False) -> w.FileUpload:
    accept = "" if several else ".csv,.tsv,.txt,.xlsx"
    return w.FileUpload(description=label, accept=accept, multiple=several, layout=_SNUG)


def uploaded(button: w.FileUpload) -> dict[str, bytes]:
    """The files by name. Google Colab's ipywidgets 7 gives a mapping, and version 8 a list."""
    sent = button.value
    pairs = sent.items() if isinstance(sent, dict) else ((file["name"], file) for file in sent)
    files = {PureWindowsPath(name).name: bytes(file["content"]) for name, file in pairs}
    if sum(map(len, files.values())) > MAX_UPLOAD:
        raise HistsemError(f"The upload is over the limit of {MAX_UPLOAD / 1e6:.0f} MB.")
    return files


def describe(controls: Iterable[Any]) -> tuple[str, str]:
    """The controls' values: in full, and briefly for the name of a file."""
    full, short = [], []
    for control in controls:
        value, label = getattr(control, "label", control.value), control.description
        if isinstance(value, bool):
            full.append(f"{label}: {'yes' if value else 'no'}")
            short += [label] * value
        elif isinstance(value, tuple):
            full.append(f"{label}: {listing(value, 40) or 'none'}")
            short += [f"{label} {listing(value, 2)}"] * (0 < len(value) < 3)
        else:
            value = f"{value:g}" if isinstance(value, float) else value
            full.append(f"{label}: {value}")
            short.append(f"k{value}" if "(k)" in label else str(value))
    return "; ".join(full), " ".join(short)


def variable_name(value: object, usual: str) -> str:
    """What the notebook calls an object, so that a panel's line of Python runs there as it is."""
    shell = get_ipython()
    names = (name for name, held in (shell.user_ns if shell else {}).items() if held is value)
    return next((name for name in names if not name.startswith("_")), usual)
