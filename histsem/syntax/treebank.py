"""Counting syntactic features in a treebank, and listing the clauses behind the counts."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_choice, check_type, listing, warn
from .._base.value import Value
from .._base.work import progress
from ..tables.columns import EMPTY
from .patterns import FINITE, NotMarked, fitting, noting, roles_in
from .schemes import SCHEMES, plays
from .trees import Tree

Test = Callable[[Tree], object]
_OWN_COLUMNS = ("year", "text", "genre", "clauses")
_ENOUGH_CLAUSES = 10  # to judge one text's labels by


def matrix_clause(clause: Tree) -> bool:
    """A main declarative clause with a finite verb, and not a parenthetical such as "he said"."""
    return clause.fits("<main_clause>") and clause.has(FINITE, empty=True)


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


@dataclass(frozen=True, eq=False, repr=False)
class Text:
    """One parsed text. `labels` are those that occur in its file."""

    name: str
    year: int
    year_from: str
    genre: str
    scheme: str
    labels: frozenset[str]
    sentences: tuple[Tree, ...]
    details: tuple[tuple[str, Any], ...] = ()  # from the user's metadata

    @cached_property
    def clauses(self) -> Mapping[Tree, str]:
        """Each IP and CP node, with its sentence's id."""
        return self.nodes(lambda node: node.label.startswith(("IP", "CP")))

    def nodes(self, wanted: Test) -> Mapping[Tree, str]:
        found = {}
        ignored = {label for label in self.labels if plays(label, "ignored", self.scheme)}
        for number, sentence in enumerate(self.sentences, 1):
            ids = [node.word for node in sentence.children if node.label == "ID"]
            stack = [sentence]
            while stack:
                node = stack.pop()
                if wanted(node):
                    found[node] = ids[0] if ids else str(number)
                if node.label not in ignored:
                    stack += [child for child in node.children[::-1] if child.children]
        return found

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "clauses"}


