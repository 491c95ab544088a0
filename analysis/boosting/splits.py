"""Why a node split as it did: the candidates that it had, and those that lost."""

from dataclasses import dataclass

import numpy as np

from analysis.boosting.model import BoostedModel, tree_rows
from analysis.boosting.node import inputs_of, rows_of
from analysis.boosting.tree import rule_for
from analysis.cache import cached
from analysis.common.evaluation import thinned
from core.arrays import Bools, Floats, Ints
from core.boosting.explain import Candidates, candidate_splits
from data.dataset import Dataset
from data.schema import Schema
from text.numbers import exact
from text.table import Cell, TextTable


@dataclass(frozen=True)
class GainCurve:
    """One feature's candidates: thresholds for a number, levels for a category."""

    name: str
    x: Floats | list[str]
    gain: Floats
    allowed: Bools
    winner: int | None
    blank_gain: float | None  # of a number's “is blank”, which has no place among the thresholds


@dataclass(frozen=True)
class Search:
    schema: Schema
    candidates: Candidates

    def rule(self, index: int) -> str:
        c = self.candidates
        return rule_for(
            self.schema,
            int(c.feature[index]),
            float(c.threshold[index]),
            only_blanks=bool(c.only_missing[index]),
        ).text

    def yes_is_left(self, index: int) -> bool:
        c = self.candidates
        if c.only_missing[index]:
            return bool(c.missing_left[index])
        return self.schema.terms[c.feature[index]].group is None

    def ties(self, index: int) -> bool:
        """With the winner."""
        gain, winner = self.candidates.gain, self.candidates.winner
        return winner is not None and bool(np.isclose(gain[index], gain[winner], rtol=1e-8, atol=0))

    def smaller_cover(self, index: int) -> float:
        return float(min(self.candidates.left_cover[index], self.candidates.right_cover[index]))

    def outcome(self, index: int) -> str:
        c = self.candidates
        if not c.allowed[index]:
            return f"ruled out: cover {exact(self.smaller_cover(index))}"
        if c.winner is None:
            return "gains nothing"
        if index == c.winner:
            return "wins"
        return "ties, but is met later" if self.ties(index) else "loses"

    def table(self, listed: Ints, blank_columns: Bools) -> TextTable:
        """`blank_columns` marks the columns in which the node has blanks."""
        c = self.candidates
        header = ["Candidate", "Similarity of yes", "Similarity of no", "Gain", "Outcome"]
        with_blanks = bool(blank_columns[c.feature[listed]].any())
        if with_blanks:
            header.insert(1, "Blanks go to")
        lines = []
        for i in listed:
            yes, no = c.left_similarity[i], c.right_similarity[i]
            if not self.yes_is_left(i):
                yes, no = no, yes
            line: list[Cell] = [self.rule(i), exact(yes), exact(no), exact(c.gain[i])]
            if with_blanks:
                side = "yes" if c.missing_left[i] == self.yes_is_left(i) else "no"
                line.insert(1, side if blank_columns[c.feature[i]] else "")
            lines.append([*line, self.outcome(i)])
        return TextTable(header, lines)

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
class RuledOut:
    rule: str
    gain: float
    smaller_cover: float


@dataclass(frozen=True)
class SplitReport:
    tried: int
    ruled_out: int
    best_allowed: float | None
    best_ruled_out: RuledOut | None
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
    X = tree_rows(data, model.options).X
    c = candidate_splits(model.fit, X, inputs, members)
    search, winner = Search(model.schema, c), c.winner
    ranked = search.ranked()
    allowed, refused = ranked[c.allowed[ranked]], ranked[~c.allowed[ranked]]
    sources = model.schema.sources[c.feature[ranked]]
    leaders = ranked[np.sort(np.unique(sources, return_index=True)[1])]
    listed = set(allowed[:4]) | set(leaders[:8]) | set(refused[:2])
    blank_columns = np.asarray(np.isnan(X[members]).any(axis=0))
    ruled_out = (
        RuledOut(search.rule(i), float(c.gain[i]), search.smaller_cover(i)) for i in refused
    )
    return SplitReport(
        tried=len(ranked),
        ruled_out=len(refused),
        best_allowed=float(c.gain[allowed[0]]) if len(allowed) else None,
        best_ruled_out=next(ruled_out, None),
        winner=None if winner is None else search.rule(winner),
        tied=len(allowed) > 1 and search.ties(allowed[1]),
        curves=tuple(
            _curve(search, ranked[sources == model.schema.sources[c.feature[i]]], winner)
            for i in leaders
        ),
        table=search.table(ranked[np.isin(ranked, list(listed))], blank_columns),
    )


def _curve(search: Search, members: Ints, winner: int | None) -> GainCurve:
    c, schema = search.candidates, search.schema
    term = schema.terms[c.feature[members[0]]]
    name = schema.features[term.feature].name
    x: Floats | list[str]
    blank_gain = None
    if term.group is not None or c.only_missing[members].all():
        members = np.array(list({search.rule(i): i for i in members[::-1]}.values()))
        members = members[np.argsort(-c.gain[members], kind="stable")][:15]
        x = [search.rule(i).removeprefix(f"{name} ") for i in members]
    else:
        if len(blank := members[c.only_missing[members] & c.allowed[members]]):
            blank_gain = float(c.gain[blank[0]])
        members = members[~c.only_missing[members]]
        ordered = members[np.argsort(c.threshold[members], kind="stable")]
        members = ordered[
            np.union1d(thinned(len(ordered), 300), np.flatnonzero(ordered == members[0]))
        ]
        x = c.threshold[members].astype(float)
    place = members.tolist().index(winner) if winner in members.tolist() else None
    return GainCurve(name, x, c.gain[members], c.allowed[members], place, blank_gain)
