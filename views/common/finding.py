"""What acting on a model's ranking finds, in words that need no statistics."""

from analysis import settings as S
from analysis.common.deciding import capacity_share, is_over_capacity
from analysis.common.evaluation import ranked_rows
from analysis.common.model import Model
from analysis.study import Study
from core.ranking import Ranking
from data.parts import PART_ROWS
from text.lists import quoted
from text.message import NOTHING, Message, say, sentences
from text.numbers import percent


def judged(study: Study, model: Model) -> Ranking:
    """The rows to judge by, ranked for the positive class or the one that is shown."""
    return ranked_rows(study.data, model, study.data.held_out, study.shown_class)


def judged_rows(study: Study) -> Message:
    return PART_ROWS[study.data.held_out]


def outcome(study: Study) -> Message:
    return quoted(study.data.titles[study.shown_class])


def plain_finding(study: Study, model: Model) -> Message | None:
    """For the share that the threshold takes, or the capacity if that is less.

    None if the rows to judge by are all of the class, or hold none of it.
    """
    ranked = judged(study, model)
    if not ranked.has_both_classes:
        return None
    if len(study.data.classes) > 2 or is_over_capacity(ranked, study.threshold, study.settings):
        return finding(study, ranked, usual_share(study, ranked))
    return finding_at_threshold(study, ranked)


def usual_share(study: Study, ranked: Ranking) -> float:
    """Where no threshold decides: the capacity, or as many rows as a perfect model would need."""
    return capacity_share(study.settings) or ranked.prevalence


def finding_at_threshold(study: Study, ranked: Ranking) -> Message:
    share = ranked.share_at(study.threshold)
    if 0 < share < 1:
        return finding(study, ranked, share)
    values = {"rows": judged_rows(study), "threshold": study.threshold}
    if share:
        extreme = say("The threshold of {threshold:g} takes all the {rows}.", **values)
    else:
        extreme = say("The threshold of {threshold:g} takes no {rows}.", **values)
    return sentences(extreme, finding(study, ranked, usual_share(study, ranked)))


def finding(study: Study, ranked: Ranking, share: float) -> Message:
    return say(
        "Taking the {share} of {rows} that the model ranks highest finds {found} of the {outcome}"
        " cases.",
        share=rounded(share),
        rows=judged_rows(study),
        found=rounded(float(ranked.gains(share))),
        outcome=outcome(study),
    )


def threshold_sentence(study: Study, ranked: Ranking, rows: Message) -> Message:
    share = ranked.share_at(study.threshold)
    return say(
        "The current threshold, {threshold:g}, takes {share} of the {rows} and finds {found} of the"
        " {outcome} cases.",
        threshold=study.threshold,
        share=percent(share),
        rows=rows,
        found=percent(float(ranked.gains(share))),
        outcome=outcome(study),
    )


def rounded(share: float) -> str:
    return percent(share, 0 if 0.1 <= share <= 0.99 else 1)


def capacity_sentence(study: Study) -> Message:
    settings = study.settings
    if settings[S.CAPACITY] is None:
        return NOTHING
    values = {"capacity": settings[S.CAPACITY], "cases": settings[S.OUT_OF]}
    if (limit := capacity_share(settings)) is None:
        return say(
            "Handling {capacity:,} out of {cases:,} is no limit; set “{out_of}” to the number of"
            " cases that you expect.",
            out_of=S.OUT_OF.label,
            **values,
        )
    if settings[S.OUT_OF] == 100:
        return say("You can handle {share} of the cases.", share=percent(limit))
    return say(
        "You can handle {capacity:,} out of {cases:,}, or {share}.", share=percent(limit), **values
    )
