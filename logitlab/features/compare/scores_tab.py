"""The tabs that score both models: their surfaces, their differences and their curves."""

from collections.abc import Mapping
from functools import partial

import plotly.graph_objects as go

from logitlab.errors import DataError
from logitlab.features.boosting.training import TrainingRun, run_of
from logitlab.features.compare.comparison import (
    KINDS,
    Difference,
    Measure,
    compared_models,
    differences_of,
)
from logitlab.features.compare.rows_tab import CLICK_TO_EXPLAIN, MODEL_TITLES, explain_dispute
from logitlab.features.evaluation.evaluation_figure import MODEL_STYLES, curve_figures
from logitlab.features.evaluation.evaluation_tab import (
    CURVE_FIGURES,
    CURVE_NOTES,
    JUDGING,
    curve_cells,
    gains_and_value,
    judging_controls,
    judging_view,
    with_interval,
)
from logitlab.features.evaluation.scores import MOST_CURVES, curves
from logitlab.features.evaluation.scores_view import (
    WAITING,
    beats_guessing,
    how_scored,
    is_waiting,
    on_release,
)
from logitlab.features.evaluation.thresholds_view import ModelsOf
from logitlab.features.surface.controls_view import surface_controls
from logitlab.features.surface.surface_view import (
    disagreement_sentence,
    model_surface,
    surface_caption,
)
from logitlab.kit import settings as S
from logitlab.kit.blocks import THREE_ABREAST, Block, Charts, OnlyOffline, Words, method_fold
from logitlab.kit.charts.theme import MUTED, axis, dots, figure, line, named_axis
from logitlab.kit.menus import class_menu, threshold
from logitlab.kit.page import Tab
from logitlab.kit.study import Study
from logitlab.preparing.splitting import PART_ROWS
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import fixed, number
from logitlab.text.table import Cell, TextTable

MEASURES: dict[Measure, Message] = {
    "log loss": say("Log loss"),
    "Brier score": say("Brier score"),
    "ROC area": say("AUC"),
    "accuracy": say("Accuracy"),
}
CANNOT_COMPARE = say("Too few rows or groups are held out to compare the models.")


def _difference_figure(differences: Mapping[Measure, Difference], title: Message) -> go.Figure:
    """Each measure's paired difference with its interval, in the winner's colour."""
    looks = dict(zip(KINDS, MODEL_STYLES, strict=True))
    traces, extent = [], 0.01
    for place, each in enumerate(differences.values()):
        colour, symbol = looks[each.winner] if each.winner else (MUTED, "diamond")
        ends = each.gain.interval or (each.gain.value, each.gain.value)
        extent = max(extent, *map(abs, ends))
        traces += [
            line(ends, [place, place], colour=colour, width=2.5, hoverinfo="skip"),
            dots([each.gain.value], [place], colour=colour, symbol=symbol, hoverinfo="x"),
        ]
    span = [len(differences) - 0.5, -0.5]
    even = line([0, 0], span, colour=MUTED, dash="dot", width=1, hoverinfo="skip")
    across = axis(
        say("← linear model better · trees better →"), range=[-1.1 * extent, 1.1 * extent]
    )
    names = named_axis(say("Score"), [MEASURES[each] for each in differences], 110, range=span)
    return figure([even, *traces], across, names, title, height=320)


def _surfaces(study: Study) -> list[Block]:
    models = compared_models(study)
    figures = [model_surface(study, model, MODEL_TITLES[kind]) for kind, model in models.items()]
    picture = Charts(figures, partial(explain_dispute, study))
    hint, caption = Words(CLICK_TO_EXPLAIN, "hint"), surface_caption(study.plane, *models.values())
    if is_waiting(study, *models.values()):
        return [Words(WAITING, "lead"), picture, hint, *method_fold(caption)]
    differences = differences_of(study)
    disagree = disagreement_sentence(study, models["linear"], models["trees"])
    return [
        Words(_verdict(study, differences), "lead"),
        picture,
        hint,
        Words(sentences(disagree, _rows_learnt_from(run_of(study)))),
        *_table(differences),
        *method_fold(caption, _scoring_notes(study) if differences else NOTHING),
    ]


