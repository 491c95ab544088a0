"""The tab “Importance”. It needs nothing but the model."""

from analysis import settings as S
from analysis.boosting.model import BoostedModel, importance
from analysis.boosting.training import trees_of
from analysis.study import Study
from figures.common.bars import MOST_ROWS, bar_figure
from text.lists import quoted
from text.message import Message, say
from text.numbers import percent
from text.table import TextTable
from views.blocks import Block, Charts, Words
from views.controls import usual
from views.declaring import Tab

TOTALS = {"gain": say("Total gain"), "cover": say("Total cover"), "count": say("Splits")}
CAUTION = say(
    "Importance says what the trees used, not in which direction, and not what causes what."
)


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


IMPORTANCE_TAB = Tab[Study](
    label=say("Importance"),
    view=lambda study: importance_blocks(trees_of(study), study.settings[S.IMPORTANCE]),
    controls=lambda study: [usual(study.settings, S.IMPORTANCE)],
    settings=(S.IMPORTANCE,),
    ignores=(S.THRESHOLD,),
    place_in_report=3,
)
