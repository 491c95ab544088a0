"""The tabs “Disagreements” and “One row”: where the models differ, and how each explains a row."""

from collections.abc import Iterator
from functools import partial

from logitlab.features.boosting.row_tab import TREE_SHAP_NOTE
from logitlab.features.compare.comparison import (
    MODEL_TITLES,
    compared_models,
    compared_predictions,
    dispute_over,
)
from logitlab.features.compare.differences import gaps_between
from logitlab.features.compare.differences_view import agreement_figure, gaps_table, sample_note
from logitlab.features.evaluation.scores_view import how_scored, on_release
from logitlab.features.linear.coefficients.cautions_view import worst_collinearity
from logitlab.features.linear.model import linear_of
from logitlab.features.linear.row_tab import linear_step_notes
from logitlab.features.one_row.picker_view import row_picker
from logitlab.features.one_row.picking import nearest_row, picked_row
from logitlab.features.one_row.row_view import (
    ROW_SETTINGS,
    log_odds_scale,
    pick_point,
    row_words,
    source_row_table,
    waterfall_figure,
)
from logitlab.features.one_row.waterfall import shap_waterfall
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Click, Words, method_fold
from logitlab.kit.charts.figure import Figure
from logitlab.kit.controls import Control
from logitlab.kit.menus import class_menu
from logitlab.kit.page import Tab
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import Study
from logitlab.preparing.splitting import PART_ROWS, REFITTED
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences, verbatim
from logitlab.text.numbers import number, percent

MOST_DISPUTED = 15
REFITS_NOTE = say(
    "These are held-out probabilities, so they differ from the final models' explanation of a row."
)
CLICK_TO_EXPLAIN = say("Click a point to see how each model explains it.")


def _on_one_scale(figures: list[Figure]) -> list[Figure]:
    lows, highs = zip(*(each.layout["xaxis"]["range"] for each in figures), strict=True)
    for each in figures:
        each.layout["xaxis"] = each.layout["xaxis"] | {"range": [min(lows), max(highs)]}
    return figures


def explain_dispute(study: Study, click: Click) -> Changes:
    """The changes that open “One row” on the clicked point, for its most disputed class."""
    return {**pick_point(study, click), S.SHOWN_CLASS: None, S.TAB: "row"}


def _disagreements(study: Study) -> list[Block]:
    data, part = study.data, study.data.held_out
    linear, trees = compared_predictions(study)
    gaps = gaps_between(data, linear, trees, MOST_DISPUTED)
    lead = say(
        "Each point is one of the {rows}; the further it lies from the diagonal, the more the"
        " models disagree.",
        rows=PART_ROWS[part],
    )
    method = sentences(how_scored(data), REFITS_NOTE if part in REFITTED else NOTHING)
    return [
        Words(lead, "lead"),
        Charts([agreement_figure(data, gaps, MODEL_TITLES)], partial(explain_dispute, study)),
        Words(CLICK_TO_EXPLAIN, "hint"),
        Words(say("The largest disagreements"), "heading"),
        gaps_table(data, gaps, MODEL_TITLES),
        *method_fold(method, sample_note(gaps, linear)),
    ]


def _one_row(study: Study) -> list[Block]:
    data, row = study.data, picked_row(study)
    dispute = dispute_over(study, row.values)
    label, contrast = dispute.label, dispute.contrast
    figures, totals, scale = [], [], log_odds_scale(data, label, contrast)
    for name, model in zip(MODEL_TITLES, compared_models(study), strict=True):
        waterfall = shap_waterfall(data, model, row.values, label, contrast).largest_first()
        p = percent(float(model.probabilities(row.values[None])[0, label]))
        title = verbatim("{model}: {p}", model=name, p=p)
        if row.untyped is not None:
            before = percent(float(model.probabilities(row.untyped[None])[0, label]))
            title = say("{model}: {p} (was {before})", model=name, p=p, before=before)
        figures.append(waterfall_figure(data, label, waterfall, title, scale))
        totals.append(number(waterfall.total))
    lead = say(
        "The log-odds of {label} against {rival} are {linear} for the linear model and {trees} for"
        " the trees.",
        label=quoted(data.titles[label]),
        rival=quoted(data.titles[contrast]),
        linear=totals[0],
        trees=totals[1],
    )
    widest = say("The models differ most over {label}.", label=quoted(data.titles[dispute.widest]))
    return [
        Words(lead, "lead"),
        Charts(_on_one_scale(figures), narrowest=420),
        *worst_collinearity(data, linear_of(study)),
        Words(widest if len(data.classes) > 2 else NOTHING),
        *row_words(data, row),
        *source_row_table(study, row),
        *method_fold(*shap_method_notes(study)),
    ]


def shap_method_notes(study: Study) -> Iterator[Message]:
    yield from linear_step_notes(linear_of(study))
    yield TREE_SHAP_NOTE
    if len(study.data.classes) > 2:
        yield say("Each contribution is the difference between those to the two classes' logits.")


def _row_controls(study: Study) -> Iterator[Control]:
    yield from class_menu(study, dispute_over(study, nearest_row(study).values).label)
    yield from row_picker(study)


DISAGREEMENTS_TAB = Tab(
    label=say("Disagreements"),
    view=on_release(_disagreements),
    ignores=(S.THRESHOLD,),
    place_in_report=3,
)
DISPUTED_ROW_TAB = Tab(
    label=say("One row"),
    view=_one_row,
    controls=_row_controls,
    settings=(S.SHOWN_CLASS, *ROW_SETTINGS),
    ignores=(S.THRESHOLD,),
)
