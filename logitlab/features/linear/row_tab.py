"""The sum that leads to one row's probability."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.arrays import Floats
from core.metrics import predicted_classes
from logitlab.features.linear.design_matrix import design_for
from logitlab.features.linear.estimates_view import parameter_names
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
from logitlab.kit.blocks import Block, Charts, Folded, Words
from logitlab.kit.controls import Control
from logitlab.kit.menus import class_menu
from logitlab.kit.page import PREDICT, Tab
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.text.formula import formula
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences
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
    data: Dataset, model: LinearModel, values: Floats, label: int = 1, rival: int = 0
) -> Waterfall:
    """θ·(x − the training mean), by column. A product's share goes equally to its columns."""
    theta = model.theta[0] if len(model.theta) == 1 else model.theta[label] - model.theta[rival]
    design = design_for(data, model.options)
    scaled_mean = np.average(design.X, axis=0, weights=design.rows.weights)
    mean = scaled_mean * design.scaling.scale + design.scaling.shift
    amounts = theta[1:] * (model.schema.transform(values[None])[0] - mean)
    terms = model.schema.terms
    sources = [feature for term in terms for feature in term.features]
    sharers = np.array([len(term.features) for term in terms], dtype=np.intp)
    steps = steps_by_feature(data, values, sources, np.repeat(amounts / sharers, sharers))
    return Waterfall(say("Average row"), float(theta[0] + theta[1:] @ mean), steps).largest_first()


@dataclass(frozen=True)
class RowSum:
    """Each array starts with the intercept."""

    x: Floats
    products: Floats
    total: float


def row_sum(model: LinearModel, values: Floats) -> RowSum:
    x = np.concatenate([[1.0], model.schema.transform(values[None])[0]])
    return RowSum(x, products=model.theta[0] * x, total=float(model.theta[0] @ x))


def what_if(study: Study) -> list[Block]:
    return _logistic_row(study, linear_of(study))


def _logistic_row(study: Study, fitted: LinearModel) -> list[Block]:
    data, row = study.data, picked_row(study)
    waterfall = from_average_row(data, fitted, row.values)
    from_zero = from_intercept(data, fitted, row.values)
    p = float(fitted.probabilities(row.values[None])[0, 1])
    positive, predicted = data.titles[1], data.titles[int(p >= study.threshold)]
    total, probability = number(waterfall.total), percent(p, 2)
    lead = say(
        "From the average row, the steps lead to z = {total}, so the probability of {positive} is"
        " σ(z) = {p}.",
        total=total,
        p=probability,
        positive=quoted(positive),
    )
    worked = formula(
        "σ(z) = 1 / (1 + e^(−z)) = 1 / (1 + e^{power}) = {p}",
        power=number(-waterfall.total),
        p=probability,
    )
    prediction = say(
        "At the threshold {threshold:g} the prediction is {predicted}.",
        threshold=study.threshold,
        predicted=quoted(predicted),
    )
    return [
        Words(lead, "lead"),
        Charts(
            [class_waterfall(data, 1, waterfall, say("From the average row to {p}", p=percent(p)))]
        ),
        Words(prediction),
        *row_words(study.data, row),
        *source_row_table(study, row),
        Words(sentences(*linear_step_notes(fitted)), "small"),
        Folded(
            say("The sum, term by term"),
            [
                Charts(
                    [
                        class_waterfall(
                            data, 1, from_zero, say("From the intercept to {p}", p=percent(p))
                        )
                    ]
                ),
                Words(say("x is 1 or 0 for a level, and a blank has been filled in."), "small"),
                _sum_table(fitted, row.values),
                Words(worked, "formula"),
            ],
        ),
    ]


def linear_step_notes(model: LinearModel) -> Iterator[Message]:
    yield say(
        "A linear step is θ × (this value − the training mean), summed over the column's terms."
    )
    if any(len(term.features) > 1 for term in model.schema.terms):
        yield say("A product of columns is shared equally between them.")


def _sum_table(model: LinearModel, values: Floats) -> TextTable:
    found, names = row_sum(model, values), parameter_names(model.schema.names)
    rows: list[Sequence[Cell]] = list(
        zip(names, model.theta[0], found.x, found.products, strict=True)
    )
    rows.append([say("z, the sum"), "", "", number(found.total, 6)])
    return TextTable([say("Term"), "θ", "x", "θ·x"], rows, digits=6)


WHAT_IF_TAB = Tab[Study](
    label=say("What if"), view=what_if, controls=row_picker, settings=ROW_SETTINGS, group=PREDICT
)


def one_row_tab(models: Models) -> Tab[Study]:
    return Tab(
        label=say("One row"),
        view=lambda study: _one_row_view(study, scorer_of(study, models(study)).model),
        controls=partial(_controls, models),
        settings=(*ROW_SETTINGS, SCORER, S.SHOWN_CLASS),
        group=PREDICT,
    )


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
        rival, arithmetic = contrast_class(data, label), softmax_arithmetic
        waterfall = from_average_row(data, model, row.values, label, rival)
        against, origin = quoted(data.titles[rival]), logit_difference(data, logits, label, rival)
    else:
        own, arithmetic = model.with_theta(model.theta[[label]]), one_vs_rest_arithmetic
        waterfall = from_average_row(data, own, row.values)
        against, origin = say("the rest"), NOTHING
    probabilities = model.probabilities(row.values[None])
    p, title = float(probabilities[0, label]), data.titles[label]
    lead = say(
        "From the average row, the steps lead to log-odds of {total} for {label} against {rival};"
        " among all the classes, its probability is {p}.",
        total=number(waterfall.total),
        label=quoted(title),
        rival=against,
        p=percent(p, 2),
    )
    scale = say("Log-odds against {rival}, of {label}", label=title, rival=against)
    heading = say("From the average row to {p}", p=percent(p))
    table, said = arithmetic(data.classes, logits, row.label)
    if len(data.classes) == 2:
        prediction = say(
            "At the threshold {threshold:g} the prediction is {predicted}.",
            threshold=study.threshold,
            predicted=quoted(data.titles[predicted_classes(probabilities, study.threshold)[0]]),
        )
        said = sentences(said, prediction)
    return [
        Words(lead, "lead"),
        Charts([class_waterfall(data, label, waterfall, heading, scale)]),
        Words(sentences(origin, said)),
        *row_words(data, row),
        *source_row_table(study, row),
        Words(sentences(*linear_step_notes(model)), "small"),
        table,
    ]
