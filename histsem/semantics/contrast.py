"""Nouns against verbs (the paper's Figure 2) and chosen words (its Figure 3)."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from .._base.cures import cure
from .._base.errors import HistsemError, check_count, warn, word_list
from ..stats.linear import RandomIntercept
from ..stats.scaling import standardize
from ..vectors.embeddings import Embeddings, check_embeddings
from .measures import MEASURES, change

ROWS = [*MEASURES, "difference"]


def pos_contrast(
    changes: pd.DataFrame,
    *,
    adverbs: bool = False,
    top: int = 10_000,
    control: pd.DataFrame | list[pd.DataFrame] | None = None,
) -> pd.DataFrame:
    """Estimate how much more verbs change than nouns, by each measure.

    Each measure is standardised and fitted as ``score ~ verb + log frequency + C(period)`` with
    a random intercept per word. With one pair of periods a word has one row, and the fit is
    ordinary least squares.

    Parameters
    ----------
    changes
        A table from `change`. Tables from `usage_change`, alone or joined with `pd.concat`, give
        the one row "usage".
    adverbs
        Count adverbs as verbs.
    top
        Use only words among this many most frequent in the table. Where the table has an
        `in_sample` column, as HistWords' do, it must be true as well.
    control
        The same table for vectors trained with time removed, or a list of them. It adds the
        columns `control` and `excess` (with `excess_low`, `excess_high`, `excess_p_value`): the
        contrast in real minus control scores, over the rows that both tables have. Its interval
        needs several pairs of periods or several controls.

    Returns
    -------
    Rows global, local and difference (global minus local), with the verb coefficient as
    estimate, low, high (95%) and p_value. The paper's claim is that the difference is positive.
    That nouns and verbs differ says nothing of time; only `excess` does.

    Examples
    --------
    >>> changes = hs.change(hs.datasets.embeddings("english-fiction"))
    >>> bool(hs.pos_contrast(changes).loc["difference", "low"] > 0)
    True
    """
    sample = _sample(changes, adverbs, top)
    estimate, error = _verb_effects(sample)
    result = _intervals(_rows(sample), estimate, error, max(sample["word"].nunique() - 3, 1))
    if control is None:
        return result
    tables = control if isinstance(control, list | tuple) and control else [control]
    controls = [_sample(table, adverbs, top) for table in tables]
    if any(_rows(other) != _rows(sample) for other in controls):
        raise HistsemError("The control must be scored by the same function as the real table.")
    result["control"] = np.mean([_verb_effects(other)[0] for other in controls], axis=0)
    excess = _excess(sample, controls).rename(columns=lambda name: f"excess_{name}")
    return result.join(excess.rename(columns={"excess_estimate": "excess"}))


def _excess(sample: pd.DataFrame, controls: list[pd.DataFrame]) -> pd.DataFrame:
    """The contrast in real minus control scores.

    Words are not independent evidence here: one book moves many nouns at once. So the error
    comes from how the excess varies between controls, or else between pairs of periods.
    """
    gaps, rows = [], _rows(sample)
    for other in controls:
        scores = other[["word", "start", *rows]]
        both = sample.merge(scores, on=["word", "start"], suffixes=("", "_"))
        if both.empty:
            raise HistsemError("The control shares no words and periods with the real table.")
        gaps.append(both.assign(**{row: both[row] - both[f"{row}_"] for row in rows}))
    repeats, errors = np.stack([_verb_effects(gap) for gap in gaps], axis=1)
    estimate, share = repeats.mean(axis=0), 1 + 1 / len(controls)
    if len(controls) == 1:
        repeats = np.array([_least_squares(pair)[0] for _, pair in gaps[0].groupby("start")])
        share = 1 / len(repeats)
    if len(repeats) == 1:
        warn(
            "One pair of periods and one control cannot show how much the excess varies by "
            f"chance, so it has no interval. {cure('controls')}."
        )
        return _intervals(rows, estimate, np.nan, 1)
    error = np.maximum(np.sqrt(share) * repeats.std(axis=0, ddof=1), errors.mean(axis=0))
    return _intervals(rows, estimate, error, len(repeats) - 1)


def contrast_words(emb: Embeddings) -> list[str]:
    """The nouns, verbs and adverbs that `pos_contrast` can use. Scoring only these saves time.

    Examples
    --------
    >>> "horse" in hs.contrast_words(hs.datasets.embeddings("english-fiction"))
    True
    """
    check_embeddings(emb)
    words: dict[str, None] = {}
    for period in emb.periods:
        table = emb.vocabulary(period)
        if "pos" in table:
            usable = table["pos"].isin(["NOUN", "VERB", "ADV"]) & table.get("in_sample", True)
            words.update(dict.fromkeys(table.index.to_numpy()[usable]))
    return list(words)


def _sample(changes: pd.DataFrame, adverbs: bool, top: int) -> pd.DataFrame:
    check_count("top", top)
    known = set(changes.columns) if isinstance(changes, pd.DataFrame) else set()
    columns = ["change"] if {"change", "z"} <= known else ["global_change", "local_change"]
    if not {"word", "start", "frequency", "pos", *columns} <= known:
        raise HistsemError("Expected a table of scores: call hs.change on word vectors first.")
    frequency = changes["frequency"].to_numpy(float)
    noun = changes["pos"].isin(["NOUN"]).to_numpy()
    verb = changes["pos"].isin(["VERB", "ADV"] if adverbs else ["VERB"]).to_numpy()
    scores = changes[columns].to_numpy(float)
    keep = (noun | verb) & (frequency > 0) & ~np.isnan(scores).any(axis=1)
    if "in_sample" in changes:
        keep &= changes["in_sample"].to_numpy(bool)
    codes, words = pd.factorize(changes["word"], sort=len(changes) > top)
    if len(words) > top:
        order = np.argsort(-np.bincount(codes, np.nan_to_num(frequency)).round(12), kind="stable")
        keep &= np.isin(codes, order[:top])
    if not (noun & keep).any() or not (verb & keep).any():
        raise HistsemError(
            f"The contrast needs nouns and verbs with frequencies, and has {(noun & keep).sum()} "
            f"noun and {(verb & keep).sum()} verb rows. Give parts of speech when you read a "
            'corpus (pos="english"), or use the full HistWords archive, not NAME_sgns.zip.'
        )
    sample = changes.loc[keep, ["word", "start"]]
    sample = sample.assign(verb=verb[keep].astype(float), log_frequency=np.log(frequency[keep]))
    if len(columns) == 1:
        return sample.assign(usage=standardize(scores[keep, 0]))
    far, near = _z_scores(scores[keep])
    return sample.assign(**dict(zip(ROWS, (far, near, far - near))))


def _rows(sample: pd.DataFrame) -> list[str]:
    return ["usage"] if "usage" in sample else ROWS


def _z_scores(scores: np.ndarray) -> list[np.ndarray]:
    for name, column in zip(MEASURES, scores.T):
        if np.isfinite(column).sum() < 2 or np.nanstd(column) < 1e-7:
            raise HistsemError(f"The {name} scores do not vary, so they cannot be standardised.")
    return [standardize(column) for column in scores.T]


def _verb_effects(sample: pd.DataFrame) -> np.ndarray:
    """Two rows: the verb coefficient of each measure, and its standard error."""
    starts = sample["start"].to_numpy()
    if starts.min() == starts.max():
        return _least_squares(sample)
    terms = {name: sample[name].to_numpy() for name in ("verb", "log_frequency")}
    design = pd.DataFrame(terms | {f"period {p}": (starts == p) * 1.0 for p in np.unique(starts)})
    model = RandomIntercept(design, sample["word"])
    fits = [model.fit(sample[row]) for row in _rows(sample)]
    return np.array([(fit.params["verb"], fit.bse["verb"]) for fit in fits]).T


def _least_squares(sample: pd.DataFrame) -> np.ndarray:
    # Not statsmodels' OLS, which takes twelve times as long: a move of a slider makes 21 fits.
    x = np.column_stack([sample["verb"], sample["log_frequency"], np.ones(len(sample))])
    solution, squares, rank, _ = np.linalg.lstsq(x, sample[_rows(sample)].to_numpy())
    if not len(squares):
        raise HistsemError(
            f"Cannot estimate the contrast from {len(x)} words: it needs more than three, "
            "with nouns, verbs and differing frequencies."
        )
    errors = np.sqrt(squares / (len(x) - rank) * np.linalg.inv(x.T @ x)[0, 0])
    return np.array([solution[0], errors])


def _intervals(
    rows: list[str], estimate: np.ndarray, error: np.ndarray | float, freedom: int
) -> pd.DataFrame:
    from scipy.special import stdtr, stdtrit

    reach = stdtrit(freedom, 0.975) * error
    columns = {"estimate": estimate, "low": estimate - reach, "high": estimate + reach}
    with np.errstate(invalid="ignore"):
        columns["p_value"] = 2 * stdtr(freedom, -abs(estimate / error))
    return pd.DataFrame(columns, index=pd.Index(rows, name="measure"))


def case_study(
    emb: Embeddings,
    sets: Mapping[str, Iterable[str]],
    between: tuple[int, int] | None = None,
    k: int = 25,
    *,
    realign: bool = False,
    control: Embeddings | None = None,
) -> pd.DataFrame:
    """Say which measure sees more change in each word of some named sets.

    Both measures are standardised over all words of the two periods (by default the first and
    the last). `difference` is global minus local: positive points to linguistic drift,
    negative to cultural shift. With `control` vectors, a column of that name gives the same
    difference with time removed.

    Examples
    --------
    >>> emb = hs.datasets.embeddings("english-then-now")
    >>> list(hs.case_study(emb, {"shift": ["gay", "cell"]}, between=(1850, 1990)).columns)
    ['word', 'set', 'global_z', 'local_z', 'difference']
    """
    check_embeddings(emb)
    between = between or (emb.periods[0], emb.periods[-1])
    named = [(emb.spelling(w, between), name) for name in sets for w in word_list(sets[name])]
    if not named:
        raise HistsemError("The word sets are empty: name at least one word.")
    table = pd.DataFrame(named, columns=["word", "set"])
    change(emb, table["word"], between, k, realign=realign)  # a typing error fails at once

    def of_words(vectors: Embeddings) -> list[np.ndarray]:
        scores = change(vectors, None, between, k, realign=realign)
        rows = pd.Index(scores["word"]).get_indexer(table["word"])
        columns = _z_scores(scores[["global_change", "local_change"]].to_numpy())
        return [np.where(rows >= 0, column[rows], np.nan) for column in columns]

    far, near = of_words(emb)
    table = table.assign(global_z=far, local_z=near, difference=far - near)
    return table if control is None else table.assign(control=np.subtract(*of_words(control)))
