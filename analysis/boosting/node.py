"""One node explained: its residuals, and its formulas with the numbers put in."""

from dataclasses import dataclass

import numpy as np

from analysis.boosting.model import BoostedModel, tree_rows
from analysis.boosting.tree import NamedTree
from analysis.cache import cached
from core.arrays import Bools, Floats, Ints
from core.boosting.explain import TreeInputs, tree_inputs
from data.dataset import Dataset
from data.errors import DataError
from data.splitting import stratified_sample
from text.numbers import exact
from text.table import Cell, TextTable

MOST_RESIDUALS = 60


@dataclass(frozen=True)
class Residuals:
    """A sample of rows, in the order of one feature."""

    of: int  # how many rows it was drawn from
    positions: Ints  # among the rows that trees grow on
    row_numbers: Ints
    y: Ints
    name: str
    x: Floats  # the feature's value; or 1, 2, 3… if that would put rows on top of each other
    values: tuple[str, ...]
    target: Floats
    p: Floats
    residual: Floats
    cover: Floats
    weight: Floats | None  # what the residual and the cover have been multiplied by

    def table(self, **more: list[str]) -> TextTable:
        columns = {"y": [exact(v) for v in self.target], "p": [exact(v) for v in self.p]}
        if self.weight is not None and not more:
            columns["Weight w"] = [exact(v) for v in self.weight]
        columns |= more or {
            "Residual": [exact(v) for v in self.residual],
            "Cover": [exact(v) for v in self.cover],
        }
        rows = zip(self.row_numbers.tolist(), self.values, *columns.values(), strict=True)
        return TextTable(["Row", self.name, *columns], list(rows))


@cached
def inputs_of(data: Dataset, model: BoostedModel, round_index: int, label: int) -> TreeInputs:
    grown = tree_rows(data, model.options)
    return tree_inputs(model.fit, grown.X, grown.y, round_index, model.output_of(label))


def rows_of(data: Dataset, model: BoostedModel, round_index: int, label: int, node: int) -> Bools:
    reached = model.fit.tree(round_index, model.output_of(label)).reaches(
        node, tree_rows(data, model.options).X
    )
    return reached & inputs_of(data, model, round_index, label).in_sample


def residuals_of(
    data: Dataset, model: BoostedModel, inputs: TreeInputs, members: Bools, feature: int
) -> Residuals:
    grown = tree_rows(data, model.options)
    positions = np.flatnonzero(members)
    if not len(positions):
        raise DataError("Sampling left this tree no rows, so it adds nothing; raise Row share.")
    positions = positions[stratified_sample(grown.y[positions], MOST_RESIDUALS)]
    positions = positions[np.argsort(data.values[grown.rows[positions], feature], kind="stable")]
    rows = grown.rows[positions]
    values, described = data.values[rows, feature], data.features[feature]
    spaced = (
        not described.levels
        and len(rows) <= 12
        and bool((np.diff(values) > 0).all())
        and not np.isnan(values).any()
    )
    return Residuals(
        of=int(members.sum()),
        positions=positions,
        row_numbers=data.row_numbers[rows],
        y=data.y[rows],
        name=described.name,
        x=values if spaced else np.arange(1.0, len(rows) + 1),
        values=tuple(map(described.describe, values)),
        target=inputs.target[positions],
        p=inputs.p[positions],
        residual=inputs.residual[positions],
        cover=inputs.cover[positions],
        weight=None if inputs.weight is None else inputs.weight[positions],
    )


def cover_formula(*, weighted: bool, several_classes: bool) -> str:
    each = "2p(1 − p)" if several_classes else "p(1 − p)"
    return f"Σ w·{each}" if weighted else f"Σ {each}"


def node_arithmetic(
    tree: NamedTree, node: int, residuals: Residuals, several_classes: bool
) -> TextTable:
    facts, params = tree.nodes[node], tree.params

    def added(values: Floats) -> str:
        if residuals.of > 8:
            return f"the sum over {residuals.of:,} rows"
        return " + ".join(map(exact, values)).replace("+ -", "− ")

    total, name = facts["residual_sum"], "Σr"
    weighted = residuals.weight is not None
    cover = cover_formula(weighted=weighted, several_classes=several_classes)
    summed = "Σr = Σ w·(y − p)" if weighted else "Σr = Σ (y − p)"
    rows: list[list[Cell]] = [
        ["Sum of residuals", summed, added(residuals.residual), exact(total)],
        ["Cover", cover, added(residuals.cover), exact(facts["cover"])],
    ]
    if params.reg_alpha:
        shrunk, name = np.sign(total) * max(abs(total) - params.reg_alpha, 0), "T"
        rows.append(
            [
                "Shrunk sum",
                "T = Σr moved α towards 0",
                f"{exact(total)} by {params.reg_alpha:g}",
                exact(shrunk),
            ]
        )
        total = shrunk
    below = f"({exact(facts['cover'])} + {params.reg_lambda:g})"
    rows.append(
        [
            "Similarity",
            f"({name})² / (cover + λ)",
            f"({exact(total)})² / {below}",
            exact(tree.similarity(node)),
        ]
    )
    if children := tree.answers(node):
        yes, no = (exact(tree.similarity(child)) for child in children)
        rows.append(
            [
                "Gain",
                "yes + no − this similarity",
                f"{yes} + {no} − {exact(tree.similarity(node))}",
                exact(facts["gain"]),
            ]
        )
        rows.append(
            [
                "Pruning test",
                "gain − γ",
                f"{exact(facts['gain'])} − {params.gamma:g}",
                exact(facts["gain"] - params.gamma),
            ]
        )
    title = "Output" if tree.is_leaf(node) else "Output, were it a leaf"
    starved = facts["cover"] < params.least_cover
    rows.append(
        [
            title,
            f"{name} / (cover + λ)",
            "0, as the cover is below the minimum" if starved else f"{exact(total)} / {below}",
            exact(facts["output"]),
        ]
    )
    if tree.is_leaf(node):
        rows.append(
            [
                "Added to the logit" if several_classes else "Added to the log-odds",
                "η × output",
                f"{params.learning_rate:g} × {exact(facts['output'])}",
                exact(params.learning_rate * facts["output"]),
            ]
        )
    return TextTable(["Quantity", "Formula", "With the numbers", "Value"], rows)
