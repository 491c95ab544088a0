"""The Evaluation tab's scores, and the switch to gains and value that Compare has too."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from core import metrics
from core.rows import Estimate
from logitlab.features.evaluation.evaluation_figure import confusion_figure, curve_figures
from logitlab.features.evaluation.gains_view import gains_controls, gains_view
from logitlab.features.evaluation.scores import (
    MOST_CURVES,
    Curves,
    Score,
    curves,
    majority_score,
    score,
    scores,
)
from logitlab.features.evaluation.scores_view import (
    BALANCED,
    TOO_FEW,
    View,
    accuracy_sentence,
    held_out_accuracy,
    how_scored,
    on_release,
    rows_heading,
)
from logitlab.features.evaluation.settings import DECIDING, EVALUATION, JUDGED_BY
from logitlab.features.evaluation.thresholds import asks_for_value
from logitlab.features.evaluation.thresholds_view import (
    Models,
    capacity_sentence,
    gains_headline,
    judged_ranking,
    judged_rows,
    outcome,
)
from logitlab.features.evaluation.value_view import value_controls, value_view
from logitlab.features.evaluation.worst_groups_view import WORST_GROUPS_NOTE, worst_groups_blocks
from logitlab.kit import settings as S
from logitlab.kit.blocks import (
    THREE_ABREAST,
    Block,
    Charts,
    OnlyOffline,
    Words,
    method_fold,
    split_after_first_row,
)
from logitlab.kit.controls import Control, Segments, bind, usual
from logitlab.kit.menus import threshold
from logitlab.kit.page import Tab, models_of
from logitlab.kit.page_model import PageModel
from logitlab.kit.study import Study
from logitlab.preparing.dataset import REST, Dataset
from logitlab.preparing.splitting import PART_ROWS, PART_TITLES
from logitlab.text.formula import formula
from logitlab.text.lists import joined, quoted
from logitlab.text.message import NOTHING, Message, as_figure, say, sentences
from logitlab.text.numbers import UNDEFINED, fixed, percent, tallied
from logitlab.text.table import Cell, TextTable

JUDGING = (*DECIDING, S.FOLDS, S.SHOWN_CLASS)
NEEDS_TWO_CLASSES = say(
    "Value needs two classes, because it depends on a threshold. Use the Logistic page, which"
    " compares one class with the rest."
)
MAJORITY = say("Majority baseline")
SCORING = (S.THRESHOLD, S.BALANCE)
PER_CLASS = {
    metrics.precision: (say("Precision"), formula("TP / (TP + FP)")),
    metrics.recall: (say("Recall (sensitivity)"), formula("TP / (TP + FN)")),
    metrics.specificity: (say("Specificity"), formula("TN / (TN + FP)")),
    metrics.f1: (say("F1"), formula("2·TP / (2·TP + FP + FN)")),
}
CURVE_FIGURES = (say("AUC"), say("Calibration slope"), say("Calibration intercept"))
CURVE_NOTES = (
    say(
        "The AUC (area under the ROC curve) is the chance that a random positive row gets a higher"
        " probability than a random negative one. In cross-validation, rows are compared within"
        " their fold. The interval uses DeLong's method."
    ),
    say(
        "The calibration curve groups rows by predicted probability. On the diagonal, a prediction"
        " of 70% comes true 70% of the time. The error bars are 95% Wilson intervals."
    ),
    say(
        "A calibration slope below 1 means that the probabilities are too extreme, and above 1 not"
        " extreme enough. An intercept below 0 means that they are too high on average, and above"
        " 0 too low."
    ),
    say(
        "The intervals cover sampling variation in the scored rows, allowing for any groups and"
        " weights. They do not cover variation from training on other rows."
    ),
)


def _offered(study: Study) -> list[str]:
    """The parts that can be shown. Gains and value need held-out rows, and value two classes."""
    if study.data.held_out == "training":
        return ["scores"]
    return list(EVALUATION.options) if len(study.data.classes) == 2 else ["scores", "gains"]


def _open_part(study: Study) -> str:
    asked, offered = study.settings[EVALUATION], _offered(study)
    return asked if asked in offered else offered[-1]


def judging_controls(study: Study) -> Iterator[Control]:
    shown = _open_part(study)
    if len(offered := _offered(study)) > 1:
        yield Segments(bind(EVALUATION, shown), offered, EVALUATION.describe)
    yield from threshold(study)
    if shown == "gains":
        yield from gains_controls(study)
    elif shown == "value":
        yield from value_controls(study)


def judging_view(study: Study, models: Models, scores: View) -> list[Block]:
    """The open part: gains, value or these `scores`. A report gets the other parts too."""
    shown = _open_part(study)
    others = OnlyOffline(lambda: gains_and_value(study, models, without=shown))
    if shown == "scores":
        return [*scores(study), others]
    if shown == "gains" and (why_not := _why_no_gains(study, models)):
        return [*_with_warning(scores(study), why_not), others]
    blocks = value_view(study, models) if shown == "value" else _gains(study, models)
    return [*blocks, others, OnlyOffline(lambda: [_heading("scores"), *scores(study)])]


def _with_warning(blocks: list[Block], warning: Message) -> list[Block]:
    lead, picture, *rest = blocks
    return [lead, picture, Words(warning, "warning"), *rest]


def gains_and_value(study: Study, models: Models, without: str = "") -> list[Block]:
    """The gains and value for a report. Value needs folds, so it comes only if asked for."""
    blocks: list[Block] = []
    if without != "gains" and "gains" in _offered(study) and not _why_no_gains(study, models):
        blocks += [_heading("gains"), *_gains(study, models)]
    if without != "value" and "value" in _offered(study) and asks_for_value(study.settings):
        blocks += [_heading("value"), *value_view(study, models)]
    return blocks


def _heading(name: str) -> Words:
    return Words(JUDGED_BY[name], "heading")


def _gains(study: Study, models: Models) -> list[Block]:
    blocks = gains_view(study, models)
    if study.settings[EVALUATION] == "value" and "value" not in _offered(study):
        return _with_warning(blocks, NEEDS_TWO_CLASSES)
    return blocks


def _why_no_gains(study: Study, models: Models) -> Message | None:
    ranked = judged_ranking(study, models[0].model)
    values = {"rows": judged_rows(study), "outcome": outcome(study)}
    if not ranked.positives:
        return say("The {rows} have no {outcome} cases, so there are no gains to show.", **values)
    if not ranked.negatives:
        return say("All the {rows} are {outcome}, so there are no gains to show.", **values)
    return None


def evaluation_view(study: Study, models: Models) -> list[Block]:
    return judging_view(study, models, partial(_scores_view, models=models))


def _scores_view(study: Study, models: Models) -> list[Block]:
    data, balanced = study.data, BALANCED if study.settings[S.BALANCE] else NOTHING
    blocks: list[Block] = [
        Words(_verdict(study, models), "lead"),
        *_matrices(study, models),
        Words(_matrix_key(data), "small"),
        Words(sentences(balanced, capacity_sentence(study))),
    ]
    for fitted in models:
        if len(models) > 1:
            blocks += [Words(fitted.title, "heading"), Words(gains_headline(study, fitted.model))]
        blocks += _one_model(study, fitted)
    notes = [_baseline(data), _averaging(data), *CURVE_NOTES]
    if data.held_out != "training":
        blocks += worst_groups_blocks(study, models)
        notes = [how_scored(data), *notes, WORST_GROUPS_NOTE]
    return [*blocks, *method_fold(*notes)]


def _baseline(data: Dataset) -> Message:
    if not data.is_for_training:
        return say(
            "“{majority}” always predicts the most common class. Its log loss and Brier score use"
            " the class proportions as probabilities.",
            majority=MAJORITY,
        )
    return say(
        "“{majority}” always predicts the most common class. Its log loss and Brier score use the"
        " class proportions of the training rows as probabilities.",
        majority=MAJORITY,
    )


def _verdict(study: Study, models: Models) -> Message:
    if study.data.held_out == "training":
        return TOO_FEW
    if len(models) == 1:
        model = models[0].model
        return sentences(accuracy_sentence(study, model), gains_headline(study, model))
    each = (
        say("{share} for {model}", share=held_out_accuracy(study, fitted.model), model=fitted.title)
        for fitted in models
    )
    return say(
        "On the {rows}, accuracy is {accuracies}; always guessing the majority gets {guess}.",
        rows=PART_ROWS[study.data.held_out],
        accuracies=joined(each),
        guess=percent(majority_score(study.data).accuracy.value),
    )


def _matrices(study: Study, models: Models) -> list[Charts]:
    """Each model's confusion matrix on the held-out rows."""
    data, part, figures = study.data, study.data.held_out, []
    names = data.titles if REST in data.class_numbers else data.classes
    for fitted in models:
        chart = fitted.title if len(models) > 1 else say("Confusion matrix")
        title = (
            chart if part == "all" else say("{chart}, {rows}", chart=chart, rows=PART_ROWS[part])
        )
        confusion = score(data, fitted.model, part, study.threshold).confusion
        figures.append(confusion_figure(names, confusion, title))
    return split_after_first_row(figures, narrowest=max(320, 16 * len(data.classes)))


