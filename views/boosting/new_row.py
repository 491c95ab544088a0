"""The walk's last step: a new row goes through every tree."""

from collections.abc import Iterator

import numpy as np

from analysis import settings as S
from analysis.boosting.growth import Growth
from analysis.boosting.row import RowSum, row_sum, tree_waterfall
from analysis.boosting.tree import true_of
from analysis.common.sliding_value import SlidingValue, sliding_value
from analysis.common.surface import typical_row
from analysis.common.waterfall import labelled_value
from analysis.study import Study
from text.formula import Formula, added, formula
from text.lists import quoted
from text.message import NOTHING, say
from text.numbers import exact, percent
from views.blocks import Block, Charts, Words
from views.boosting.node import MOST_WRITTEN_OUT
from views.boosting.row import sum_table
from views.boosting.rules import route_to
from views.boosting.tree_chart import way_figure
from views.common.rows import class_waterfall
from views.common.sliding_value import value_slider
from views.controls import Control


def _sliding(study: Study) -> tuple[int, SlidingValue] | None:
    """The first number among the axes, or else among the features."""
    data = study.data
    for feature in (*study.axes, *range(len(data.features))):
        column = data.values[data.train, feature]
        if not data.features[feature].levels and np.isfinite(column).any():
            middle = float(typical_row(data)[feature])
            return feature, sliding_value(column, middle, study.settings[S.AT])
    return None


def new_row_controls(study: Study) -> Iterator[Control]:
    if sliding := _sliding(study):
        feature, at = sliding
        yield value_slider(study.data.feature_names[feature], at)


def new_row_step(study: Study, growth: Growth) -> list[Block]:
    data, model, label = study.data, growth.run.model, growth.label
    values, feature = typical_row(data).copy(), study.axes[0]
    if sliding := _sliding(study):
        feature, at = sliding
        values[feature] = at.value
    tree, summed = true_of(growth.tree, values[None]), row_sum(model, values, label)
    leaf, p = tree.leaf_of(values), summed.additions[-1].probability
    lead = say(
        "A new row with {value} reaches one leaf in every tree. Together they give {label} a"
        " probability of {p}.",
        value=labelled_value(data, values, feature),
        label=quoted(data.titles[label]),
        p=percent(p, 2),
    )
    way = say(
        "Its way through tree {round}: {route}.",
        round=growth.round_index + 1,
        route=route_to(tree, leaf),
    )
    others = say("Its other features are at their median or commonest value.")
    scale = say("Logit of {label}", label=data.titles[label]) if model.several_classes else NOTHING
    title = say("Tree by tree, to {p}", p=percent(p))
    waterfall = class_waterfall(data, label, tree_waterfall(summed), title, scale)
    waterfall.layout.height = max(waterfall.layout.height, 300)
    return [
        Words(lead, "lead"),
        Charts([way_figure(data, label, tree, leaf)]),
        Words(way),
        Words(_worked(summed, tree.params.learning_rate, model.several_classes), "formula"),
        Charts([waterfall]),
        sum_table(model, summed, label),
        Words(others if len(values) > 1 else NOTHING, "small"),
    ]


def _worked(summed: RowSum, rate: float, several_classes: bool) -> Formula:
    outputs, last = [each.output for each in summed.additions], summed.additions[-1]
    total = formula(
        "{first} + {rate:g} × ({outputs})",
        first=exact(summed.first_leaf),
        rate=rate,
        outputs=added(map(exact, outputs if len(outputs) <= MOST_WRITTEN_OUT else [sum(outputs)])),
    )
    if several_classes:
        return formula("z = {total} = {z}", total=total, z=exact(last.log_odds))
    return formula(
        "p = σ({total}) = σ({z}) = {p}",
        total=total,
        z=exact(last.log_odds),
        p=exact(last.probability),
    )
