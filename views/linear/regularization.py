"""A regularization path: its curves, and the model at its marker."""

from collections.abc import Iterator
from functools import partial

from analysis import settings as S
from analysis.cache import is_cached
from analysis.linear.marker import marked_path
from analysis.linear.path import Path, leading_terms, model_at
from analysis.linear.validation import losses_along
from analysis.study import Study
from data.dataset import Dataset
from figures.common.bars import MOST_ROWS, bar_figure
from figures.linear.path import MOST_LABELS, losses_figure, path_figure
from figures.theme import leanings
from text.formula import formula
from text.lists import quoted
from text.message import Message, say, sentences
from text.numbers import number
from text.table import Cell, TextTable
from views.blocks import Block, Charts, Folded, Words
from views.common.accuracy import score_sentence
from views.common.controls import axes, class_menu, cross_check
from views.common.surface import caption_of, model_surface
from views.controls import Control, usual
from views.declaring import Tab
from views.linear.fitted import marker_models
from views.linear.marker import ALONG_THE_PATH, class_title, marker_sentence, move_marker
from views.linear.penalty import penalty_words


def _start_sentence(path: Path) -> Message:
    start = number(path.lams[0])
    if not path.options.mix:
        return say(
            "The path starts at λ = {start}. No λ makes ridge hold a coefficient at zero, so it"
            " starts where they are all small.",
            start=start,
        )
    if not path.in_use(1).any():
        return say(
            "The path starts at λ = {start}. No term helps, so any penalty holds all at zero.",
            start=start,
        )
    return say(
        "The path starts at λ = {start}, the weakest penalty that holds every coefficient at zero.",
        start=start,
    )


def paths(study: Study) -> list[Block]:
    (path, marker), data, label = marked_path(study), study.data, study.shown_class
    model = model_at(data, path, marker)
    key = say(
        "Each curve is one coefficient; above zero it favours {label}. The dashed line is the"
        " marker.",
        label=quoted(data.titles[label]),
    )
    if len(path.schema.terms) > MOST_LABELS:
        key = sentences(
            key,
            say(
                "The {most} largest at the marker are named, and the others fade.", most=MOST_LABELS
            ),
        )
    return [
        Words(marker_sentence(study, path, marker), "lead"),
        Charts(
            [
                path_figure(
                    path,
                    label,
                    marker,
                    study.settings[S.SCALE],
                    class_title(study),
                    study.noise_features,
                )
            ],
            partial(move_marker, study),
        ),
        *penalty_words(model, path.rows),
        Words(score_sentence(study, model)),
        Words(key, "small"),
        Words(say("Click a curve to move the marker there."), "hint"),
        Folded(say("The formula, with this data's numbers"), _formulas(path)),
    ]


def _formulas(path: Path) -> list[Words]:
    cost = formula(
        "{cost} = {loss} + λ·a·Σ|β| + λ·(1 − a) / 2 Σβ²",
        cost=say("cost"),
        loss=say("mean cross-entropy"),
    )
    return [
        Words(cost, "formula"),
        Words(say("The lasso share is a = {mix:g}.", mix=path.options.mix)),
        Words(sentences(_start_sentence(path), say("The intercept is never penalised."))),
    ]


def at_marker(study: Study) -> list[Block]:
    (path, marker), data, label = marked_path(study), study.data, study.shown_class
    model, coefs = model_at(data, path, marker), path.coefs(label)
    is_ready = study.before_drag is None or is_cached(losses_along, data, path, data.held_out)
    parts = data.scored_parts if is_ready else data.parts
    losses = {part: losses_along(data, path, part) for part in parts}
    leading = leading_terms(coefs, marker)[
        : max(3, min(MOST_ROWS, path.count_for_class(marker, label)))
    ]
    values = coefs[marker, leading].tolist()
    away, towards = leanings(data, label)
    colours = [towards if value > 0 else away for value in values]
    bars = bar_figure(
        [path.schema.terms[j].name for j in leading],
        values,
        say("Coefficient, as penalised"),
        say("Term"),
        class_title(study),
        colours,
    )
    return [
        Words(marker_sentence(study, path, marker), "lead"),
        Charts(
            [
                model_surface(study, model, say("The model at the marker")),
                losses_figure(path, losses, marker, study.settings[S.SCALE]),
            ]
        ),
        Words(score_sentence(study, model)),
        Words(caption_of(study.plane, model), "small"),
        Charts([bars]),
        Folded(say("Every coefficient at the marker"), [marker_table(data, path, marker, label)]),
    ]


def path_controls(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.SCALE)
    yield from class_menu(study)


def marker_controls(study: Study) -> Iterator[Control]:
    yield from axes(study)
    yield from path_controls(study)


def marker_table(data: Dataset, path: Path, marker: int, label: int) -> TextTable:
    coefs = path.coefs(label)
    in_units = model_at(data, path, marker).theta[label if len(data.classes) > 2 else 0]
    rows: list[list[Cell]] = [
        [path.schema.terms[j].name, coefs[marker, j], in_units[1 + j]]
        for j in leading_terms(coefs, marker)
    ]
    return TextTable(
        [say("Term"), say("As penalised"), say("In the file's units")],
        [*rows, [say("intercept"), "", in_units[0]]],
    )


def path_warnings(path: Path) -> list[Message]:
    if not path.failures:
        return []
    return [
        say(
            "The fit did not converge at {failures} of the {values} values of λ, so the path is"
            " approximate there.",
            failures=path.failures,
            values=len(path.lams),
        )
    ]


PATH_TAB = Tab[Study](
    label=say("Path"),
    view=paths,
    controls=path_controls,
    actions=partial(cross_check, marker_models),
    settings=ALONG_THE_PATH,
    place_in_report=1,
)


AT_MARKER_TAB = Tab[Study](
    label=say("At this λ"),
    view=at_marker,
    controls=marker_controls,
    settings=ALONG_THE_PATH,
    place_in_report=2,
)
