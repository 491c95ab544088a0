"""One row on the Softmax and Regularization pages, whose models may have a logit for each class."""

from collections.abc import Iterator
from functools import partial

from analysis import settings as S
from analysis.boosting.row import rival_class
from analysis.common.picked_row import picked_row
from analysis.linear.model import LinearModel
from analysis.linear.row import from_average_row
from analysis.study import Study
from core.metrics import predicted_classes
from text.lists import quoted
from text.message import NOTHING, say, sentences
from text.numbers import number, percent
from views.blocks import Block, Charts, Words
from views.common.controls import class_menu
from views.common.row_picker import row_picker
from views.common.rows import ONE_ROW, class_waterfall, logit_difference, row_source, row_words
from views.controls import Control
from views.declaring import PREDICT, Tab
from views.linear.softmax import one_vs_rest_arithmetic, softmax_arithmetic
from views.linear.what_if import how_linear_steps_are_made, sigmoid_row
from views.scoring.scorer import Models, scorer_menu, scorer_of


def one_row_tab(models: Models) -> Tab[Study]:
    return Tab(
        label=say("One row"),
        view=lambda study: _view(study, scorer_of(study, models(study)).model),
        controls=partial(_controls, models),
        settings=(*ONE_ROW, S.SCORER, S.SHOWN_CLASS),
        group=PREDICT,
    )


def _controls(models: Models, study: Study) -> Iterator[Control]:
    yield from scorer_menu(study, models(study))
    yield from class_menu(study)
    yield from row_picker(study)


def _view(study: Study, model: LinearModel) -> list[Block]:
    if model.method == "logistic":
        return sigmoid_row(study, model)
    data, row, label = study.data, picked_row(study), study.shown_class
    logits = model.logits(row.values[None])[:, 0]
    if model.method == "softmax":
        rival, arithmetic = rival_class(data, label), softmax_arithmetic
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
        *row_source(study, row),
        Words(sentences(*how_linear_steps_are_made(model)), "small"),
        table,
    ]
