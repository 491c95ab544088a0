"""Warnings about a linear model's estimates, buttons that act on them, and diagnostic tables."""

from collections.abc import Iterator

import numpy as np

from logitlab.features.linear.coefficients.cautions import (
    FEWEST_EVENTS,
    EventShortage,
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
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import NOTHING, Message, say, say_count, sentences, verbatim
from logitlab.text.numbers import fixed, p_value, percent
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
            "{column} largely repeats what other features say (variance inflation factor"
            " {value}), so it and they can look irrelevant when they are not. Leave out one of"
            " them, or add a ridge penalty.",
            column=quoted(worst.column),
            value=fixed(worst.value, 1),
        )
        yield sentences(warning, _also_affected([each.column for each in others]))
    if shortage := event_shortage(data, model):
        lack = _shortage_sentence(data, shortage)
        if shortage.of_groups:
            yield sentences(lack, say("Use fewer terms or more groups."))
        elif model.remedy:  # which is a penalty already
            yield sentences(lack, say("Use fewer terms or more rows."))
        else:
            yield sentences(lack, say("Use fewer terms, more rows or a penalty."))
    if (influential := influence(data, model)).influential_cases:
        yield sentences(
            say_count(
                "{count:,} row moves the fit by more than a standard error on its own.",
                "{count:,} rows each move the fit by more than a standard error.",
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


def _blank_warning(data: Dataset) -> Message:
    if not (blanks := informative_blanks_of(data)):
        return NOTHING
    first, *others = blanks
    finding = say(
        "Being blank in {column} goes with the target: {label} is {blank} of the rows where it is"
        " blank, and {measured} of the others ({p}). Find out why it is blank, and whether that"
        " is known before the outcome.",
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


def _shortage_sentence(data: Dataset, shortage: EventShortage) -> Message:
    label = quoted(data.titles[shortage.label])
    values = {
        "label": label,
        "events": shortage.events,
        "terms": shortage.terms,
        "fewest": FEWEST_EVENTS,
    }
    if shortage.of_groups:
        return say(
            "There are too few groups of {label} ({events:,}) for the number of terms ({terms:,}):"
            " with under {fewest} for each term, odds ratios tend to be too extreme.",
            **values,
        )
    return say(
        "There are too few rows of {label} ({events:,}) for the number of terms ({terms:,}):"
        " with under {fewest} for each term, odds ratios tend to be too extreme.",
        **values,
    )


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
                say("Fits again without this feature. The data panel can bring it back."),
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
        cases = study.data.cases(
            np.flatnonzero(np.isin(study.data.row_numbers, influential.numbers))
        )
        label = verbatim(
            "{label} ({cases})",
            label=label,
            cases=say_count("{count:,} case", "{count:,} cases", cases),
        )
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
            [say("Feature"), say("Variance inflation factor"), say("For each term")],
            [[each.column, fixed(each.value, 2), fixed(each.per_term, 2)] for each in factors],
        )
        yield Words(
            say(
                "The factor says how many times other features multiply the variance of this one's"
                " estimates: 1 is not at all, and 10 for each term is much. Products of features"
                " are set aside."
            ),
            "small",
        )
    elif model.options.lam:
        yield Words(
            say("Under a penalty, collinearity is not measured: the penalty restrains it."), "small"
        )


def _test_cells(test: ChiSquareTest) -> list[Cell]:
    return [fixed(test.statistic, 3), test.df, p_value(test.p)]


def _row_blocks(data: Dataset, model: LinearModel) -> Iterator[Block]:
    if not (rows := influence(data, model).rows):
        text = say(
            "The influence of single rows is measured only for a plain maximum-likelihood fit with"
            " standard errors."
        )
        yield Words(text, "small")
        return
    yield TextTable(
        [say("Row"), say("Class"), say("Moves the fit by")],
        [[str(row.number), data.classes[row.label], fixed(row.move, 2)] for row in rows],
    )
    yield Words(
        say(
            "These rows move the fit most: without one case of such a row, an estimate or"
            " prediction changes by up to about that many standard errors."
        ),
        "small",
    )
