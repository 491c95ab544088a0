"""The boosted ensemble: its surface, its growth, one row's sum, and which columns it uses."""

from collections.abc import Mapping

import numpy as np

from analysis import settings as S
from analysis.boosting.model import (
    BoostedModel,
    cost_curves,
    importance,
    importance_table,
    pruning_total,
    surfaces_by_round,
    tree_arithmetic,
    tree_waterfall,
    trees_of,
)
from analysis.boosting.node import cover_formula
from analysis.boosting.tree import true_of
from analysis.common.picked_row import picked_row
from analysis.common.surface import COARSE, plane_of
from analysis.compare.scores import rival_class, trees_by_feature
from analysis.linear.descent import frame_steps
from analysis.study import Study
from core.arrays import Floats
from figures.boosting.rounds import rounds_figure
from figures.boosting.tree import tree_figure
from figures.common.bars import MOST_ROWS, bar_figure
from figures.common.surface import surface_figure
from figures.theme import leanings
from text.counts import counted
from text.lists import quoted
from text.numbers import exact, percent
from views.blocks import Block, Charts, Folded, Player, Words
from views.boosting.trees import shown_tree
from views.common.evaluation import score_sentence
from views.common.rows import class_waterfall, explain_row, row_source, row_words
from views.common.surface import caption_of, model_surface
from views.linear.softmax import softmax_arithmetic


def _formulas(fitted: BoostedModel) -> list[Words]:
    fit, params = fitted.fit, fitted.fit.params
    trees, rate = counted(fit.rounds, "tree"), f"{params.learning_rate:g}"
    if fit.outputs == 1:
        lines = [f"probability = σ({exact(fit.first_leaf[0])} + {rate} × (the outputs of {trees}))"]
    else:
        lines = [
            f"each class's logit = its first leaf + {rate} × (the outputs of its {trees}); softmax"
            " gives the probabilities"
        ]
    cover = cover_formula(weighted=fitted.weighted, several_classes=fit.outputs > 1)
    if fitted.weighted:
        lines.append(
            f"residual r = w·(y − p);  cover = {cover};  w is the weight of the row's class"
        )
    else:
        lines.append(f"residual r = y − p;  cover = {cover}")
    below = f"(cover + {params.reg_lambda:g})"
    if params.reg_alpha:
        lines.append(
            f"T = Σr moved {params.reg_alpha:g} towards 0;  similarity = T² / {below};  output ="
            f" T / {below}"
        )
    else:
        lines.append(f"similarity = (Σr)² / {below};  output = Σr / {below}")
    if fit.method == "exact":
        lines.append(
            "gain = left + right − parent similarity, and a split with only leaves below it goes"
            f" if gain < {params.gamma:g}"
        )
        search = "Splits come from the exact search."
    else:
        lines.append(
            f"gain = left + right − parent similarity, and a split goes if gain < {params.gamma:g}"
        )
        search = "Splits come from the histogram search."
    return [*(Words(line, "formula") for line in lines), Words(search)]


def model(study: Study) -> list[Block]:
    fitted = trees_of(study)
    return [
        Charts(
            [
                model_surface(study, fitted, "The decision surface"),
                rounds_figure(cost_curves(study.data, fitted)),
            ],
            explain_row,
        ),
        Words(score_sentence(study, fitted), "lead"),
        Words(f"{fitted.why_stopped} {pruning_total(fitted)}".strip()),
        Words(caption_of(study.plane), "small"),
        Folded("The formulas, with these settings", _formulas(fitted)),
    ]


def rounds(study: Study) -> list[Block]:
    fitted, wanted = trees_of(study), study.settings[S.STAGE]
    stage = fitted.fit.rounds if wanted is None else min(wanted, fitted.fit.rounds)
    stages, plane = frame_steps(fitted.fit.rounds, stage), plane_of(study.data, study.axes, COARSE)
    surfaces, costs = surfaces_by_round(plane, fitted, stages), cost_curves(study.data, fitted)
    figures = [
        surface_figure(plane, surfaces[-1], study.threshold, "The surface so far", frames=surfaces),
        rounds_figure(costs, stages),
    ]
    player = Player(S.STAGE, stages, stage, [_costs_after(each, costs) for each in stages])
    return [
        Charts(figures, player=player),
        Words(_lowest_test_cost(costs["test"]) if "test" in costs else ""),
        Words(caption_of(plane), "small"),
    ]


