"""Panels about many words at once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from .. import charts, datasets
from .._base.errors import HistsemError
from ..semantics import contrast, ranking
from ..semantics.measures import MEASURES, change
from ..text.concordance import concordance
from ..text.corpus import Corpus
from ..vectors.embeddings import Embeddings
from . import controls
from .panel import Panel, View
from .vectors import Chosen, Data, Vectors

LANGUAGES = "three languages"
_ADJUSTMENTS = {
    "frequency and control": "Ranked by change beyond what frequency and the control predict.",
    "frequency": "These vectors have no control, so the ranking allows for frequency alone.",
    "nothing": "Raw scores, with no allowance for noise: rare words and names tend to lead.",
}


def top_changes(
    data: Data = "english-fiction", k: int = 25, *, control: Embeddings | None = None
) -> Panel:
    """The words that changed most, beyond what frequency and the control predict.

    For a bundled set, the measure "usage" gives the ranking of `usage_change`.
    """

    def draw(data: Chosen, pair: tuple[int, int], measure: str, k: int, raw: bool) -> View:
        slider.disabled = tick.disabled = measure == "usage"
        if measure == "usage":
            return _by_usage(data, pair)
        table = ranking.top_changes(
            data.emb, pair, k, measure=measure, control=data.control, adjust=not raw
        )
        code = f"hs.top_changes({data.code}, {pair}, k={k}, measure={measure!r}, "
        code += f"control={data.control_code}, adjust={not raw})"
        chart = charts.ranking(
            table, f"Most {measure} change, {pair[0]} to {pair[1]}{', raw' * raw}"
        )
        return View(_ADJUSTMENTS[table["adjusted_for"].iloc[0]], [chart], table, code)

    measure = controls.menu("Measure", [*MEASURES, "usage"], "local")
    slider, tick = controls.k_slider(k), controls.tick("Raw scores")
    return Vectors(data, control).panel(draw, "pair", measure=measure, k=slider, raw=tick)


def _by_usage(data: Chosen, pair: tuple[int, int]) -> View:
    if data.name not in datasets.BUNDLED_SETS:
        where = "the tab Change in use" if Panel.in_app else "hs.widgets.usage_change(corpus)"
        raise HistsemError(f"That measure needs the texts, and not their vectors. Use {where}.")
    table, control = (datasets.usage(data.name, pair, control=c)[:25] for c in (False, True))
    real, shuffled = ((each["q_value"] < 0.05).sum() for each in (table, control))
    note = f"Ranked by the low end of their intervals. Of these 25, {real} differ beyond chance "
    note += f"(q < 0.05); of the control's first 25, {shuffled}."
    chart = charts.usage(table, f"Most change in use, {pair[0]} to {pair[1]}")
    return View(note, [chart], table, f"hs.datasets.usage({data.name!r}, {pair})[:25]")


def nouns_and_verbs(
    data: Data = LANGUAGES, k: int = 25, *, control: Embeddings | None = None
) -> Panel:
    """Figure 2: the verb coefficient by each measure, beside the control's."""
    source = Vectors(data, control, groups={LANGUAGES: datasets.BUNDLED_SETS[:3]})
    words = lru_cache(16)(contrast.contrast_words)

    def draw(data: Chosen, pair: tuple[int, int], k: int, adverbs: bool) -> View:
        periods = [period for period in data.emb.periods if pair[0] <= period <= pair[1]]
        chosen, arguments = None, f".select({periods})" * (periods != data.emb.periods)
        if data.name in datasets.HISTWORDS:  # scoring 100,000 words for the 10,000 used is slow
            chosen = words(data.emb)
            arguments += f", hs.contrast_words({data.code}), skip_missing=True"

        def scores(emb: Embeddings | None) -> Any:
            return emb and change(emb.select(periods), chosen, k=k, skip_missing=True)

        results = {
            name: contrast.pos_contrast(scores(emb), adverbs=adverbs, control=scores(control))
            for name, emb, control, *_ in source.members()
        }
        table = pd.concat(results, names=["data"])
        note = "These vectors have no control, so the part that is noise is unknown."
        if "excess" in table:
            gaps = table.xs("difference", level="measure")
            each = "{0} {1.estimate:+z.2f}, left {1.excess:+z.3f} "
            if gaps["excess_low"].notna().all():
                each += "({1.excess_low:+.3f} to {1.excess_high:+.3f})"
            note = "The difference between the measures, and what is left beyond the control's: "
            note += "; ".join(each.format(*row).strip() for row in gaps.iterrows()) + "."
        steps = f"all {len(periods) - 1} steps" if len(periods) > 2 else "the step"
        title = f"Nouns against verbs: {steps} from {pair[0]} to {pair[1]}, k = {k}"
        chart = charts.contrast(results, title + ", with adverbs" * adverbs)
        control = data.control and f"hs.change({data.control_code}{arguments}, k={k})"
        call = f"hs.pos_contrast(hs.change({data.code}{arguments}, k={k}), adverbs={adverbs}, "
        call = f"{call}control={control})".replace(repr(data.name), "name")
        code = f"pd.concat({{name: {call} for name in {list(results)}}}, names=['data'])"
        return View(note, [chart], table, code)

    source.start.description, source.end.description = "Steps from", "to"
    source.start.layout.width = "160px"
    adverbs = controls.tick("Count adverbs as verbs")
    return source.panel(draw, "pair", k=controls.k_slider(k), adverbs=adverbs)


