"""The logistic mixed model, against lme4, statsmodels and its definition."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import optimize, special, stats
from support import refused, shared

import histsem as hs

TOKENS = "antic ~ century * language + telicity"


@pytest.mark.parametrize(
    ("name", "formula", "groups", "trials"),
    [
        ("icelandic-v1", "hits ~ century + religious", "text", "total"),
        ("anticausatives", TOKENS, "lemma", None),
        ("anticausatives-crossed", TOKENS, ["author", "lemma"], None),
    ],
)
def test_estimates_and_errors_are_lme4s(name, formula, groups, trials):
    folder = shared("reference/logistic")
    data = pd.read_csv(folder / f"{name.removesuffix('-crossed')}.csv")
    theirs = pd.read_csv(folder / "expected.csv").query("model == @name")
    model = hs.mixed_model(formula, data, groups, trials=trials)
    estimates = [*model.fe_params, *np.diag(model.cov_re) ** 0.5]
    np.testing.assert_allclose(estimates, theirs["estimate"], atol=1e-4)
    np.testing.assert_allclose(model.bse_fe, theirs["se"].dropna(), rtol=0.002)


def tokens(seed=0, n=900):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({k: rng.integers(m, size=n) for k, m in {"a": 9, "b": 14, "c": 6}.items()})
    frame["x"], frame["kind"] = rng.normal(size=n), rng.choice(["p", "q"], n)
    odds = frame["x"] / 2 + sum(rng.normal(size=14)[frame[k]] for k in "abc")
    return frame.assign(y=rng.random(n) < special.expit(odds))


@pytest.mark.parametrize("groups", [["a"], ["a", "b"], ["c", "b", "a"]])
def test_the_fit_is_the_maximum_of_laplaces_formula(groups):
    frame = tokens(len(groups))
    model, y = hs.mixed_model("y ~ x", frame, groups), frame["y"].to_numpy()

    def likelihood(at):
        z = np.hstack([pd.get_dummies(frame[k]).to_numpy() * s for k, s in zip(groups, at[2:])])
        u = np.zeros(z.shape[1])
        for _ in range(12):
            p = special.expit(at[0] + at[1] * frame["x"].to_numpy() + z @ u)
            h = (z.T * p * (1 - p)) @ z + np.eye(len(u))
            u += np.linalg.solve(h, z.T @ (y - p) - u)
        return stats.bernoulli.logpmf(y, p).sum() - u @ u / 2 - np.linalg.slogdet(h)[1] / 2

    at = np.r_[model.fe_params, np.diag(model.cov_re) ** 0.5]
    assert likelihood(at) == pytest.approx(model.llf, abs=1e-6)
    assert abs(optimize.approx_fprime(at, likelihood, 1e-6)).max() < 1e-3
    assert len(model.effects) == frame[groups].nunique().sum()


def test_every_way_to_write_the_response_agrees():
    frame = tokens()
    counted = frame.groupby(["a", "kind"])["y"].agg(hits="sum", total="size")
    expected = hs.mixed_model("hits ~ kind", counted, "a", trials="total")
    words = frame["y"].map({False: "new", True: "old"})
    unused = words.astype(pd.CategoricalDtype(["new", "none", "old"]))
    for y in (
        frame["y"],
        frame["y"] * 1.0,
        frame["y"] + 1,
        frame["y"].astype("boolean"),
        words,
        unused,
    ):
        model = hs.mixed_model("y ~ kind", frame.assign(y=y).sample(frac=1, random_state=1), "a")
        np.testing.assert_allclose([model.params, model.bse], [expected.params, expected.bse], 1e-4)
    assert "y[old]" in repr(model)
    assert hs.mixed_model("y ~ kind", frame.assign(y=frame["y"] * 1), "a", family="gaussian").reml


def test_without_groups_it_is_statsmodels_logit():
    frame = tokens().astype({"y": int})
    ours, small = (hs.mixed_model(f, frame, None) for f in ("y ~ np.tanh(x) + kind", "y ~ kind"))
    theirs, other = (smf.logit(f, frame).fit(disp=0) for f in ("y ~ np.tanh(x) + kind", "y ~ kind"))
    order = ours.params.index
    np.testing.assert_allclose(ours.odds_ratios.iloc[:, 1:3], np.exp(theirs.conf_int().loc[order]))
    predicted = pickle.loads(pickle.dumps(ours)).predict(frame[5:9])
    np.testing.assert_allclose(predicted["probability"], theirs.predict(frame[5:9]))
    gain = 2 * (theirs.llf - other.llf)
    assert ours.lr_test(small).tolist() == pytest.approx([gain, 1, stats.chi2.sf(gain, 1)])
    with refused("same rows"):
        ours.lr_test(hs.mixed_model("y ~ kind", frame[1:], None))
    with refused("Cannot use the formula"):
        ours.predict(frame.assign(kind="unseen"))


def test_texts_that_do_not_differ_have_no_variance():
    frame = pd.DataFrame({"text": range(12), "x": [0, 1] * 6, "hits": [10, 20] * 6, "n": 50})
    model, plain = (hs.mixed_model("hits ~ x", frame, g, trials="n") for g in ("text", None))
    assert model.params["text Var"] < 1e-8
    np.testing.assert_allclose([model.fe_params, model.bse_fe], [plain.params, plain.bse], 1e-3)


def test_what_cannot_be_estimated_is_named():
    frame = tokens()
    for y, formula, cause in [
        (frame["y"] | (frame["kind"] == "q"), "y ~ x + kind", "values of kind[T.q], all"),
        (frame["x"] > 0, "y ~ x + kind", "values of x"),
        (frame["a"] % 2 == 0, "y ~ x", "no group of a has both outcomes"),
        (frame["y"], "y ~ x + I(2 * x)", "repeat each other"),
        (frame["c"].astype(str), "y ~ x", "two values"),
    ]:
        with refused(cause):
            hs.mixed_model(formula, frame.assign(y=y), "a")
    with refused("unlike 12.5 of 100 in row 0"):
        hs.mixed_model("y ~ x", frame.assign(y=12.5, n=100), "a", trials="n")
    with refused("name trials="):
        hs.mixed_model("c ~ x", frame, "a", family="binomial")
    with pytest.warns(hs.HistsemWarning, match="Left out 1 of 900 rows.*for n: 3"):
        hs.mixed_model(
            "y ~ x", frame.assign(n=np.where(frame.index == 3, np.nan, 1)), "a", trials="n"
        )
