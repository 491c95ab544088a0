"""A regularization path, and the model at its marker."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from analysis import settings as S
from analysis.linear.budget import LEAST_LAM, Geometry, clearest_partner, geometry
from analysis.linear.lessons import level_notes
from analysis.linear.model import penalty_name, penalty_sentence
from analysis.linear.path import (
    Path,
    Validation,
    cross_validation,
    entry_table,
    leading_terms,
    losses_along,
    marked_path,
    marker_table,
    model_at,
    path_of,
    path_options,
)
from analysis.settings.kinds import Changes
from analysis.study import Study
from core.linear.penalties import lambda_to_c
from figures.common.bars import MOST_ROWS, bar_figure
from figures.linear.costs import free_name, geometry_figures
from figures.linear.path import (
    MOST_LABELS,
    count_figure,
    losses_figure,
    path_figure,
    validation_figure,
)
from figures.theme import leanings
from text.counts import counted
from text.lists import listed, quoted
from text.numbers import number
from text.table import Cell, TextTable
from views.blocks import Block, Charts, Click, Folded, Words
from views.common.evaluation import score_sentence
from views.common.surface import caption_of, model_surface

BALANCED_FOLDS = (
    "The classes are balanced in fitting, but the held-out loss counts every row the same."
)


def _move_marker(study: Study, click: Click) -> Changes:
    return {
        S.MARKER: (
            1 / (len(study.data.train) * click.x) if study.settings[S.SCALE] == "c" else click.x
        )
    }


def _at_marker(study: Study, path: Path, marker: int) -> str:
    used, lam = path.in_use(marker), float(path.lams[marker])
    name, c = penalty_name(path.options.mix), number(lambda_to_c(lam, path.rows), 3)
    if len(study.data.classes) == 2:
        text = (
            f"At λ = {number(lam, 3)} (C = {c}), {name} keeps {used.sum():,} of"
            f" {counted(len(used), 'term')} and holds {(~used).sum():,} at exactly zero."
        )
    else:
        own = np.count_nonzero(path.coefs(study.shown_class)[marker])
        text = (
            f"At λ = {number(lam, 3)} (C = {c}), {name} keeps {own:,} of"
            f" {counted(len(used), 'term')} for {quoted(_of_class(study))} and holds"
            f" {len(used) - own:,} at exactly zero. Over all {len(study.data.classes)} classes it"
            f" keeps {used.sum():,}."
        )
    noise = {j for j, each in enumerate(study.data.feature_names) if each in study.noise_features}
    if not noise:
        return text
    kept = {feature for j in np.flatnonzero(used) for feature in path.schema.terms[j].features}
    return f"{text} It keeps {len(kept & noise)} of {counted(len(noise), 'noise column')}."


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


def _of_class(study: Study) -> str:
    return study.data.titles[study.shown_class] if len(study.data.classes) > 2 else ""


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
        [path.schema.terms[j].name for j in leading],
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
        Words(caption_of(study.plane), "small"),
        Charts([bars]),
        Folded("Every coefficient at the marker", [marker_table(data, path, marker, label)]),
    ]


def _pure_paths(study: Study) -> list[Path]:
    options = path_options(study.settings)
    return [path_of(study.data, replace(options, mix=mix)) for mix in (1.0, 0.0)]


def marker_stops(study: Study) -> tuple[list[float], float]:
    """Where the marker can stand on the open tab, and where it does."""
    path, marker = marked_path(study)
    if study.settings[S.TAB] != "both":
        return path.lams.tolist(), float(path.lams[marker])
    return _stops_of_both(study)


def _stops_of_both(study: Study) -> tuple[list[float], float]:
    """The marked path's λ, and beyond its ends those of lasso and ridge, which reach further."""
    (path, marker), wanted = marked_path(study), study.settings[S.MARKER]
    covered, lams = [path], path.lams.tolist()
    for own in _pure_paths(study):
        lams += [lam for lam in own.lams.tolist() if not any(each.reaches(lam) for each in covered)]
        covered.append(own)
    lams.sort(reverse=True)
    if wanted is None or path.reaches(wanted):
        return lams, float(path.lams[marker])
    return lams, min(lams, key=lambda lam: abs(np.log(lam) - np.log(wanted)))


def lasso_and_ridge(study: Study) -> list[Block]:
    (_, lam), figures, words = _stops_of_both(study), [], list[Block]()
    for own in _pure_paths(study):
        index, name = own.nearest(lam), penalty_name(own.options.mix)
        title = f"{name.capitalize()}. {_of_class(study)}".removesuffix(". ")
        figures.append(path_figure(own, study.shown_class, index, study.settings[S.SCALE], title))
        sentences = [_at_marker(study, own, index)]
        if not own.reaches(lam):
            sentences.append(f"Its path reaches no further; the marker is at λ = {number(lam, 3)}.")
        words += [Words(" ".join(sentences)), *(Words(each, "warning") for each in own.warnings)]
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
    picture = Charts(
        [count_figure(path, marker, study.settings[S.SCALE])], partial(_move_marker, study)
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


def validation_of(study: Study) -> Validation:
    return cross_validation(
        study.data, marked_path(study)[0], study.settings[S.FOLDS], study.settings[S.SEED]
    )


def _best_sentence(path: Path, found: Validation) -> str:
    lam = number(path.lams[found.best], 3)
    if found.best == len(path.lams) - 1:
        return (
            f"The held-out loss is still falling where the path ends, at λ = {lam}, so a weaker"
            " penalty, or none, may be better still."
        )
    if found.best == 0:
        return (
            f"The held-out loss is lowest where the path starts, at λ = {lam}, so no weaker penalty"
            " helps."
        )
    return f"The held-out loss is lowest at λ = {lam}."


def _one_error_sentence(path: Path, found: Validation) -> str:
    index = found.one_standard_error
    if index == found.best:
        return "No stronger penalty on the path comes within one standard error of that."
    lam, terms, at_best = number(path.lams[index], 3), path.in_use(index), path.in_use(found.best)
    if terms.sum() < at_best.sum():
        return (
            f"The strongest penalty within one standard error of that, λ = {lam}, gives a simpler"
            f" model that is about as good: {counted(int(terms.sum()), 'term')} instead of"
            f" {at_best.sum():,}."
        )
    return (
        f"The strongest penalty within one standard error of that, λ = {lam}, is about as good. It"
        " shrinks the coefficients more, but uses no fewer terms."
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
            ("Best on the path", found.best),
            ("One standard error", found.one_standard_error),
            ("The marker", marker),
        )
    ]
    return [
        Charts(
            [validation_figure(path, found, marker, study.settings[S.SCALE])],
            partial(_move_marker, study),
        ),
        Words(f"{_best_sentence(path, found)} {_one_error_sentence(path, found)}", "lead"),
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
        Words(BALANCED_FOLDS if path.options.balance else "", "small"),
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
    yield from level_notes(found.schema)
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
