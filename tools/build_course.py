"""Make the student notebooks from those in notebooks/solutions, and run them for their pictures.

Usage: python tools/build_course.py [NUMBER ...]

In a solution notebook, a cell tagged "solution" is an answer, and becomes an empty cell. One
tagged "check" asserts what the prose near it claims, and is left out.
"""

import base64
import io
import sys
import tempfile
from pathlib import Path

import nbformat
from PIL import Image

from histsem import datasets
from histsem._base.paths import NOTEBOOKS
from histsem._base.work import threaded
from histsem.course import notebooks as course


def student_copy(solutions: Path) -> nbformat.NotebookNode:
    notebook = nbformat.read(solutions, as_version=4)
    notebook.cells = [c for c in notebook.cells if "check" not in c.metadata.get("tags", [])]
    for cell in notebook.cells:
        if "solution" in cell.metadata.get("tags", []):
            cell.source, cell.metadata["tags"] = "# Your answer", ["answer"]
    return notebook


def with_fewer_colours(png: str) -> str:
    """A chart needs few, and so takes a third of the room."""
    picture, smaller = Image.open(io.BytesIO(base64.b64decode(png))), io.BytesIO()
    picture.convert("RGB").quantize(255, dither=Image.Dither.NONE).save(
        smaller, "png", optimize=True
    )
    return base64.b64encode(smaller.getvalue()).decode()


def build(solutions: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch, solutions.name)
        nbformat.write(student_copy(solutions), draft)
        notebook = course.run(draft)
    for data in (out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", [])):
        if "image/png" in data:
            data["image/png"] = with_fewer_colours(data["image/png"])
    notebook.metadata.language_info = {"name": "python"}
    nbformat.write(notebook, NOTEBOOKS / solutions.name)
    return solutions.name


if __name__ == "__main__":
    if not datasets.has_published() or datasets.fetched():
        sys.exit(
            "HISTSEM_DATA must hold the authors' table (histsem fetch icepahc-published) alone."
        )
    wanted = tuple(sys.argv[1:]) or ""
    for name in threaded(build, [p for p in course.notebooks(True) if p.name.startswith(wanted)]):
        print(name)
