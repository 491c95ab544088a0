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
from logitlab.text.numbers import percent, tidied
from logitlab.text.table import Cell, TextTable

TREE_SHAP_NOTE = say(
    "The trees' contributions by predictor are SHAP values (TreeSHAP). They start from the model's"
    " average output, with leaves weighted by cover."
)
DUMP_NOTE = say(
    "To check this against an XGBoost dump: its leaves already include η, and it leaves out the"
    " first leaf (base_score)."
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
        *levels_fold(tree, tree.drawn(along=leaf)),
        *row_words(data, row),
        *source_row_table(study, row),
        Charts(
            [_by_feature(data, model, row.values, label), tree_by_tree_figure(data, label, summed)],
            narrowest=400,
        ),
    ]
    if model.several_classes:
        blocks.append(softmax_table(data.classes, summed.logits, row.label))
    method: list[Block] = [
        Words(TREE_SHAP_NOTE),
        Words(_two_totals(data, summed, label) if model.several_classes else NOTHING),
        sum_table(model, summed, label, digits=6),
        Words(DUMP_NOTE),
    ]
    return [*blocks, Folded(say("How this is computed"), method)]


def _explain_node(click: Click) -> Changes:
    return {} if click.item is None else {NODE: click.item, S.TAB: "tree"}


def _two_totals(data: Observations, summed: RowSum, label: int) -> Message:
    totals = say(
        "“Tree by tree” adds up to this class's logit, and “By predictor” to its log-odds against"
        " another class."
    )
    return sentences(
        totals, logit_difference(data, summed.logits, label, contrast_class(data, label))
    )


def _lead(data: Observations, label: int, summed: RowSum) -> Message:
    last = summed.additions[-1]
    values = {
        "total": rounded(last.log_odds),
        "p": percent(last.probability),
        "label": quoted(data.titles[label]),
    }
    if len(data.classes) > 2:
        return say(
            "The predicted probability of {label} is {p}. The model's sum for this class is a"
            " logit of {total}, and softmax turns the classes' logits into probabilities.",
            **values,
        )
    return say(
        "The predicted probability of {label} is {p}. The model's sum is a log-odds of {total},"
        " and the sigmoid turns that into the probability.",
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
        data, label, waterfall, say("By predictor"), log_odds_scale(data, label, contrast)
    )


def log_odds_scale(data: Observations, label: int, contrast: int) -> Message:
    if len(data.classes) == 2:
        return say("Log-odds of {label}", label=data.titles[label])
    return say(
        "Log-odds against {rival}, of {label}",
        label=data.titles[label],
        rival=data.titles[contrast],
    )


def sum_table(model: BoostedModel, summed: RowSum, label: int, digits: int = 4) -> TextTable:
    start = percent(model.first_probability(label), digits - 2)
    lines: list[list[Cell]] = [[say("First leaf"), "", "", "", tidied(summed.first_leaf), start]]
    for place, each in enumerate(summed.additions, 1):
        figures = map(tidied, (each.output, each.added, each.log_odds))
        lines.append(
            [
                say("Tree {number}", number=place),
                each.leaf,
                *figures,
                percent(each.probability, digits - 2),
            ]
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
        header, lines = header[:2] + header[3:], [cells[:2] + cells[3:] for cells in lines]
    return TextTable(header, lines, digits)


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
