"""Time histsem beside its peers and at several sizes, and print the results as Markdown.

Usage: python benchmarks/run.py [peers] [waiting] [sliders] [wide] [scale] [quality] [uses]

Needs the `bench` extra, Linux, Chromium, and the source corpora in ../shared/corpora.
"""

import importlib
import os
import sys
import warnings
from pathlib import Path

# These pin OpenBLAS to an older, slower kernel where they are set.
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)
sys.path.append(str(Path(__file__).parent.parent / "tests"))

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(importlib.import_module("measure").hardware())
    for section in sys.argv[1:] or [
        "peers",
        "waiting",
        "sliders",
        "wide",
        "scale",
        "quality",
        "uses",
    ]:
        print(f"\n## {section}\n", flush=True)
        importlib.import_module(section).main()
