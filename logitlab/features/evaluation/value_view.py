"""What each threshold is worth, given the worth of each outcome. For two classes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from core import metrics
from core.ranking import Ranking, Worths
from logitlab.features.evaluation.evaluation_figure import ValueLines, value_figures
from logitlab.features.evaluation.scores_view import rows_heading
from logitlab.features.evaluation.settings import OUT_OF, WORTHS
from logitlab.features.evaluation.thresholds import (
    CANDIDATES,
    ThresholdChoice,
    capacity_share,
    is_over_capacity,
    most_taken,
    values_at,
    worths_of,
)
from logitlab.features.evaluation.thresholds_view import (
    Models,
    best_buttons,
    best_of,
    capacity_boxes,
    capacity_sentence,
    choice_cautions,
    choose_threshold,
    how_chosen,
    judged_ranking,
    judged_rows,
    model_heading,
    outcome,
    threshold_sentence,
)
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Click, Folded, Words
from logitlab.kit.controls import Caption, Control, number_box
from logitlab.kit.page_model import PageModel
from logitlab.kit.setting_types import Changes, Settings
from logitlab.kit.study import Study
from logitlab.text.formula import formula
from logitlab.text.lists import joined
from logitlab.text.message import NOTHING, Message, say, say_count, sentences
from logitlab.text.numbers import exact, number, percent, tallied
from logitlab.text.table import Cell, TextTable

EXTREMES = {say("Flag none"): np.inf, say("Flag all"): 0.0}  # as thresholds


@dataclass(frozen=True)
class _RankedPart:
    name: Message
    ranked: Ranking


def _arithmetic(study: Study, judged: _RankedPart) -> Iterator[Block]:
    settings, ranked, rows = study.settings, judged.ranked, judged.name
    (tn, fp), (fn, tp) = ranked.confusion_at(study.threshold).tolist()
    counted = dict(zip(WORTHS, (tp, fp, fn, tn), strict=True))
    total = sum(count * settings[each] for each, count in counted.items())
    worth = exact if study.data.sampling.weights is None else number
    lines: list[list[Cell]] = [
        [each.label, tallied(count), exact(settings[each]), worth(count * settings[each])]
        for each, count in counted.items()
    ]
    yield Words(say("At {threshold:g}, on the {rows}:", threshold=study.threshold, rows=rows))
    yield TextTable(
        [say("Result"), rows_heading(study.data), say("Value of each"), say("Subtotal")],
        [*lines, [say("All"), tallied(ranked.cases), "", worth(total)]],
    )
    scaled = formula(
        "{total} / {rows} × {cases:,} = {value}",
        total=worth(total),
        rows=tallied(ranked.cases),
        cases=settings[OUT_OF],
        value=number(float(values_at(ranked, study.threshold, settings))),
    )
    yield Words(scaled, "formula")


def _break_even(worths: Worths) -> Iterator[Block]:
    if worths.break_even is None:
        return
    stakes = {"gain": exact(worths.gain), "loss": exact(worths.loss)}
    yield Words(
        say(
            "Flagging a positive case gains {gain}, and flagging a negative one loses {loss}."
            " Break-even probability:",
            **stakes,
        )
    )
    p = number(worths.break_even, 3)
    yield Words(formula("{loss} / ({gain} + {loss}) = {p}", p=p, **stakes), "formula")
    yield Words(
        say(
            "The best threshold can differ from this by chance, because of a capacity, or because"
            " the probabilities are not calibrated, as when the classes are balanced or weighted."
        )
    )


@dataclass(frozen=True, kw_only=True)
class _ModelValue:
    """One model's best threshold, with the rows that chose it and those that score it."""

    settings: Settings
    fitted: PageModel[Any]
    chosen: ThresholdChoice | Message
    parts: list[_RankedPart]  # the folds, and then the test rows if there are any

    @property
    def best(self) -> float | None:
        return best_of(self.chosen)

    @property
    def scored(self) -> _RankedPart:
        return self.parts[-1]

    def value(self, threshold: float, part: _RankedPart | None = None) -> float:
        return float(values_at((part or self.scored).ranked, threshold, self.settings))


