"""A word's senses: drafted as clusters, or learnt from a few examples of each.

Each cluster has a centre, and so have each sense's examples. A use takes the nearest centre's name.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_choice, check_count, check_type, listing
from .._base.labels import label_key
from .._base.value import Shown
from .._base.years import period_spans
from ..stats.distance import summed
from ..stats.proportions import share_interval
from ..text.concordance import PARTS
from .drafting import MIN_USES, draft
from .uses import Uses

Examples = Mapping[str, Iterable[int]]
MAX_NAMES = 100
ORDERS = ("typical", "doubtful", "random", "labelled")


@dataclass(frozen=True, eq=False, repr=False)
class Senses(Shown):
    """The senses of some uses. `rename` and `label` give new results, and change nothing.

    Attributes
    ----------
    clusters, names
        Each use's cluster in the draft, or 0 if there is no draft; and each cluster's name.
    given
        Your own label for each use, or "".
    """

    uses: Uses
    clusters: np.ndarray
    names: dict[int, str]
    given: np.ndarray
    _chosen: bool = False  # whether the data chose the number of clusters

    def __post_init__(self) -> None:
        if not 0 < len(self.senses) <= MAX_NAMES:
            raise HistsemError(
                f"There must be 1 to {MAX_NAMES} senses, and there are {len(self.senses)}. "
                "Label some uses, or draft clusters."
            )

    @cached_property
    def senses(self) -> list[str]:
        """The senses' names."""
        return list(dict.fromkeys([*self.names.values(), *sorted(set(self.given) - {""})]))

    @property
    def examples(self) -> dict[str, list[int]]:
        """The rows that you have labelled, as `senses` takes them."""
        rows = {name: np.flatnonzero(self.given == name).tolist() for name in self.senses}
        return {name: own for name, own in rows.items() if own}

    def label(self, examples: Examples) -> "Senses":
        """Add or correct labels: ``{"fuel": [3, 17]}``. The name "" takes a label away."""
        return replace(self, given=_labelled(self.given, examples, self.senses))

    def rename(self, names: Mapping[Any, str]) -> "Senses":
        """Name senses: ``{"1": "fuel"}``. Two that get one name are merged."""
        check_type(names, Mapping, 'the new names: {"1": "fuel"}')
        new = dict[str, str]()
        for old, name in names.items():
            check_choice("sense", str(old), self.senses)
            kept = [sense for sense in self.senses if sense not in map(str, names)]
            new[str(old)] = _spelled(name, [*kept, *new.values()]) or str(old)
        given = np.array([new.get(name, name) for name in self.given], object)
        return replace(self, names={k: new.get(v, v) for k, v in self.names.items()}, given=given)

    def redraft(self, n_senses: int | None = None, seed: int = 0) -> "Senses":
        """Keep your labels, with a new draft of so many clusters; or with none, for 0."""
        return _drafted(self.uses, self.given, n_senses, seed)

    def _likeness(self, rows: np.ndarray, teachers: np.ndarray) -> np.ndarray:
        """(rows, senses): the similarity to each sense's nearest centre, given those examples."""
        vectors, index = self.uses.vectors, pd.Index(self.senses)
        owners, centres = self._draft_centres
        if len(teachers):
            taught, groups = np.unique(index.get_indexer(self.given[teachers]), return_inverse=True)
            owners = np.r_[owners, taught]
            centres = np.vstack([centres, _centres(groups, vectors[teachers])])
        likeness = np.full((len(index), len(rows)), -np.inf)
        np.maximum.at(likeness, owners, centres @ vectors[rows].T)
        return likeness.T

    @cached_property
    def _draft_centres(self) -> tuple[np.ndarray, np.ndarray]:
        rows = np.flatnonzero(self.clusters)
        numbers, groups = np.unique(self.clusters[rows], return_inverse=True)
        names, vectors = self.names, self.uses.vectors[rows]
        owners = pd.Index(self.senses).get_indexer([names[number] for number in numbers])
        return owners, _centres(groups, vectors) if len(rows) else vectors

    @cached_property
    def _scores(self) -> np.ndarray:
        return self._likeness(np.arange(len(self.uses)), np.flatnonzero(self.given != ""))

    @cached_property
    def _codes(self) -> np.ndarray:
        own = pd.Index(self.senses).get_indexer(self.given)
        return np.where(own >= 0, own, self._scores.argmax(axis=1))

    @property
    def labels(self) -> pd.Series:
        """The sense of each row of `uses.table`."""
        return pd.Series(np.array(self.senses, object)[self._codes], name="sense")

    @cached_property
    def held_out(self) -> pd.DataFrame:
        """Each example's `label`, and the `guess` made without the examples of its document.

        An example whose sense is known only from that document cannot be tried, and has no guess.
        """
        rows, documents = np.flatnonzero(self.given != ""), self.uses.documents
        table = pd.DataFrame({"label": self.given[rows], "guess": None}, rows, dtype=object)
        folds = np.unique(documents[rows], return_inverse=True)[1] % 100
        for fold in np.unique(folds) if len(self.senses) > 1 else ():
            tried = rows[folds == fold]
            likeness = self._likeness(tried, rows[folds != fold])
            own = likeness[range(len(tried)), self._codes[tried]]
            fair = np.isfinite(own) & (np.isfinite(likeness).sum(axis=1) > 1)
            table.loc[tried[fair], "guess"] = np.array(self.senses)[likeness.argmax(axis=1)[fair]]
        return table

    @property
    def _right(self) -> pd.Series:
        tried = self.held_out.dropna()
        return (tried["label"] == tried["guess"]).groupby(tried["label"]).mean()

    @property
    def accuracy(self) -> float:
        """The share of held-out examples guessed right, as a mean over senses; NaN if untried."""
        return float(self._right.mean()) if len(self._right) > 1 else np.nan

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per use, to save with `write_table`, fill in under `label`, and `read_senses`."""
        lines = self.uses.table
        ours = {
            "cluster": self.clusters,
            "cluster_name": pd.Series(self.names, dtype=object)
            .reindex(self.clusters, fill_value="")
            .array,
            "use": self.uses.keys,
        }
        lines = lines.rename(columns={name: f"own_{name}" for name in ["label", "guess", *ours]})
        first = pd.DataFrame({"label": self.given, "guess": self.labels})
        return pd.concat([first, lines, pd.DataFrame(ours)], axis=1)

    def lines(self, sense: str, n: int | None = 10, order: str = "typical") -> pd.DataFrame:
        """Rows of `table` for one sense: "typical", "doubtful", "random", or those "labelled"."""
        check_choice("sense", str(sense), self.senses)
        check_choice("order", order, ORDERS)
        if n is not None:
            check_count("n", n)
        code, rows = self.senses.index(str(sense)), np.argsort(self.uses.keys)
        rows = rows[self._codes[rows] == code]
        own, given = self._scores[rows, code], self.given[rows] != ""
        lead = own - np.delete(self._scores[rows], code, axis=1).max(axis=1, initial=-1)
        if order == "typical":
            rows = rows[np.argsort(-own.round(6), kind="stable")]
        elif order == "doubtful":
            rows = rows[~given][np.argsort(lead[~given].round(6), kind="stable")]
        return self.table.iloc[(rows[given] if order == "labelled" else rows)[:n]]

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row per sense, with its telling collocates and its most typical line."""
        index = pd.Index(self.senses, name="sense")
        sizes = np.bincount(self._codes, minlength=len(index))
        typical = (self.lines(sense, 1)[PARTS].to_numpy().ravel() for sense in index)
        columns = {
            "n_uses": sizes,
            "share": sizes / sizes.sum(),
            "n_examples": [(self.given == sense).sum() for sense in index],
            "accuracy": self._right.reindex(index).to_numpy(float),
            "collocates": self.uses.telling(self._codes, len(index)),
            "typical": [_short(*parts) if len(parts) else "" for parts in typical],
        }
        return pd.DataFrame(columns, index)

    def shares(self, period: Any = 10) -> pd.DataFrame:
        """period, sense, share, low, high, n_uses and n_documents, for each period with uses.

        The 95% interval takes documents as the units. It does not allow for wrong labels.
        """
        years, documents, rows = self.uses.table["year"].to_numpy(), self.uses.documents, []
        for label, (first, last) in period_spans(period, years).items():
            if (inside := (years >= first) & (years <= last)).any():
                own = np.unique(documents[inside], return_inverse=True)[1]
                for code, sense in enumerate(self.senses):
                    hits = np.bincount(own, self._codes[inside] == code)
                    found = share_interval(hits, np.bincount(own))
                    rows.append((label, sense, *found, int(hits.sum()), len(hits)))
        columns = ["period", "sense", "share", "low", "high", "n_uses", "n_documents"]
        return pd.DataFrame(rows, columns=columns)

    def describe(self) -> str:
        """The result in a sentence or two."""
        count, tried = len(self.senses), len(self.held_out.dropna())
        found = f"{count} senses" if count > 1 else "One sense"
        found += f" in {len(self.uses):,} uses of “{self.uses.table['target'].iloc[0]}”."
        if count == 1:
            few = f" With under {MIN_USES} uses, whether there are more could not be tested."
            reason = (
                few
                if len(self.uses) < MIN_USES
                else " No division is clearly better than chance's."
            )
            return found + reason * self._chosen
        if np.isnan(self.accuracy):
            unknown = "How often the labels are right is unknown until two senses have examples "
            return f"{found} {unknown}from several documents."
        return (
            f"{found} Of {tried} examples held out, {self.accuracy:.0%} are guessed right, as a "
            f"mean over {len(self._right)} senses (chance: {1 / count:.0%})."
        )

    def _shown(self) -> tuple[str, pd.DataFrame]:
        return self.describe(), self.summary.round(2)


