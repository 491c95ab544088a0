"""One round of boosting, step by step as it is taught."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.boosting.model import BoostedModel, cost_curves, tree_rows
from analysis.boosting.node import Residuals, inputs_of, node_arithmetic, residuals_of
from analysis.boosting.splits import GainCurve, split_report
from analysis.boosting.tree import Box, NamedTree, named_tree
from core.arrays import Floats
from core.linear.losses import class_probabilities
from data.dataset import Dataset
from text.counts import counted
from text.lists import joined, quoted
from text.numbers import exact
from text.table import Cell, TextTable
from views.boosting.verdict import verdict

HISTOGRAM_PRUNING = (
    "The histogram search never looks below a weak split, so no strong child can keep one. For"
    " that, set Split search to exact under More."
)


@dataclass(frozen=True)
class Step:
    text: str
    table: TextTable
    residuals: Residuals
    bars: bool = True  # False before residuals have been introduced
    earlier_p: Floats | None = None
    boxes: list[Box] | None = None
    curves: tuple[GainCurve, ...] = ()


class Walk:
    """Each public method is one value of the `walk` setting."""

    def __init__(
        self, data: Dataset, model: BoostedModel, round_index: int, label: int, feature: int
    ) -> None:
        self._where = data, model, round_index, label
        self._fit, self._round, self._label = model.fit, round_index, label
        self._output = model.output_of(label)
        self._class = quoted(data.titles[label])
        self._tree: NamedTree = named_tree(*self._where)
        self._inputs = inputs_of(*self._where)
        self._rows = residuals_of(data, model, self._inputs, self._inputs.in_sample, feature)
        self._X = tree_rows(data, model.options).X[self._rows.positions]
        self._before = self._inputs.log_odds[self._output, self._rows.positions]
        self._scale = "log-odds" if model.fit.outputs == 1 else "logit"

    def step(self, name: str) -> Step:
        step: Step = getattr(self, name)()
        return step

    def start(self) -> Step:
        first = self._fit.first_leaf
        if self._round:
            text = (
                f"Round {self._round + 1} starts from the first leaf plus"
                f" {counted(self._round, 'earlier tree')}, so each row has its own probability p of"
                f" {self._class}."
            )
        else:
            p = class_probabilities(first[:, None])[0, self._label]
            text = (
                f"Before any tree, every row gets the same probability of {self._class}: p ="
                f" {exact(p)}, a {self._scale} of {exact(first[self._output])}. η never scales this"
                " first leaf."
            )
        table = self._rows.table(**{self._scale.capitalize(): [exact(z) for z in self._before]})
        return Step(text, table, self._rows, bars=False)

    def residuals(self) -> Step:
        if self._rows.weight is None:
            text = (
                "A residual is what the prediction still misses: r = y − p, where y is 1 for"
                f" {self._class} and 0 otherwise. The tree is grown on these bars, not on the"
                " labels."
            )
        else:
            text = (
                "A residual is what the prediction still misses, times the weight w of the row's"
                f" class: r = w·(y − p), where y is 1 for {self._class} and 0 otherwise. The tree"
                " is grown on these residuals, not on the labels."
            )
        return Step(text, self._rows.table(), self._rows)

    def root(self) -> Step:
        params, similarity = self._fit.params, exact(self._tree.similarity(0))
        if params.subsample < 1:
            start = (
                f"The residuals of the {counted(self._rows.of, 'row')} drawn for this tree start in"
                " one node."
            )
        else:
            start = "All residuals start in one node."
        if params.reg_alpha:
            score = (
                "Its similarity is T² / (cover + λ), where T is Σr moved α towards 0. It is large"
                " when they lean the same way and near 0 when they cancel."
            )
        else:
            score = (
                "Its similarity, (Σr)² / (cover + λ), is large when they lean the same way and near"
                " 0 when they cancel."
            )
        text = f"{start} {score} Here it is {similarity}."
        table = node_arithmetic(self._tree, 0, self._rows, self._fit.outputs > 1)
        return Step(
            text,
            replace(table, rows=table.rows[: 4 if self._fit.params.reg_alpha else 3]),
            self._rows,
        )

    def gain(self) -> Step:
        report = split_report(*self._where, 0)
        sentences = []
        if self._fit.params.colsample_bytree < 1:
            drawn = len(self._inputs.features)
            sentences.append(f"This tree drew {drawn:,} of {counted(self._fit.columns, 'column')}.")
        if self._fit.method == "hist":
            sentences.append("The tree's columns are cut into bins, and every bin edge is tried.")
        else:
            sentences.append("Every threshold in the tree's columns is tried.")
        sentences.append("A split's gain is the similarity of both sides, less the root's.")
        text = " ".join([*sentences, verdict(self._tree, 0, report)])
        return Step(text, report.table, self._rows, curves=report.curves[:2])

    def growth(self) -> Step:
        tree, params = self._tree, self._fit.params
        splits = counted(len(tree.rules), "split")
        if self._fit.method == "hist" and params.gamma:
            text = (
                f"The same search is repeated in each new node, down to depth {params.max_depth},"
                f" but not below a split that gains less than γ = {params.gamma:g}. That gives"
                f" {splits}."
            )
        else:
            text = (
                f"The same search is repeated in each new node, down to depth {params.max_depth} or"
                f" until no split with enough cover gains anything. That gives {splits}."
            )
        rows: list[list[Cell]] = [
            [
                n,
                tree.route(n),
                exact(tree.similarity(n)),
                *(
                    [tree.rules[n].text, exact(tree.nodes["gain"][n])]
                    if n in tree.rules
                    else ["", ""]
                ),
            ]
            for n in tree.in_order()
        ]
        return Step(
            text,
            TextTable(["Node", "Its rows", "Similarity", "Best split", "Gain"], rows),
            self._rows,
            boxes=tree.boxes(stage="grown"),
        )

    def pruning(self) -> Step:
        tree = self._tree
        sentences = [
            "From the bottom up, a split with only leaves below it goes if gain − γ is negative.",
            pruning_words(tree),
        ]
        if self._fit.method == "hist" and any(map(tree.is_pruned, tree.rules)):
            sentences.append(HISTOGRAM_PRUNING)
        text = " ".join(sentences)
        return Step(text, pruning_table(tree), self._rows, boxes=tree.boxes(stage="pruned"))

    def outputs(self) -> Step:
        tree, rate = self._tree, self._fit.params.learning_rate
        if self._fit.params.reg_alpha:
            text = (
                "Each leaf's output is T / (cover + λ), where T is Σr moved α towards 0: a change"
                f" in {self._scale}, not in probability."
            )
        else:
            text = (
                f"Each leaf's output is Σr / (cover + λ): a change in {self._scale}, not in"
                " probability."
            )
        if tree.nodes["cover"][0] < self._fit.params.least_cover:
            text += " This one is 0 instead, because its cover is below the minimum."
        text += f" It will be multiplied by η = {rate:g}."
        rows: list[list[Cell]] = [
            [
                n,
                tree.route(n),
                *(exact(tree.nodes[field][n]) for field in ("residual_sum", "cover", "output")),
                exact(rate * tree.nodes["output"][n]),
            ]
            for n in tree.in_order()
            if tree.is_leaf(n)
        ]
        return Step(
            text,
            TextTable(["Node", "Its rows", "Σr", "Cover", "Output", "η × output"], rows),
            self._rows,
            boxes=tree.boxes(),
        )

    def update(self) -> Step:
        after, rows = self._after()
        how = "The sigmoid" if self._fit.outputs == 1 else "Softmax, over every class's new logit,"
        text = (
            f"Each row adds η × the output of its leaf to its {self._scale}. {how} turns that into"
            " its new probability."
        )
        columns = {
            f"Old {self._scale}": self._before,
            "η × output": after - self._before,
            f"New {self._scale}": after,
            "New p": rows.p,
        }
        table = self._rows.table(
            **{name: [exact(v) for v in values] for name, values in columns.items()}
        )
        return Step(text, table, rows, earlier_p=self._rows.p)

    def next(self) -> Step:
        _, rows = self._after()
        before, after = cost_curves(*self._where[:2])["training"][self._round : self._round + 2]
        if self._round + 1 < self._fit.rounds:
            ending = f"Round {self._round + 2} starts from the new residuals."
        elif self._fit.rounds < self._fit.rounds_grown:
            ending = "This is the last round that early stopping kept."
        else:
            ending = "This was the last round."
        text = f"The training cost went from {exact(before)} to {exact(after)}. {ending}"
        weight = 1.0 if rows.weight is None else rows.weight
        columns = {} if rows.weight is None else {"Weight w": rows.weight}
        columns["Old residual"] = self._rows.residual
        columns["New residual"] = weight * (rows.target - rows.p)
        return Step(
            text,
            rows.table(**{name: [exact(v) for v in values] for name, values in columns.items()}),
            rows,
        )

    def _after(self) -> tuple[Floats, Residuals]:
        log_odds = self._fit.log_odds(self._X, self._round + 1)
        p = np.asarray(class_probabilities(log_odds)[:, self._label])
        return log_odds[self._output], replace(self._rows, p=p)


def pruning_words(tree: NamedTree) -> str:
    pruned = [quoted(tree.rules[node].text) for node in tree.rules if tree.is_pruned(node)]
    spared = [quoted(tree.rules[node].text) for node in tree.rules if tree.is_spared(node)]
    gamma = tree.params.gamma
    if pruned:
        text = (
            f"In this tree γ = {gamma:g} removes {counted(len(pruned), 'split')} of"
            f" {len(tree.rules)}: {joined(pruned)}."
        )
    else:
        text = f"γ = {gamma:g} removes no split from this tree."
    return f"{text} Weak, but kept by a strong child: {joined(spared)}." if spared else text


def pruning_table(tree: NamedTree) -> TextTable:
    rows: list[list[Cell]] = [
        [
            node,
            tree.rules[node].text,
            exact(tree.nodes["gain"][node]),
            exact(tree.nodes["gain"][node] - tree.params.gamma),
            (
                "pruned"
                if tree.is_pruned(node)
                else "kept by a strong child"
                if tree.is_spared(node)
                else "kept"
            ),
        ]
        for node in sorted(tree.rules, key=lambda node: -tree.nodes["depth"][node])
    ]
    return TextTable(["Node", "Split", "Gain", "Gain − γ", "Outcome"], rows)
