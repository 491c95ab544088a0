"""The linear model beside the boosted trees."""

from functools import partial

import numpy as np

from analysis import settings as S
from analysis.boosting.model import TreeOptions, trees_of
from analysis.common.evaluation import curves, held_out, predictions
from analysis.common.picked_row import picked_row
from analysis.common.surface import MOST_POINTS
from analysis.compare.scores import (
    LINEAR,
    TREES,
    compared,
    dispute_over,
    disputed_classes,
    fold_scores,
    fold_verdict,
    linear_by_feature,
    rows_learnt_from,
    score_comparison,
    trees_by_feature,
    widest_gaps,
)
from analysis.linear.matrix import LinearOptions
from analysis.linear.model import linear_of
from analysis.settings.kinds import Changes
from analysis.study import Study
from data.errors import DataError
from data.splitting import stratified_sample
from figures.common.evaluation import curve_figures
from figures.compare.models import agreement_figure, fold_figure
from text.lists import quoted
from text.numbers import number, percent
from views.blocks import Block, Charts, Click, Words
from views.common.rows import class_waterfall, pick_point, row_source, row_words
from views.common.surface import caption_of, disagreement, model_surface


def _explain(study: Study, click: Click) -> Changes:
    """With no class chosen, the row is explained for its most disputed one."""
    return {**pick_point(study, click), S.SHOWN_CLASS: None, S.TAB: "row"}


def surfaces(study: Study) -> list[Block]:
    models = compared(study)
    return [
        Charts(
            [model_surface(study, model, name) for name, model in models.items()],
            partial(_explain, study),
        ),
        Words(
            f"{rows_learnt_from(study.data, trees_of(study))}"
            f" {disagreement(study, models[LINEAR], models[TREES])}",
            "lead",
        ),
        Words("Click a point to have both models explain it.", "hint"),
        score_comparison(study.data, models, study.threshold),
        Words(caption_of(study.plane), "small"),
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
    refitted = "Both models are refitted on the same stratified folds of the training rows."
    if trees_of(study).fit.params.early_stopping_rounds:
        refitted += " Each time, the trees set some of their rows aside for early stopping."
    return [
        Charts([fold_figure(folds, 0, "Accuracy"), fold_figure(folds, 1, "Log loss")]),
        Words(fold_verdict(folds), "lead"),
        score_comparison(data, compared(study), study.threshold, folds),
        Words(refitted, "small"),
    ]


def roc_and_calibration(study: Study) -> list[Block]:
    data, part, label = study.data, held_out(study.data), study.shown_class
    found = {name: curves(data, model, part, label) for name, model in compared(study).items()}
    if not found[LINEAR]:
        raise DataError(
            f"The {part.lower()} rows hold no {quoted(data.titles[label])}, so it has no curves."
        )
    return [
        Charts(curve_figures(found, data, part), narrowest=300),
        Words(
            f"For {quoted(data.titles[label])}: the higher ROC curve ranks the rows better, and the"
            " calibration curve nearer the diagonal has the more honest probabilities. A model can"
            " win one and lose the other.",
            "lead",
        ),
    ]


def disagreements(study: Study) -> list[Block]:
    data, models, part = study.data, compared(study), held_out(study.data)
    widest, table = widest_gaps(data, models)
    rows = data.parts[part]
    drawn = np.union1d(stratified_sample(data.y[rows], MOST_POINTS), widest)
    both = [predictions(data, model, part)[drawn] for model in models.values()]
    labels = disputed_classes(*both)
    p = np.array([each[np.arange(len(drawn)), labels] for each in both])
    picture = agreement_figure(
        data.titles,
        data.class_numbers,
        data.y[rows[drawn]],
        data.row_numbers[rows[drawn]],
        p,
        data.titles[1] if len(data.classes) == 2 else "each row's most disputed class",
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
    data, models, row = study.data, compared(study), picked_row(study.data, study.settings)
    dispute = dispute_over(study, models, row.values)
    label, rival = dispute.label, dispute.rival
    waterfalls = {
        LINEAR: linear_by_feature(data, linear_of(study), row.values, label, rival),
        TREES: trees_by_feature(data, trees_of(study), row.values, label, rival),
    }
    chances = {
        name: percent(float(model.probabilities(row.values[None])[0, label]))
        for name, model in models.items()
    }
    several = len(data.classes) > 2
    scale = f"Log-odds against {data.titles[rival]}," if several else "Log-odds"
    figures = [
        class_waterfall(data, label, waterfall, f"{name}: {chances[name]}", scale)
        for name, waterfall in waterfalls.items()
    ]
    ranges = [figure.layout.xaxis.range for figure in figures]
    for figure in figures:
        figure.layout.xaxis.range = [min(low for low, _ in ranges), max(high for _, high in ranges)]
    lead = (
        f"The log-odds of {quoted(data.titles[label])} against {quoted(data.titles[rival])} are"
        f" {number(waterfalls[LINEAR].total)} for the linear model and"
        f" {number(waterfalls[TREES].total)} for the trees."
    )
    if several:
        lead = f"The models differ most over {quoted(data.titles[dispute.widest])}. {lead}"
    return [
        Charts(figures, narrowest=420),
        Words(lead, "lead"),
        *row_words(study.data, row),
        *row_source(study, row),
        Words(_how_steps_are_made(study), "small"),
    ]


def _how_steps_are_made(study: Study) -> str:
    sentences = [
        "A linear step is θ × (this value − the training mean).",
        "A tree step sums how much the output changes at each split on that feature, along the"
        " row's way.",
    ]
    if not all(term.is_plain for term in linear_of(study).schema.terms):
        sentences.insert(1, "Powers count for their feature, and a product for its first factor.")
    if len(study.data.classes) > 2:
        sentences.append("Each is the step for the one class less the step for the other.")
    return " ".join(sentences)
