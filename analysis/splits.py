"""Why a node split as it did: the candidates that it had, and those that lost."""

from dataclasses import dataclass

import numpy as np

from analysis.boosting import BoostedModel, tree_rows
from analysis.cache import cached
from analysis.evaluation import thinned
from analysis.node import inputs_of, rows_of
from analysis.tree import NamedTree, rule_for
from analysis.words import Cell, TextTable, exact
from core.arrays import Bools, Floats, Ints
from core.boosting.explain import Candidates, candidate_splits
from core.boosting.growing import MIN_GAIN
from data.dataset import Dataset
from data.encoding import Encoding


@dataclass(frozen=True)
class GainCurve:
    """One feature's candidates: thresholds for a number, levels for a category."""

    name: str
    x: Floats | list[str]
    gain: Floats
    allowed: Bools
    winner: int | None


@dataclass(frozen=True)
class Search:
    encoding: Encoding
    candidates: Candidates

    def rule(self, index: int) -> str:
        c = self.candidates
        return rule_for(
            self.encoding,
            int(c.feature[index]),
            float(c.threshold[index]),
            only_blanks=bool(c.only_missing[index]),
        ).text

    def ranked(self) -> Ints:
        """The winner, then by gain. A threshold tried with blanks on either side counts once."""
        c = self.candidates
        gain = c.gain.copy()
        if c.winner is not None:
            gain[c.winner] = np.inf
        order = np.lexsort((-gain, ~c.allowed))
        identity = c.feature.astype(np.int64) << 32 | np.where(
            c.only_missing, 2**31 - 1, c.threshold.view(np.uint32)
        )
        return order[np.sort(np.unique(identity[order], return_index=True)[1])]


@dataclass(frozen=True)
class SplitReport:
    tried: int
    ruled_out: int
    best_allowed: float | None
    best_ruled_out: tuple[str, float, float] | None  # its rule, gain and smaller cover
    winner: str | None
    tied: bool
    curves: tuple[GainCurve, ...]  # best first
    table: TextTable


@cached
def split_report(
    data: Dataset, model: BoostedModel, round_index: int, label: int, node: int
) -> SplitReport:
    inputs, members = (
        inputs_of(data, model, round_index, label),
        rows_of(data, model, round_index, label, node),
    )
    c = candidate_splits(model.fit, tree_rows(data, model.options).X, inputs, members)
    search, winner = Search(model.encoding, c), c.winner
    ranked = search.ranked()
    allowed, refused = ranked[c.allowed[ranked]], ranked[~c.allowed[ranked]]
    sources = model.encoding.sources[c.feature[ranked]]
    leaders = ranked[np.sort(np.unique(sources, return_index=True)[1])]
    listed = set(allowed[:4]) | set(leaders[:8]) | set(refused[:2])
    best = float(c.gain[allowed[0]]) if len(allowed) else None

    def ties(index: int) -> bool:
        return winner is not None and bool(
            np.isclose(c.gain[index], c.gain[winner], rtol=1e-8, atol=0)
        )

    def line(i: int) -> list[Cell]:
        outcome = (
            "wins"
            if i == winner
            else (
                "ties, but is met later"
                if ties(i)
                else "loses"
                if winner is not None
                else "gains nothing"
            )
        )
        if not c.allowed[i]:
            outcome = f"ruled out: cover {exact(min(c.left_cover[i], c.right_cover[i]))}"
        yes_is_left = (
            c.missing_left[i]
            if c.only_missing[i]
            else model.encoding.terms[c.feature[i]].group is None
        )
        sides = [exact(c.left_similarity[i]), exact(c.right_similarity[i])]
        return [search.rule(i), *(sides if yes_is_left else sides[::-1]), exact(c.gain[i]), outcome]

    return SplitReport(
        len(ranked),
        len(refused),
        best,
        next(
            (
                (search.rule(i), float(c.gain[i]), float(min(c.left_cover[i], c.right_cover[i])))
                for i in refused[:1]
            ),
            None,
        ),
        None if winner is None else search.rule(winner),
        len(allowed) > 1 and ties(allowed[1]),
        tuple(
            _curve(search, ranked[sources == model.encoding.sources[c.feature[i]]], winner)
            for i in leaders
        ),
        TextTable(
            ["Candidate", "Similarity of yes", "Similarity of no", "Gain", "Outcome"],
            [line(i) for i in ranked[np.isin(ranked, list(listed))]],
        ),
    )


def _curve(search: Search, members: Ints, winner: int | None) -> GainCurve:
    c, encoding = search.candidates, search.encoding
    term = encoding.terms[c.feature[members[0]]]
    name = encoding.features[term.feature].name
    x: Floats | list[str]
    if term.group is not None or c.only_missing[members].all():
        members = np.array(list({search.rule(i): i for i in members[::-1]}.values()))
        members = members[np.argsort(-c.gain[members], kind="stable")][:15]
        x = [search.rule(i).removeprefix(f"{name} ") for i in members]
    else:
        members = members[~c.only_missing[members]]
        ordered = members[np.argsort(c.threshold[members], kind="stable")]
        members = ordered[
            np.union1d(thinned(len(ordered), 300), np.flatnonzero(ordered == members[0]))
        ]
        x = c.threshold[members].astype(float)
    place = members.tolist().index(winner) if winner in members.tolist() else None
    return GainCurve(name, x, c.gain[members], c.allowed[members], place)


def verdict(tree: NamedTree, node: int, report: SplitReport) -> str:
    """Why the node splits as it does, or why it does not, and which control changes that."""
    facts, params = tree.nodes[node], tree.params
    gamma = f"γ = {params.gamma:g}"
    if node in tree.rules:
        tie = (
            " It ties with another, and the first one met wins: like XGBoost, the search takes"
            " columns in order and thresholds from high to low."
            if report.tied
            else ""
        )
        won = (
            f"Of {report.tried:,} candidates, “{tree.rules[node].text}” gains most:"
            f" {exact(facts['gain'])}.{tie}"
        )
        if tree.is_pruned(node):
            return f"{won} That is less than {gamma}, so the split was pruned. Lower γ to keep it."
        if tree.is_spared(node):
            return (
                f"{won} That is less than {gamma}, but pruning works upwards and a strong split"
                " below keeps it."
            )
        return won
    if facts["depth"] == params.max_depth:
        more = f" Raise Depth and it would split on “{report.winner}”." if report.winner else ""
        return f"It is a leaf because it lies at the depth limit, {params.max_depth}.{more}"
    if report.winner and report.best_allowed is not None:
        return (
            f"Its best split, “{report.winner}”, gains {exact(report.best_allowed)}, less than"
            f" {gamma}, and the histogram search stops there. Lower γ to let it split."
        )
    if report.best_ruled_out and report.best_ruled_out[1] > MIN_GAIN:
        rule, gain, cover = report.best_ruled_out
        return (
            f"Minimum cover rules out every split that gains anything: “{rule}” would gain"
            f" {exact(gain)}, but leaves one side a cover of {exact(cover)}, below"
            f" {params.min_child_weight:g}. Lower Min. cover to let it split."
        )
    if not report.tried:
        return (
            "There is nothing to split: its rows are alike in every column that this tree may use."
        )
    remedy = " Lowering λ or α may change that." if params.reg_lambda or params.reg_alpha else ""
    return (
        "There is nothing to gain: no split sorts its residuals better than leaving them"
        f" together.{remedy}"
    )
