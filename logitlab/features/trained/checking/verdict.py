"""Deciding whether a trained model means these rows as they are."""

from dataclasses import dataclass

from logitlab.features.trained.checking.flow import Flow, GivenRows
from logitlab.features.trained.checking.missing_codes import evidence_of_missing, possible_codes
from logitlab.features.trained.checking.preparations import Preparation, usual_preparations
from logitlab.features.trained.checking.scales import OtherScale, other_scale
from logitlab.features.trained.replay import covers_match


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """At most one of these is set; none if the rows flow as the training rows did."""

    settled: Preparation | None = None
    suspected_missing: float | None = None
    other_scales: tuple[OtherScale, ...] = ()
    drifted: tuple[int, ...] = ()  # by term


def judge_rows(rows: GivenRows) -> Verdict:
    """What the rows' flow through the trees shows. Steps that are known are not doubted."""
    sample, may_differ = rows.sample, not rows.trained.knows_its_steps
    other_scales = tuple(filter(None, (other_scale(sample, j) for j in sample.numbers)))
    codes = possible_codes(rows) if may_differ else []
    if abs(next(rows.sums(rows.X)).excess_cover[0]) <= 1:  # as many rows as it was trained on
        if covers_match(rows.trained, rows.sums(rows.X)):
            return Verdict()
        off_scale = tuple(each.term for each in other_scales)
        for each in usual_preparations(rows, codes, off_scale) if may_differ else ():
            if covers_match(rows.trained, rows.sums(each.matrix(rows))):
                return Verdict(settled=each)
    if other_scales:
        return Verdict(other_scales=other_scales)
    flow = Flow.of(sample, sample.X)
    for code in codes:
        match evidence_of_missing(sample, code, flow):
            case "settled":
                return Verdict(settled=Preparation(missing=code))
            case "suspected":
                return Verdict(suspected_missing=code)
    return Verdict(drifted=flow.drifted())
