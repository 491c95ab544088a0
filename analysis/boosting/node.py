"""A node's residuals, and what a round makes of them."""

from dataclasses import dataclass

import numpy as np

from analysis.boosting.growth import Growth
from core.arrays import Floats, Ints
from core.cases import cases_in, counts_at
from core.linear.losses import class_probabilities
from data.errors import DataError
from data.feature import Feature
from data.splitting import stratified_sample
from text.message import say

MOST_RESIDUALS, MOST_SPACED = 60, 12


@dataclass(frozen=True, kw_only=True)
class Residuals:
    """A sample of rows, in the order of one feature."""

    of: int  # how many rows it was drawn from
    shown: int  # and how many it stands for
    positions: Ints  # among the rows that trees grow on
    row_numbers: Ints
    y: Ints
    feature: Feature
    values: Floats
    x: Floats  # the values; or 1, 2, 3… if they would put rows on top of each other
    target: Floats
    log_odds: Floats
    p: Floats
    residual: Floats
    cover: Floats
    weight: Floats | None  # what the residual and the cover have been multiplied by


@dataclass(frozen=True)
class Update:
    """The same rows after the round."""

    added: Floats
    log_odds: Floats
    p: Floats
    residual: Floats


def residuals_of(growth: Growth, node: int, fallback: int) -> Residuals:
    """In the order of the feature that the node splits on, or else of the `fallback` feature."""
    data, grown, inputs, tree = growth.run.data, growth.run.grown, growth.inputs, growth.tree
    feature = tree.schema.terms[tree.rules[node].column].feature if node in tree.rules else fallback
    members = np.flatnonzero(growth.rows_at(node))
    if not len(members):
        raise DataError(
            say("Sampling left this tree no rows, so it adds nothing; raise Row share.")
        )
    positions = members[stratified_sample(grown.y[members], MOST_RESIDUALS)]
    positions = positions[np.argsort(data.values[grown.places[positions], feature], kind="stable")]
    rows = grown.places[positions]
    values, described = data.values[rows, feature], data.features[feature]
    spaced = (
        not described.levels
        and len(rows) <= MOST_SPACED
        and bool((np.diff(values) > 0).all())
        and not np.isnan(values).any()
    )
    return Residuals(
        of=tree.cases(node),
        shown=cases_in(positions, counts_at(growth.cases_drawn, positions)),
        positions=positions,
        row_numbers=data.row_numbers[rows],
        y=data.y[rows],
        feature=described,
        values=values,
        x=values if spaced else np.arange(1.0, len(rows) + 1),
        target=inputs.target[positions],
        log_odds=inputs.log_odds[growth.output, positions],
        p=inputs.p[positions],
        residual=inputs.residual[positions],
        cover=inputs.cover[positions],
        weight=None if inputs.weight is None else inputs.weight[positions],
    )


def update_of(growth: Growth, rows: Residuals) -> Update:
    logits = growth.run.fit.log_odds(growth.run.grown.X[rows.positions], growth.round_index + 1)
    log_odds, p = logits[growth.output], class_probabilities(logits)[:, growth.label]
    weight = 1.0 if rows.weight is None else rows.weight
    return Update(log_odds - rows.log_odds, log_odds, p, weight * (rows.target - p))
