"""Warnings about a linear model's estimates, buttons that act on them, and diagnostic tables."""

from collections.abc import Iterator

import numpy as np

from logitlab.features.linear.coefficients.cautions import (
    FEWEST_EVENTS,
    EventShortage,
    Inflation,
    collinear,
    event_shortage,
    few_groups,
    inflations,
    influence,
    informative_blanks_of,
)
from logitlab.features.linear.coefficients.term_tests import ChiSquareTest, term_tests
from logitlab.features.linear.model import LinearModel
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Folded, Words
from logitlab.kit.controls import Button
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.text import counts
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import NOTHING, Message, say, say_count, sentences, verbatim
from logitlab.text.numbers import fixed, numeral, p_value, percent
from logitlab.text.table import Cell, TextTable


def cautions(data: Dataset, model: LinearModel) -> Iterator[Message]:
    if blank_warning := _blank_warning(data):
        yield blank_warning
    if groups := few_groups(data, model):
        yield say(
            "There are too few groups ({groups:,}) for cluster-robust standard errors: intervals"
            " tend to be too narrow, and p-values too small.",
            groups=groups,
        )
    if inflated := collinear(data, model):
        worst, *others = inflated
        warning = say(
            "{column} is collinear with other predictors (variance inflation factor {value}), so"
            " they can all look unimportant when they are not. Leave out one of them, or add a"
            " ridge penalty.",
            column=quoted(worst.column),
            value=fixed(worst.value, 1),
        )
        yield sentences(warning, _also_affected([each.column for each in others]))
    if shortage := event_shortage(data, model):
        yield _shortage_warning(data, shortage, is_penalised=bool(model.remedy))
    if (influential := influence(data, model)).influential_cases:
        yield sentences(
            say_count(
                "{count:,} row is influential: leaving it out moves an estimate or a prediction"
                " by more than a standard error.",
                "{count:,} rows are influential: leaving out any one of them moves an estimate or"
                " a prediction by more than a standard error.",
                influential.influential_cases,
            ),
            say_count(
                "Check row {rows} for mistakes, and see whether your conclusions hold without it.",
                "Check rows {rows} for mistakes first, and see whether your conclusions hold"
                " without them.",
                len(influential.numbers),
                rows=joined(map(str, influential.numbers)),
            ),
        )


def collinearity_pointer(inflation: Inflation) -> Message:
    """A short warning for other tabs that show the column's effect."""
    return say(
        "{column} is collinear with other predictors, so their separate effects are unreliable."
        " See the linear model's Coefficients.",
        column=quoted(inflation.column),
    )


def worst_collinearity(data: Dataset, model: LinearModel) -> list[Words]:
    """The pointer for the most collinear column, if there is one."""
    return [Words(collinearity_pointer(each), "warning") for each in collinear(data, model)[:1]]


def _blank_warning(data: Dataset) -> Message:
    if not (blanks := informative_blanks_of(data)):
        return NOTHING
    first, *others = blanks
    finding = say(
        "Missing values in {column} are related to the outcome: {label} is {blank} of the rows"
        " where it is missing, and {measured} of the others ({p}). Check whether the outcome is"
        " the reason that they are missing. If so, the scores are too good.",
        column=quoted(data.features[first.feature].name),
        label=quoted(data.titles[first.label]),
        blank=percent(first.blank_rate),
        measured=percent(first.measured_rate),
        p=p_statement(first.p),
    )
    return sentences(finding, _also_affected([data.features[each.feature].name for each in others]))


def _also_affected(columns: list[str]) -> Message:
    return say("Also affected: {columns}.", columns=listed(columns)) if columns else NOTHING


def p_statement(p: float) -> str:
    written = p_value(p)
    return f"p {written}" if written.startswith("<") else f"p = {written}"


def _shortage_warning(data: Dataset, shortage: EventShortage, *, is_penalised: bool) -> Message:
    events, advice = counts.rows(shortage.events), say("Use fewer terms, more rows or a penalty.")
    if shortage.of_groups:
        events = say_count("{count:,} group", "{count:,} groups", shortage.events)
        advice = say("Use fewer terms or more groups.")
    elif is_penalised:
        advice = say("Use fewer terms or more rows.")
    finding = say(
        "Too few events: {label} has {events} for {terms}. With fewer than {fewest} per term, odds"
        " ratios tend to be too extreme.",
        label=quoted(data.titles[shortage.label]),
        events=events,
        terms=counts.terms(shortage.terms),
        fewest=FEWEST_EVENTS,
    )
    return sentences(finding, advice)


