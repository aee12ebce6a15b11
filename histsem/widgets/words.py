"""Panels about single words."""

from typing import Any

from .. import charts
from .._base.errors import HistsemError, word_list
from ..semantics import views
from ..semantics.measures import change
from ..semantics.stages import meaning_stages
from ..text.corpus import Corpus
from ..text.query import Query
from ..vectors.embeddings import Embeddings
from . import controls
from .panel import Panel, View
from .texts import Texts
from .vectors import Chosen, Data, Vectors


def neighbors(
    data: Data = "english-fiction", word: str = "", k: int = 8, *, path: bool = True
) -> Panel:
    """A word's neighbours in each period, and its path on a map. Click a neighbour to follow it."""

    def draw(data: Chosen, word: str, k: int) -> View:
        table = views.neighbor_history(data.emb, word, k)
        drawn = [charts.neighbor_history(table, f"Nearest neighbours of “{word}”")]
        if path:
            drawn.append(charts.word_path(views.word_path(data.emb, word), f"The path of “{word}”"))
        code = f"hs.neighbor_history({data.code}, {word!r}, k={k})"
        return View("", drawn, table, code)

    hint, slider = "Click a neighbour to follow it.", controls.k_slider(k, 3, 25)
    return Vectors(data, word=word).panel(draw, "word", hint=hint, k=slider)


def two_measures(
    data: Data = "english-fiction",
    word: str = "",
    k: int = 25,
    *,
    control: Embeddings | None = None,
) -> Panel:
    """A word's two scores, its neighbours lost, kept and gained, and its place among all words."""

    def draw(data: Chosen, word: str, pair: tuple[int, int], k: int) -> View:
        table = views.compare_neighbors(data.emb, word, pair, k)
        everyone, word = change(data.emb, None, pair, k), data.emb.spelling(word, pair)
        scores = "global {0.global_change:.2f}, local {0.local_change:.2f}"
        span = f"{pair[0]} to {pair[1]}"
        own = everyone[everyone["word"] == word]
        note = f"“{word}”, {span}: {scores.format(own.iloc[0])}. "
        if data.control and len(noise := change(data.control, word, pair, k, skip_missing=True)):
            note += f"With time removed: {scores.format(noise.iloc[0])}."
        else:
            note += "No control has this word, so its noise level is unknown."
        drawn = [
            charts.neighbor_shift(table, f"Neighbours of “{word}”, {span}, k = {k}"),
            charts.measures(everyone, word, "All words"),
        ]
        both = ["global_change", "local_change"]
        code = f"hs.compare_neighbors({data.code}, {word!r}, {pair}, k={k}).merge("
        code += f"hs.change({data.code}, {word!r}, {pair}, k={k})[{both}], how='cross')"
        table = table.merge(own[both], how="cross")
        return View(note, drawn, table, code, tables={"all scores": everyone})

    hint, slider = "Click a dot to choose its word.", controls.k_slider(k)
    return Vectors(data, control, word).panel(draw, "word", "pair", hint=hint, k=slider)


def stages(data: Data | Corpus = "english-fiction", word: str = "") -> Panel:
    """The stages of a word's meaning, from vectors or from a corpus, each with its marks."""

    def draw(source: Any, code: str, words: Query, count: int) -> View:
        found = meaning_stages(source, words, count or None)
        stages = charts.schemes({", ".join(word_list(words)): found}, "Stages of meaning")
        code = f"hs.meaning_stages({code}, {words!r}, {count or None}).table"
        shown = found.table.drop(columns="n_texts")
        drawn = [stages, charts.split_scores(found)]
        return View(found.describe(), drawn, found.table, code, shown)

    def of_vectors(data: Chosen, word: str, count: int) -> View:
        if not (words := controls.split(word)):
            raise HistsemError("Type a single word, or several with commas between them.")
        return draw(data.emb, data.code, words, count)

    count = controls.count_menu("Stages", 2, 5)
    if isinstance(data, Corpus):
        return Texts(data, word).panel(draw, count=count)
    return Vectors(data, word=word).panel(of_vectors, "word", count=count)
