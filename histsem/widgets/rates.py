"""The panel for S-curves."""

from typing import Any

from .. import charts
from .._base.errors import HistsemError, listing
from ..rates.curves import s_curve as fit_curves
from ..tables.bins import extents
from ..tables.columns import WORDS, feature_columns, roles_of
from . import controls
from .panel import Panel, View
from .tables import Tables
from .texts import MOST_KINDS


def s_curve(features: Any = None, feature: str = "V1", by: str | None = None) -> Panel:
    """The S-curve of a feature, or of several contexts, in the genres and years that you choose."""
    source = Tables(features)
    chosen, kinds = controls.several("Features", width=240), controls.several("Keep", width=200)
    column = controls.menu("Kinds of text by", [], width=240)
    years, apart = controls.span("Years", 0, 1), controls.tick("A curve for each kind", bool(by))

    def follow() -> None:
        table = source.chosen()[0]
        names = feature_columns(table)
        contexts = table.attrs.get("tallied", (None, None))[1] is not None
        chosen.options, chosen.value = (
            names,
            [feature] if feature in names else names[: 8 if contexts else 1],
        )
        words = [name for name, role in roles_of(table).items() if role == WORDS]
        few = [name for name in words if 1 < table[name].nunique() <= MOST_KINDS]
        column.options = [*((str(name), name) for name in few), ("nothing", "")]
        column.value = by if by in few else column.options[0][1]
        first, last = int(extents(table)[0].min()), int(extents(table)[1].max())
        years.min, years.max = min(years.min, first), max(years.max, last)
        years.min, years.max, years.value = first, last, (first, last)
        list_kinds()

    def list_kinds() -> None:
        values = source.chosen()[0][column.value].dropna().unique().tolist() if column.value else []
        kinds.options = kinds.value = sorted(values, key=str)
        kinds.layout.display = None if values else "none"

    def draw(
        data: str, features: tuple[str], by: str, kinds: tuple[str], apart: bool, years: Any
    ) -> View:
        table, code = source.chosen()
        if not features or (by and not kinds):
            raise HistsemError("Choose something in each list. Ctrl-click or Cmd-click adds one.")
        if by and len(kinds) < table[by].nunique():
            table = table[table[by].isin(kinds)]
            code += f".loc[lambda texts: texts[{by!r}].isin({list(kinds)})]"
        each = by if by and apart else None
        found = fit_curves(table, features, each, years=years)
        code = f"hs.s_curve({code}, {list(features)}, {each!r}, years={years}).table"
        chart = charts.s_curve(found, f"{listing(features, 4)}, {years[0]} to {years[1]}")
        shown = found.rounded.reset_index()
        note = found.describe() + f" Kept, by {by}: {listing(kinds, 6)}." * bool(by)
        return View(note, [chart], found.table, code, shown, {"texts": found.points})

    hint = "In a list, Ctrl-click or Cmd-click adds or removes one."
    parts = {"features": chosen, "by": column, "kinds": kinds, "apart": apart, "years": years}
    return source.panel(draw, follow, hint, {"by": list_kinds}, **parts)
