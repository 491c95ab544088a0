"""The candidate splits of one node: their gains, and why each won or lost."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.boosting.candidates import Candidates
from core.boosting.growing import MIN_GAIN
from logitlab.features.boosting.tree.growth import Growth
from logitlab.features.boosting.tree.named_tree import Answer, Rule, rule_for
from logitlab.features.evaluation.scores import thinned
from logitlab.limits.cache import cached
from logitlab.preparing.feature import Feature
from logitlab.preparing.schema import Schema

MOST_LEVELS, MOST_THRESHOLDS = 15, 300
# Only in a trained model can a better candidate than the winner, or a leaf's, be "passed over".
Outcome = Literal["wins", "ties", "loses", "gains nothing", "ruled out", "passed over"]


@dataclass(frozen=True, kw_only=True)
class GainCurve:
    """One feature's candidates: thresholds for a number, rules for a category."""

    feature: Feature
    x: Floats | list[Rule]
    gain: Floats
    allowed: Bools
    winner: int | None
    is_best: bool  # whether the winner gains most; in a trained model it may not
    blank_gain: float | None  # of a number's “is blank”, which has no place among the thresholds


@dataclass(frozen=True, kw_only=True)
class Candidate:
    rule: Rule
    blanks_go_to: Answer | None  # None if the node has no blanks in this column
    yes_similarity: float
    no_similarity: float
    gain: float
    smaller_cover: float
    outcome: Outcome


@dataclass(frozen=True, kw_only=True)
class SplitReport:
    tried: int  # how many candidates there were
    ruled_out: int
    winner: Candidate | None
    best_ruled_out: Candidate | None
    passed_over: Candidate | None  # the best candidate with that outcome
    tied: bool
    replayed: bool  # the winner is the file's split, and all else is found again
    curves: tuple[GainCurve, ...]  # best first
    listed: tuple[Candidate, ...]  # the best few, each feature's best, and the best ruled out


@dataclass(frozen=True)
class _Search:
    schema: Schema
    candidates: Candidates
    blank_columns: Bools  # those in which the node has blanks

    def rule(self, index: int) -> Rule:
        c = self.candidates
        return rule_for(
            self.schema,
            int(c.feature[index]),
            float(c.threshold[index]),
            only_blanks=bool(c.only_missing[index]),
            missing_left=bool(c.missing_left[index]),
            right_levels=c.right_levels(index),
        )

    def outcome(self, index: int) -> Outcome:
        c, winner = self.candidates, self.candidates.winner
        if not c.allowed[index]:
            return "ruled out"
        if winner is None:
            return "passed over" if c.gain[index] > MIN_GAIN else "gains nothing"
        if index == winner:
            return "wins"
        if abs(c.gain[index] - c.gain[winner]) <= c.tie_band:
            return "ties"
        return "passed over" if c.gain[index] > c.gain[winner] + MIN_GAIN else "loses"

    def candidate(self, index: int) -> Candidate:
        c, rule = self.candidates, self.rule(index)
        left, right = float(c.left_similarity[index]), float(c.right_similarity[index])
        side: Answer = "yes" if c.missing_left[index] == rule.yes_is_left else "no"
        return Candidate(
            rule=rule,
            blanks_go_to=side if self.blank_columns[rule.column] else None,
            yes_similarity=left if rule.yes_is_left else right,
            no_similarity=right if rule.yes_is_left else left,
            gain=float(c.gain[index]),
            smaller_cover=float(min(c.left_cover[index], c.right_cover[index])),
            outcome=self.outcome(index),
        )

    @cached_property
    def best_passed_over(self) -> int | None:
        c = self.candidates
        if not c.allowed.any():
            return None
        best = int(np.where(c.allowed, c.gain, -np.inf).argmax())
        return best if self.outcome(best) == "passed over" else None

    def ranked(self) -> Ints:
        """The candidates' indices: the winner first, and then by gain.

        A threshold tried with blanks on either side counts once. So does a category's “is blank”,
        which each of its columns offers.
        """
        c = self.candidates
        gain = c.gain.copy()
        if c.winner is not None:
            gain[c.winner] = np.inf
        order = np.lexsort((-gain, ~c.allowed))
        identity = c.feature.astype(np.int64) << 32 | np.where(
            c.only_missing, 2**31 - 1, c.threshold.view(np.uint32)
        )
        # A recoded column's blanks may be the other levels, as in a sparse matrix.
        is_plain = np.array([term.recoding is None for term in self.schema.terms])[c.feature]
        identity = np.where(
            c.only_missing & is_plain, -1 - self.schema.sources[c.feature], identity
        )
        return order[np.sort(np.unique(identity[order], return_index=True)[1])]


