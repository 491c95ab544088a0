"""The tabs that score both models: their surfaces, their differences and their curves."""

from collections.abc import Mapping
from functools import partial

from logitlab.errors import DataError
from logitlab.features.boosting.training import TrainingRun, run_of
from logitlab.features.compare.comparison import MODEL_TITLES, compared_models, differences_of
from logitlab.features.compare.differences import Difference, Measure
from logitlab.features.compare.differences_view import (
    CANNOT_COMPARE,
    READING_INTERVALS,
    difference_figure,
    difference_table,
    scoring_notes,
)
from logitlab.features.compare.rows_tab import CLICK_TO_EXPLAIN, explain_dispute
from logitlab.features.evaluation.evaluation_figure import curve_figures
from logitlab.features.evaluation.evaluation_tab import (
    CURVE_FIGURES,
    CURVE_NOTES,
    JUDGING,
    curve_cells,
    gains_and_value,
    judging_controls,
    judging_view,
)
from logitlab.features.evaluation.scores import curves
from logitlab.features.evaluation.scores_view import (
    WAITING,
    beats_guessing,
    how_scored,
    is_waiting,
    on_release,
)
from logitlab.features.surface.controls_view import surface_controls
from logitlab.features.surface.surface_view import (
    disagreement_sentence,
    model_surface,
    surface_caption,
)
from logitlab.kit import settings as S
from logitlab.kit.blocks import THREE_ABREAST, Block, Charts, OnlyOffline, Words, method_fold
from logitlab.kit.menus import class_menu, threshold
from logitlab.kit.page import Tab, models_of
from logitlab.kit.study import Study
from logitlab.preparing.splitting import PART_ROWS
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import number
from logitlab.text.table import TextTable


def _surfaces(study: Study) -> list[Block]:
    models = compared_models(study)
    figures = [model_surface(study, *each) for each in zip(models, MODEL_TITLES, strict=True)]
    picture = Charts(figures, partial(explain_dispute, study))
    hint, caption = Words(CLICK_TO_EXPLAIN, "hint"), surface_caption(study.plane, *models)
    if is_waiting(study, *models):
        return [Words(WAITING, "lead"), picture, hint, *method_fold(caption)]
    differences = differences_of(study)
    disagree = disagreement_sentence(study, *models)
    return [
        Words(verdict(study), "lead"),
        picture,
        hint,
        Words(sentences(disagree, _rows_learnt_from(run_of(study)))),
        *_table(differences),
        *method_fold(caption, scoring_notes(study.data) if differences else NOTHING),
    ]


def verdict(study: Study) -> Message:
    """Says which model predicts the held-out rows better, if either clearly does."""
    if not (differences := differences_of(study)):
        return CANNOT_COMPARE
    if beats_guessing(study, *compared_models(study)):
        return _winner(study, differences)
    return sentences(
        say("Neither model has a lower log loss than guessing."), _winner(study, differences)
    )


def _winner(study: Study, differences: Mapping[Measure, Difference]) -> Message:
    """Says which model has the lower log loss, a score that needs no threshold."""
    loss, rows = differences["log loss"], PART_ROWS[study.data.held_out]
    sign = -1 if loss.winner == 0 else 1
    low, high = sorted(sign * end for end in loss.gain.interval or [loss.gain.value] * 2)
    gap = {"rows": rows, "low": number(low, 2), "high": number(high, 2)}
    if loss.winner is None:
        return say(
            "Neither model is clearly better on the {rows}: the difference in log loss has a 95%"
            " interval of {low} to {high}.",
            **gap,
        )
    if loss.winner == 1:
        return say(
            "The trees predict the {rows} better: their log loss is lower by {gain} (95% interval"
            " {low} to {high}).",
            gain=number(loss.gain.value, 2),
            **gap,
        )
    return say(
        "The linear model predicts the {rows} better: its log loss is lower by {gain} (95%"
        " interval {low} to {high}).",
        gain=number(-loss.gain.value, 2),
        **gap,
    )


def _rows_learnt_from(run: TrainingRun) -> Message:
    if not run.grown.watched.cases:
        return NOTHING
    return say(
        "The linear model is fitted to all {training:,} training rows. The trees use {growing:,},"
        " because the rest are set aside for early stopping.",
        training=run.data.training_cases,
        growing=run.grown.cases,
    )


def _scores(study: Study) -> list[Block]:
    differences = differences_of(study)
    if not differences:
        raise DataError(CANNOT_COMPARE)
    directions = say("← linear model better · trees better →")
    return [
        Words(verdict(study), "lead"),
        Charts([difference_figure(study.data, differences, directions)]),
        Words(READING_INTERVALS, "small"),
        *_table(differences),
        *method_fold(scoring_notes(study.data)),
    ]


def _table(differences: Mapping[Measure, Difference]) -> list[Block]:
    advantage = say("The trees' advantage (95% interval)")
    return difference_table(differences, MODEL_TITLES, advantage)


def _roc_and_calibration(study: Study) -> list[Block]:
    data, part, label = study.data, study.data.held_out, study.shown_class
    if part == "training":
        raise DataError(CANNOT_COMPARE)
    by_model = {each.title: curves(data, each.model, part, label) for each in models_of(study)}
    name = quoted(data.titles[label])
    if not all(by_model.values()):
        raise DataError(
            say(
                "The {rows} have no {label} cases, so there are no curves to show.",
                rows=PART_ROWS[part],
                label=name,
            )
        )
    lead = say(
        "For {label}: the model with the higher ROC curve ranks the rows better, and the one"
        " nearer the calibration diagonal gives more reliable probabilities.",
        label=name,
    )
    by_measure = zip(
        CURVE_FIGURES, *(curve_cells(line) for (line,) in by_model.values()), strict=True
    )
    return [
        Words(lead, "lead"),
        Charts(curve_figures(by_model, data, part), narrowest=THREE_ABREAST),
        TextTable([say("With 95% intervals"), *by_model], list(map(list, by_measure))),
        *method_fold(how_scored(data), *CURVE_NOTES),
    ]


def _curves_view(study: Study) -> list[Block]:
    blocks = _roc_and_calibration(study)
    if study.settings[S.TAB] == "scores":  # a report then has that tab, with these in it
        return blocks
    return [*blocks, OnlyOffline(lambda: gains_and_value(study, models_of(study)))]


SURFACES_TAB = Tab[Study](
    label=say("Surfaces"),
    view=_surfaces,
    controls=lambda study: [*surface_controls(study), *threshold(study)],
    place_in_report=1,
)
SCORES_TAB = Tab[Study](
    label=say("Scores"),
    view=on_release(lambda study: judging_view(study, models_of(study), _scores)),
    controls=judging_controls,
    settings=JUDGING,
)
CURVES_TAB = Tab[Study](
    label=say("ROC and calibration"),
    view=on_release(_curves_view),
    controls=class_menu,
    settings=(S.SHOWN_CLASS,),
    ignores=(S.THRESHOLD,),
    place_in_report=2,
)
