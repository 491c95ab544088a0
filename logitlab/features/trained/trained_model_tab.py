"""The tabs “Model” and “Round by round”, for a trained model."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from logitlab.features.boosting.ensemble_tab import rounds_animation, rounds_figure
from logitlab.features.boosting.settings import ROUND, STAGE
from logitlab.features.evaluation.scores_view import accuracy_sentence, score_sentence
from logitlab.features.one_row.row_view import explain_row
from logitlab.features.setup.notes_view import notes_for
from logitlab.features.surface.controls_view import surface_controls
from logitlab.features.surface.surface_view import model_surface, surface_caption
from logitlab.features.trained.replay_view import replay_in, replay_summary, score_caveat
from logitlab.features.trained.settings import ALL_ROUNDS
from logitlab.features.trained.size import summary_of
from logitlab.features.trained.trained_trees import TrainedTrees, trained_of
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Click, Folded, Words, method_fold
from logitlab.kit.charts.figure import Figure, with_table
from logitlab.kit.charts.theme import ACCENT, axis, class_colour, dots, figure
from logitlab.kit.controls import Control, usual
from logitlab.kit.page import Tab
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy, Study
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.text import counts
from logitlab.text.lists import joined
from logitlab.text.message import NOTHING, Message, Phrase, say, say_count, sentences
from logitlab.text.numbers import exact
from logitlab.text.table import Cell, TextTable

IN_THE_FILE = say("What the model's file says")
BASE_MARGIN = say(
    "A base_margin is not saved in a model's file. If training used one, the probabilities here"
    " lack it."
)
PIPELINE = say("The pipeline's steps are applied, and the trees are shown in the data's own units.")


def size_sentence(model: TrainedTrees) -> Message:
    trained = model.contents
    return say(
        "The model has {trees}, up to {depth} deep, and predicts one of {classes} classes from"
        " {columns}.",
        trees=counts.trees(len(trained.ensemble.trees)),
        depth=summary_of(trained).depth,
        classes=trained.classes,
        columns=counts.columns(len(trained.names)),
    )


def missing_data_note(data: Observations) -> Message:
    if not data.has_rows:
        return say(
            "Add a data file with the model's columns to see its decision surface, effects and"
            " predictions. Include the outcome to evaluate it."
        )
    if not isinstance(data, Dataset):
        return say("Choose the outcome column to evaluate the model and to name its classes.")
    return NOTHING


def _file_blocks(model: TrainedTrees) -> list[Block]:
    steps = PIPELINE if model.contents.is_pipeline else NOTHING
    facts = TextTable([say("Property"), say("Value")], list(_facts(model)))
    return [facts, Words(sentences(steps, BASE_MARGIN))]


def _facts(model: TrainedTrees) -> Iterator[list[Cell]]:
    trained = model.contents
    yield [say("Saved by"), f"XGBoost {trained.version}"]
    yield [say("Objective"), trained.objective]
    yield [say("Booster"), trained.booster]
    yield [say("Rounds saved"), trained.rounds_saved]
    if trained.best_iteration is not None:
        yield [say("Best round"), trained.best_iteration + 1]
    yield [say("Leaves in use"), summary_of(trained).leaves]
    first = list(map(exact, trained.ensemble.first_leaf))
    if model.several_classes:
        yield [say("Base scores, as logits"), joined(first, 12)]
    else:
        yield [say("Base score, as log-odds"), *first]
    if trained.scale_pos_weight != 1:
        yield ["scale_pos_weight", exact(trained.scale_pos_weight)]
    yield [say("Columns"), joined(trained.names, 60)]


def _model(study: AnyStudy) -> list[Block]:
    model, data = trained_of(study), study.data
    notes = [Words(note, "item") for note in model.contents.notes]
    if not data.has_rows:
        return [
            Words(size_sentence(model), "lead"),
            Charts([_gains_figure(study)], partial(_open_tree, study)),
            Words(missing_data_note(data)),
            Words(say("Click a point to see that tree."), "hint"),
            *notes,
            *(Words(note, "item") for note in model.schema.notes),
            *_file_blocks(model),
        ]
    surface = model_surface(study, model, say("The decision surface"))
    if isinstance(study, Study):
        lead = accuracy_sentence(study, model)
        chart = rounds_figure({"all": replay_in(study).costs})
        scores = sentences(size_sentence(model), score_sentence(study, model))
        texts, replayed = [scores, score_caveat(study)], replay_summary(study)
    else:
        lead, chart = size_sentence(model), _gains_figure(study, clickable=False)
        texts, replayed = [missing_data_note(data)], NOTHING
    return [
        Words(lead, "lead"),
        Charts([surface, chart], explain_row),
        *map(Words, texts),
        *notes,
        *method_fold(surface_caption(study.plane, model)),
        *_matching_notes(study),
        Folded(IN_THE_FILE, [Words(replayed), *_file_blocks(model)]),
    ]


def _matching_notes(study: AnyStudy) -> Iterator[Block]:
    if notes := notes_for(study, [trained_of(study).schema]):
        title = say_count(
            "{count:,} note on matching the data",
            "{count:,} notes on matching the data",
            len(notes),
        )
        yield Folded(title, [Words(note, "item") for note in notes])


def _gains_figure(study: AnyStudy, *, clickable: bool = True) -> Figure:
    """Each tree's total gain. A click reports round × outputs + output."""
    data, gains = study.data, summary_of(trained_of(study).contents).gains
    series: list[tuple[Phrase, str]] = [(NOTHING, ACCENT)]
    if gains.shape[1] > 1:
        series = list(zip(data.titles, map(class_colour, data.class_numbers), strict=True))
    x, places = np.arange(1.0, len(gains) + 1), np.arange(gains.size).reshape(gains.shape)
    traces = [
        dots(x, gains[:, k], name, colour, size=7 if len(x) <= 100 else 4, cliponaxis=False)
        | ({"customdata": places[:, k]} if clickable else {})
        for k, (name, colour) in enumerate(series)
    ]
    picture = figure(
        traces,
        axis(say("Round"), **({"dtick": 1} if len(x) < 8 else {})),
        axis(say("Total gain"), rangemode="tozero"),
        say("Gain of each tree, in training"),
        height=440,
    )
    header = [say("Round"), *(name or say("Total gain") for name, _ in series)]
    return with_table(picture, header, lambda: ([n, *row] for n, row in enumerate(gains, 1)))


