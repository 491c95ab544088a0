"""What the Gains and Value views share: the threshold chosen on folds, and the words on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from core.ranking import Ranking, Worths
from core.weighted_statistics import tally
from logitlab.errors import DataError
from logitlab.features.evaluation.scores import ranked_rows
from logitlab.features.evaluation.scores_view import how_scored
from logitlab.features.evaluation.settings import CAPACITY, OUT_OF
from logitlab.features.evaluation.thresholds import (
    ThresholdChoice,
    capacity_share,
    chosen_on_folds,
    is_over_capacity,
)
from logitlab.kit import settings as S
from logitlab.kit.blocks import Words
from logitlab.kit.controls import Button, Control, Later, number_box
from logitlab.kit.model import Model
from logitlab.kit.page import models_of
from logitlab.kit.page_model import PageModel
from logitlab.kit.study import AnyStudy, Study
from logitlab.limits.jobs import LongWorkError
from logitlab.preparing.splitting import PART_ROWS
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, say_count, sentences
from logitlab.text.numbers import percent

Models = Sequence[PageModel[Any]]
FEW_ROWS = 20  # of a class; one of them is then over 5% of it
NO_REFITTING = say(
    "No best threshold is suggested, because that needs cross-validation and a trained model"
    " cannot be refitted. A threshold that you choose on these rows may do worse on new data."
)


def choose_threshold(
    study: Study, fitted: PageModel[Any], worths: Worths
) -> ThresholdChoice | Message:
    """The best threshold on held-out folds, or a message that says why there is none."""
    if not study.data.is_for_training:
        return NO_REFITTING
    try:
        return chosen_on_folds(study, fitted.model, worths)
    except LongWorkError:
        raise
    except DataError as error:
        cannot = say("No threshold can be chosen by cross-validation.")
        return sentences(cannot, error.message)


def best_of(chosen: ThresholdChoice | Message) -> float | None:
    return chosen.best.threshold if isinstance(chosen, ThresholdChoice) else None


def model_heading(fitted: PageModel[Any], models: Models) -> Words:
    return Words(fitted.title if len(models) > 1 else NOTHING, "heading")


def capacity_boxes(study: Study) -> Iterator[Control]:
    yield replace(number_box(CAPACITY, study.settings[CAPACITY]), if_empty=say("all"))
    yield number_box(OUT_OF, study.settings[OUT_OF])


def best_buttons(study: Study, worths: Worths) -> Control:
    def buttons() -> Iterator[Control]:
        models = models_of(study)
        for fitted in models:
            best = best_of(choose_threshold(study, fitted, worths))
            label = say("Use the best threshold")
            if len(models) > 1:
                label = say("Use the best for {model}", model=fitted.title)
            yield Button(
                label,
                {} if best is None else {S.THRESHOLD: best},
                say("Sets the threshold that does best on held-out folds of the training rows."),
                disabled=best in (None, study.threshold),
            )

    return Later(S.THRESHOLD, buttons if study.data.is_for_training else list)


def choice_cautions(study: Study, chosen: ThresholdChoice | Message) -> Iterator[Message]:
    if isinstance(chosen, Message):
        yield chosen
        return
    if chosen.best.beyond is not None:
        yield _beyond_slider(study, chosen.best.beyond)
    rows = study.data.rows_of(study.data.folded_part)
    if (fewest := int(tally(rows.y, rows.counts).min())) < FEW_ROWS:
        yield say_count(
            "The best threshold is uncertain: it is based on only {count} row of one class.",
            "The best threshold is uncertain: it is based on only {count} rows of one class.",
            fewest,
        )


def _beyond_slider(study: Study, better: float) -> Message:
    if better > S.THRESHOLD.high:
        return say(
            "On held-out folds a threshold above {high:g} does better, but it cannot be set so"
            " high.",
            high=S.THRESHOLD.high,
        )
    too_low = say(
        "On held-out folds a threshold below {low:g} does better, but it cannot be set so low.",
        low=S.THRESHOLD.low,
    )
    if study.settings[S.BALANCE]:
        return too_low
    return sentences(too_low, say("Balancing the classes raises a rare class's probabilities."))


def how_chosen(study: Study, chosen: ThresholdChoice | Message) -> Message:
    data = study.data
    if isinstance(chosen, Message):
        return how_scored(data)
    if len(data.test):
        method = say(
            "The threshold is chosen on held-out folds of the training rows, without using the"
            " test rows."
        )
    else:
        method = say(
            "The best threshold is chosen and scored on the same rows, so its result is optimistic."
        )
    return sentences(how_scored(data), method)


def judged_ranking(study: Study, model: Model) -> Ranking:
    """The held-out rows, ranked for the positive class or the one that is shown."""
    return ranked_rows(study.data, model, study.data.held_out, study.shown_class)


def judged_rows(study: Study) -> Message:
    return PART_ROWS[study.data.held_out]


def outcome(study: AnyStudy) -> Message:
    return quoted(study.data.titles[study.shown_class])


def gains_headline(study: Study, model: Model) -> Message:
    """What the model finds in the share that the threshold takes, or the capacity if less.

    Nothing if the held-out rows are all of the class, or hold none of it.
    """
    ranked = judged_ranking(study, model)
    if not ranked.has_both_classes:
        return NOTHING
    if len(study.data.classes) > 2 or is_over_capacity(ranked, study.threshold, study.settings):
        return gains_sentence(study, ranked, usual_share(study, ranked))
    return gains_at_threshold(study, ranked)


def usual_share(study: Study, ranked: Ranking) -> float:
    """The share to take without a threshold: the capacity, or what a perfect model would need."""
    return capacity_share(study.settings) or ranked.prevalence


def gains_at_threshold(study: Study, ranked: Ranking) -> Message:
    share = ranked.share_at(study.threshold)
    if 0 < share < 1:
        return gains_sentence(study, ranked, share)
    values = {"rows": judged_rows(study), "threshold": study.threshold}
    if share:
        extreme = say("The threshold of {threshold:g} flags all the {rows}.", **values)
    else:
        extreme = say("The threshold of {threshold:g} flags no {rows}.", **values)
    return sentences(extreme, gains_sentence(study, ranked, usual_share(study, ranked)))


def gains_sentence(study: Study, ranked: Ranking, share: float) -> Message:
    return say(
        "The top {share} of {rows} by predicted probability contain {found} of the {outcome}"
        " cases.",
        share=rounded_percent(share),
        rows=judged_rows(study),
        found=rounded_percent(float(ranked.gains(share))),
        outcome=outcome(study),
    )


def threshold_sentence(study: Study, ranked: Ranking, rows: Message) -> Message:
    share = ranked.share_at(study.threshold)
    return say(
        "The current threshold, {threshold:g}, flags {share} of the {rows} and finds {found} of"
        " the {outcome} cases.",
        threshold=study.threshold,
        share=percent(share),
        rows=rows,
        found=percent(float(ranked.gains(share))),
        outcome=outcome(study),
    )


def rounded_percent(share: float) -> str:
    return percent(share, 0 if 0.1 <= share <= 0.99 else 1)


def capacity_sentence(study: Study) -> Message:
    settings = study.settings
    if settings[CAPACITY] is None:
        return NOTHING
    values = {"capacity": settings[CAPACITY], "cases": settings[OUT_OF]}
    if (limit := capacity_share(settings)) is None:
        return say(
            "A capacity of {capacity:,} out of {cases:,} is no limit. Set “{out_of}” to the number"
            " of cases that you expect.",
            out_of=OUT_OF.label,
            **values,
        )
    if settings[OUT_OF] == 100:
        return say("Your capacity is {share} of the cases.", share=percent(limit))
    return say(
        "Your capacity is {capacity:,} out of {cases:,} cases, or {share}.",
        share=percent(limit),
        **values,
    )
