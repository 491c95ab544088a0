"""The tabs of the whole opened model: what it is, and its cost round by round."""

from collections.abc import Iterator
from functools import partial

import plotly.graph_objects as go

from analysis import settings as S
from analysis.opened.model import outline_of
from analysis.settings.kinds import Changes
from analysis.study import Study
from figures.boosting.rounds import gains_figure, rounds_figure
from figures.theme import ACCENT, class_colour
from text import counts
from text.message import NOTHING, Message, say, say_count, sentences
from views.blocks import Block, Charts, Click, Folded, Words
from views.boosting.playing import played_rounds
from views.common.accuracy import accuracy_sentence, score_sentence
from views.common.controls import axes
from views.common.notes import notes_for
from views.common.rows import explain_row
from views.common.surface import caption_of, model_surface
from views.controls import Control, usual
from views.declaring import Tab
from views.opened.facts import (
    facts_table,
    how_it_grew,
    replay_in,
    size_sentence,
    what_it_lacks,
    whose_rows,
)
from views.opened.fitted import opened_of

IN_THE_FILE = say("What the model's file says")


def _model(study: Study) -> list[Block]:
    opened, data = opened_of(study), study.data
    notes = [Words(note, "item") for note in opened.trained.notes]
    if not data.has_rows:
        return [
            Words(size_sentence(opened), "lead"),
            Charts([_gains(study)], partial(_open_tree, study)),
            Words(what_it_lacks(data)),
            Words(say("Click a point to see that tree."), "hint"),
            *notes,
            *(Words(note, "item") for note in opened.model.schema.notes),
            facts_table(opened),
        ]
    surface = model_surface(study, opened.model, say("The decision surface"))
    return [
        *(_judged(study, surface) if data.has_target else _unjudged(study, surface)),
        *notes,
        Words(caption_of(study.plane, opened.model), "small"),
        *_on_the_data(study),
        Folded(IN_THE_FILE, [facts_table(opened)]),
    ]


def _on_the_data(study: Study) -> Iterator[Block]:
    if notes := notes_for(study, [opened_of(study).model.schema]):
        title = say_count(
            "{count:,} note on matching the data",
            "{count:,} notes on matching the data",
            len(notes),
        )
        yield Folded(title, [Words(note, "item") for note in notes])


def _judged(study: Study, surface: go.Figure) -> list[Block]:
    opened = opened_of(study)
    costs = rounds_figure({"all": replay_in(study).costs})
    return [
        Words(accuracy_sentence(study, opened.model), "lead"),
        Charts([surface, costs], explain_row),
        Words(how_it_grew(study)),
        Words(sentences(size_sentence(opened), score_sentence(study, opened.model))),
    ]


def _unjudged(study: Study, surface: go.Figure) -> list[Block]:
    return [
        Words(size_sentence(opened_of(study)), "lead"),
        Charts([surface, _gains(study, clickable=False)], explain_row),
        Words(what_it_lacks(study.data)),
    ]


def _gains(study: Study, *, clickable: bool = True) -> go.Figure:
    data, gains = study.data, outline_of(opened_of(study).trained).gains
    if gains.shape[1] == 1:
        return gains_figure(gains, [NOTHING], [ACCENT], clickable=clickable)
    colours = list(map(class_colour, data.class_numbers))
    return gains_figure(gains, data.titles, colours, clickable=clickable)


def _open_tree(study: Study, click: Click) -> Changes:
    if click.item is None:
        return {}
    round_index, output = divmod(click.item, opened_of(study).model.ensemble.outputs)
    return {S.ROUND: round_index + 1, S.SHOWN_CLASS: study.data.classes[output], S.TAB: "tree"}


def _controls(study: Study) -> Iterator[Control]:
    trained = opened_of(study).trained
    if study.data.has_rows:
        yield from axes(study)
    if trained.best_iteration not in (None, trained.rounds_saved - 1):
        yield usual(study.settings, S.ALL_ROUNDS)


def _rounds(study: Study) -> list[Block]:
    model, saved = opened_of(study).model, opened_of(study).trained.rounds_saved
    costs = replay_in(study).costs
    stopped = say(
        "Training stopped early: the model ends at its best round, {best:,}, of the {saved:,} that"
        " its file holds.",
        best=model.ensemble.rounds,
        saved=saved,
    )

    def caption(stage: int) -> Message:
        return say(
            "After {rounds} the cost on these rows is {cost:#.4g}.",
            rounds=counts.rounds(stage),
            cost=costs[stage],
        )

    picture, about = played_rounds(study, model, {"all": costs}, caption)
    return [
        picture,
        Words(stopped if model.ensemble.rounds < saved else NOTHING),
        Words(whose_rows(study)),
        about,
    ]


MODEL_TAB = Tab(label=say("Model"), view=_model, controls=_controls, place_in_report=1)
ROUNDS_TAB = Tab(label=say("Round by round"), view=_rounds, controls=axes, settings=(S.STAGE,))