def _one_model(study: Study, fitted: PageModel[Any]) -> Iterator[Block]:
    data, model, part = study.data, fitted.model, study.data.held_out
    found = scores(data, model, study.threshold)
    lines = curves(data, model, part)
    named = {PART_TITLES[each]: one for each, one in reversed(found.items())}
    yield _score_table(named | {MAJORITY: majority_score(data)})
    if len(data.classes) > 2:
        yield _class_table(data, found[part])
    if not lines:
        return
    figures = curve_figures({fitted.title: lines}, data, part, found[part])
    if len(data.classes) == 2:
        (line,) = lines
        yield Words(sentences(_area_sentence(line, PART_ROWS[part]), _calibration_sentence(line)))
    yield Charts(figures, narrowest=THREE_ABREAST)
    if len(data.classes) > 2:
        rows = [[data.titles[line.label], *curve_cells(line)] for line in lines]
        yield TextTable([say("With 95% intervals"), *CURVE_FIGURES], rows)


def curve_cells(line: Curves) -> list[Cell]:
    """A curve's figures with their intervals, in the order of `CURVE_FIGURES`."""
    area, found = _interval_cell(line.auc, line.auc_interval, 3), line.calibration
    return [area, with_interval(found.slope), with_interval(found.intercept)]


def _calibration_sentence(line: Curves) -> Message:
    _, slope, intercept = curve_cells(line)
    return say(
        "The calibration slope is {slope} and the intercept {intercept}, where 1 and 0 are ideal.",
        slope=slope or UNDEFINED,
        intercept=intercept,
    )


