"""The uses of a word, each with its line and a vector."""

import os
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd

from .._base.errors import HistsemError, check_type, listing
from .._base.value import Shown
from ..text.concordance import PARTS, chosen, lines_of
from ..text.corpus import Corpus
from ..text.query import Matches, Query, find, surroundings
from ..text.subsets import rows_where
from ..vectors.contexts import WINDOW, contexts_of
from ..vectors.pretrained import encode
from .telling import Company

MAX_USES = 100_000
#: Characters on each side that a line shows, and that a model reads.
WIDTH = 110
#: One use has few neighbours, so its sense is judged from 20 words on each side, by these weights.
_WIDE = (abs(np.r_[-20:0, 1:21]) ** -0.5).astype(np.float32)
Model = str | os.PathLike[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class Uses(Shown):
    """Make these with `uses` or `read_uses`.

    Attributes
    ----------
    table
        A row for each use: the columns of `concordance`, and the `target` that it is a use of.
    vectors
        A row of length one for each use.
    model
        What made the vectors, or "" for the corpus's own counts.
    """

    table: pd.DataFrame
    vectors: np.ndarray
    model: str
    _company: Company

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def keys(self) -> np.ndarray:
        """A name for each use that rests on its words and year, and not on its row."""
        lines = self.table[["year", *PARTS]]
        repeats = lines.groupby(list(lines)).cumcount()
        texts = ("\t".join(map(str, row)) for row in zip(*map(lines.get, lines), repeats))
        return np.array([f"u{blake2b(text.encode(), digest_size=7).hexdigest()}" for text in texts])

    @property
    def order(self) -> np.ndarray:
        """The rows by date, in an order that does not depend on how they were listed."""
        return np.lexsort([self.keys, self.table["year"]])

    @property
    def documents(self) -> np.ndarray:
        """A number for each use's document."""
        return self.table.groupby(["year", "id"]).ngroup().to_numpy()

    def where(self, /, **details: Any) -> "Uses":
        """The uses with these details, as in `Corpus.where`. Their rows are numbered anew."""
        rows = rows_where(self.table, details)
        table = self.table.iloc[rows].reset_index(drop=True)
        company = self._company._replace(near=self._company.near[rows])
        return Uses(table, self.vectors[rows], self.model, company)

    def telling(self, groups: np.ndarray, count: int) -> list[str]:
        """The words around the uses that mark each of the groups 0, 1, ..."""
        return self._company.telling(groups, count)

    def _shown(self) -> tuple[str, pd.DataFrame]:
        table, source = self.table, self.model or "the texts' own counts"
        caption = f"{len(self):,} uses of {listing(table['target'].unique())}, with vectors from "
        return f"{caption}{source}.", table[["year", *PARTS]].head()


def uses(
    corpus: Corpus, query: Query, model: Model = None, *, sample: int | None = None, seed: int = 0
) -> Uses:
    """Give each match of a query a vector, for `senses` and `usage_change`.

    Parameters
    ----------
    query
        A word, phrase, pattern or list, as for `concordance`. A list is one word's forms.
    model
        The Hugging Face name or the folder of a model such as "google-bert/bert-base-uncased",
        which needs the extra `models`. By default the vectors come from the corpus's own counts.
    sample, seed
        Take at most this many matches, at random.

    Examples
    --------
    >>> energy = hs.uses(hs.datasets.state_of_the_union(), "energy")
    >>> len(energy.table) == len(energy.vectors)
    True
    """
    matches = chosen(corpus, find(corpus, query), sample=sample, seed=seed)
    check_number(len(matches.start), f"“{matches.name}”")
    lines = lines_of(corpus, matches, WIDTH).rename(columns={"target": "own_target"})
    return with_vectors(lines.assign(target=matches.name), corpus, matches, model)


def check_number(count: int, owner: str) -> None:
    if not count:
        raise HistsemError(f"{owner} has no uses.")
    if count > MAX_USES:
        raise HistsemError(
            f"{owner} has {count:,} uses, over the limit of {MAX_USES:,}. Take a sample."
        )


def with_vectors(table: pd.DataFrame, corpus: Corpus, matches: Matches, model: Model) -> Uses:
    """`table` has a line for each of the matches."""
    if model is None:
        space = contexts_of(corpus, corpus.order)
        vectors = space.of_uses(space.places[surroundings(corpus, matches, len(_WIDE) // 2)], _WIDE)
    else:
        check_type(model, str | os.PathLike, "a model's Hugging Face name, or its folder")
        vectors = encode(os.fspath(model), table[PARTS].to_numpy().tolist())
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
    company = Company.of(corpus, surroundings(corpus, matches, WINDOW))
    return Uses(table, vectors, os.fspath(model or ""), company)