def senses(
    uses: Uses, n_senses: int | None = None, examples: Examples | None = None, *, seed: int = 0
) -> Senses:
    """Sort a word's uses into senses.

    Parameters
    ----------
    n_senses
        The number of clusters to draft. By default the data say, and may say one. Clusters follow
        grammar and topic as well as meaning, so read them, and `rename` or `label` what you find.
    examples
        Some rows of `uses.table` for each sense: ``{"fuel": [3, 17], "vigour": [0, 8]}``. The
        other uses are labelled from these. There is then no draft, unless `n_senses` asks for
        more senses than have examples.

    Examples
    --------
    >>> energy = hs.uses(hs.datasets.state_of_the_union(), "energy")
    >>> hs.senses(energy, examples={"vigour": [0, 1, 2], "fuel": [500, 600]}).senses
    ['fuel', 'vigour']
    """
    check_one_word(uses)
    given = _labelled(np.full(len(uses), "", object), {} if examples is None else examples, [])
    if n_senses is not None:
        check_count("n_senses", n_senses)
    taught = sorted(set(given) - {""})
    found = _drafted(uses, given, 0 if len(taught) >= (n_senses or 1) else n_senses, seed)
    if not taught or not found.names:
        return found
    from scipy.optimize import linear_sum_assignment

    # Each sense with examples takes over the cluster that holds most of them.
    held = [np.bincount(found.clusters[given == s], minlength=len(found.names) + 1) for s in taught]
    clusters = 1 + linear_sum_assignment(np.array(held)[:, 1:], maximize=True)[1]
    names = {number: f"other {number}" for number in found.names}
    return replace(found, names=names | dict(zip(clusters.tolist(), taught)))


