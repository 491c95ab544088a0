"""The tab “One row”: why the trees predict what they do for a row, and their sum."""

from collections.abc import Iterator
from functools import partial

from core.boosting.trained import TrainedEnsemble
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.row_sum import RowSum, row_sum, tree_waterfall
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
from logitlab.features.one_row.explanation_view import (
    CHANGES_NOTE,
    explanation,
    showing_explained_class,
    strongest_rival,
)
from logitlab.features.one_row.picker_view import row_picker
from logitlab.features.one_row.picking import picked_row
from logitlab.features.one_row.row_view import ROW_SETTINGS, logit_difference, waterfall_figure
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Click, Folded, Words
from logitlab.kit.charts.figure import Figure
from logitlab.kit.controls import Control
from logitlab.kit.menus import threshold
from logitlab.kit.page import Tab
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import Observations
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say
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
    data, model, row = study.data, trees_of(study), picked_row(study)
    study = showing_explained_class(study, model)
    label, tree = study.shown_class, checked_on_rows(shown_tree(study), row.values[None])
    leaf, summed = tree.leaf_of(row.values), row_sum(model, row.values, label)
    blocks: list[Block] = [
        *explanation(study, model),
        Words(say("The sum, tree by tree"), "heading"),
        Words(_total(data, label, summed)),
        Charts([tree_by_tree_figure(data, label, summed)]),
        Charts([path_figure(data, label, tree, leaf)], partial(_explain_node, study)),
        Words(path_sentence(tree, shown_round(study), leaf)),
        *levels_fold(tree, tree.drawn(along=leaf)),
    ]
    difference = NOTHING
    if model.several_classes:
        blocks.append(softmax_table(data.classes, summed.logits, row.label))
        rival = strongest_rival(model, row.values, label)
        difference = logit_difference(data, summed.logits, label, rival)
    method: list[Block] = [
        *map(Words, (TREE_SHAP_NOTE, difference, CHANGES_NOTE)),
        sum_table(model, summed, label, digits=6),
        Words(DUMP_NOTE),
    ]
    return [*blocks, Folded(say("How this is computed"), method)]


def _explain_node(study: AnyStudy, click: Click) -> Changes:
    if click.item is None:
        return {}
    return {S.SHOWN_CLASS: study.settings[S.SHOWN_CLASS], NODE: click.item, S.TAB: "tree"}


def _total(data: Observations, label: int, summed: RowSum) -> Message:
    last = summed.additions[-1]
    values = {"total": rounded(last.log_odds), "p": percent(last.probability)}
    if len(data.classes) > 2:
        return say(
            "The trees of {label} add up to a logit of {total}, and softmax turns the classes'"
            " logits into {p}.",
            label=quoted(data.titles[label]),
            **values,
        )
    return say(
        "The trees add up to a log-odds of {total}, and the sigmoid turns that into {p}.", **values
    )


def tree_by_tree_figure(data: Observations, label: int, summed: RowSum) -> Figure:
    title = say("Tree by tree, to {p}", p=percent(summed.additions[-1].probability))
    scale = say("Logit of {label}", label=data.titles[label]) if len(data.classes) > 2 else NOTHING
    return waterfall_figure(data, label, tree_waterfall(summed), title, scale)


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
    yield from row_picker(study)
    yield from threshold(study)
    yield from round_and_class_controls(showing_explained_class(study, trees_of(study)))


TREE_ROW_TAB = Tab(
    label=say("One row"),
    view=_view,
    needs="model",
    controls=_controls,
    settings=(*TREE_SETTINGS, *ROW_SETTINGS),
)