def remedy_buttons(study: Study, model: LinearModel) -> Iterator[Button]:
    yield from drop_collinear_button(study, model)
    if influence(study.data, model).influential_cases:
        yield _drop_rows_button(study, model)


def drop_collinear_button(study: Study, model: LinearModel) -> Iterator[Button]:
    chosen = study.settings.names(S.FEATURES)
    for worst in collinear(study.data, model)[:1]:
        if worst.column in chosen and len(chosen) > 1:
            yield Button(
                say("Leave out {column}", column=quoted(worst.column, 24)),
                {S.FEATURES: tuple(name for name in chosen if name != worst.column)},
                say("Refits without this predictor. You can add it back under Data."),
            )


def sensitivity_button(study: Study, model: LinearModel) -> Iterator[Button]:
    """A button to fit without the most influential rows, if no warning already offers one."""
    influential = influence(study.data, model)
    if influential.rows and not influential.influential_cases:
        yield _drop_rows_button(study, model)


def _drop_rows_button(study: Study, model: LinearModel) -> Button:
    influential = influence(study.data, model)
    numbers = list(map(str, influential.numbers))
    label = say_count(
        "Fit without the most influential row",
        "Fit without the {count} most influential rows",
        len(numbers),
    )
    if study.data.counts is not None:  # a counted row takes all its cases with it
        rows = np.flatnonzero(np.isin(study.data.row_numbers, influential.numbers))
        cases = say_count("{count:,} case", "{count:,} cases", study.data.cases(rows))
        label = verbatim("{label} ({cases})", label=label, cases=cases)
    return Button(
        label,
        {S.WITHOUT_ROWS: (*study.settings.names(S.WITHOUT_ROWS), *numbers)},
        say("Leaves out these rows of the file, until you undo it: {rows}.", rows=joined(numbers)),
    )


def diagnostics_fold(data: Dataset, model: LinearModel) -> Folded:
    blocks = [*_column_blocks(data, model), *_row_blocks(data, model)]
    return Folded(say("Tests, collinearity and influential rows"), blocks)


def _column_blocks(data: Dataset, model: LinearModel) -> Iterator[Block]:
    tests = term_tests(data, model)
    rows = [[name, *_test_cells(test)] for name, test in tests.by_name.items()]
    if tests.whole:
        rows.append([say("Whole model"), *_test_cells(tests.whole)])
    if rows:
        kind = say("Wald test") if tests.is_wald else say("Likelihood-ratio test")
        yield TextTable([kind, "χ²", say("Degrees of freedom"), say("p-value")], rows)
    if factors := inflations(data, model):
        yield TextTable(
            [say("Predictor"), say("Variance inflation factor"), say("VIF per term")],
            [[each.column, fixed(each.value, 2), fixed(each.per_term, 2)] for each in factors],
        )
        yield Words(
            say(
                "The variance inflation factor (VIF) measures collinearity: 1 is none, and 10 or"
                " more per term is high. Interactions are left out of it."
            ),
            "small",
        )
    elif model.options.lam:
        yield Words(say("Collinearity is not measured under a penalty."), "small")


def _test_cells(test: ChiSquareTest) -> list[Cell]:
    return [fixed(test.statistic, 3), test.df, p_value(test.p)]


def _row_blocks(data: Dataset, model: LinearModel) -> Iterator[Block]:
    if not (rows := influence(data, model).rows):
        text = say(
            "Influential rows are found only for an ordinary maximum-likelihood fit with standard"
            " errors."
        )
        yield Words(text, "small")
        return
    yield TextTable(
        [say("Row"), say("Class"), say("Influence (standard errors)")],
        [
            [numeral(str(row.number), row.number), data.classes[row.label], fixed(row.move, 2)]
            for row in rows
        ],
    )
    yield Words(
        say(
            "These are the most influential rows. Leaving out one case changes an estimate or"
            " prediction by up to about this many standard errors."
        ),
        "small",
    )
