"""The tab “One row”: why a linear model predicts what it does for a row, and its sum."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from core.arrays import Floats
from logitlab.features.linear.coefficients.cautions_view import worst_collinearity
from logitlab.features.linear.estimates_view import parameter_names
from logitlab.features.linear.model import LinearModel
from logitlab.features.linear.softmax_view import one_vs_rest_arithmetic, softmax_arithmetic
from logitlab.features.one_row.explanation_view import (
    CHANGES_NOTE,
    explanation,
    showing_explained_class,
    strongest_rival,
)
from logitlab.features.one_row.picker_view import row_picker
from logitlab.features.one_row.picking import picked_row
from logitlab.features.one_row.row_view import ROW_SETTINGS, logit_difference, waterfall_figure
from logitlab.features.one_row.waterfall import Waterfall, steps_by_feature
from logitlab.features.scoring.predictions_tab import Models, scorer_menu, scorer_of
from logitlab.features.scoring.settings import SCORER
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Folded, Words, method_fold
from logitlab.kit.controls import Control
from logitlab.kit.menus import class_menu, threshold
from logitlab.kit.page import Tab
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.text.formula import formula
from logitlab.text.message import Message, Phrase, say
from logitlab.text.numbers import number, percent
from logitlab.text.table import Cell, TextTable


def from_intercept(data: Dataset, model: LinearModel, values: Floats) -> Waterfall:
    amounts = model.theta[0, 1:] * model.schema.transform(values[None])[0]
    terms = model.schema.terms
    plain = np.array([term.is_plain for term in terms])
    steps = steps_by_feature(data, values, model.schema.sources[plain].tolist(), amounts[plain])
    steps += [(terms[j].name, float(amounts[j])) for j in np.flatnonzero(~plain)]
    return Waterfall(say("Intercept"), float(model.theta[0, 0]), steps).largest_first()


def linear_step_notes(model: LinearModel) -> Iterator[Message]:
    yield say(
        "In the linear model, a bar is θ × (the row's value − the training mean), summed over the"
        " predictor's terms."
    )
    if any(len(term.features) > 1 for term in model.schema.terms):
        yield say("An interaction is shared equally between its predictors.")


def _sum_table(model: LinearModel, values: Floats) -> TextTable:
    theta, x = model.theta[0], np.append(1.0, model.schema.transform(values[None])[0])
    dates = {feature.name for feature in model.schema.features if feature.is_date}
    names = parameter_names(model.schema.names)
    names = [say("{term}, in days since 1970", term=n) if n in dates else n for n in names]
    years: dict[Phrase, Feature] = {f.name: f for f in model.schema.features if f.is_year}
    cells = [years[n].as_number(at) if n in years else at for n, at in zip(names, x, strict=True)]
    rows: list[Sequence[Cell]] = list(zip(names, theta, cells, theta * x, strict=True))
    rows.append([say("z, the sum"), "", "", number(float(theta @ x), 6)])
    return TextTable([say("Term"), "θ", "x", "θ·x"], rows, digits=6)


def _term_by_term(data: Dataset, model: LinearModel, values: Floats) -> Folded:
    waterfall, p = from_intercept(data, model, values), model.probabilities(values[None])[0, 1]
    worked = formula(
        "σ(z) = 1 / (1 + e^(−z)) = 1 / (1 + e^{power}) = {p}",
        power=number(-waterfall.total),
        p=percent(p, 2),
    )
    title = say("From the intercept to {p}", p=percent(p))
    blocks: list[Block] = [
        Charts([waterfall_figure(data, 1, waterfall, title)]),
        Words(say("For a category, x is 1 or 0. Missing values are imputed."), "small"),
        _sum_table(model, values),
        Words(worked, "formula"),
    ]
    return Folded(say("The sum, term by term"), blocks)


def _view(study: Study, model: LinearModel) -> list[Block]:
    data, row, study = study.data, picked_row(study), showing_explained_class(study, model)
    blocks = explanation(study, model, against_rest=model.method == "one-vs-rest")
    blocks[2:2] = worst_collinearity(data, model)  # under the waterfall
    notes = [*linear_step_notes(model), CHANGES_NOTE]
    if model.method == "logistic":
        return [*blocks, _term_by_term(data, model, row.values), *method_fold(*notes)]
    logits, label = model.logits(row.values[None])[:, 0], study.shown_class
    arithmetic = softmax_arithmetic if model.method == "softmax" else one_vs_rest_arithmetic
    table, said = arithmetic(data.classes, logits, row.label)
    if model.method == "softmax":
        rival = strongest_rival(model, row.values, label)
        notes.insert(0, logit_difference(data, logits, label, rival))
    heading = Words(say("From the logits to the probabilities"), "heading")
    return [*blocks, heading, Words(said), table, *method_fold(*notes)]


def _controls(models: Models, study: Study) -> Iterator[Control]:
    yield from row_picker(study)
    yield from threshold(study)
    yield from scorer_menu(study, models(study))
    yield from class_menu(showing_explained_class(study, scorer_of(study, models(study)).model))


def one_row_tab(models: Models) -> Tab[Study]:
    return Tab(
        label=say("One row"),
        view=lambda study: _view(study, scorer_of(study, models(study)).model),
        controls=partial(_controls, models),
        settings=(*ROW_SETTINGS, SCORER, S.SHOWN_CLASS),
    )
