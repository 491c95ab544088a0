"""Deciding whether a trained model means these rows as they are."""

from dataclasses import dataclass, field

from logitlab.features.trained.checking.category_codes import Numbering, other_numberings
from logitlab.features.trained.checking.flow import Flow, GivenRows
from logitlab.features.trained.checking.missing_codes import evidence_of_missing, possible_codes
from logitlab.features.trained.checking.preparations import Preparation, usual_preparations
from logitlab.features.trained.checking.scales import OtherScale, other_scale

MOST_ROWS = 5000  # for the comparisons that are not exact


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """At most one of these is set; none if the rows flow as the training rows did."""

    settled: Preparation | None = None
    suspected_missing: float | None = None
    other_scales: tuple[OtherScale, ...] = ()
    other_numberings: dict[int, Numbering] = field(default_factory=dict)  # by term
    drifted: tuple[int, ...] = ()  # by term


def judge_rows(rows: GivenRows) -> Verdict:
    """What the rows' flow through the trees shows. Steps that are known are not doubted."""
    sample, may_differ = rows.sample(MOST_ROWS), not rows.trained.knows_its_steps
    other_scales = tuple(filter(None, (other_scale(sample, j) for j in sample.numbers)))
    codes = possible_codes(sample) if may_differ else []
    if rows.has_training_cover:
        if rows.gives_every_cover(rows.X):
            return Verdict()
        off_scale = tuple(each.term for each in other_scales)
        for each in usual_preparations(rows, codes, off_scale) if may_differ else ():
            if rows.gives_every_cover(each.matrix(rows)):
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
    if not rows.trained.is_pipeline and (numberings := other_numberings(sample)):
        return Verdict(other_numberings=numberings)
    return Verdict(drifted=flow.drifted())