def _model_value(study: Study, fitted: PageModel[Any]) -> _ModelValue:
    chosen = choose_threshold(study, fitted, worths_of(study.settings))
    parts = [_RankedPart(judged_rows(study), judged_ranking(study, fitted.model))]
    if isinstance(chosen, ThresholdChoice) and len(study.data.test):
        parts.insert(0, _RankedPart(say("held-out folds"), chosen.ranked))
    return _ModelValue(settings=study.settings, fitted=fitted, chosen=chosen, parts=parts)


def _per(settings: Settings) -> Message:
    return say_count("per case", "per {count:,} cases", settings[OUT_OF])


def value_controls(study: Study) -> Iterator[Control]:
    yield Caption(say("The value of one case. Enter a cost as a negative number."))
    for setting in WORTHS:
        yield number_box(setting, study.settings[setting])
    yield from capacity_boxes(study)
    yield best_buttons(study, worths_of(study.settings))


def value_view(study: Study, models: Models) -> list[Block]:
    found = [_model_value(study, fitted) for fitted in models]
    lines = [_lines(each, each.fitted.title if len(found) > 1 else NOTHING) for each in found]
    unit = say("Value {per}", per=_per(study.settings))
    blocks: list[Block] = [
        Words(_comparison(study, found) if len(found) > 1 else _verdict(study, found[0]), "lead"),
        Charts(value_figures(CANDIDATES, lines, study.threshold, unit), _move_threshold),
        Words(say("Click a curve to move the threshold."), "hint"),
        Words(sign_caution(study), "warning"),
        Words(capacity_sentence(study)),
    ]
    flagging = say(
        "A row is flagged if its probability of {outcome} reaches the threshold.",
        outcome=outcome(study),
    )
    method: list[Block] = [Words(sentences(flagging, how_chosen(study, found[0].chosen)))]
    for each in found:
        verdict = _verdict(study, each) if len(found) > 1 else NOTHING
        blocks += [
            model_heading(each.fitted, models),
            Words(sentences(verdict, *_consequences(study, each))),
            *(Words(caution, "warning") for caution in choice_cautions(study, each.chosen)),
            _table(study, each),
        ]
        method += [model_heading(each.fitted, models), *_arithmetic(study, each.scored)]
    method += _break_even(worths_of(study.settings))
    return [*blocks, Folded(say("How this is computed"), method)]


def sign_caution(study: Study) -> Message:
    worths = worths_of(study.settings)
    if min(worths.gain, worths.loss) >= 0:
        return NOTHING
    return say(
        "A wrong prediction has a higher value than a correct one. If it is a cost, give it a"
        " minus sign."
    )


def _lines(valued: _ModelValue, title: Message) -> ValueLines:
    settings, choosing = valued.settings, valued.parts[0].ranked
    return ValueLines(
        title=title,
        values={part.name: values_at(part.ranked, CANDIDATES, settings) for part in valued.parts},
        best=valued.best,
        too_low=choosing.first_score_past(most_taken(settings, choosing.cases)),
    )


def _move_threshold(click: Click) -> Changes:
    return {S.THRESHOLD: float(np.clip(round(click.x, 3), S.THRESHOLD.low, S.THRESHOLD.high))}


def _comparison(study: Study, found: list[_ModelValue]) -> Message:
    def figures(thresholds: list[float]) -> Message:
        return joined(
            say("{value} for {model}", value=number(each.value(at)), model=each.fitted.title)
            for each, at in zip(found, thresholds, strict=True)
        )

    values = {"per": _per(study.settings), "rows": found[0].scored.name}
    bests = [each.best for each in found if each.best is not None]
    if len(bests) == len(found) and capacity_share(study.settings):
        return say(
            "Each at its best threshold within your capacity, the value {per} on the {rows} is"
            " {figures}.",
            figures=figures(bests),
            **values,
        )
    if len(bests) == len(found):
        return say(
            "Each at its best threshold, the value {per} on the {rows} is {figures}.",
            figures=figures(bests),
            **values,
        )
    return say(
        "At a threshold of {threshold:g}, the value {per} is {figures}.",
        threshold=study.threshold,
        figures=figures([study.threshold] * len(found)),
        per=values["per"],
    )


