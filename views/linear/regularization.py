"""A regularization path, and the model at its marker."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from analysis import settings as S
from analysis.linear.marker import marked_path, pure_paths, stops_of_both
from analysis.linear.model import penalty_name, penalty_sentence
from analysis.linear.path import Path, entry_table, leading_terms, marker_table, model_at
from analysis.linear.validation import losses_along
from analysis.study import Study
from figures.common.bars import MOST_ROWS, bar_figure
from figures.linear.path import (
    MOST_LABELS,
    count_figure,
    losses_figure,
    path_figure,
)
from figures.theme import leanings
from text.lists import quoted
from text.numbers import number
from views.blocks import Block, Charts, Folded, Words
from views.common.controls import (
    axes,
    class_menu,
)
from views.common.evaluation import score_sentence
from views.common.surface import caption_of, model_surface
from views.controls import (
    Control,
    usual,
)
from views.linear.marker import class_title, marker_sentence, move_marker


def _start_sentence(path: Path) -> str:
    start = number(path.lams[0])
    if not path.options.mix:
        return (
            f"The path starts at λ = {start}. No λ makes ridge hold a coefficient at zero, so it"
            " starts where they are all small."
        )
    if not path.in_use(1).any():
        return f"The path starts at λ = {start}. No term helps, so any penalty holds all at zero."
    return (
        f"The path starts at λ = {start}, the weakest penalty that holds every coefficient at zero."
    )


def paths(study: Study) -> list[Block]:
    (path, marker), data, label = marked_path(study), study.data, study.shown_class
    faint = f" The {MOST_LABELS} largest at the marker are named, and the others fade." * (
        len(path.schema.terms) > MOST_LABELS
    )
    formula = [
        Words(
            "cost = mean cross-entropy + λ·(a·Σ|β| + (1 − a)/2·Σβ²), with lasso share a ="
            f" {path.options.mix:g}",
            "formula",
        ),
        Words(penalty_sentence(model_at(data, path, marker), path.rows)),
        Words(f"{_start_sentence(path)} The intercept is never penalised."),
    ]
    return [
        Charts(
            [path_figure(path, label, marker, study.settings[S.SCALE], class_title(study))],
            partial(move_marker, study),
        ),
        Words(marker_sentence(study, path, marker), "lead"),
        Words(score_sentence(study, model_at(data, path, marker))),
        Words(
            f"Each curve is one coefficient; above zero it favours {quoted(data.titles[label])}."
            f" The dashed line is the marker.{faint}",
            "small",
        ),
        Words("Click a curve to move the marker there.", "hint"),
        Folded("The formula, with this data's numbers", formula),
    ]


def at_marker(study: Study) -> list[Block]:
    (path, marker), data, label = marked_path(study), study.data, study.shown_class
    model, coefs = model_at(data, path, marker), path.coefs(label)
    losses = {part: losses_along(data, path, part) for part in data.parts}
    leading = leading_terms(coefs, marker)[
        : max(3, min(MOST_ROWS, np.count_nonzero(coefs[marker])))
    ]
    values = coefs[marker, leading].tolist()
    colours = [leanings(data, label)[value > 0] for value in values]
    bars = bar_figure(
        [path.schema.terms[j].name for j in leading],
        values,
        "Coefficient, as penalised",
        "Term",
        class_title(study),
        colours,
    )
    return [
        Charts(
            [
                model_surface(study, model, "The model at the marker"),
                losses_figure(path, losses, marker, study.settings[S.SCALE]),
            ]
        ),
        Words(marker_sentence(study, path, marker), "lead"),
        Words(score_sentence(study, model)),
        Words(caption_of(study.plane), "small"),
        Charts([bars]),
        Folded("Every coefficient at the marker", [marker_table(data, path, marker, label)]),
    ]


def lasso_and_ridge(study: Study) -> list[Block]:
    (_, lam), figures, words = stops_of_both(study), [], list[Block]()
    for own in pure_paths(study):
        index, name = own.nearest(lam), penalty_name(own.options.mix)
        title = f"{name.capitalize()}. {class_title(study)}".removesuffix(". ")
        figures.append(path_figure(own, study.shown_class, index, study.settings[S.SCALE], title))
        sentences = [marker_sentence(study, own, index)]
        if not own.reaches(lam):
            sentences.append(f"Its path reaches no further; the marker is at λ = {number(lam, 3)}.")
        words += [Words(" ".join(sentences)), *(Words(each, "warning") for each in own.warnings)]
    moral = (
        "Lasso lets terms in one at a time. Ridge shrinks them all together and zeroes none,"
        " although a single coefficient may grow on the way."
    )
    return [
        Charts(figures, partial(move_marker, study), narrowest=420),
        Words(moral, "lead"),
        *words,
    ]


def order_of_entry(study: Study) -> list[Block]:
    path, marker = marked_path(study)
    picture = Charts(
        [count_figure(path, marker, study.settings[S.SCALE])], partial(move_marker, study)
    )
    if not path.options.mix:
        moral = (
            "Ridge holds nothing at zero, so every term is in from the start. Raise the lasso share"
            " to get an order."
        )
        return [picture, Words(moral, "lead")]
    moral = (
        "A term enters when it helps more than the penalty charges. Of features that say the same"
        " thing, lasso often takes one and leaves the rest."
    )
    any_class = "A term is in use as soon as any one class has a coefficient for it."
    return [
        picture,
        Words(moral, "lead"),
        Words(any_class if len(study.data.classes) > 2 else "", "small"),
        entry_table(study.data, path, marker),
    ]


def path_controls(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.SCALE)
    yield from class_menu(study)


def marker_controls(study: Study) -> Iterator[Control]:
    yield from axes(study)
    yield from path_controls(study)
