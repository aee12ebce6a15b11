"""Change in use: do two periods put a word among different words, beyond what noise would give?

1. Each use gets a vector from the words around it, less the mean of its document (contexts.py).
2. A word's uses in one document are averaged, and the documents of each period.
3. `change` is the squared distance between the two periods, less its noise (distance.py).
"""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_type
from .._base.work import cores, progress, threaded
from ..stats.distance import Distances, distances, runs
from ..text.cooccurrence import Piece, word_counts, word_stream
from ..text.corpus import Corpus
from ..text.tokens import is_fragment
from ..vectors.contexts import DIMENSIONS, STEPS, WINDOW, Contexts, contexts_of
from .comparison import Comparison, comparison
from .ratings import rated_change
from .uses import Uses

_COLUMNS = ["word", "change", "low", "high", "z", "p_value", "q_value", "typical", "start", "end",
            "frequency", "pos"]  # fmt: skip
_CELLS = 400_000  # pairs of a word and a document that a thread holds at once


def usage_change(
    corpus: Corpus | Uses,
    between: tuple[int, int] | None = None,
    period: Any = 10,
    min_count: int = 20,
    *,
    unit: str | None = None,
    within: str | None = None,
    min_documents: int = 5,
    relative: bool = True,
    dimensions: int = DIMENSIONS,
) -> pd.DataFrame:
    """Test every word for a change in its contexts, with documents as the evidence.

    Unlike the paper's measures, this finds a word that gains a sense and keeps its old one.

    Parameters
    ----------
    corpus
        Given the result of `uses` or `read_uses` instead, the answer is a row for each word with a
        `score`: how far apart people would rate its uses. Only `between` and `period` then apply.
    between, period
        The two periods, by default the first and the last; and the periods as `train` takes them.
    min_count, min_documents
        A word is tested if each period has this many uses of it, in this many documents or units.
    unit
        A column, such as "author", whose documents count as one piece of evidence.
    within
        A column, such as "genre". Documents are compared only with those of their own kind.
    relative
        Measure a use against the rest of its document. Without that, a change in the style or
        subject of the texts counts for every word.

    Returns
    -------
    A row per word, by `low`: change, which is about 0 for an unchanged word however rare; its 95%
    interval, low and high; z, p_value and q_value; the `typical` change of all these words; and
    start, end, frequency and pos. With real dates most words differ a little, so look beyond p.

    Examples
    --------
    >>> table = hs.usage_change(hs.datasets.state_of_the_union(), (1800, 1900), period=100)
    >>> list(table.columns)[:7]
    ['word', 'change', 'low', 'high', 'z', 'p_value', 'q_value']
    """
    from scipy.stats import false_discovery_control

    check_type(corpus, Corpus | Uses, "a corpus from hs.read_corpus, or the result of hs.uses")
    if isinstance(corpus, Uses):
        if unit or within:
            raise HistsemError("unit and within need a corpus. For uses, choose with uses.where.")
        return rated_change(corpus, between, period)
    compared = comparison(corpus, between, period, unit, within, min_count, min_documents)
    space = contexts_of(corpus, compared.rows, dimensions)
    sides = compared.rows[~compared.later], compared.rows[compared.later]
    old, new = (word_counts(corpus, map(Piece, rows.tolist())) for rows in sides)
    spelled = corpus.words.to_numpy()[space.words]
    wanted = np.minimum(old, new)[space.words] >= min_count
    wanted[wanted] = [not is_fragment(word) for word in spelled[wanted]]

    tested = _tested(corpus, compared, space, wanted * (old + new)[space.words], relative)
    if tested.empty:
        raise HistsemError(
            f"No word has {min_count} uses in {min_documents} documents of both periods. "
            "Choose wider periods, or lower min_count."
        )
    numbers, words = space.words[tested.index], spelled[tested.index]
    tested = tested.assign(
        q_value=false_discovery_control(tested["p_value"]),
        typical=tested["change"].median(),
        start=compared.pair[0],
        end=compared.pair[1],
        word=words,
        frequency=old[numbers] / old.sum(),
        pos=corpus.pos.reindex(words).to_numpy(object, na_value=None),
    )
    return ranked(tested)


def ranked(tested: pd.DataFrame) -> pd.DataFrame:
    """`usage_change`'s result, from a table that has an `error` in place of the interval."""
    reach = 2 * tested["error"]
    table = tested.assign(low=tested["change"] - reach, high=tested["change"] + reach)[_COLUMNS]
    return table.sort_values(
        ["start", "low", "word"], ascending=[True, False, True], ignore_index=True
    )


def _tested(
    corpus: Corpus, compared: Comparison, space: Contexts, uses: np.ndarray, relative: bool
) -> pd.DataFrame:
    """The `Distances` of the words that have `uses`, by their places in the space."""
    stream = word_stream(corpus, map(Piece, compared.rows.tolist()), space.words, WINDOW)
    edges = np.r_[0, np.cumsum(corpus.documents["n_words"].to_numpy()[compared.rows] + WINDOW)]
    stretches = edges[np.cumsum([0, *map(len, corpus.batches(compared.rows))])]
    usual = space.of_documents(corpus, compared.rows) * relative
    wanted = uses > 0

    def in_stretch(first: int, last: int, start: int, stop: int) -> tuple[np.ndarray, ...]:
        """For each word and document: the two, the number of uses, and the sum of their vectors."""
        part = stream[start:stop]
        at = start + np.flatnonzero((part >= first) & (part <= last))
        at = at[wanted[stream[at]]]
        order = np.argsort(stream[at], kind="stable")
        document, at = np.searchsorted(edges, at, side="right")[order] - 1, at[order]
        cuts = np.flatnonzero(np.diff(runs(stream[at], document), prepend=-1, append=-1))
        sums = space.of_uses(stream[at[:, None] + STEPS], edges=cuts)
        word, document, n = stream[at[cuts[:-1]]].astype(int), document[cuts[:-1]], np.diff(cuts)
        return word, document, n, sums - usual[document] * n[:, None].astype(np.float32)

    def test(block: np.ndarray) -> pd.DataFrame:
        found = (in_stretch(int(block[0]), int(block[-1]), *ends) for ends in pairwise(stretches))
        parts = list(map(np.concatenate, zip(*found)))
        order = np.argsort(parts[0], kind="stable")
        cells, _ = compared.cells(*(parts.pop(0)[order] for _ in range(4)))
        places, numbered = np.unique(cells.word, return_inverse=True)
        if not len(places):
            return pd.DataFrame(columns=Distances._fields, dtype=float)
        return pd.DataFrame(distances(*cells._replace(word=numbered))._asdict(), places)

    places = np.flatnonzero(wanted)
    if not len(places):
        return pd.DataFrame()
    held = np.cumsum(np.minimum(uses[places], len(compared.rows))) // _CELLS
    work = np.cumsum(uses[places]) * 2 * cores() // (uses.sum() + 1)
    blocks = np.split(places, np.flatnonzero(np.diff(held + work)) + 1)
    tables = progress(threaded(test, blocks), "Comparing uses", total=len(blocks))
    return pd.concat(tables).dropna()
