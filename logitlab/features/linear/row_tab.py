"""The What if and One row tabs: the sum that leads to one row's probability."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from core.arrays import Floats
from core.metrics import predicted_classes
from logitlab.features.linear.design_matrix import design_for
from logitlab.features.linear.estimates_view import brief_warnings, parameter_names
from logitlab.features.linear.model import LinearModel, linear_of
from logitlab.features.linear.softmax_view import one_vs_rest_arithmetic, softmax_arithmetic
from logitlab.features.one_row.picker_view import row_picker
from logitlab.features.one_row.picking import picked_row
from logitlab.features.one_row.row_view import (
    ROW_SETTINGS,
    class_waterfall,
    logit_difference,
    row_words,
    source_row_table,
)
from logitlab.features.one_row.waterfall import Waterfall, contrast_class, steps_by_feature
from logitlab.features.scoring.predictions_tab import Models, scorer_menu, scorer_of
from logitlab.features.scoring.settings import SCORER
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Folded, Words, method_fold
from logitlab.kit.controls import Control
from logitlab.kit.menus import class_menu
from logitlab.kit.page import Tab
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.text.formula import formula
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, sentences
from logitlab.text.numbers import number, percent
from logitlab.text.table import Cell, TextTable


def from_intercept(data: Dataset, model: LinearModel, values: Floats) -> Waterfall:
    amounts = model.theta[0, 1:] * model.schema.transform(values[None])[0]
    terms = model.schema.terms
    plain = np.array([term.is_plain for term in terms])
    steps = steps_by_feature(data, values, model.schema.sources[plain].tolist(), amounts[plain])
    steps += [(terms[j].name, float(amounts[j])) for j in np.flatnonzero(~plain)]
    return Waterfall(say("Intercept"), float(model.theta[0, 0]), steps).largest_first()


def from_average_row(
    data: Dataset, model: LinearModel, values: Floats, label: int = 1, baseline: int = 0
) -> Waterfall:
    """A waterfall of θ·(x − the training mean) by column. Products are shared out equally."""
    theta = model.theta[0] if len(model.theta) == 1 else model.theta[label] - model.theta[baseline]
    design = design_for(data, model.options)
    scaled_mean = np.average(design.X, axis=0, weights=design.rows.weights)
    mean = scaled_mean * design.scaling.scale + design.scaling.shift
    amounts = theta[1:] * (model.schema.transform(values[None])[0] - mean)
    terms = model.schema.terms
    sources = [feature for term in terms for feature in term.features]
    sharers = np.array([len(term.features) for term in terms], dtype=np.intp)
    steps = steps_by_feature(data, values, sources, np.repeat(amounts / sharers, sharers))
    return Waterfall(say("Average row"), float(theta[0] + theta[1:] @ mean), steps).largest_first()


def _logistic_row(study: Study, model: LinearModel) -> list[Block]:
    data, row = study.data, picked_row(study)
    waterfall = from_average_row(data, model, row.values)
    from_zero = from_intercept(data, model, row.values)
    p = float(model.probabilities(row.values[None])[0, 1])
    total, probability = number(waterfall.total), percent(p, 2)
    lead = say(
        "For this row, the probability of {positive} is {p}. The bars start at an average row's"
        " log-odds, and end at this row's: z = {total}.",
        total=total,
        p=probability,
        positive=quoted(data.titles[1]),
    )
    worked = formula(
        "σ(z) = 1 / (1 + e^(−z)) = 1 / (1 + e^{power}) = {p}",
        power=number(-waterfall.total),
        p=probability,
    )
    heading = say("From the average row to {p}", p=percent(p))
    sum_heading = say("From the intercept to {p}", p=percent(p))
    term_by_term: list[Block] = [
        Charts([class_waterfall(data, 1, from_zero, sum_heading)]),
        Words(say("For a category, x is 1 or 0. Missing values are imputed."), "small"),
        _sum_table(model, row.values),
        Words(worked, "formula"),
    ]
    return [
        Words(lead, "lead"),
        Charts([class_waterfall(data, 1, waterfall, heading)]),
        Words(prediction_sentence(study, int(p >= study.threshold))),
        *row_words(data, row),
        *source_row_table(study, row),
        Folded(say("The sum, term by term"), term_by_term),
        *method_fold(*linear_step_notes(model)),
    ]


def prediction_sentence(study: Study, label: int) -> Message:
    return say(
        "At the threshold {threshold:g} the prediction is {predicted}.",
        threshold=study.threshold,
        predicted=quoted(study.data.titles[label]),
    )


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


def _controls(models: Models, study: Study) -> Iterator[Control]:
    yield from scorer_menu(study, models(study))
    yield from class_menu(study)
    yield from row_picker(study)


def _one_row_view(study: Study, model: LinearModel) -> list[Block]:
    if model.method == "logistic":
        return _logistic_row(study, model)
    data, row, label = study.data, picked_row(study), study.shown_class
    logits = model.logits(row.values[None])[:, 0]
    if model.method == "softmax":
        baseline, arithmetic = contrast_class(data, label), softmax_arithmetic
        waterfall = from_average_row(data, model, row.values, label, baseline)
        against = quoted(data.titles[baseline])
        origin = logit_difference(data, logits, label, baseline)
    else:
        binary, arithmetic = model.with_theta(model.theta[[label]]), one_vs_rest_arithmetic
        waterfall = from_average_row(data, binary, row.values)
        against, origin = say("the rest"), NOTHING
    probabilities = model.probabilities(row.values[None])
    p, title = float(probabilities[0, label]), data.titles[label]
    lead = say(
        "For this row, the probability of {label} is {p}. The bars show the log-odds of that"
        " class against {rival}: they start at an average row's, and end at this row's, {total}.",
        total=number(waterfall.total),
        label=quoted(title),
        rival=against,
        p=percent(p, 2),
    )
    scale = say("Log-odds of {label} against {rival}", label=title, rival=against)
    heading = say("From the average row to {p}", p=percent(p))
    table, said = arithmetic(data.classes, logits, row.label)
    if len(data.classes) == 2:
        predicted = predicted_classes(probabilities, study.threshold)[0]
        said = sentences(said, prediction_sentence(study, predicted))
    return [
        Words(lead, "lead"),
        Charts([class_waterfall(data, label, waterfall, heading, scale)]),
        Words(said),
        *row_words(data, row),
        *source_row_table(study, row),
        table,
        *method_fold(origin, *linear_step_notes(model)),
    ]


def one_row_tab(models: Models) -> Tab[Study]:
    return Tab(
        label=say("One row"),
        view=lambda study: _one_row_view(study, scorer_of(study, models(study)).model),
        controls=partial(_controls, models),
        settings=(*ROW_SETTINGS, SCORER, S.SHOWN_CLASS),
    )


WHAT_IF_TAB = Tab[Study](
    label=say("One row"),
    view=lambda study: _logistic_row(study, linear_of(study)),
    controls=row_picker,
    settings=ROW_SETTINGS,
    warnings=brief_warnings,
)