def case_study(
    data: Data = "english-then-now",
    sets: Mapping[str, Iterable[str]] | None = None,
    k: int = 25,
    *,
    control: Embeddings | None = None,
    corpus: Corpus | None = None,
) -> Panel:
    """Figure 3 for word sets that you edit. A `corpus` adds lines of text for each word."""
    sets = sets or datasets.PAPER_WORDS
    boxes = {
        f"set {name}": controls.text_box(name.capitalize(), ", ".join(sets[name])) for name in sets
    }

    @lru_cache(64)
    def lines(word: str) -> pd.DataFrame | None:
        if corpus and word in corpus.words:
            return concordance(corpus, word, limit=2, width=40)
        return None

    def draw(data: Chosen, pair: tuple[int, int], k: int, **typed: str) -> View:
        emb, problems = data.emb, []

        def known(word: str) -> bool:
            try:
                emb.row(word, pair[0]), emb.row(word, pair[1])
            except HistsemError as error:
                problems.append(str(error))
                return False
            return True

        chosen = {name: list(filter(known, controls.split(typed[f"set {name}"]))) for name in sets}
        if not any(chosen.values()):
            raise HistsemError(" ".join(problems) or "Type single words, with commas between them.")
        table = contrast.case_study(emb, chosen, pair, k, control=data.control)
        found = [each for word in table["word"] if (each := lines(word)) is not None]
        shown = pd.concat(found).drop(columns="id") if found else None
        note = " ".join(problems)
        note += "" if data.control else " These vectors have no control: the noise is unknown."
        note += " Below are each word's first and last use in the corpus at hand." * bool(found)
        code = f"hs.case_study({data.code}, {chosen}, {pair}, k={k}, control={data.control_code})"
        title = f"Global minus local change, {pair[0]} to {pair[1]}, k = {k}"
        return View(note.strip(), [charts.case_study(table, title)], table, code, shown)

    hint = "Edit a set, then press Enter."
    return Vectors(data, control).panel(draw, "pair", hint=hint, k=controls.k_slider(k), **boxes)


def guess(
    data: Data = "english-fiction", *, control: Embeddings | None = None, seed: int | None = None
) -> Panel:
    """Two versions of Figure 2, one with time removed. Say which."""
    source, rng = Vectors(data, control), np.random.default_rng(seed)
    sides = defaultdict[str, Any](lambda: rng.permutation(["A", "B"]).tolist())
    result = lru_cache(16)(lambda emb: contrast.pos_contrast(change(emb)))

    def draw(data: Chosen, answer: str) -> View:
        if not data.control:
            raise HistsemError(f"{data.name} has no control to guess against.")
        real, control = sides[data.name]
        results = dict(sorted([(real, result(data.emb)), (control, result(data.control))]))
        note = "One of these uses the real dates. In the other, the control, they were shuffled."
        code = "# The code would give the answer away. Guess first."
        if answer:
            note = f"{'Right' if answer == control else 'No'}: {control} is the control."
            sets = sorted([(real, data.code), (control, data.control_code)])
            calls = ", ".join(f"{side!r}: hs.pos_contrast(hs.change({emb}))" for side, emb in sets)
            code = f"pd.concat({{{calls}}}, names=['chart'])"
        chart = charts.contrast(results, "Which has had time removed, A or B?")
        return View(note, [chart], pd.concat(results, names=["chart"]), code)

    answer = controls.menu("The control is", [("choose…", ""), ("A", "A"), ("B", "B")], width=230)
    source.menu.observe(lambda _: setattr(answer, "value", ""), "value")
    return source.panel(draw, answer=answer)
