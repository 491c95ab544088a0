"""The tab “Order of entry”: when each term joins a path."""

from functools import partial

from core.linear.penalties import lambda_to_c
from logitlab.features.regularization.marker_view import PATH_VIEW_SETTINGS, move_marker
from logitlab.features.regularization.path import Path, entry_order, marked_path
from logitlab.features.regularization.path_figure import count_figure
from logitlab.features.regularization.path_tab import _path_controls
from logitlab.features.regularization.settings import SCALE
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Words
from logitlab.kit.page import Tab
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.text.message import NOTHING, say
from logitlab.text.table import Cell, TextTable


def _order_of_entry_view(study: Study) -> list[Block]:
    path, marker = marked_path(study)
    picture = Charts(
        [count_figure(path, marker, study.settings[SCALE])], partial(move_marker, study)
    )
    if not path.options.mix:
        moral = say("Ridge holds nothing at zero, so every term is in from the start.")
        return [Words(moral, "lead"), picture, Words(say("Raise the lasso share to get an order."))]
    any_class = say("A term is in use as soon as any one class has a coefficient for it.")
    return [
        Words(say("A term enters when it helps more than the penalty charges."), "lead"),
        picture,
        Words(
            say("Of features that say the same thing, lasso often takes one and leaves the rest.")
        ),
        Words(any_class if len(study.data.classes) > 2 else NOTHING, "small"),
        _entry_table(study.data, path, marker),
    ]


def _entry_table(data: Dataset, path: Path, marker: int) -> TextTable:
    now = dict(zip(path.schema.names, path.in_use(marker), strict=True))
    rows: list[list[Cell]] = []
    for rank, (name, lam) in enumerate(entry_order(data, path), start=1):
        if lam is None:
            rows.append(["", name, say("not on this path"), "", say("zero")])
        else:
            rows.append(
                [
                    rank,
                    name,
                    lam,
                    lambda_to_c(lam, path.rows),
                    say("in use") if now[name] else say("zero"),
                ]
            )
    return TextTable(
        [say("Order"), say("Term"), say("Enters at λ"), say("That is C"), say("At the marker")],
        rows,
    )


ORDER_OF_ENTRY_TAB = Tab[Study](
    label=say("Order of entry"),
    view=_order_of_entry_view,
    controls=_path_controls,
    settings=PATH_VIEW_SETTINGS,
    ignores=(S.THRESHOLD,),
    place_in_report=3,
)
