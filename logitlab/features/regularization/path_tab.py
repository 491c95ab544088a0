"""The tabs that show a path: Path, At this λ, Lasso and ridge, and Order of entry."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from core.linear.penalties import lambda_to_c
from logitlab.features.evaluation.scores_view import score_sentence
from logitlab.features.linear.page_model_view import LinearPageModel
from logitlab.features.linear.penalty_view import penalty_words
from logitlab.features.regularization.marker_view import (
    PATH_VIEW_SETTINGS,
    class_title,
    marker_sentence,
    move_marker,
)
from logitlab.features.regularization.path import (
    Path,
    entry_order,
    lasso_and_ridge_paths,
    lasso_and_ridge_stops,
    leading_terms,
    marked_path,
    model_at,
    path_of,
)
from logitlab.features.regularization.path_figure import (
    coefficient_title,
    count_figure,
    losses_figure,
    path_figure,
)
from logitlab.features.regularization.settings import L1_RATIO, SCALE
from logitlab.features.regularization.validation import losses_along
from logitlab.features.surface.controls_view import surface_controls
from logitlab.features.surface.surface_view import model_surface, surface_caption
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Folded, Words, method_fold
from logitlab.kit.charts.bars import MOST_ROWS, bar_figure
from logitlab.kit.charts.figure import Figure
from logitlab.kit.charts.theme import direction_colours
from logitlab.kit.controls import Control, usual
from logitlab.kit.menus import class_menu, cross_check
from logitlab.kit.page import Tab, nothing
from logitlab.kit.page_model import PageModel
from logitlab.kit.study import Study
from logitlab.limits.cache import is_cached
from logitlab.preparing.dataset import Dataset
from logitlab.text.formula import formula
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, Phrase, as_figure, say, sentences, strung
from logitlab.text.numbers import number
from logitlab.text.table import Cell, TextTable


def marker_models(study: Study) -> list[PageModel[Any]]:
    model = model_at(study.data, *marked_path(study))
    return [LinearPageModel("The model at the λ marker", say("The model at the λ marker"), model)]


def _curves(study: Study, path: Path, marker: int, title: Phrase) -> Figure:
    scale = study.settings[SCALE]
    return path_figure(path, study.shown_class, marker, scale, title, study.noise_features)


def _path_view(study: Study) -> list[Block]:
    (path, marker), data, label = marked_path(study), study.data, study.shown_class
    model = model_at(data, path, marker)
    key = say(
        "Each curve is one coefficient; above zero it makes {label} more likely. The dashed line"
        " marks the λ in use; Cross-validation finds the best one.",
        label=quoted(data.titles[label]),
    )
    return [
        Words(marker_sentence(study, path, marker), "lead"),
        Charts([_curves(study, path, marker, class_title(study))], partial(move_marker, study)),
        Words(key),
        Words(say("Click a curve to move the marker there."), "hint"),
        *penalty_words(model, path.rows),
        Words(score_sentence(study, model)),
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
        Words(say("The intercept is never penalised.")),
    ]


def _at_marker_view(study: Study) -> list[Block]:
    (path, marker), data, label = marked_path(study), study.data, study.shown_class
    model = model_at(data, path, marker)
    is_ready = study.before_drag is None or is_cached(losses_along, data, path, data.held_out)
    parts = data.scored_parts if is_ready else data.parts
    losses = {part: losses_along(data, path, part) for part in parts}
    return [
        Words(marker_sentence(study, path, marker), "lead"),
        Charts(
            [
                model_surface(study, model, say("The model at the marker")),
                losses_figure(path, losses, marker, study.settings[SCALE]),
            ]
        ),
        Words(score_sentence(study, model)),
        *_coefficient_bars(study, path, marker),
        Folded(say("Every coefficient at the marker"), [_marker_table(data, path, marker, label)]),
        *method_fold(surface_caption(study.plane, model)),
    ]


def _coefficient_bars(study: Study, path: Path, marker: int) -> Iterator[Block]:
    """A bar chart of the coefficients that are not zero, if there are several to compare."""
    label = study.shown_class
    coefs, count = path.coefs(label), min(MOST_ROWS, path.count_for_class(marker, label))
    if count < 2:
        return
    leading = leading_terms(coefs, marker)[:count]
    names, values = [path.schema.terms[j].name for j in leading], coefs[marker, leading].tolist()
    away, towards = direction_colours(study.data, label)
    colours = [towards if value > 0 else away for value in values]
    scale = coefficient_title(path)
    yield Charts([bar_figure(names, values, scale, say("Term"), class_title(study), colours)])


def _path_controls(study: Study) -> Iterator[Control]:
    yield usual(study.settings, SCALE)
    yield from class_menu(study)


def _at_marker_controls(study: Study) -> Iterator[Control]:
    yield from surface_controls(study)
    yield from _path_controls(study)


def _marker_table(data: Dataset, path: Path, marker: int, label: int) -> TextTable:
    coefs = path.coefs(label)
    in_units = model_at(data, path, marker).theta[label if len(data.classes) > 2 else 0]
    rows: list[list[Cell]] = [
        [path.schema.terms[j].name, coefs[marker, j], in_units[1 + j]]
        for j in leading_terms(coefs, marker)
    ]
    return TextTable(
        [say("Term"), coefficient_title(path), say("In the file's units")],
        [*rows, [say("intercept"), "", in_units[0]]],
    )


def path_warnings(path: Path) -> list[Message]:
    if path.converged.all():
        return []
    return [
        say(
            "The fit did not converge at {failures} of the {values} values of λ, so the path is"
            " approximate there.",
            failures=int((~path.converged).sum()),
            values=len(path.lams),
        )
    ]


def _lasso_and_ridge_view(study: Study) -> list[Block]:
    (lams, lam), (lasso, ridge) = lasso_and_ridge_stops(study), lasso_and_ridge_paths(study)
    # Ridge's own grid lies between lasso's, so it is fitted again where the marker can stand.
    ridge = path_of(study.data, ridge.options, tuple(lams))
    figures, words, charges = [], list[Block](), list[Block]()
    for path in (lasso, ridge):
        index, title = path.nearest(lam), say("Lasso") if path.options.mix else say("Ridge")
        figures.append(_curves(study, path, index, strung(". ", [title, class_title(study)])))
        said = marker_sentence(study, path, index)
        if not path.reaches(lam):
            said = sentences(
                said,
                say("That is the end of its path; the marker is at λ = {lam}.", lam=number(lam, 3)),
            )
        charges.append(_penalty_arithmetic(path, index))
        words += [Words(said), *(Words(each, "warning") for each in path_warnings(path))]
    lead = say(
        "Lasso sets more coefficients to exactly zero as λ grows. Ridge shrinks them overall, but"
        " sets none to zero."
    )
    return [
        Words(lead, "lead"),
        Charts(figures, partial(move_marker, study), narrowest=420),
        *words,
        *charges,
    ]


def _penalty_arithmetic(path: Path, index: int) -> Words:
    """What lasso or ridge adds to the cost, worked out on the penalised scale."""
    lam, coefs = float(path.lams[index]), path.thetas[index, :, 1:]
    if path.options.mix:
        said, total = say("Lasso adds to the cost:"), float(abs(coefs).sum())
        template, charge = "λ·Σ|θ| = {lam} × {total} = {charge}", lam * total
    else:
        said, total = say("Ridge adds to the cost:"), float((coefs**2).sum())
        template, charge = "λ / 2 Σθ² = {lam} / 2 × {total} = {charge}", lam / 2 * total
    worked = formula(template, lam=number(lam), total=number(total), charge=number(charge))
    return Words(sentences(said, worked), "formula")


def _order_of_entry_view(study: Study) -> list[Block]:
    path, marker = marked_path(study)
    if not path.options.mix:
        lead = say(
            "Ridge sets no coefficient to zero, so there is no order of entry. Raise the lasso"
            " share to get one."
        )
        return [Words(lead, "lead")]
    any_class = say("A term is in use as soon as any one class has a coefficient for it.")
    picture = count_figure(path, marker, study.settings[SCALE])
    return [
        Words(say("As the penalty weakens, terms enter the model one by one."), "lead"),
        Charts([picture], partial(move_marker, study)),
        Words(say("Among correlated predictors, lasso often keeps one and drops the rest.")),
        Words(any_class if len(study.data.classes) > 2 else NOTHING, "small"),
        _entry_table(study.data, path, marker),
    ]


def _entry_table(data: Dataset, path: Path, marker: int) -> TextTable:
    now = dict(zip(path.schema.names, path.in_use(marker), strict=True))
    rows: list[list[Cell]] = []
    for rank, (name, lam) in enumerate(entry_order(data, path), start=1):
        if lam is None:
            rows.append(["", name, as_figure(say("not on this path")), "", say("zero")])
        else:
            state = say("in use") if now[name] else say("zero")
            rows.append([rank, name, lam, lambda_to_c(lam, path.rows), state])
    return TextTable(
        [say("Order"), say("Term"), say("Enters at λ"), say("Enters at C"), say("At the marker")],
        rows,
    )


PATH_TAB = Tab[Study](
    label=say("Path"),
    view=_path_view,
    controls=_path_controls,
    actions=partial(cross_check, marker_models),
    settings=PATH_VIEW_SETTINGS,
    place_in_report=1,
)
AT_MARKER_TAB = Tab[Study](
    label=say("At this λ"),
    view=_at_marker_view,
    controls=_at_marker_controls,
    settings=PATH_VIEW_SETTINGS,
    place_in_report=2,
)
LASSO_AND_RIDGE_TAB = Tab[Study](
    label=say("Lasso and ridge"),
    view=_lasso_and_ridge_view,
    controls=_path_controls,
    settings=PATH_VIEW_SETTINGS,
    ignores=(L1_RATIO, S.THRESHOLD),
    warnings=nothing,
)
ORDER_OF_ENTRY_TAB = Tab[Study](
    label=say("Order of entry"),
    view=_order_of_entry_view,
    controls=_path_controls,
    settings=PATH_VIEW_SETTINGS,
    ignores=(S.THRESHOLD,),
    place_in_report=3,
)
