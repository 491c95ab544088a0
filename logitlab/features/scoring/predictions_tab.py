"""The Predictions tab: rows ranked by their probability, from the first file or a new one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from logitlab.errors import DataError
from logitlab.features.evaluation.evaluation_tab import JUDGING, evaluation_view
from logitlab.features.scoring.list_view import leading_rows_figure, listing_table, spread_figure
from logitlab.features.scoring.listing import (
    Listing,
    listed_source,
    listing_of,
    sources_of,
    unlabelled_of,
)
from logitlab.features.scoring.new_rows_view import cell_notes, evaluation_notes, reading_notes
from logitlab.features.scoring.outcomes import outcomes_in, with_new_test_rows
from logitlab.features.scoring.scored import NewRows, scored_by
from logitlab.features.scoring.settings import LISTED, RANKING, SCORER
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Click, Folded, Words
from logitlab.kit.controls import Control, Menu, bind, usual
from logitlab.kit.menus import class_menu, threshold
from logitlab.kit.page import Tab
from logitlab.kit.page_model import PageModel
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy, Study
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, say_count, sentences
from logitlab.text.numbers import percent

Models = Callable[[Any], list[PageModel[Any]]]

MOST_LISTED = 100
FIRST_ROWS_ONLY = say("The table shows the first {most} rows; the CSV has all.", most=MOST_LISTED)
AS_TEST_ROWS = say("Here the test rows are those of the new file.")
NO_NEW_FILE = say(
    "The new file is no longer loaded: links do not include it, and reloading the page clears it."
    " Upload it again under “Score another file”."
)


def _evaluation_blocks(study: AnyStudy, table: Table, fitted: PageModel[Any]) -> Iterator[Block]:
    yield Words(sentences(*evaluation_notes(study, fitted.model, table)))
    if not isinstance(study, Study):
        return
    try:
        outcomes = outcomes_in(study, table)
    except DataError:  # the notes have said why
        return
    if outcomes and len(outcomes.y):
        tested = with_new_test_rows(study, scored_by(study, fitted.model, table), outcomes)
        # As the tab first opens, since its own controls are not here.
        settings = tested.settings.changed({each: each.default for each in JUDGING})
        blocks = evaluation_view(replace(tested, settings=settings), [fitted])
        whose = Words(NOTHING if study.trained else AS_TEST_ROWS)
        yield Folded(say("Evaluation on the new file"), [whose, *blocks])


def scorer_of(study: AnyStudy, models: list[PageModel[Any]]) -> PageModel[Any]:
    return next((each for each in models if each.json_key == study.settings[SCORER]), models[0])


def scorer_menu(study: AnyStudy, models: list[PageModel[Any]]) -> Iterator[Control]:
    if len(models) > 1:
        titles = {each.json_key: each.title for each in models}
        bound = bind(SCORER, scorer_of(study, models).json_key)
        yield Menu(bound, list(titles), titles.__getitem__)


def predictions_tab(models: Models) -> Tab[AnyStudy]:
    return Tab(
        label=say("Predictions"),
        view=partial(_view, models),
        needs="rows",
        controls=partial(_controls, models),
        settings=(LISTED, RANKING, SCORER, S.SHOWN_CLASS),
        takes_new_file=True,
    )


def _controls(models: Models, study: AnyStudy) -> Iterator[Control]:
    # The link keeps what was asked for, so that it can say when the new file is not here.
    bound = replace(bind(LISTED, listed_source(study)), setting=None)
    yield Menu(bound, sources_of(study), LISTED.describe)
    yield usual(study.settings, RANKING)
    yield from scorer_menu(study, models(study))
    yield from class_menu(study)
    yield from threshold(study)


def _view(models: Models, study: AnyStudy) -> list[Block]:
    fitted = scorer_of(study, models(study))
    listing = listing_of(study, fitted.model, listed_source(study))
    first = listing.order(study.shown_class, study.settings[RANKING])[:MOST_LISTED]
    explain = partial(_explain, study, listing)

    def clicked(click: Click) -> Changes:
        return {} if click.item is None else explain(click.item)

    is_absent = study.settings[LISTED] == "new" and study.new_file is None
    scorer = say("Model: {model}.", model=fitted.title) if len(models(study)) > 1 else NOTHING
    return [
        Words(sentences(_lead(study, listing), scorer), "lead"),
        Charts(
            [leading_rows_figure(study, listing, first), spread_figure(study, listing)], clicked
        ),
        Words(say("Click a bar or a row number to explain that row's prediction."), "hint"),
        Words(NO_NEW_FILE if is_absent else NOTHING, "warning"),
        *_remarks(study, listing, fitted),
        listing_table(study, listing, first, explain),
        Words(FIRST_ROWS_ONLY if len(listing.row_numbers) > MOST_LISTED else NOTHING),
    ]


def _remarks(study: AnyStudy, listing: Listing, fitted: PageModel[Any]) -> Iterator[Block]:
    """Notes and scores for listed rows that the model did not learn from."""
    if listing.source == "unlabelled":
        yield from _on_cells(study, fitted, unlabelled_of(study).as_new_rows(study.data.features))
    elif listing.source == "new":
        yield from _on_cells(study, fitted, scored_by(study, fitted.model, listing.table).rows)
        yield from _evaluation_blocks(study, listing.table, fitted)
        yield Words(sentences(*reading_notes(study, listing.table)))


def _on_cells(study: AnyStudy, fitted: PageModel[Any], rows: NewRows) -> Iterator[Block]:
    if notes := list(cell_notes(study, fitted.model, rows)):
        yield Words(say("Check these values before you use the predictions:"), "warning")
        yield from (Words(note, "item") for note in notes)


def _explain(study: AnyStudy, listing: Listing, number: int) -> Changes:
    changes: dict[Any, Any] = {S.NEW_ROW if listing.source == "new" else S.ROW: number}
    if len(study.data.classes) > 2:
        changes[S.SHOWN_CLASS] = study.data.classes[study.shown_class]
    return changes | {S.TAB: "row"}


def _lead(study: AnyStudy, listing: Listing) -> Message:
    cases, label = listing.predicted_cases(study.threshold), study.shown_class
    values = {
        "label": quoted(study.data.titles[label]),
        "count": int(cases[label]),
        "rows": _counted_rows(study, listing, int(cases.sum())),
        "share": percent(float(cases[label] / cases.sum())),
    }
    if len(cases) > 2:
        return say(
            "{label} is the likeliest class for {count:,} of the {rows} ({share}).", **values
        )
    return say(
        "At the threshold {threshold:g}, the model predicts {label} for {count:,} of the {rows}"
        " ({share}).",
        threshold=study.threshold,
        **values,
    )


def _counted_rows(study: AnyStudy, listing: Listing, count: int) -> Message:
    if listing.source == "new" and study.new_file:
        file = quoted(study.new_file.file.name, 40)
        return say_count("{count:,} row of {file}", "{count:,} rows of {file}", count, file=file)
    if listing.source == "unlabelled":
        return say_count(
            "{count:,} row with a missing outcome", "{count:,} rows with a missing outcome", count
        )
    if listing.source == "test":
        return say_count("{count:,} test row", "{count:,} test rows", count)
    return say_count("{count:,} row in use", "{count:,} rows in use", count)
