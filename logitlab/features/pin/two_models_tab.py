"""The tab “Two models”: a trained model against the pinned one's file, row by row."""

from logitlab.errors import DataError
from logitlab.features.compare.differences import differences, gaps_between
from logitlab.features.compare.differences_view import (
    READING_INTERVALS,
    agreement_figure,
    difference_figure,
    sample_note,
    scoring_notes,
)
from logitlab.features.pin.changes import have_same_rows
from logitlab.features.pin.comparison_view import (
    NOT_COMPARABLE,
    TITLES,
    advantage_table,
    changed_rows,
    class_change,
    paired_predictions,
    pinned_warnings,
)
from logitlab.kit.blocks import Block, Charts, Words, method_fold
from logitlab.kit.menus import threshold
from logitlab.kit.page import Tab
from logitlab.kit.pin import is_pinned, pinned_study
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import Dataset
from logitlab.text.message import NOTHING, say

COMPARING_TAB = "two_models"  # its name in links
MOST_LISTED = 200
INVITATION = say(
    "To compare two models on these rows, pin this one, and then open the other model's file."
)
NO_OUTCOME = say(
    "Without an outcome there are no scores, and both models are taken to number the classes"
    " alike. Points are coloured by the current model's likeliest class."
)


def _view(study: AnyStudy) -> list[Block]:
    if not is_pinned(study):
        return [Words(INVITATION, "lead")]
    data, pinned = study.data, pinned_study(study, {})
    if not have_same_rows(pinned, study):
        raise DataError(NOT_COMPARABLE)
    ((before, after),) = paired_predictions(pinned, study).values()
    gaps = gaps_between(data, before, after, MOST_LISTED, changed=True)
    figures, found = [agreement_figure(data, gaps, TITLES)], {}
    if isinstance(data, Dataset) and (found := differences(data, before, after)):
        figures.append(difference_figure(data, found, say("← pinned better · current better →")))
    key = READING_INTERVALS if found else NOTHING if isinstance(data, Dataset) else NO_OUTCOME
    return [
        Words(class_change(data, before, after), "lead"),
        Charts(figures),
        *pinned_warnings(pinned, study),
        Words(key, "small"),
        *advantage_table(found),
        *changed_rows(study, gaps, MOST_LISTED),
        *method_fold(
            scoring_notes(data) if isinstance(data, Dataset) else NOTHING, sample_note(gaps, after)
        ),
    ]


TWO_MODELS_TAB = Tab[AnyStudy](
    label=say("Two models"),
    view=_view,
    needs="rows",
    controls=lambda study: threshold(study) if is_pinned(study) else (),
)