@dataclass(frozen=True, eq=False, repr=False)
class Treebank(Value):
    """Parsed texts in order of date and name. Make one with `read_treebank`."""

    texts: list[Text]

    def __repr__(self) -> str:
        sentences = sum(len(text.sentences) for text in self.texts)
        return f"Treebank: {len(self.texts):,} texts, {sentences:,} sentences"

    @property
    def documents(self) -> pd.DataFrame:
        """A row per text: its year, where that came from, genre, scheme and sentences."""
        rows = [
            (text.name, text.year, text.year_from, text.genre, text.scheme, len(text.sentences))
            for text in self.texts
        ]
        columns = ["text", "year", "year_from", "genre", "scheme", "sentences"]
        return pd.DataFrame(rows, columns=columns)

    def count(
        self, features: Mapping[str, Feature | Test], clauses: Test = matrix_clause
    ) -> pd.DataFrame:
        """A feature table: each feature's percentage, with its `_hits` and `_total`.

        Counted are the clauses (IP and CP nodes, at any depth) that pass the test `clauses`.
        A percentage of no clauses is missing, and so is one of something that the text's
        annotation scheme does not mark. A label that occurs nowhere is an error.

        Examples
        --------
        >>> _ = open("1850.psd", "w").write("((IP-MAT (VBD Go) (NEG not))) ((IP-MAT (VBD Go)))")
        >>> negated = {"Negated": lambda clause: clause.has("NEG")}
        >>> hs.read_treebank("1850.psd").count(negated)["Negated"].tolist()
        [50.0]
        """
        queries, rows = _named_features(features), []
        unmarked: dict[str, str] = {}
        with self._checking(clauses) as asked:
            for text in progress(self.texts, "Counting"):
                rates, counts = {}, dict[str, int]()
                with noting(asked[text.scheme]):
                    found = [clause for clause in text.clauses if clauses(clause)]
                    for name, (test, among) in progress(queries.items(), "Counting"):
                        try:
                            hits = [bool(test(clause)) for clause in found if among(clause)]
                        except NotMarked as error:
                            hits, unmarked[name] = [], str(error)
                        rates[name] = 100 * sum(hits) / len(hits) if hits else np.nan
                        counts |= {f"{name}_hits": sum(hits), f"{name}_total": len(hits)}
                rows.append({**rates, "genre": text.genre, "clauses": len(found), **counts})
        keys = [(text.year, text.name) for text in self.texts]
        table = pd.DataFrame(rows, pd.MultiIndex.from_tuples(keys, names=["year", "text"]))
        if not table["clauses"].any():
            raise HistsemError(
                f"No clause passes the test for clauses in {listing(k[1] for k in keys)}."
            )
        if unmarked:
            message = " ".join(f"Cannot count {name}. {why}" for name, why in unmarked.items())
            if table[list(queries)].isna().all(axis=None):
                raise HistsemError(message)
            warn(f"{message} Those values are missing.")
            table.attrs["roles"] = dict.fromkeys(unmarked, EMPTY)
        return table.astype({"genre": "category"})

    def examples(
        self, feature: Feature | Test, text: str | None = None, clauses: Test = matrix_clause
    ) -> pd.DataFrame:
        """Each clause in a feature's denominator: year, text, id, hit, clause and its tree."""
        if text is not None:
            check_choice("text", text, [each.name for each in self.texts])
        (test, among), rows = _as_feature(feature), []
        chosen = [each for each in self.texts if text in (None, each.name)]
        with self._checking(clauses) as asked:
            for each in progress(chosen, "Searching"):
                with noting(asked[each.scheme]):
                    rows += [
                        (each.year, each.name, name, bool(test(clause)), clause.text, clause)
                        for clause, name in each.clauses.items()
                        if clauses(clause) and among(clause)
                    ]
        return pd.DataFrame(rows, columns=["year", "text", "id", "hit", "clause", "tree"])

    def tokens(
        self,
        features: Mapping[str, Feature | Test],
        clauses: Test = matrix_clause,
        *,
        phrases: str | None = None,
    ) -> pd.DataFrame:
        """A row for each clause, for `mixed_model`: its text's details, its words, each feature.

        A feature is missing where the clause is not in its denominator. It may also be a function
        that gives a word or a number, such as the verb's lemma. With `phrases`, a pattern such as
        "NP-OB1", the rows are the pronounced phrases that fit, wherever they stand.

        Examples
        --------
        >>> _ = open("1850.psd", "w").write("((IP-MAT (VBD Go) (NEG not))) ((IP-MAT (VBD Go)))")
        >>> negated = {"Negated": lambda clause: clause.has("NEG")}
        >>> hs.read_treebank("1850.psd").tokens(negated)[["words", "Negated"]].values.tolist()
        [['Go not', True], ['Go', False]]
        """
        queries, rows = _named_features(features), []
        for name in queries.keys() & {"id", "words"}:
            raise HistsemError(
                f"The table has its own column {name}. Give the feature another name."
            )

        def wanted(node: Tree) -> object:
            return node.fits(phrases) and node.overt if phrases else clauses(node)

        with self._checking(clauses) as asked:
            for text in progress(self.texts, "Counting"):
                facts = dict(text.details) | {
                    "year": text.year,
                    "text": text.name,
                    "genre": text.genre,
                }
                with noting(asked[text.scheme]):
                    for node, name in (text.nodes(wanted) if phrases else text.clauses).items():
                        if wanted(node):
                            values = {key: _value(query, node) for key, query in queries.items()}
                            rows.append(facts | {"id": name, "words": node.text} | values)
        if not rows:
            raise HistsemError(f"No {'phrase' if phrases else 'clause'} passes the test.")
        table = pd.DataFrame(rows)
        first = ["year", "text", "genre"]
        table = table[[*first, *table.columns.drop(first)]]
        return table.assign(**{name: table[name].convert_dtypes() for name in queries})

    @contextmanager
    def _checking(self, clauses: Test) -> Iterator[dict[str, set[str]]]:
        """Collect the patterns asked in each scheme, then check that they suit its texts."""
        if not callable(clauses):
            raise HistsemError('clauses= takes a function, as in lambda c: c.fits("IP-SUB").')
        asked = defaultdict[str, set[str]](set)
        yield asked
        for scheme, patterns in asked.items():
            texts = [text for text in self.texts if text.scheme == scheme]
            where = "the treebank" if len(texts) == len(self.texts) else f"the {scheme} texts"
            _check_labels(patterns, texts, where)
            if any(FINITE in pattern for pattern in patterns):
                _check_verbs(texts)


