"""The linear model against the boosted trees, on the same rows."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from analysis import settings as S
from analysis import workload
from analysis.boosting.model import (
    BoostedModel,
    TreeOptions,
    boosted_model,
    boosting_seconds,
    tree_rows,
)
from analysis.cache import cached
from analysis.common.evaluation import MOST_CURVES, curves, held_out, predictions, score_of, scores
from analysis.common.model import Model
from analysis.common.waterfall import Waterfall, by_feature
from analysis.linear.matrix import LinearOptions, design_for
from analysis.linear.model import LinearModel, linear_model, usual_method
from analysis.study import Study
from core import progress
from core.arrays import Floats, Ints
from core.boosting.explain import column_contributions
from core.progress import Task
from data.dataset import Dataset
from text.numbers import percent
from text.table import Cell, TextTable

LINEAR, TREES = "Linear model", "Boosted trees"


def both_models(
    data: Dataset, linear: LinearOptions, trees: TreeOptions
) -> dict[str, LinearModel | BoostedModel]:
    return {
        LINEAR: linear_model(data, linear, usual_method(data)),
        TREES: boosted_model(data, trees),
    }


@cached
def fold_scores(
    data: Dataset, linear: LinearOptions, trees: TreeOptions, folds: int, threshold: float
) -> dict[str, Floats]:
    """For each model, (folds, 2): accuracy and log loss on the rows that each fold held out."""
    parts = data.folds(folds, trees.params.random_state)
    held = _fold_predictions(data, linear, trees, folds)
    found = {}
    for name in (LINEAR, TREES):
        each = [
            score_of(part.y[part.test], p[name], threshold)
            for part, p in zip(parts, held, strict=True)
        ]
        found[name] = np.array([[score.accuracy.value, score.log_loss] for score in each])
    return found


@cached
def _fold_predictions(
    data: Dataset, linear: LinearOptions, trees: TreeOptions, folds: int
) -> list[dict[str, Floats]]:
    rows, terms = design_for(data, linear).X.shape
    seconds = boosting_seconds(data, trees) + workload.linear_seconds(
        rows, terms, len(data.classes) - 1
    )
    workload.check(
        folds * seconds, f"Fitting both models {folds} times", "use fewer folds or trees"
    )

    def predict(part: Dataset) -> dict[str, Floats]:
        return {
            name: model.log_probabilities(part.values, part.test)
            for name, model in both_models(part, linear, trees).items()
        }

    return progress.in_threads(
        predict, data.folds(folds, trees.params.random_state), Task.CROSS_VALIDATING
    )


def score_comparison(
    data: Dataset,
    models: Mapping[str, Model],
    threshold: float,
    folds: Mapping[str, Floats] | None = None,
) -> TextTable:
    found = [scores(data, model, threshold) for model in models.values()]
    rows: list[list[Cell]] = [
        [f"{part} accuracy", *(percent(s[part].accuracy.value) for s in found)]
        for part in data.parts
    ]
    rows += [
        [f"{part} log loss", *(f"{s[part].log_loss:.4f}" for s in found)] for part in data.parts
    ]
    if folds:
        areas = [[c.auc for c in curves(data, model, held_out(data))] for model in models.values()]
        spreads = [(each.mean(axis=0), each.std(axis=0, ddof=1)) for each in folds.values()]
        rows += [
            [
                _roc_title(data),
                *(f"{np.mean(area):.4f}" if area else None for area in areas),
            ],
            [
                "Cross-validated accuracy ± SD",
                *(f"{percent(mean[0])} ± {100 * sd[0]:.1f}" for mean, sd in spreads),
            ],
            [
                "Cross-validated log loss ± SD",
                *(f"{mean[1]:.4f} ± {sd[1]:.4f}" for mean, sd in spreads),
            ],
        ]
    return TextTable(["Score", *models], rows)


def _roc_title(data: Dataset) -> str:
    part = held_out(data)
    if len(data.classes) == 2:
        return f"{part} ROC area"
    if len(data.classes) > MOST_CURVES:
        return f"{part} ROC area, mean over the {MOST_CURVES} commonest classes"
    return f"{part} ROC area, mean over the classes"


def fold_verdict(folds: Mapping[str, Floats]) -> str:
    gaps = folds[LINEAR][:, 1] - folds[TREES][:, 1]
    wins, count = int((np.sign(gaps) == np.sign(gaps.mean())).sum()), len(gaps)
    if abs(gaps.mean()) < 1e-9:
        return "Both have the same log loss on average."
    if gaps.mean() > 0:
        text = f"The trees have the lower log loss on average, and in {wins} of {count} folds."
    else:
        text = (
            f"The linear model has the lower log loss on average, and in {wins} of {count} folds."
        )
    clear = abs(gaps.mean()) > 2 * gaps.std(ddof=1) / np.sqrt(count)
    return text if clear else f"{text} The gap is small beside the spread between folds."


def rows_learnt_from(data: Dataset, trees: BoostedModel) -> str:
    grown = tree_rows(data, trees.options)
    if not len(grown.watched):
        return "Both learn from the same rows."
    return (
        f"The linear model learns from all {len(data.train):,} training rows; the trees grow on"
        f" {len(grown.rows):,} of them, because early stopping watches the rest."
    )


def disputed_classes(linear: Floats, trees: Floats) -> Ints:
    """For each row, the class that the models differ over most; of two, the positive."""
    if linear.shape[1] == 2:
        return np.ones(len(linear), dtype=np.intp)
    return np.asarray(np.abs(linear - trees).argmax(axis=1))


@dataclass(frozen=True)
class Dispute:
    """The two classes whose log-odds explain a row."""

    label: int
    rival: int  # the class that the models differ over most in the other direction
    widest: int  # the class that they differ over most


def dispute_over(study: Study, models: Mapping[str, Model], values: Floats) -> Dispute:
    """About the class that was chosen, or else the most disputed."""
    linear, trees = (model.probabilities(values[None]) for model in models.values())
    widest = int(disputed_classes(linear, trees)[0])
    label = study.shown_class if study.settings[S.SHOWN_CLASS] in study.data.classes else widest
    gaps = (linear - trees)[0]
    along = gaps.copy() if gaps[label] >= 0 else -gaps
    along[label] = np.inf
    return Dispute(label, int(along.argmin()), widest)


def widest_gaps(
    data: Dataset, models: Mapping[str, Model], most: int = 15
) -> tuple[Ints, TextTable]:
    """Positions within the held-out part, and a table of those rows."""
    part = held_out(data)
    linear, trees = (predictions(data, model, part) for model in models.values())
    gaps, labels = np.abs(linear - trees), disputed_classes(linear, trees)
    widest = np.argsort(-gaps.max(axis=1), kind="stable")[:most]
    shown = range(min(8, len(data.features)))
    lines: list[list[Cell]] = []
    for position in widest:
        row, label = data.parts[part][position], labels[position]
        lines.append(
            [
                int(data.row_numbers[row]),
                data.classes[data.y[row]],
                data.classes[label],
                percent(linear[position, label]),
                percent(trees[position, label]),
                *(data.features[j].describe(data.values[row, j]) for j in shown),
            ]
        )
    return widest, TextTable(
        ["Row", "Actual", "Probability of", *models, *data.feature_names[:8]], lines
    )


def rival_class(data: Dataset, label: int) -> int:
    """Log-odds need two classes: the reference, or the next one if that is the class itself."""
    return (label + 1) % len(data.classes) if label == data.reference else data.reference


def linear_by_feature(
    data: Dataset, model: LinearModel, values: Floats, label: int, rival: int
) -> Waterfall:
    """Measured from the average training row, as the trees' roots are."""
    theta = model.theta[0] if len(model.theta) == 1 else model.theta[label] - model.theta[rival]
    design = design_for(data, model.options)
    mean = design.X.mean(axis=0) * design.scaling.scale + design.scaling.shift
    amounts = theta[1:] * (model.schema.transform(values[None])[0] - mean)
    steps = by_feature(data, values, model.schema.sources.tolist(), amounts)
    return Waterfall("Average row", float(theta[0] + theta[1:] @ mean), steps).largest_first()


def trees_by_feature(
    data: Dataset, model: BoostedModel, values: Floats, label: int, rival: int
) -> Waterfall:
    row = model.schema.transform(values[None])[0]
    start, amounts = column_contributions(model.fit, row, model.output_of(label))
    if model.fit.outputs > 1:
        rival_start, rival_amounts = column_contributions(model.fit, row, rival)
        start, amounts = start - rival_start, amounts - rival_amounts
    return Waterfall(
        "Before any split",
        start,
        by_feature(data, values, model.schema.sources.tolist(), amounts),
    ).largest_first()


def compared(study: Study) -> dict[str, LinearModel | BoostedModel]:
    return both_models(study.data, LinearOptions.of(study.settings), TreeOptions.of(study.settings))
