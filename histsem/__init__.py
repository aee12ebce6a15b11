"""Study how language changes: measures of semantic change, and periods found from data.

Examples
--------
>>> import histsem as hs
>>> emb = hs.datasets.embeddings("english-then-now")
>>> "merry" in hs.neighbors(emb, "gay", 1850)["word"].tolist()
True
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from . import datasets
from ._base.errors import HistsemError, HistsemWarning
from .io.corpora.dwug import read_uses
from .io.corpora.reader import read_corpus
from .io.store import load, save
from .io.tables.export import write_table
from .io.tables.gold import evaluate
from .io.tables.labels import read_senses
from .io.tables.spreadsheets import read_features, read_series
from .io.treebanks.brackets import parse_tree
from .io.treebanks.penn import read_treebank
from .io.vectors.histwords import read_histwords
from .io.vectors.word2vec import read_word2vec, write_word2vec
from .periods.diahclust import diahclust
from .periods.result import Periods
from .periods.segment import segment
from .periods.stability import compare_periods, stability
from .periods.vnc import vnc
from .rates.curves import s_curve
from .semantics.bootstrap import bootstrap
from .semantics.contrast import case_study, contrast_words, pos_contrast
from .semantics.evidence import usage_evidence
from .semantics.measures import change
from .semantics.ranking import top_changes
from .semantics.senses import senses
from .semantics.significance import significance
from .semantics.stages import meaning_stages
from .semantics.usage import usage_change
from .semantics.uses import uses
from .semantics.views import compare_neighbors, neighbor_history, neighbor_profile, word_path
from .stats.regression import mixed_model
from .syntax.icelandic import POSTER_FEATURES
from .syntax.patterns import FINITE
from .syntax.treebank import Feature
from .tables.columns import column_roles, feature_columns
from .tables.features import bin_series
from .text.collocates import collocates
from .text.concordance import concordance
from .text.controls import shuffle_dates
from .text.corpus import Corpus
from .text.frequency import word_frequency
from .text.planting import plant_changes
from .text.tokens import tokenize
from .vectors.alignment import align
from .vectors.embeddings import Embeddings
from .vectors.search import neighbors
from .vectors.training import train

if TYPE_CHECKING:
    from . import charts, widgets
    from .course import replication

__version__ = "0.1.0"
__all__ = [
    "FINITE", "POSTER_FEATURES", "Corpus", "Embeddings", "Feature", "HistsemError",
    "HistsemWarning", "Periods", "align", "bin_series", "bootstrap", "case_study", "change",
    "charts", "collocates", "column_roles", "compare_neighbors", "compare_periods", "concordance",
    "contrast_words", "datasets", "diahclust", "evaluate", "feature_columns", "load",
    "meaning_stages", "mixed_model", "neighbor_history", "neighbor_profile", "neighbors",
    "parse_tree", "plant_changes", "pos_contrast", "read_corpus", "read_features", "read_histwords",
    "read_senses", "read_series", "read_treebank", "read_uses", "read_word2vec", "replication",
    "s_curve", "save", "segment", "senses", "shuffle_dates", "significance", "stability",
    "tokenize", "top_changes", "train", "usage_change", "usage_evidence", "uses", "vnc", "widgets",
    "word_frequency", "word_path", "write_table", "write_word2vec",
]  # fmt: skip


def __getattr__(name: str) -> ModuleType:
    # These load Altair and ipywidgets, which a script or command may never need.
    lazy = {"charts": "charts", "replication": "course.replication", "widgets": "widgets"}
    if name in lazy:
        return import_module(f"{__name__}.{lazy[name]}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
