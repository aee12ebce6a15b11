"""Counting syntactic features in a treebank, and listing the clauses behind the counts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import HistsemError, check_choice, listing
from ..work import progress
from .trees import FINITE, Tree

Test = Callable[[Tree], object]


def matrix_clause(clause: Tree) -> bool:
    """A main declarative clause with a finite verb, and not a parenthetical such as "he said"."""
    return clause.fits("IP-MAT") and "-PRN" not in clause.label and clause.has(FINITE)


class Feature(NamedTuple):
    """A percentage: the clauses that pass `test`, out of those that pass `among` (by default all).

    Examples
    --------
    >>> negated = hs.Feature(lambda clause: clause.has("NEG"))
    >>> negated.test(hs.parse_tree("(IP-MAT (VBDI kom) (NEG ekki))"))
    True
    """

    test: Test
    among: Test = bool


class Text(NamedTuple):
    """One parsed text. `clauses` pairs each IP and CP node with its sentence's id."""

    name: str
    year: int
    genre: str
    sentences: list[Tree]
    clauses: list[tuple[str, Tree]]


@dataclass(frozen=True, eq=False, repr=False)
class Treebank:
    """Parsed texts in date order. Make one with `read_treebank`."""

    texts: list[Text]

    def __repr__(self) -> str:
        sentences = sum(len(text.sentences) for text in self.texts)
        return f"Treebank: {len(self.texts):,} texts, {sentences:,} sentences"

    def count(
        self, features: Mapping[str, Feature | Test], clauses: Test = matrix_clause
    ) -> pd.DataFrame:
        """A feature table: each feature's percentage, with its `_hits` and `_total`.

        Counted are the clauses (IP and CP nodes, at any depth) that pass the test `clauses`.
        A percentage of no clauses is missing.
        """
        rows = []
        for text in progress(self.texts, "Counting"):
            found = [clause for _, clause in text.clauses if clauses(clause)]
            rates, counts = {}, dict[str, int]()
            for name, feature in features.items():
                test, among = _as_feature(feature)
                hits = [bool(test(clause)) for clause in found if among(clause)]
                rates[name] = 100 * sum(hits) / len(hits) if hits else np.nan
                counts |= {f"{name}_hits": sum(hits), f"{name}_total": len(hits)}
            rows.append({**rates, "genre": text.genre, "clauses": len(found), **counts})
        keys = [(text.year, text.name) for text in self.texts]
        table = pd.DataFrame(rows, pd.MultiIndex.from_tuples(keys, names=["year", "text"]))
        if not table["clauses"].any():
            raise HistsemError(
                f"No clause passes the test for clauses in {listing(k[1] for k in keys)}."
            )
        return table.astype({"genre": "category"})

    def examples(
        self,
        feature: Feature | Test,
        text: str | None = None,
        clauses: Test = matrix_clause,
    ) -> pd.DataFrame:
        """Each clause in a feature's denominator: year, text, id, hit, clause and its tree."""
        if text is not None:
            check_choice("text", text, [each.name for each in self.texts])
        test, among = _as_feature(feature)
        rows = [
            (each.year, each.name, name, bool(test(clause)), clause.text, clause)
            for each in progress(self.texts, "Searching")
            if text in (None, each.name)
            for name, clause in each.clauses
            if clauses(clause) and among(clause)
        ]
        return pd.DataFrame(rows, columns=["year", "text", "id", "hit", "clause", "tree"])


def _as_feature(feature: Feature | Test) -> Feature:
    return feature if isinstance(feature, Feature) else Feature(feature)
