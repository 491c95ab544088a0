"""The linear model beside the boosted trees."""

from functools import partial

import numpy as np

from analysis import settings as S
from analysis.boosting import TreeOptions
from analysis.comparison import (
    LINEAR,
    TREES,
    fold_scores,
    fold_verdict,
    linear_by_feature,
    rival_class,
    score_comparison,
    trees_by_feature,
    widest_gaps,
)
from analysis.design import LinearOptions
from analysis.evaluation import curves, held_out, predictions
from analysis.models import linear_of, models_of, trees_of
from analysis.multiclass import disagreement
from analysis.plane import MOST_POINTS
from analysis.rows import picked_row
from analysis.study import Study
from analysis.words import number, percent
from data.messages import DataError, quoted
from data.splitting import stratified_sample
from figures.blocks import Block, Changes, Charts, Click, Words
from figures.evaluation import agreement_figure, curve_figures, fold_figure
from figures.views.shared import class_waterfall, model_surface, pick_point, row_source, row_words


def _explain(study: Study, click: Click) -> Changes:
    return {**pick_point(study, click), study.page.tab: "row"}


def surfaces(study: Study) -> list[Block]:
    models = models_of(study)
    return [
        Charts(
            [model_surface(study, model, name) for name, model in models.items()],
            partial(_explain, study),
        ),
        Words(
            "Both learn from the same rows."
            f" {disagreement(study.data, models[LINEAR], models[TREES], study.threshold)}",
            "lead",
        ),
        Words("Click a point to have both models explain it.", "hint"),
        score_comparison(study.data, models, study.threshold),
        Words(study.plane.caption, "small"),
    ]


def scores(study: Study) -> list[Block]:
    data, settings = study.data, study.settings
    folds = fold_scores(
        data,
        LinearOptions.of(settings),
        TreeOptions.of(settings),
        settings[S.FOLDS],
        study.threshold,
    )
    return [
        Charts([fold_figure(folds, 0, "Accuracy"), fold_figure(folds, 1, "Log loss")]),
        Words(fold_verdict(folds), "lead"),
        score_comparison(data, models_of(study), study.threshold, folds),
        Words(
            "Both models are refitted on the same stratified folds of the training rows.", "small"
        ),
    ]


def roc_and_calibration(study: Study) -> list[Block]:
    data, part, label = study.data, held_out(study.data), study.shown_class
    found = {name: curves(data, model, part, label) for name, model in models_of(study).items()}
    if not found[LINEAR]:
        raise DataError(
            f"The {part.lower()} rows hold no {quoted(data.titles[label])}, so it has no curves."
        )
    return [
        Charts(curve_figures(found, data.class_numbers, part), narrowest=300),
        Words(
            f"For {quoted(data.titles[label])}: the higher ROC curve ranks the rows better, and the"
            " calibration curve nearer the diagonal has the more honest probabilities. A model can"
            " win one and lose the other.",
            "lead",
        ),
    ]


def disagreements(study: Study) -> list[Block]:
    data, models, part, label = (
        study.data,
        models_of(study),
        held_out(study.data),
        study.shown_class,
    )
    widest, table = widest_gaps(data, models)
    rows = data.parts[part]
    drawn = np.union1d(stratified_sample(data.y[rows], MOST_POINTS), widest)
    p = np.array([predictions(data, model, part)[drawn, label] for model in models.values()])
    picture = agreement_figure(
        data.titles,
        data.class_numbers,
        data.y[rows[drawn]],
        data.row_numbers[rows[drawn]],
        p,
        data.titles[label],
    )
    sampled = (
        f"A stratified sample of {len(drawn):,} of {len(rows):,} rows is drawn, with those in the"
        " table." * (len(drawn) < len(rows))
    )
    return [
        Charts([picture], partial(_explain, study)),
        Words(
            f"On the diagonal the models agree. These {part.lower()} rows are furthest from it.",
            "lead",
        ),
        Words(
            "Click a point, or enter its number under “One row”, to have both models explain it.",
            "hint",
        ),
        table,
        Words(sampled, "small"),
    ]


def one_row(study: Study) -> list[Block]:
    data, label, row = study.data, study.shown_class, picked_row(study.data, study.settings)
    waterfalls = {
        LINEAR: linear_by_feature(data, linear_of(study), row.values, label),
        TREES: trees_by_feature(data, trees_of(study), row.values, label),
    }
    chances = {
        name: percent(float(model.probabilities(row.values[None])[0, label]))
        for name, model in models_of(study).items()
    }
    figures = [
        class_waterfall(data, label, waterfall, f"{name}: {chances[name]}")
        for name, waterfall in waterfalls.items()
    ]
    ranges = [figure.layout.xaxis.range for figure in figures]
    for figure in figures:
        figure.layout.xaxis.range = [min(low for low, _ in ranges), max(high for _, high in ranges)]
    return [
        Charts(figures, narrowest=420),
        Words(
            f"The log-odds of {quoted(data.titles[label])} against"
            f" {quoted(data.titles[rival_class(data, label)])} are"
            f" {number(waterfalls[LINEAR].total)} for the linear model and"
            f" {number(waterfalls[TREES].total)} for the trees.",
            "lead",
        ),
        *row_words(row),
        *row_source(study, row),
        Words(
            "A linear step is θ × (this value − the training mean). A tree step sums how much the"
            " output changes at each split on that feature, along the row's way.",
            "small",
        ),
    ]
