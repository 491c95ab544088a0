"""The tab “Importance”. Gain, cover and count need nothing but the model; SHAP needs rows."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.boosting.model import BoostedModel, importance
from analysis.boosting.training import trees_of
from analysis.study import Study
from data.errors import DataError
from figures.common.bars import MOST_ROWS, bar_figure
from text.lists import quoted
from text.message import Message, say
from text.numbers import percent
from text.table import TextTable
from views.blocks import Block, Charts, OnlyOffline, Words
from views.boosting.shap import shap_blocks
from views.common.controls import class_menu
from views.controls import Control, usual
from views.declaring import Tab

TOTALS = {"gain": say("Total gain"), "cover": say("Total cover"), "count": say("Splits")}
CAUTION = say(
    "Importance says what the trees used, not in which direction, and not what causes what."
)
NO_ROWS = say("SHAP values need rows, so this is the gain. Add a data file to see them.")


def importance_blocks(model: BoostedModel, by: str) -> list[Block]:
    found = importance(model, by)
    names = [model.schema.features[j].name for j in found.order]
    totals = {name: values[found.order].tolist() for name, values in found.totals.items()}
    bars = bar_figure(names[:MOST_ROWS], totals[by][:MOST_ROWS], TOTALS[by], say("Feature"))
    lines = zip(names, totals["gain"], totals["cover"], map(int, totals["count"]), strict=True)
    return [
        Words(_leader(names[0], found.leading_share, by), "lead"),
        Charts([bars]),
        Words(CAUTION),
        TextTable([say("Feature"), *TOTALS.values()], list(lines)),
        Words(say("A category's levels are summed back to its column."), "small"),
    ]


def _leader(name: str, share: float | None, by: str) -> Message:
    if share is None:
        return say("No tree has a split.")
    values = {"feature": quoted(name), "share": percent(share, 0)}
    return {
        "gain": say("{feature} has {share} of the gain.", **values),
        "cover": say("{feature} has {share} of the cover.", **values),
        "count": say("{feature} has {share} of the count.", **values),
    }[by]


def _view(study: Study) -> list[Block]:
    model, by = trees_of(study), study.settings[S.IMPORTANCE]
    has_shap = study.data.has_rows and model.splits_kept
    if by == "shap" and has_shap:
        return [*shap_blocks(study), OnlyOffline(lambda: importance_blocks(model, "gain"))]
    blocks = importance_blocks(model, "gain" if by == "shap" else by)
    if has_shap:
        return [*blocks, OnlyOffline(lambda: _shap_for_report(study))]
    if by == "shap" and not study.data.has_rows:
        blocks.insert(2, Words(NO_ROWS, "warning"))
    return blocks


def _shap_for_report(study: Study) -> list[Block]:
    """If it is too much work, the rest of the tab still stands."""
    try:
        return shap_blocks(study)
    except DataError as error:
        return [Words(error.message, "warning")]


def _controls(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.IMPORTANCE)
    if study.settings[S.IMPORTANCE] == "shap" and study.data.has_rows:
        yield from class_menu(study)


IMPORTANCE_TAB = Tab[Study](
    label=say("Importance"),
    view=_view,
    controls=_controls,
    settings=(S.IMPORTANCE, S.SHOWN_CLASS),
    ignores=(S.THRESHOLD,),
    place_in_report=3,
)
