"""The tab “One row”: a row's path through one tree, and its sum over all the trees."""

from collections.abc import Iterator

import plotly.graph_objects as go

from core.arrays import Floats
from core.boosting.trained import TrainedEnsemble
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.row_sum import RowSum, row_sum, shap_waterfall, tree_waterfall
from logitlab.features.boosting.settings import NODE
from logitlab.features.boosting.training import trees_of
from logitlab.features.boosting.tree.diagram_view import (
    TREE_SETTINGS,
    levels_fold,
    path_figure,
    round_and_class_controls,
    shown_round,
    shown_tree,
)
from logitlab.features.boosting.tree.named_tree import checked_on_rows
from logitlab.features.boosting.tree.rules_view import path_sentence, rounded
from logitlab.features.linear.softmax_view import softmax_table
from logitlab.features.one_row.picker_view import row_picker
from logitlab.features.one_row.picking import picked_row
from logitlab.features.one_row.row_view import (
    ROW_SETTINGS,
    class_waterfall,
    logit_difference,
    row_words,
    source_row_table,
)
from logitlab.features.one_row.waterfall import contrast_class
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Click, Folded, Words
from logitlab.kit.controls import Control
from logitlab.kit.page import Tab
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import Observations
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import exact, percent
from logitlab.text.table import Cell, TextTable

TREE_SHAP_NOTE = say(
    "The trees' steps by feature are SHAP values (TreeSHAP). Their average row is the mean output,"
    " with leaves weighted by cover."
)
DUMP_NOTE = say(
    "XGBoost stores its leaves with η already applied, and leaves the first leaf out of its dumps."
    " That is why they seem not to add up."
)


def _view(study: AnyStudy) -> list[Block]:
    data, model = study.data, trees_of(study)
    row, label = picked_row(study), study.shown_class
    tree = checked_on_rows(shown_tree(study), row.values[None])
    leaf, summed = tree.leaf_of(row.values), row_sum(model, row.values, label)
    blocks: list[Block] = [
        Words(_lead(data, label, summed), "lead"),
        Charts([path_figure(data, label, tree, leaf)], _explain_node),
        Words(path_sentence(tree, shown_round(study), leaf)),
        Words(say("Click a node to open it in the tab “The trees”."), "hint"),
        *levels_fold(tree, tree.drawn(along=leaf)),
        *row_words(data, row),
        *source_row_table(study, row),
        Charts(
            [_by_feature(data, model, row.values, label), tree_by_tree_figure(data, label, summed)],
            narrowest=400,
        ),
        Words(_two_totals(data, summed, label) if model.several_classes else NOTHING),
        Words(TREE_SHAP_NOTE, "small"),
    ]
    if model.several_classes:
        blocks.append(softmax_table(data.classes, summed.logits, row.label))
    table = sum_table(model, summed, label)
    return [*blocks, Folded(say("The sum, tree by tree"), [table, Words(DUMP_NOTE, "small")])]


def _explain_node(click: Click) -> Changes:
    return {} if click.item is None else {NODE: click.item, S.TAB: "tree"}


def _two_totals(data: Observations, summed: RowSum, label: int) -> Message:
    totals = say("“Tree by tree” ends at this class's logit, and “By feature” at its log-odds.")
    return sentences(
        totals, logit_difference(data, summed.logits, label, contrast_class(data, label))
    )


def _lead(data: Observations, label: int, summed: RowSum) -> Message:
    last = summed.additions[-1]
    values = {
        "total": rounded(last.log_odds),
        "p": percent(last.probability, 2),
        "label": quoted(data.titles[label]),
    }
    if len(data.classes) > 2:
        return say(
            "The first leaf and η × each tree's output add up to {total}, and softmax over all the"
            " classes' logits turns that into {p}, the predicted probability of {label}.",
            **values,
        )
    return say(
        "The first leaf and η × each tree's output add up to {total}, and the sigmoid turns that"
        " into {p}, the predicted probability of {label}.",
        **values,
    )


def tree_by_tree_figure(data: Observations, label: int, summed: RowSum) -> go.Figure:
    title = say("Tree by tree, to {p}", p=percent(summed.additions[-1].probability))
    scale = say("Logit of {label}", label=data.titles[label]) if len(data.classes) > 2 else NOTHING
    return class_waterfall(data, label, tree_waterfall(summed), title, scale)


def _by_feature(data: Observations, model: BoostedModel, values: Floats, label: int) -> go.Figure:
    contrast = contrast_class(data, label)
    waterfall = shap_waterfall(data, model, values, label, contrast)
    return class_waterfall(
        data, label, waterfall, say("By feature"), log_odds_scale(data, label, contrast)
    )


def log_odds_scale(data: Observations, label: int, contrast: int) -> Message:
    if len(data.classes) == 2:
        return say("Log-odds of {label}", label=data.titles[label])
    return say(
        "Log-odds against {rival}, of {label}",
        label=data.titles[label],
        rival=data.titles[contrast],
    )


def sum_table(model: BoostedModel, summed: RowSum, label: int) -> TextTable:
    start = percent(model.first_probability(label), 4)
    lines: list[list[Cell]] = [[say("First leaf"), "", "", "", exact(summed.first_leaf), start]]
    for place, each in enumerate(summed.additions, 1):
        figures = map(exact, (each.output, each.added, each.log_odds))
        lines.append(
            [say("Tree {number}", number=place), each.leaf, *figures, percent(each.probability, 4)]
        )
    total = say("Logit so far") if model.several_classes else say("Log-odds so far")
    header = [
        say("Step"),
        say("Leaf (node)"),
        say("Output"),
        say("η × output"),
        total,
        say("Probability"),
    ]
    if isinstance(model.ensemble, TrainedEnsemble):  # its file holds neither η nor the outputs
        return TextTable(header[:2] + header[3:], [cells[:2] + cells[3:] for cells in lines])
    return TextTable(header, lines)


def _controls(study: AnyStudy) -> Iterator[Control]:
    yield from round_and_class_controls(study)
    yield from row_picker(study)


TREE_ROW_TAB = Tab(
    label=say("One row"),
    view=_view,
    needs="model",
    controls=_controls,
    settings=(*TREE_SETTINGS, *ROW_SETTINGS),
    ignores=(S.THRESHOLD,),
)