def _verdict(study: Study, differences: Mapping[Measure, Difference]) -> Message:
    if not differences:
        return CANNOT_COMPARE
    if beats_guessing(study, *compared_models(study).values()):
        return _winner(study, differences)
    return sentences(
        say("Neither model has a lower log loss than guessing."), _winner(study, differences)
    )


def _winner(study: Study, differences: Mapping[Measure, Difference]) -> Message:
    """Says which model has the lower log loss, a score that needs no threshold."""
    loss, rows = differences["log loss"], PART_ROWS[study.data.held_out]
    sign = -1 if loss.winner == "linear" else 1
    low, high = sorted(sign * end for end in loss.gain.interval or [loss.gain.value] * 2)
    gap = {"rows": rows, "low": number(low, 2), "high": number(high, 2)}
    if loss.winner is None:
        return say(
            "Neither model is clearly better on the {rows}: the difference in log loss has a 95%"
            " interval of {low} to {high}.",
            **gap,
        )
    if loss.winner == "trees":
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
    title = say("Differences on the {rows}", rows=PART_ROWS[study.data.held_out])
    reading = say(
        "Each line is a 95% interval of the paired difference. If it crosses 0, neither model is"
        " clearly better."
    )
    return [
        Words(_verdict(study, differences), "lead"),
        Charts([_difference_figure(differences, title)]),
        Words(reading, "small"),
        *_table(differences),
        *method_fold(_scoring_notes(study)),
    ]


def _table(differences: Mapping[Measure, Difference]) -> list[Block]:
    if not differences:
        return []
    lines: list[list[Cell]] = [
        [MEASURES[name], fixed(each.linear, 4), fixed(each.trees, 4), with_interval(each.gain, 4)]
        for name, each in differences.items()
    ]
    header = [say("Score"), *MODEL_TITLES.values(), say("The trees' advantage (95% interval)")]
    return [TextTable(header, lines)]


def _scoring_notes(study: Study) -> Message:
    notes = [how_scored(study.data)]
    if len(study.data.classes) > MOST_CURVES:
        notes.append(
            say("The AUC is the mean over the {most} most common classes.", most=MOST_CURVES)
        )
    elif len(study.data.classes) > 2:
        notes.append(say("The AUC is the mean over the classes."))
    return sentences(*notes)


def _roc_and_calibration(study: Study) -> list[Block]:
    data, part, label = study.data, study.data.held_out, study.shown_class
    if part == "training":
        raise DataError(CANNOT_COMPARE)
    by_model = {
        MODEL_TITLES[kind]: curves(data, model, part, label)
        for kind, model in compared_models(study).items()
    }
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


SURFACES_TAB = Tab[Study](
    label=say("Surfaces"),
    view=_surfaces,
    controls=lambda study: [*surface_controls(study), *threshold(study)],
    place_in_report=1,
)


def scores_tab(models: ModelsOf) -> Tab[Study]:
    return Tab(
        label=say("Scores"),
        view=judging_view(models, lambda study, _: _scores(study)),
        controls=lambda study: judging_controls(study, models),
        settings=JUDGING,
    )


def curves_tab(models: ModelsOf) -> Tab[Study]:
    def view(study: Study) -> list[Block]:
        blocks = _roc_and_calibration(study)
        if study.settings[S.TAB] == "scores":  # a report then has that tab, with these in it
            return blocks
        return [*blocks, OnlyOffline(lambda: gains_and_value(study, models(study)))]

    return Tab(
        label=say("ROC and calibration"),
        view=on_release(view, lambda study: compared_models(study).values()),
        controls=class_menu,
        settings=(S.SHOWN_CLASS,),
        ignores=(S.THRESHOLD,),
        place_in_report=2,
    )