def with_interval(estimate: Estimate | None, decimals: int = 2) -> Cell:
    return _interval_cell(estimate.value, estimate.interval, decimals) if estimate else None


def _interval_cell(value: float, interval: tuple[float, float] | None, decimals: int) -> Cell:
    if interval is None:
        return fixed(value, decimals)
    middle, low, high = (fixed(each, decimals) for each in (value, *interval))
    return as_figure(say("{value} ({low} to {high})", value=middle, low=low, high=high))


def _area_sentence(line: Curves, rows: Message) -> Message:
    if line.auc_interval is None:
        return say(
            "The AUC on the {rows} is {area:.3f}. There is no confidence interval, because the"
            " predictions are constant or separate the classes perfectly, or a class is too small.",
            rows=rows,
            area=line.auc,
        )
    low, high = line.auc_interval
    return say(
        "The AUC (area under the ROC curve) on the {rows} is {area:.3f}, with a 95% interval of"
        " {interval}.",
        rows=rows,
        area=line.auc,
        interval=say("{low:.3f} to {high:.3f}", low=low, high=high),
    )


def _matrix_key(data: Dataset) -> Message:
    if len(data.classes) > 2:
        return NOTHING
    return say(
        "Positive means {positive}. TP and FP are true and false positives; TN and FN are true and"
        " false negatives.",
        positive=quoted(data.titles[1], 30),
    )


def _averaging(data: Dataset) -> Message:
    if len(data.classes) == 2:
        return NOTHING
    averages = say(
        "The table by class scores each class against the rest, on the {rows}. In the averages, an"
        " undefined score counts as 0, as in scikit-learn.",
        rows=PART_ROWS[data.held_out],
    )
    cut = say("Curves are drawn for the {most} most common classes.", most=MOST_CURVES)
    return sentences(averages, cut) if len(data.classes) > MOST_CURVES else averages


def _written(fraction: metrics.Fraction) -> Message:
    counted = {"part": tallied(fraction.numerator), "whole": tallied(fraction.denominator)}
    return as_figure(
        formula("{part} / {whole} = {value}", value=percent(fraction.value), **counted)
    )


def _score_table(found: dict[Message, Score]) -> TextTable:
    parts = list(found.values())
    rows: list[list[Cell]] = [
        [
            say("Accuracy"),
            formula("{right} / {all}", right=say("correct"), all=say("all")),
            *(_written(part.accuracy) for part in parts),
        ]
    ]
    for metric, (name, rule) in PER_CLASS.items():
        by_class = [part.per_class(metric) for part in parts]
        if len(parts[0].confusion) == 2:
            rows.append([name, rule, *(_written(positive) for _, positive in by_class)])
        else:
            macro = say("{score}, macro", score=name), say("mean of {formula}", formula=rule)
            rows.append([*macro, *(percent(metrics.average(each)) for each in by_class)])
    losses = (fixed(part.log_loss, 4) for part in parts)
    rows.append([say("Log loss"), say("mean of −log p(actual class)"), *losses])
    squared = say("mean of (p − y)²") if len(parts[0].confusion) == 2 else say("mean of Σ(p − y)²")
    rows.append([say("Brier score"), squared, *(fixed(part.brier, 4) for part in parts)])
    return TextTable([say("Score"), say("Formula"), *found], rows)


def _class_table(data: Dataset, found: Score) -> TextTable:
    columns = [found.per_class(metric) for metric in PER_CLASS]
    support = found.confusion.sum(axis=1)
    rows: list[list[Cell]] = [
        [name, *(_written(column[k]) for column in columns), tallied(support[k])]
        for k, name in enumerate(data.classes)
    ]
    for title, weights in ((say("Macro average"), None), (say("Weighted average"), support)):
        averages = (percent(metrics.average(column, weights)) for column in columns)
        rows.append([title, *averages, tallied(support.sum())])
    names = (name for name, _ in PER_CLASS.values())
    return TextTable([say("Class"), *names, rows_heading(data)], rows)


def _controls(study: Study) -> Iterator[Control]:
    yield from judging_controls(study)
    if study.data.is_for_training:
        yield usual(study.settings, S.BALANCE)


EVALUATION_TAB = Tab[Study](
    label=say("Evaluation"),
    view=on_release(lambda study: evaluation_view(study, models_of(study))),
    controls=_controls,
    settings=JUDGING,
    place_in_report=9,
)
