"""Panels: controls wired to histsem's functions and charts.

Each takes its data first: a set's name, or your own vectors, table or corpus.
"""

from .periods import agreement, diahclust, segment, vnc
from .rates import s_curve
from .scores import case_study, guess, nouns_and_verbs, top_changes
from .senses import senses
from .texts import collocates, concordance
from .usage import usage_change
from .words import neighbors, stages, two_measures

__all__ = [
    "agreement", "case_study", "collocates", "concordance", "diahclust", "guess", "neighbors",
    "nouns_and_verbs", "s_curve", "segment", "senses", "stages", "top_changes", "two_measures",
    "usage_change", "vnc",
]  # fmt: skip