@cached
def split_report(growth: Growth, node: int) -> SplitReport:
    schema, X, members = growth.run.model.schema, growth.run.grown.X, growth.rows_at(node)
    c = growth.run.candidates(growth.tree.tree, node, growth.inputs, members)
    search = _Search(schema, c, np.asarray(np.isnan(X).any(axis=0, where=members[:, None])))
    ranked = search.ranked()
    allowed, refused = ranked[c.allowed[ranked]], ranked[~c.allowed[ranked]]
    sources = schema.sources[c.feature[ranked]]
    firsts = np.sort(np.unique(sources, return_index=True)[1])
    listed = [*allowed[:4], *ranked[firsts[:8]], *refused[:3]]
    passed_over = search.best_passed_over
    return SplitReport(
        tried=len(ranked),
        ruled_out=len(refused),
        winner=None if c.winner is None else search.candidate(c.winner),
        best_ruled_out=search.candidate(refused[0]) if len(refused) else None,
        passed_over=None if passed_over is None else search.candidate(passed_over),
        tied=len(allowed) > 1 and search.outcome(allowed[1]) == "ties",
        replayed=growth.run.replayed,
        curves=tuple(_curve(search, ranked[sources == source]) for source in sources[firsts]),
        listed=tuple(map(search.candidate, ranked[np.isin(ranked, listed)])),
    )


def _curve(search: _Search, members: Ints) -> GainCurve:
    c, schema = search.candidates, search.schema
    term = schema.terms[c.feature[members[0]]]
    x: Floats | list[Rule]
    blank_gain = None
    if term.is_code:
        members = members[:MOST_LEVELS]
        x = list(map(search.rule, members))
    elif term.group is not None or c.only_missing[members].all():
        members = _best_levels(c, members)
        x = list(map(search.rule, members))
    else:
        if len(blank := members[c.only_missing[members] & c.allowed[members]]):
            blank_gain = float(c.gain[blank[0]])
        members = _spaced_thresholds(c, members[~c.only_missing[members]])
        x = c.threshold[members].astype(float)
    places = {index: place for place, index in enumerate(members.tolist())}
    return GainCurve(
        feature=schema.features[term.feature],
        x=x,
        gain=c.gain[members],
        allowed=c.allowed[members],
        winner=places.get(c.winner),
        is_best=search.best_passed_over is None,
        blank_gain=blank_gain,
    )


def _best_levels(c: Candidates, ranked: Ints) -> Ints:
    """The best candidate of each of a category's columns, and its “is blank”."""
    best = {(c.only_missing[i], c.feature[i]): i for i in ranked[::-1]}
    members = np.array(list(best.values()))
    return members[np.argsort(-c.gain[members], kind="stable")][:MOST_LEVELS]


def _spaced_thresholds(c: Candidates, ranked: Ints) -> Ints:
    """Evenly spaced candidates in order of threshold, always including the best."""
    ordered = ranked[np.argsort(c.threshold[ranked], kind="stable")]
    best = np.flatnonzero(ordered == ranked[0])
    return ordered[np.union1d(thinned(len(ordered), MOST_THRESHOLDS), best)]
