"""One boosted tree: its diagram, its nodes, and the walk through its round."""

from dataclasses import dataclass

from analysis import settings as S
from analysis.boosting.model import BoostedModel, pruning_total, trees_of
from analysis.boosting.node import Residuals, inputs_of, node_arithmetic, residuals_of, rows_of
from analysis.boosting.splits import split_report
from analysis.boosting.tree import NamedTree, named_tree
from analysis.settings.kinds import Changes
from analysis.study import Study
from data.dataset import Dataset
from data.errors import DataError
from figures.boosting.node import gain_figures, residuals_figure
from figures.boosting.tree import tree_figure
from figures.theme import leanings
from text.counts import counted
from views.blocks import Block, Charts, Click, Folded, Words
from views.boosting.verdict import verdict
from views.boosting.walk import HISTOGRAM_PRUNING, Walk, pruning_table, pruning_words

CURVES_SHOWN = 3


@dataclass(frozen=True)
class ShownTree:
    where: tuple[
        Dataset, BoostedModel, int, int
    ]  # the data, the model, the round's index, the class
    named: NamedTree
    node: int

    @property
    def round(self) -> int:
        return self.where[2] + 1


def shown_tree(study: Study) -> ShownTree:
    model = trees_of(study)
    if not model.fit.rounds:
        raise DataError(f"No tree was kept. {model.why_stopped}")
    where = study.data, model, min(study.settings[S.ROUND], model.fit.rounds) - 1, study.shown_class
    named, node = named_tree(*where), study.settings[S.NODE]
    return ShownTree(where, named, node if node < len(named.nodes) else 0)


def open_node(click: Click) -> Changes:
    return {} if click.item is None else {S.NODE: click.item}


def _sampled(rows: Residuals) -> Words:
    return Words(
        f"A stratified sample of {len(rows.x)} of {rows.of:,} rows is shown; the sums use them all."
        * (len(rows.x) < rows.of),
        "small",
    )


def _key(model: BoostedModel) -> str:
    if model.fit.outputs > 1:
        return (
            "A thicker edge carries more cover. A leaf has this class's colour if it favours the"
            " class and is grey if it counts against it. Dotted nodes were pruned."
        )
    return (
        "A thicker edge carries more cover. A leaf has the colour of the class that it favours, and"
        " dotted nodes were pruned."
    )


def _pruning(model: BoostedModel, tree: NamedTree) -> str:
    if not tree.params.gamma:
        return ""
    text = f"{pruning_words(tree)} {pruning_total(model)}"
    return f"{text} {HISTOGRAM_PRUNING}" if model.fit.method == "hist" else text


def tree_and_node(study: Study) -> list[Block]:
    shown = shown_tree(study)
    (data, model, _, label), tree, node = shown.where, shown.named, shown.node
    report, top = split_report(*shown.where, node), tree.top_for(node)
    feature = (
        model.schema.terms[tree.nodes["feature"][node]].feature
        if node in tree.rules
        else study.axes[0]
    )
    rows = residuals_of(data, model, inputs_of(*shown.where), rows_of(*shown.where, node), feature)
    curves = [
        c
        for i, c in enumerate(report.curves)
        if i < CURVES_SHOWN or c.name == study.settings[S.SPLIT_FEATURE]
    ]
    picture = tree_figure(tree.boxes(top), *leanings(data, label), chosen=node)
    where = f"This is the subtree under: {tree.route(top)}. " * bool(top)
    single = "This tree is a single leaf. " * (tree.is_leaf(0) and not node)
    tried = (
        f"{counted(report.tried, 'candidate')} in all, of which minimum cover ruled out"
        f" {report.ruled_out:,}."
    )
    runners_up: list[Block] = [report.table, Words(tried, "small")] if report.tried else []
    return [
        Charts([picture], open_node),
        Words(where + _key(model), "small"),
        Words(
            "Click a node to explain it, or to open a folded one. A wide tree scrolls sideways.",
            "hint",
        ),
        Words(_pruning(model, tree)),
        Words(f"Node {node}: {tree.route(node)}", "heading"),
        Words(single + verdict(tree, node, report), "lead"),
        Charts([residuals_figure(data, label, rows), *gain_figures(curves)], narrowest=300),
        *runners_up,
        node_arithmetic(tree, node, rows, model.fit.outputs > 1),
        Folded("This node's residuals", [rows.table(), _sampled(rows)]),
        *([Folded("Every split's pruning test", [pruning_table(tree)])] if tree.rules else []),
    ]


def walk(study: Study) -> list[Block]:
    shown = shown_tree(study)
    data, model, _, label = shown.where
    root = shown.named.nodes[0]
    feature = model.schema.terms[root["feature"]].feature if shown.named.rules else study.axes[0]
    step = Walk(*shown.where, feature).step(study.settings[S.WALK])
    if step.boxes:
        figures = [tree_figure(step.boxes, *leanings(data, label))]
    else:
        figures = [
            residuals_figure(data, label, step.residuals, bars=step.bars, earlier_p=step.earlier_p),
            *gain_figures(step.curves),
        ]
    return [
        Charts(figures, narrowest=300),
        Words(step.text, "lead"),
        step.table,
        (
            Words(_key(model) if study.settings[S.WALK] == "outputs" else "", "small")
            if step.boxes
            else _sampled(step.residuals)
        ),
    ]