def _open_tree(study: AnyStudy, click: Click) -> Changes:
    if click.item is None:
        return {}
    round_index, output = divmod(click.item, trained_of(study).ensemble.outputs)
    return {ROUND: round_index + 1, S.SHOWN_CLASS: study.data.classes[output], S.TAB: "tree"}


def _controls(study: AnyStudy) -> Iterator[Control]:
    trained = trained_of(study).contents
    if study.data.has_rows:
        yield from surface_controls(study)
    if trained.best_iteration not in (None, trained.rounds_saved - 1):
        yield usual(study.settings, ALL_ROUNDS)


def _rounds(study: Study) -> list[Block]:
    model, saved = trained_of(study), trained_of(study).contents.rounds_saved
    costs = replay_in(study).costs
    stopped = say(
        "Training stopped early: the model ends at its best round, {best:,}, of the {saved:,} that"
        " its file holds.",
        best=model.ensemble.rounds,
        saved=saved,
    )

    def caption(stage: int) -> Message:
        return say(
            "After {rounds} the log loss on these rows is {cost:#.4g}.",
            rounds=counts.rounds(stage),
            cost=costs[stage],
        )

    picture, about = rounds_animation(study, model, {"all": costs}, caption)
    return [
        picture,
        Words(stopped if model.ensemble.rounds < saved else NOTHING),
        Words(score_caveat(study)),
        *about,
    ]


MODEL_TAB = Tab(
    label=say("Model"), view=_model, needs="model", controls=_controls, place_in_report=1
)
ROUNDS_TAB = Tab(
    label=say("Round by round"), view=_rounds, controls=surface_controls, settings=(STAGE,)
)
