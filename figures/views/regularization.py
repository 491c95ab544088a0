"""A regularization path, and the model at its marker."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from analysis import settings as S
from analysis.geometry import LEAST_LAM, Geometry, clearest_partner, geometry
from analysis.lessons import level_notes
from analysis.linear import penalty_name, penalty_sentence
from analysis.models import marked_path
from analysis.path import (
    Path,
    Validation,
    cross_validation,
    entry_table,
    leading_terms,
    losses_along,
    marker_table,
    model_at,
    path_of,
)
from analysis.study import Study
from analysis.words import Cell, TextTable, number
from core.linear.penalties import lambda_to_c
from data.messages import counted, listed, quoted
from figures.bars import MOST_ROWS, bar_figure
from figures.blocks import Block, Changes, Charts, Click, Folded, Words
from figures.costs import free_name, geometry_figures
from figures.path import MOST_LABELS, count_figure, losses_figure, path_figure, validation_figure
from figures.views.shared import leanings, model_surface, score_sentence


def _move_marker(study: Study, click: Click) -> Changes:
    return {
        S.MARKER: (
            1 / (len(study.data.train) * click.x) if study.settings[S.SCALE] == "c" else click.x
        )
    }


def _at_marker(study: Study, path: Path, marker: int) -> str:
    used, lam = path.in_use(marker), float(path.lams[marker])
    text = (
        f"At λ = {number(lam, 3)} (C = {number(lambda_to_c(lam, path.rows), 3)}),"
        f" {penalty_name(path.options.mix)} keeps {used.sum():,} of {counted(len(used), 'term')}"
        f" and holds {(~used).sum():,} at exactly zero."
    )
    noise = [
        j
        for j, term in enumerate(path.encoding.terms)
        if not term.powers and term.name in study.noise_features
    ]
    return text + f" It keeps {used[noise].sum()} of {counted(len(noise), 'noise column')}." * bool(
        noise
    )


def _of_class(study: Study) -> str:
    return study.data.titles[study.shown_class] if len(study.data.classes) > 2 else ""


def paths(study: Study) -> list[Block]:
    (path, marker), data, label = marked_path(study), study.data, study.shown_class
    faint = f" The {MOST_LABELS} largest at the marker are named, and the others fade." * (
        len(path.encoding.terms) > MOST_LABELS
    )
    formula = [
        Words(
            "cost = mean cross-entropy + λ·(a·Σ|β| + (1 − a)/2·Σβ²), with lasso share a ="
            f" {path.options.mix:g}",
            "formula",
        ),
        Words(penalty_sentence(float(path.lams[marker]), path.rows)),
        Words(
            f"The path starts at λ = {number(path.lams[0])}; with any lasso share, that is the"
            " weakest penalty that holds every coefficient at zero. The intercept is never"
            " penalised."
        ),
    ]
    return [
        Charts(
            [path_figure(path, label, marker, study.settings[S.SCALE], _of_class(study))],
            partial(_move_marker, study),
        ),
        Words(_at_marker(study, path, marker), "lead"),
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
        [path.encoding.terms[j].name for j in leading],
        values,
        "Coefficient, as penalised",
        "Term",
        _of_class(study),
        colours,
    )
    return [
        Charts(
            [
                model_surface(study, model, "The model at the marker"),
                losses_figure(path, losses, marker, study.settings[S.SCALE]),
            ]
        ),
        Words(_at_marker(study, path, marker), "lead"),
        Words(score_sentence(study, model)),
        Words(study.plane.caption, "small"),
        Charts([bars]),
        Folded("Every coefficient at the marker", [marker_table(data, path, marker, label)]),
    ]


def lasso_and_ridge(study: Study) -> list[Block]:
    (path, marker), figures, words = marked_path(study), [], list[Block]()
    for mix in (1.0, 0.0):
        own = path_of(study.data, replace(path.options, mix=mix))
        index = own.nearest(float(path.lams[marker]))
        title = f"{penalty_name(mix).capitalize()}. {_of_class(study)}".removesuffix(". ")
        figures.append(path_figure(own, study.shown_class, index, study.settings[S.SCALE], title))
        words += [
            Words(_at_marker(study, own, index)),
            *(Words(warning, "warning") for warning in own.warnings),
        ]
    moral = (
        "Lasso lets terms in one at a time. Ridge shrinks them all together and zeroes none,"
        " although a single coefficient may grow on the way."
    )
    return [
        Charts(figures, partial(_move_marker, study), narrowest=420),
        Words(moral, "lead"),
        *words,
    ]


def entry_order(study: Study) -> list[Block]:
    path, marker = marked_path(study)
    moral = (
        "A term enters when it helps more than the penalty charges. Of features that say the same"
        " thing, lasso often takes one and leaves the rest."
    )
    if not path.options.mix:
        moral = (
            "Ridge holds nothing at zero, so every term is in from the start. Raise the lasso share"
            " to get an order."
        )
    return [
        Charts([count_figure(path, marker, study.settings[S.SCALE])], partial(_move_marker, study)),
        Words(moral, "lead"),
        entry_table(path, marker),
    ]


def validation_of(study: Study) -> Validation:
    return cross_validation(
        study.data, marked_path(study)[0], study.settings[S.FOLDS], study.settings[S.SEED]
    )


def validation(study: Study) -> list[Block]:
    (path, marker), found = marked_path(study), validation_of(study)
    rows: list[list[Cell]] = [
        [
            name,
            path.lams[i],
            path.positions("c")[i],
            found.mean[i],
            found.error[i],
            int(path.in_use(i).sum()),
        ]
        for name, i in (
            ("Best", found.best),
            ("One standard error", found.one_standard_error),
            ("The marker", marker),
        )
    ]
    return [
        Charts(
            [validation_figure(path, found, marker, study.settings[S.SCALE])],
            partial(_move_marker, study),
        ),
        Words(
            f"The held-out loss is lowest at λ = {number(path.lams[found.best], 3)}. The strongest"
            " penalty within one standard error of that, λ ="
            f" {number(path.lams[found.one_standard_error], 3)}, gives a simpler model that is"
            " about as good.",
            "lead",
        ),
        Words(
            "Some folds did not converge at every λ, so the curve is approximate."
            * (not found.converged),
            "warning",
        ),
        TextTable(["Choice", "λ", "C", "Log loss", "Standard error", "Terms in use"], rows),
        Words(
            f"{found.folds} stratified folds of the training rows; each fills and scales from its"
            " own rows. Test rows play no part.",
            "small",
        ),
    ]


def partner_of(study: Study) -> int:
    names, name = study.data.feature_names, study.settings[S.PARTNER]
    if name in names and name != names[study.axes[0]]:
        return names.index(name)
    return clearest_partner(study.data.against_rest, study.axes[0])


def geometry_of(study: Study) -> Geometry:
    axes, settings = (study.axes[0], partner_of(study)), study.settings
    return geometry(study.data.against_rest, axes, settings.names(S.LEVELS), settings[S.BUDGET])


def _lasso_outcome(found: Geometry) -> str:
    zeros = [name for name, b in zip(found.landscape.names, found.lasso.coef, strict=True) if not b]
    if len(zeros) == 2:
        return "Neither feature helps, so both are zero."
    if not found.lasso.binding:
        return "Here the budget is enough for the best fit, so lasso changes nothing."
    if zeros:
        return (
            f"Here it touches a corner of the diamond, so {quoted(zeros[0])} is exactly zero. The"
            " circle has no corner to catch it."
        )
    return (
        "Here it touches a side of the diamond, so both stay. Lower the budget and the contact"
        " slides towards a corner."
    )


def _geometry_notes(study: Study, found: Geometry) -> Iterator[str]:
    yield (
        f"A model of {quoted(study.data.against_rest.titles[1])} from"
        f" {listed(found.landscape.names)} alone, standardised, with every row counting the same."
    )
    yield from level_notes(found.encoding)
    if found.landscape.sampled:
        yield "It is fitted to a sample of the training rows."
    if found.separated:
        yield (
            "They separate the classes, so a fit with no penalty does not exist; a ridge of"
            f" λ = {number(LEAST_LAM)} stands in for it."
        )
    yield "Lasso's budget limits |β₁| + |β₂|, and ridge's the length of β."


def why_zeros(study: Study) -> list[Block]:
    found = geometry_of(study)
    sentences = [
        "A penalty is a budget for the coefficients, and the best fit lies where a cost contour"
        " just touches it.",
        _lasso_outcome(found),
    ]
    if not found.ridge.binding:
        sentences.append("The star lies within the circle, so ridge changes nothing.")
    return [
        Charts(geometry_figures(found)),
        Words(" ".join(sentences), "lead"),
        TextTable(
            ["", *found.landscape.names],
            [
                [free_name(found).capitalize(), *found.free],
                ["Lasso", *found.lasso.coef],
                ["Ridge", *found.ridge.coef],
            ],
        ),
        Words(" ".join(_geometry_notes(study, found)), "small"),
    ]