def _costs_after(stage: int, costs: Mapping[str, Floats]) -> str:
    done, training = counted(stage, "round"), costs["training"][stage]
    if "test" not in costs:
        return f"After {done} the training cost is {training:.4f}."
    test = costs["test"][stage]
    return f"After {done} the training cost is {training:.4f} and the test cost {test:.4f}."


def _lowest_test_cost(costs: Floats) -> str:
    best = counted(int(costs.argmin()), "round")
    if costs[-1] > 1.03 * costs.min():
        return (
            f"The test cost is lowest after {best}; later trees mostly learn the training rows'"
            " noise."
        )
    return f"The test cost is lowest after {best}."


def one_row(study: Study) -> list[Block]:
    shown = shown_tree(study)
    data, fitted, _, label = shown.where
    row = picked_row(data, study.settings)
    tree = true_of(shown.named, fitted.schema, row.values[None])
    encoded = fitted.schema.transform(row.values[None])
    leaf = tree.tree.leaf_of(encoded[0])
    waterfall, p = (
        tree_waterfall(fitted, row.values, label),
        float(fitted.probabilities(row.values[None])[0, label]),
    )
    several = fitted.fit.outputs > 1
    how = (
        "softmax over all the classes' logits turns that into"
        if several
        else "the sigmoid turns that into"
    )
    rival = rival_class(data, label)
    scale = f"Log-odds against {data.titles[rival]}," if several else "Log-odds"
    waterfalls = [
        class_waterfall(
            data,
            label,
            waterfall,
            f"Tree by tree, to {percent(p)}",
            "Logit" if several else "Log-odds",
        ),
        class_waterfall(
            data,
            label,
            trees_by_feature(data, fitted, row.values, label, rival),
            "By feature",
            scale,
        ),
    ]
    picture = tree_figure(
        tree.boxes(along=leaf), *leanings(data, label), lit=tree.tree.lineage(leaf)
    )
    blocks: list[Block] = [
        Words(
            f"The first leaf and η × each tree's output add up to {exact(waterfall.total)}, and"
            f" {how} {percent(p, 2)}, the predicted probability of {quoted(data.titles[label])}.",
            "lead",
        ),
        Charts([picture]),
        Words(f"Its way through tree {shown.round}: {tree.route(leaf)}."),
        *row_words(study.data, row),
        *row_source(study, row),
        Charts(waterfalls, narrowest=400),
        Words(
            "By feature, each split on the row's way is credited with the change in output from its"
            " node to the next.",
            "small",
        ),
    ]
    if several:
        blocks.append(
            softmax_arithmetic(data.classes, fitted.fit.log_odds(encoded)[:, 0], row.label)[0]
        )
    hint = Words(
        "XGBoost stores its leaves with η already applied, and leaves the first leaf out of its"
        " dumps. That is why they seem not to add up.",
        "small",
    )
    return [
        *blocks,
        Folded("The sum, tree by tree", [tree_arithmetic(fitted, row.values, label), hint]),
    ]


def column_importance(study: Study) -> list[Block]:
    data, fitted, by = study.data, trees_of(study), study.settings[S.IMPORTANCE]
    totals = importance(data, fitted)[by]
    order = np.argsort(-totals, kind="stable")[:MOST_ROWS]
    title = {"gain": "Total gain", "cover": "Total cover", "count": "Splits"}[by]
    leader = (
        f"{quoted(data.features[order[0]].name)} has {percent(totals[order[0]] / totals.sum(), 0)}"
        f" of the {by}."
        if totals.any()
        else "No tree has a split."
    )
    return [
        Charts(
            [
                bar_figure(
                    [data.features[j].name for j in order], totals[order].tolist(), title, "Feature"
                )
            ]
        ),
        Words(
            f"{leader} Importance says what the trees used, not in which direction, and not what"
            " causes what.",
            "lead",
        ),
        importance_table(data, fitted, by),
        Words("A category's levels are summed back to its column.", "small"),
    ]
