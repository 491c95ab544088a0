"""Gains and lift: how many positives are among the rows that a model ranks highest."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from core.arrays import Floats
from core.ranking import Ranking
from logitlab.features.evaluation.evaluation_figure import GainsLine, gains_figures
from logitlab.features.evaluation.scores_view import how_scored
from logitlab.features.evaluation.thresholds import (
    EVERY_CASE_TAKEN,
    ThresholdChoice,
    capacity_share,
)
from logitlab.features.evaluation.thresholds_view import (
    Models,
    best_buttons,
    capacity_boxes,
    capacity_sentence,
    choice_cautions,
    choose_threshold,
    gains_at_threshold,
    gains_sentence,
    how_chosen,
    judged_ranking,
    judged_rows,
    model_heading,
    outcome,
    rounded_percent,
    threshold_sentence,
    usual_share,
)
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Words, method_fold
from logitlab.kit.charts.theme import ACCENT, INK, class_colour
from logitlab.kit.controls import Control
from logitlab.kit.menus import class_menu
from logitlab.kit.page_model import PageModel
from logitlab.kit.study import Study
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say, sentences
from logitlab.text.numbers import fixed, percent
from logitlab.text.table import Cell, TextTable

TOP_SHARES = np.array([0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1.0])


def fills_capacity(study: Study) -> bool:
    return len(study.data.classes) == 2 and capacity_share(study.settings) is not None


def gains_controls(study: Study) -> Iterator[Control]:
    yield from capacity_boxes(study)
    yield from class_menu(study)
    if fills_capacity(study):
        yield best_buttons(study, EVERY_CASE_TAKEN)


def gains_view(study: Study, models: Models) -> list[Block]:
    """The Gains view. The held-out rows must hold the shown class, and another."""
    lines = list(_lines(study, models))
    figures = gains_figures(lines, capacity_share(study.settings), judged_rows(study))
    blocks: list[Block] = [
        Words(_verdict(study, lines), "lead"),
        Charts(figures),
        Words(_key(study), "small"),
        Words(capacity_sentence(study)),
    ]
    for fitted in models:
        blocks += [model_heading(fitted, models), *_one_model(study, fitted, len(models) > 1)]
    return [*blocks, *method_fold(*_notes(study, models))]


def _lines(study: Study, models: Models) -> Iterator[GainsLine]:
    own_colour = class_colour(study.data.class_numbers[study.shown_class])
    colours = (INK, ACCENT) if len(models) > 1 else (own_colour,)
    for fitted, colour in zip(models, colours, strict=True):
        ranked = judged_ranking(study, fitted.model)
        yield GainsLine(
            name=fitted.title if len(models) > 1 else say("model"),
            colour=colour,
            ranked=ranked,
            marked=ranked.share_at(study.threshold) if len(study.data.classes) == 2 else None,
        )


def _leads_with_threshold(study: Study) -> bool:
    return len(study.data.classes) == 2 and not fills_capacity(study)


def _verdict(study: Study, lines: list[GainsLine]) -> Message:
    ranked = lines[0].ranked
    share = usual_share(study, ranked)
    if len(lines) == 1 and _leads_with_threshold(study):
        return gains_at_threshold(study, ranked)
    if len(lines) == 1:
        return gains_sentence(study, ranked, share)
    first, second = lines
    return say(
        "The top {share} of {rows} by predicted probability contain {found} of the {outcome} cases"
        " for {model}, and {other_found} for {other}.",
        share=rounded_percent(share),
        rows=judged_rows(study),
        outcome=outcome(study),
        found=rounded_percent(float(first.ranked.gains(share))),
        model=first.name,
        other_found=rounded_percent(float(second.ranked.gains(share))),
        other=second.name,
    )


def _one_model(study: Study, fitted: PageModel[Any], is_one_of_two: bool) -> Iterator[Block]:
    ranked = judged_ranking(study, fitted.model)
    if fills_capacity(study):
        chosen = choose_threshold(study, fitted, EVERY_CASE_TAKEN)
        if isinstance(chosen, ThresholdChoice):
            yield Words(_capacity_verdict(study, chosen, ranked))
        yield from (Words(each, "warning") for each in choice_cautions(study, chosen))
    if len(study.data.classes) == 2 and (is_one_of_two or fills_capacity(study)):
        yield Words(threshold_sentence(study, ranked, judged_rows(study)))
    yield _table(ranked, top_shares(study, ranked))


def _capacity_verdict(study: Study, chosen: ThresholdChoice, ranked: Ranking) -> Message:
    best = chosen.best.threshold
    if best is None or not (share := chosen.ranked.share_at(best)):
        return say(
            "On held-out folds, every threshold from {low:g} to {high:g} flags either too many"
            " rows or none.",
            low=S.THRESHOLD.low,
            high=S.THRESHOLD.high,
        )
    on_folds = say(
        "On held-out folds, a threshold of {best:g} comes closest to your capacity without"
        " exceeding it: it flags {share}.",
        best=best,
        share=percent(share),
    )
    if not len(study.data.test):
        return on_folds
    taken = ranked.share_at(best)
    on_test = say(
        "It flags {share} of the test rows, and finds {found} of the {outcome} cases.",
        share=percent(taken),
        found=percent(float(ranked.gains(taken))),
        outcome=outcome(study),
    )
    return sentences(on_folds, on_test)


def top_shares(study: Study, ranked: Ranking) -> Floats:
    """The table's shares of rows: round ones that come to a row or more, and the capacity."""
    shares = TOP_SHARES[TOP_SHARES * ranked.cases >= 1]
    return np.union1d(shares, [capacity_share(study.settings) or 1.0])


def _table(ranked: Ranking, shares: Floats) -> TextTable:
    gains = ranked.gains(shares)
    # Floating-point error must not turn 100% into "> 99.9%".
    precisions = (gains / shares * ranked.prevalence).round(12)
    rows: list[list[Cell]] = [
        [percent(share), percent(gain), percent(precision), fixed(gain / share, 2)]
        for share, gain, precision in zip(shares, gains, precisions, strict=True)
    ]
    header = [say("Rows flagged"), say("Positives found"), say("Precision"), say("Lift")]
    return TextTable(header, rows)


def _key(study: Study) -> Message:
    return say(
        "Positive means {outcome}. Lift is the share of positives found, divided by the share of"
        " rows flagged.",
        outcome=quoted(study.data.titles[study.shown_class], 30),
    )


def _notes(study: Study, models: Models) -> Iterator[Message]:
    yield say("Rows that tie at a cut-off are flagged in proportion.")
    if fills_capacity(study):
        yield how_chosen(study, choose_threshold(study, models[0], EVERY_CASE_TAKEN))
    else:
        yield how_scored(study.data)
