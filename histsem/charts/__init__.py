"""A result in, an Altair chart out. Charts draw in JupyterLab without a network."""

from . import _imports  # noqa: F401  (before anything imports Altair)
from .periods import (
    dendrogram,
    schemes,
    scree,
    shuffled_silhouettes,
    silhouettes,
    split_scores,
    stability,
    timeline,
)
from .rates import s_curve
from .scores import case_study, contrast, measures, ranking, sweep
from .usage import collocates, evidence, shares, usage
from .values import agreement, features, period_means, series
from .words import neighbor_history, neighbor_shift, word_path

__all__ = [
    "agreement", "case_study", "collocates", "contrast", "dendrogram", "evidence", "features",
    "measures", "neighbor_history", "neighbor_shift", "period_means", "ranking", "s_curve",
    "schemes", "scree", "series", "shares", "shuffled_silhouettes", "silhouettes", "split_scores",
    "stability", "sweep", "timeline", "usage", "word_path",
]  # fmt: skip