def _verdict(study: Study, valued: _ModelValue) -> Message:
    if worths_of(study.settings).are_indifferent:
        return say(
            "Flagging a case has the same value as not flagging it, so no threshold is better."
        )
    values = {
        "threshold": study.threshold,
        "now": number(valued.value(study.threshold)),
        "per": _per(study.settings),
        "rows": valued.scored.name,
    }
    current = say("On the {rows}, the threshold of {threshold:g} is worth {now} {per}.", **values)
    take = valued.chosen.best.take if isinstance(valued.chosen, ThresholdChoice) else None
    if take == "nobody" and capacity_share(study.settings):
        none_fits = say(
            "On held-out folds, no threshold within your capacity beats flagging no cases."
        )
        return sentences(none_fits, current)
    if take == "nobody":
        return sentences(say("On held-out folds, no threshold beats flagging no cases."), current)
    if take == "everybody":
        return sentences(say("On held-out folds, no threshold beats flagging every case."), current)
    if valued.best is None:
        return current
    if capacity_share(study.settings):
        best = say(
            "In cross-validation, the best threshold within your capacity is {best:g}.",
            best=valued.best,
        )
    else:
        best = say("In cross-validation, the best threshold is {best:g}.", best=valued.best)
    if valued.best == study.threshold:
        return sentences(best, current)
    gain = say(
        "On the {rows}, gains minus losses come to {value} {per}, against {now} at {threshold:g}.",
        value=number(valued.value(valued.best)),
        **values,
    )
    return sentences(best, gain)


def _consequences(study: Study, valued: _ModelValue) -> Iterator[Message]:
    """What the threshold does in plain words, and why the best one may look the worse."""
    ranked, now = valued.scored.ranked, study.threshold
    if ranked.has_both_classes:
        yield threshold_sentence(study, ranked, valued.scored.name)
    if valued.best is None:
        return
    choosing = valued.parts[0].ranked
    if is_over_capacity(choosing, now, study.settings):
        yield say(
            "On held-out folds, that threshold flags {share}, which exceeds your capacity.",
            share=percent(choosing.share_at(now)),
        )
    elif len(valued.parts) > 1 and _is_more(valued.value(now), valued.value(valued.best)):
        yield say(
            "On the test rows it happens to beat the best threshold, but choosing by the test rows"
            " would make their score optimistic."
        )


def _is_more(value: float, other: float) -> bool:
    return value > other and not math.isclose(value, other)


def _table(study: Study, valued: _ModelValue) -> TextTable:
    thresholds = {say("Current"): study.threshold}
    if valued.best is not None:
        thresholds[say("Best")] = valued.best
    ranked, choosing = valued.scored.ranked, valued.parts[0].ranked
    rows: list[list[Cell]] = [
        [
            say("{choice} (over capacity)", choice=name)
            if is_over_capacity(choosing, threshold, study.settings)
            else name,
            "" if name in EXTREMES else number(threshold, 6),
            *(number(valued.value(threshold, part)) for part in valued.parts),
            percent(ranked.share_at(threshold)),
            percent(metrics.recall(ranked.confusion_at(threshold), 1).value),
        ]
        for name, threshold in (thresholds | EXTREMES).items()
    ]
    header = [
        say("Choice"),
        say("Threshold"),
        *(say("Value, {rows}", rows=part.name) for part in valued.parts),
        say("Flagged, {rows}", rows=valued.scored.name),
        say("Recall, {rows}", rows=valued.scored.name),
    ]
    return TextTable(header, rows)