def _value(feature: Feature, node: Tree) -> Any:
    """A word or a number as it is, and anything else as true or false."""
    try:
        value = feature.test(node) if feature.among(node) else pd.NA
    except NotMarked:
        return pd.NA
    return value if value is pd.NA or isinstance(value, str | int | float) else bool(value)


def _check_labels(patterns: set[str], texts: list[Text], where: str) -> None:
    labels = frozenset[str]().union(*(text.labels for text in texts))
    for pattern in sorted(patterns):
        # A role is no slip of the pen, and nor is an index that a query looks for.
        if roles_in(pattern) or re.search(r"[-=]\d+$", pattern):
            continue
        fits = fitting(pattern, texts[0].scheme)
        if not any(fits[label] for label in labels):
            plain = sorted({re.sub(r"[-=]\d+$", "", label) for label in labels} - {""})
            close = difflib.get_close_matches(pattern.upper(), plain, 5, cutoff=0.4)
            offer = f"The closest are: {listing(close)}" if close else f"It has: {listing(plain)}"
            raise HistsemError(f"No label in {where} fits {pattern!r}. {offer}.")


def _check_verbs(texts: list[Text]) -> None:
    """Refuse texts in which most main clauses have no finite verb that their scheme knows."""
    mains = {text: [c for c in text.clauses if c.fits("<main_clause>")] for text in texts}
    long = [[text] for text in texts if len(mains[text]) >= _ENOUGH_CLAUSES]
    verbless = {text: [c for c in mains[text] if not c.has(FINITE, empty=True)] for text in texts}
    for group in [texts, *long]:
        lacking = [clause for text in group for clause in verbless[text]]
        total = sum(len(mains[text]) for text in group)
        if 2 * len(lacking) > total:
            tags = Counter(node.label for clause in lacking for node in clause.children)
            raise HistsemError(
                f"In {listing((text.name for text in group), 3)}, {len(lacking):,} of {total:,} "
                f"main clauses have no finite verb of the {group[0].scheme} annotation scheme. "
                f"They hold: {listing(tag for tag, _ in tags.most_common(8))}. Give read_treebank "
                f"another scheme= ({listing(SCHEMES)}), or name the verbs' labels in your own "
                "features and in clauses=."
            )


def _named_features(features: Any) -> dict[str, Feature]:
    check_type(features, Mapping, 'features by name, as in {"Negated": lambda c: c.has("NEG")}')
    if not features:
        raise HistsemError("Give some features to count, such as hs.POSTER_FEATURES.")
    counts = [f"{name}_{part}" for name in features for part in ("hits", "total")]
    if taken := [name for name in features if name in (*_OWN_COLUMNS, *counts)]:
        raise HistsemError(
            f"The table has its own column {listing(taken)}. Give the feature another name."
        )
    return {name: _as_feature(feature) for name, feature in features.items()}


def _as_feature(feature: Any) -> Feature:
    feature = feature if isinstance(feature, Feature) else Feature(feature)
    for part in feature:
        if not callable(part):
            raise HistsemError(
                'A feature is a function of a clause, such as hs.POSTER_FEATURES["V1"] or '
                f'lambda clause: clause.has("NEG"). This is a {type(part).__name__}.'
            )
    return feature
