"""Why a word's use changed: the context words that rose and fell, and the lines that show it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_count, listing
from .._base.value import Shown
from ..stats.distance import distances, shares
from ..text.concordance import lines_of
from ..text.corpus import Corpus
from ..text.query import Matches, Query, find, surroundings
from ..text.tokens import is_fragment
from ..vectors.contexts import DIMENSIONS, WEIGHTS, WINDOW, Contexts, contexts_of
from .comparison import comparison, evidence_name


@dataclass(frozen=True, eq=False, repr=False)
class Evidence(Shown):
    """One query's change between two periods.

    Attributes
    ----------
    test
        change, low, high, z and p_value, as in `usage_change`.
    contexts
        The words that did most for the change: whether each rose or fell, how often it stands
        within four places `before` and `after` per 100 uses, and its `share` of the distance.
    lines
        The uses that are most unlike those of the other period, each from another document.
    """

    name: str
    between: tuple[int, int]
    test: pd.Series
    contexts: pd.DataFrame
    lines: pd.DataFrame

    def describe(self) -> str:
        """The result in two sentences."""
        test, words = self.test, self.contexts.groupby("direction")["word"]
        moved = " ".join(f"Contexts that {way}: {listing(own[:6])}." for way, own in words)
        return (
            f"“{self.name}”, {self.between[0]} to {self.between[1]}: change {test['change']:.3f} "
            f"({test['low']:.3f} to {test['high']:.3f}), z = {test['z']:.1f}. {moved}"
        )

    def _shown(self) -> tuple[str, pd.DataFrame]:
        return self.describe(), self.lines[["year", "left", "word", "right"]]


def usage_evidence(
    corpus: Corpus,
    query: Query,
    between: tuple[int, int] | None = None,
    period: Any = 10,
    *,
    n: int = 8,
    unit: str | None = None,
    within: str | None = None,
    min_documents: int = 5,
    relative: bool = True,
    dimensions: int = DIMENSIONS,
) -> Evidence:
    """Test one word or phrase as `usage_change` does, and say what lies behind its change.

    `n` is the number of contexts that rose, of those that fell, and of lines.

    Examples
    --------
    >>> why = hs.usage_evidence(hs.datasets.state_of_the_union(), "security", (1800, 1900), 100)
    >>> "social" in why.contexts.query("direction == 'rose'")["word"].tolist()
    True
    """
    matches = find(corpus, query)
    check_count("n", n)
    compared = comparison(corpus, between, period, unit, within, 1, min_documents)
    space = contexts_of(corpus, compared.rows, dimensions)
    places = pd.Index(compared.rows).get_indexer(matches.document)
    order = np.argsort(places, kind="stable")[(places < 0).sum() :]
    matches, places = matches.take(order), places[order]
    too_rare = HistsemError(
        f"“{matches.name}” cannot be tested: in each of {compared.pair[0]} and {compared.pair[1]}, "
        f"that takes uses in {min_documents} {evidence_name(unit, within)}."
    )
    if not len(places):
        raise too_rare

    near = space.places[surroundings(corpus, matches, WINDOW)]
    vectors = space.of_uses(near) - relative * space.of_own_documents(corpus, matches.document)
    cells, cell = compared.cells(np.zeros_like(places), places, np.ones(len(places)), vectors)
    if not len(cells.uses):
        raise too_rare
    change, error, z, p = (float(value[0]) for value in distances(*cells))
    test = {"change": change, "low": change - 2 * error, "high": change + 2 * error, "z": z}

    weights = np.prod(shares(cells.word, cells.stratum, cells.later, cells.uses), 0) / cells.uses
    weights = np.append(weights, 0)[cell]  # each use's part in the later mean, or the earlier one
    shift = weights @ vectors
    contexts = _contexts(corpus, space, matches, near, weights, shift, relative)
    contexts = contexts.groupby("direction").head(n).reset_index(drop=True)
    lines = lines_of(corpus, matches.take(_telling(matches, weights, vectors @ shift, n)), 50)
    return Evidence(matches.name, compared.pair, pd.Series(test | {"p_value": p}), contexts, lines)


def _contexts(
    corpus: Corpus,
    space: Contexts,
    matches: Matches,
    near: np.ndarray,
    weights: np.ndarray,
    shift: np.ndarray,
    relative: bool,
) -> pd.DataFrame:
    """The shift is a sum over context words, so its squared length can be shared out among them."""

    def tally(places: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        spread = np.broadcast_to(amounts, places.shape)
        return np.bincount(places.ravel(), spread.ravel(), len(space.vectors))[:-1]

    gain = tally(near, weights[:, None] * WEIGHTS)
    for document, rows in matches.by_document() if relative else ():
        tokens = corpus.tokens(document)
        gain -= tally(space.places[tokens], weights[rows].sum() / len(tokens))
    before, after = (tally(near, 100 * (sign * weights).clip(0)[:, None]) for sign in (-1, 1))
    table = pd.DataFrame(
        {
            "word": corpus.words.to_numpy()[space.words],
            "direction": np.where(gain > 0, "rose", "fell"),
            "before": before,
            "after": after,
            "share": gain * (space.vectors[:-1] @ shift) / (shift @ shift or 1),
        }
    )
    table = table[(table["share"] > 0) & (gain * (after - before) > 0)]
    table = table[[not is_fragment(word) for word in table["word"]]]
    return table.sort_values(["direction", "share"], ascending=False, kind="stable")


def _telling(matches: Matches, weights: np.ndarray, lateness: np.ndarray, n: int) -> np.ndarray:
    """The most old-fashioned of the early uses, and the most modern of the late ones."""
    chosen = []
    for sign, count in ((-1, n // 2), (1, n - n // 2)):
        own = np.flatnonzero(sign * weights > 0)
        own = own[np.argsort(-sign * lateness[own], kind="stable")]
        chosen += [own[~pd.Index(matches.document[own]).duplicated()][:count]]
    return np.concatenate(chosen)