def check_one_word(uses: Uses) -> None:
    check_type(uses, Uses, "a word's uses: call hs.uses or hs.read_uses first")
    if len(targets := uses.table["target"].unique()) > 1:
        raise HistsemError(
            f"These are the uses of several words: {listing(targets)}. "
            f"Choose one, as in uses.where(target={targets[0]!r})."
        )


def _drafted(uses: Uses, given: np.ndarray, n_senses: int | None, seed: int) -> Senses:
    clusters, order = np.zeros(len(uses), int), np.argsort(uses.keys)
    if n_senses != 0:
        clusters[order] = draft(uses.vectors[order], n_senses, bool(uses.model), seed)
    names = {number: str(number) for number in range(1, clusters.max() + 1)}
    return Senses(uses, clusters, names, given, n_senses is None)


def _short(left: str, word: str, right: str) -> str:
    return " ".join([*left.split()[1:][-7:], f"[{word}]", *right.split()[:-1][:7]])


def _centres(groups: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    sums = summed(groups, np.ones(len(groups)), vectors)
    return sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-12)


def _spelled(name: object, known: Iterable[str]) -> str:
    """A sense's name as it was first written, whatever its spaces and letter case now."""
    typed = " ".join(str(name).split())
    return next((other for other in known if label_key(other) == label_key(typed)), typed)


def _labelled(given: np.ndarray, examples: Examples, known: list[str]) -> np.ndarray:
    check_type(examples, Mapping, 'examples as rows of uses.table: {"fuel": [3, 17]}')
    new = dict[int, str]()
    for typed, rows in examples.items():
        known = [*known, name := _spelled(typed, known)]
        rows = list(rows) if isinstance(rows, Iterable) else [rows]
        if not rows:
            raise HistsemError(f"The sense {name!r} has no examples.")
        for row in rows:
            if not isinstance(row, Integral) or isinstance(row, bool) or not 0 <= row < len(given):
                raise HistsemError(f"Examples are rows from 0 to {len(given) - 1}, not {row!r}.")
            if new.setdefault(row, name) != name:
                raise HistsemError(f"Row {row} is an example of both {new[row]!r} and {name!r}.")
    given = given.copy()
    given[list(new)] = list(new.values())
    return given
