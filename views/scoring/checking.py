"""The new rows' predictions against their target, by the Evaluation tab's own view."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from analysis.scoring.outcomes import outcomes_in, with_new_test_rows
from analysis.scoring.training import scored_by
from analysis.study import Study
from data.errors import DataError
from data.table import Table
from text.message import NOTHING, say, sentences
from views.blocks import Block, Folded, Words
from views.common.evaluation import evaluation_tab
from views.fitted import Fitted
from views.scoring.notes import evaluation_notes

AS_TEST_ROWS = say("Here the test rows are those of the new file.")


def checking_blocks(study: Study, table: Table, fitted: Fitted[Any]) -> Iterator[Block]:
    yield Words(sentences(*evaluation_notes(study, fitted.model, table)))
    outcomes = None
    with suppress(DataError):  # the notes have said why
        outcomes = outcomes_in(study, table)
    if outcomes and len(outcomes.y):
        tested = with_new_test_rows(study, scored_by(study, fitted.model, table), outcomes)
        tab = evaluation_tab(lambda _: [fitted])
        # As the tab first opens, since its own controls are not here.
        settings = tested.settings.changed({each: each.default for each in tab.settings})
        blocks = tab.view(replace(tested, settings=settings))
        whose = Words(NOTHING if study.opened else AS_TEST_ROWS)
        yield Folded(say("Evaluation on the new file"), [whose, *blocks])
