"""Parts that several pages show alike."""

import numpy as np
import plotly.graph_objects as go

from analysis import settings as S
from analysis.common.evaluation import (
    MAJORITY,
    MOST_CURVES,
    class_table,
    curves,
    held_out,
    score_table,
    scores,
)
from analysis.common.picked_row import PickedRow, Waterfall, row_in_file, typed_with
from analysis.common.surface import Model, Plane, misclassified, surface
from analysis.linear.model import LinearModel, boundary_equation
from analysis.models import models_of
from analysis.settings.kinds import Changes
from analysis.study import Study
from data.dataset import Dataset
from figures.common.bars import waterfall_figure
from figures.common.evaluation import confusion_figure, curve_figures
from figures.common.surface import surface_figure
from figures.theme import MUTED, Trace, class_colour
from text.lists import listed, quoted
from text.numbers import percent
from views.blocks import Block, Charts, Click, Folded, Words


def model_surface(study: Study, model: Model, title: str = "", *extras: Trace) -> go.Figure:
    plane = study.plane
    wrong = misclassified(study.data, plane, model, study.threshold)
    return surface_figure(
        plane, surface(plane, model), study.threshold, title, wrong=wrong, extras=extras
    )


def score_sentence(study: Study, model: Model) -> str:
    found = scores(study.data, model, study.threshold)
    training, guess = found["training"], percent(found[MAJORITY].accuracy.value)
    if test := found.get("test"):
        sentences = [
            f"Training accuracy {percent(training.accuracy.value)} (log loss"
            f" {training.log_loss:.3f}), test accuracy {percent(test.accuracy.value)} (log loss"
            f" {test.log_loss:.3f}).",
            f"Always guessing the majority gets {guess} of the test rows.",
        ]
    else:
        sentences = [
            f"Training accuracy {percent(training.accuracy.value)} (log loss"
            f" {training.log_loss:.3f}); no rows are held out, so these are training scores.",
            f"Always guessing the majority gets {guess}.",
        ]
    if study.threshold != 0.5 and len(study.data.classes) == 2:
        sentences.append(f"The threshold is {study.threshold:g}.")
    if study.settings[S.BALANCE]:
        sentences.append("The classes are balanced in training, but not in these scores.")
    return " ".join(sentences)


def boundary_sentence(model: LinearModel, plane: Plane, threshold: float) -> str:
    axes = tuple(axis.feature for axis in plane.axes)
    equation = boundary_equation(model, plane.held, axes, threshold)
    sides = np.unique(surface(plane, model)[..., 1] >= threshold).astype(int)
    everywhere = quoted(plane.classes[sides[0]])
    if equation is None:
        return (
            "There is no boundary, because the axes have no weight: every prediction in this"
            f" picture is {everywhere}."
        )
    if len(sides) == 1:
        return (
            f"Boundary: {equation}. No point of this picture lies across it, so every prediction"
            f" here is {everywhere}."
        )
    return f"Boundary: {equation}."


def leanings(data: Dataset, label: int) -> tuple[str, str]:
    """The colours of "away from this class" and "towards it"."""
    other = class_colour(data.class_numbers[1 - label]) if len(data.classes) == 2 else MUTED
    return other, class_colour(data.class_numbers[label])


def class_waterfall(
    data: Dataset, label: int, waterfall: Waterfall, title: str, scale: str = "Log-odds"
) -> go.Figure:
    return waterfall_figure(
        waterfall, *leanings(data, label), f"{scale} of {data.titles[label]}", title
    )


def pick_point(study: Study, click: Click) -> Changes:
    """A click on a row picks it; anywhere else it picks that place in the slice."""
    if click.item is not None:
        return {S.ROW: click.item, S.TYPED: ()}
    values = {}
    for axis, position in zip(study.plane.axes, (click.x, click.y), strict=False):
        value = float(axis.value_at(np.array([position]))[0])
        values[axis.feature] = (
            value if axis.levels else round(value, 3 - int(np.log10(np.ptp(axis.positions))))
        )
    return {S.ROW: 0, S.TYPED: typed_with(study.data, (), values)}


def explain_row(study: Study, click: Click) -> Changes:
    return {} if click.item is None else {S.ROW: click.item, study.page.tab: "row"}


def row_words(row: PickedRow) -> list[Block]:
    unused = (
        f"These typed values fit no feature and were not used: {listed(row.misfits)}."
        if row.misfits
        else ""
    )
    return [
        Words(row.stand_in, "warning"),
        Words(unused, "warning"),
        Words(row.description, "small"),
    ]


def row_source(study: Study, row: PickedRow) -> list[Block]:
    return [row_in_file(study.table, row.number)] if row.number else []


def evaluation(study: Study) -> list[Block]:
    data, models = study.data, models_of(study)
    part, blocks = held_out(data), list[Block]()
    for name, model in models.items():
        found = scores(data, model, study.threshold)
        blocks += [Words(name, "heading")] * (len(models) > 1)
        matrices = [
            confusion_figure(data.classes, found[each].confusion, f"{each} rows")
            for each in data.parts
        ]
        blocks += [
            Charts(matrices, narrowest=max(300, 16 * len(data.classes))),
            Words(score_sentence(study, model)),
            score_table(found),
        ]
        if len(data.classes) == 2:
            blocks.append(
                Words(
                    f"Positive means {quoted(data.titles[1])}. TP and FP are rows rightly and"
                    " wrongly called positive, TN and FN those called negative. Precision asks how"
                    " many positive calls were right; recall, how many positives were found.",
                    "small",
                )
            )
        else:
            blocks.append(class_table(data.classes, found[part]))
            cut = f" Curves are drawn for the {MOST_CURVES} commonest." * (
                len(data.classes) > MOST_CURVES
            )
            blocks.append(
                Words(
                    f"Each class against the rest, on the {part.lower()} rows. In the averages an"
                    f" undefined score counts as 0, as in scikit-learn.{cut}",
                    "small",
                )
            )
        if lines := curves(data, model, part):
            blocks.append(
                Charts(
                    curve_figures({name: lines}, data.class_numbers, part, found[part]),
                    narrowest=300,
                )
            )
    reading = [
        Words(
            "ROC and precision-recall curves try every threshold. The ROC area is the chance that a"
            " random positive row scores above a random negative one."
        ),
        Words(
            "Calibration groups the rows by predicted probability. On the diagonal, “70%” comes"
            " true 70% of the time."
        ),
    ]
    baseline = Words(
        f"“{MAJORITY}” predicts the commonest training class for all the {part.lower()} rows. Its"
        " log loss is that of giving every row the training shares of the classes.",
        "small",
    )
    return [*blocks, baseline, Folded("How to read the curves", reading)]
