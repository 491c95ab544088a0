"""Coefficients and losses along a regularization path. The penalty always weakens to the right."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from core.arrays import Bools, Floats, Floats32
from logitlab.features.regularization.path import Path, leading_terms
from logitlab.features.regularization.validation import Validation
from logitlab.kit.charts.figure import Figure, Trace, with_table
from logitlab.kit.charts.ghosts import with_ghost
from logitlab.kit.charts.labels import plain, text_width
from logitlab.kit.charts.theme import (
    ACCENT,
    COLOURS,
    INK,
    LEGEND,
    MUTED,
    axis,
    band,
    dots,
    faded,
    figure,
    hover,
    line,
    part_lines,
    rule,
    texts_at,
)
from logitlab.preparing.schema import Schema
from logitlab.preparing.splitting import PART_NAMES, Part
from logitlab.text.message import MINUS, Message, Phrase, say, with_minus
from logitlab.text.numbers import round_step

HOVER_SIZE = "%{customdata:.4~r}"
MOST_LABELS = 12
LABEL_PIXELS = 150
MOST_HOVER_POINTS = 4000


def _penalty_axis(path: Path, scale: str) -> dict[str, Any]:
    # It starts at a round power, because a chart whose axes stay the same is redrawn much faster.
    title = say("C = 1/(mλ); weaker penalty →") if scale == "c" else say("λ; weaker penalty →")
    start, end = np.log10(path.positions(scale)[[0, -1]]).tolist()
    start = (math.floor if scale == "c" else math.ceil)(4 * start) / 4
    return axis(title, type="log", dtick=1, range=[start, round(end, 6)])


def coefficient_title(path: Path) -> Message:
    """The name of the scale on which the penalty sees the coefficients."""
    if path.options.standardise:
        return say("Coefficient per standard deviation")
    return say("Coefficient")


def path_figure(
    path: Path, label: int, marker: int, scale: str, title: Phrase = "", noise: Collection[str] = ()
) -> Figure:
    """A curve for each coefficient along the path. Those of `noise` features are dotted."""
    x, values = path.positions(scale), path.coefs(label)
    order = leading_terms(values, marker)
    coefs, y = _coefficient_axis(values, coefficient_title(path))
    # In column order, so that a curve keeps its colour while the marker moves.
    named, rest = np.sort(order[:MOST_LABELS]), order[MOST_LABELS:]
    colours = _distinct_colours(named.tolist())
    names, is_noise = path.schema.names, _terms_using(path.schema, noise)
    traces = [
        _faint_curves(x, coefs[:, rest[~is_noise[rest]]]),
        _faint_hover(x, coefs[:, rest], values[:, rest], [names[j] for j in rest]),
    ]
    if is_noise.any():
        traces.append(_faint_noise(x, coefs[:, rest[is_noise[rest]]]))
    traces += [
        _named_curve(x, coefs[:, j], values[:, j], names[j], colour, dotted=is_noise[j])
        for j, colour in zip(named, colours, strict=True)
    ]
    step = round_step(float(np.ptp(coefs))) / 2
    low, high = step * (coefs.min() // step - 0.2), step * (-(-coefs.max() // step) + 0.2)
    at_marker = line(x[[marker, marker]], [low, high], dash="dash", width=1.5, hoverinfo="skip")
    traces.append(at_marker)
    ends = (coefs[-1, named] - low) / (high - low)
    places = _spread(ends, 0.042)
    traces.append(_labels([names[j] for j in named], colours, places))
    layout = _layout_for_labels(names, titled=bool(title))
    picture = figure(
        traces,
        _penalty_axis(path, scale),
        y | {"range": [low, high]},
        title,
        height=450,
        hoverdistance=500,
        meta={"narrowest": 330},
        legend=LEGEND,
        **layout,
    )
    # The first terms to enter, since the named ones change with the marker.
    earliest = _faint_curves(x, coefs[:, leading_terms(values, 0)[:MOST_LABELS]])
    earliest["line"]["color"] = MUTED
    with_ghost(picture, [at_marker, earliest], scale=tuple(y.get("ticktext", ())))
    return _with_path_table(picture, path, list(zip(names, values.T, strict=True)))


def _with_path_table(
    picture: Figure, path: Path, columns: Sequence[tuple[Phrase, Floats]]
) -> Figure:
    names, values = [name for name, _ in columns], [each for _, each in columns]
    return with_table(
        picture,
        ["λ", "C", *names],
        lambda: zip(path.lams, path.positions("c"), *values, strict=True),
    )


def _terms_using(schema: Schema, names: Collection[str]) -> Bools:
    features = {place for place, feature in enumerate(schema.features) if feature.name in names}
    return np.array([bool(term.features & features) for term in schema.terms])


def _named_curve(
    x: Floats, y: Floats, values: Floats, name: str, colour: str, *, dotted: bool
) -> Trace:
    return line(
        x,
        y,
        name,
        colour,
        dash="dot" if dotted else "solid",
        showlegend=False,
        customdata=np.abs(values).astype(np.float32),
        text=_signs(values),
        hovertemplate=hover(f"{plain(name)}: %{{text}}{HOVER_SIZE}"),
    )


def _signs(values: Floats | Floats32) -> list[str]:
    """Each value's sign, since Plotly would write a hyphen. None is empty, which it would skip."""
    return [MINUS if value < 0 else "\N{ZERO WIDTH SPACE}" for value in values.tolist()]


def _end_to_end(columns: Floats) -> Floats32:
    """The columns joined into one curve, with a gap before each and at the end."""
    gaps = np.full(columns.shape[1], np.nan)
    return np.append(np.vstack([gaps, columns]).T, np.nan).astype(np.float32)


def _joined_curves(x: Floats, coefs: Floats) -> tuple[Floats32, Floats32]:
    return _end_to_end(np.broadcast_to(x[:, None], coefs.shape)), _end_to_end(coefs)


def _faint_curves(x: Floats, coefs: Floats) -> Trace:
    return line(*_joined_curves(x, coefs), colour=faded(MUTED, 0.4), width=1, hoverinfo="skip")


def _faint_noise(x: Floats, coefs: Floats) -> Trace:
    return line(
        *_joined_curves(x, coefs),
        say("noise columns"),
        MUTED,
        dash="dot",
        width=1.3,
        hoverinfo="skip",
    )


def _faint_hover(x: Floats, coefs: Floats, values: Floats, names: list[str]) -> Trace:
    """An invisible trace that names the faint curves on hover, thinned if they are many."""
    kept = slice(None, None, -max(1, math.ceil(coefs.size / MOST_HOVER_POINTS)))
    shown = _end_to_end(values[kept])
    owners = [*(name for name in map(plain, names) for _ in range(1 + len(x[kept]))), ""]
    return line(
        *_joined_curves(x[kept], coefs[kept]),
        colour=MUTED,
        width=0,
        customdata=np.abs(shown),
        text=[f"{name}: {sign}" for name, sign in zip(owners, _signs(shown), strict=True)],
        hovertemplate=hover(f"%{{text}}{HOVER_SIZE}"),
    )


def _labels(names: list[str], colours: list[str], places: Floats) -> Trace:
    # The labels sit in the margin, on an axis of their own, so they need no annotations.
    margin = {"xaxis": "x2", "yaxis": "y2", "cliponaxis": False, "textposition": "middle right"}
    texts = [f" {plain(name, LABEL_PIXELS)}" for name in names]
    return texts_at([1] * len(names), places, texts, {"color": colours}) | margin


def _layout_for_labels(names: list[str], *, titled: bool) -> dict[str, Any]:
    """Margins that fit any of the names, so that the plot keeps its size as the marker moves."""
    unit = {"range": [0, 1], "visible": False, "fixedrange": True}
    widest = min(LABEL_PIXELS, max(text_width(name, 12) for name in names))
    return {
        "margin": {"l": 50, "r": 10 + widest, "t": 34 if titled else 14, "b": 44},
        "xaxis2": unit | {"overlaying": "x"},
        "yaxis2": unit | {"overlaying": "y"},
    }


def _coefficient_axis(coefs: Floats, title: Message) -> tuple[Floats, dict[str, Any]]:
    """The heights to draw and their axis: arcsinh-compressed if the path's end dwarfs its start."""
    usual, largest = np.abs(coefs[len(coefs) // 2]).max(), np.abs(coefs).max()
    if not usual or largest < 5 * usual:
        return coefs, axis(title)
    unit = round_step(usual)
    sizes = [unit * digit * 10**power for power in range(6) for digit in (1, 3)]
    ticks = np.array([0, *sizes, *(-size for size in sizes)])
    labels = {
        "tickvals": np.arcsinh(2 * ticks / unit).tolist(),
        "ticktext": [with_minus(f"{tick:g}") for tick in ticks],
    }
    return np.arcsinh(2 * coefs / unit), axis(say("{title} (compressed)", title=title), **labels)


def _distinct_colours(terms: list[int]) -> list[str]:
    taken: list[int] = []
    for term in terms:
        candidates = ((term + shift) % len(COLOURS) for shift in range(len(COLOURS)))
        taken.append(next(number for number in candidates if number not in taken))
    return [COLOURS[number] for number in taken]


def _spread(wanted: Floats, gap: float) -> Floats:
    """The nearest places between 0 and 1 that are `gap` apart, in the same order."""
    order = np.argsort(wanted, kind="stable")
    offsets = gap * np.arange(len(wanted))
    pushed = isotonic_regression(wanted[order] - offsets).x
    places = np.empty(len(wanted))
    places[order] = np.clip(pushed, 0.01, 0.99 - offsets[-1]) + offsets
    return places


def _along_path(
    path: Path,
    marker: int,
    scale: str,
    traces: list[Trace],
    y: Phrase | dict[str, Any],
    rules: Sequence[dict[str, Any]] = (),
    **layout: Any,
) -> Figure:
    """A chart over the penalty's axis, with a dashed line at the marker."""
    shapes = [rule(x=float(path.positions(scale)[marker]), colour=INK, dash="dash"), *rules]
    picture = figure(
        traces, _penalty_axis(path, scale), y, shapes=shapes, hoverdistance=500, **layout
    )
    return with_ghost(
        picture, [each for each in traces if "fill" not in each], depends_on_rows=True
    )


def losses_figure(path: Path, losses: Mapping[Part, Floats], marker: int, scale: str) -> Figure:
    traces, y = part_lines(path.positions(scale), losses), axis(say("Log loss"), rangemode="tozero")
    title = say("Loss along the path")
    picture = _along_path(path, marker, scale, traces, y, title=title, height=440)
    return _with_path_table(picture, path, [(PART_NAMES[part], losses[part]) for part in losses])


def validation_figure(path: Path, validation: Validation, marker: int, scale: str) -> Figure:
    x, mean, error = path.positions(scale), validation.mean, validation.error
    best, simple = validation.best, [validation.one_standard_error]
    traces = [
        band(x, mean - error, mean + error, say("± one standard error"), faded(ACCENT, 0.18)),
        line(x, mean, say("mean over the folds"), ACCENT, width=2.5),
        dots(x[[best]], mean[[best]], say("best λ"), symbol="star", size=13),
        dots(x[simple], mean[simple], say("one-standard-error λ"), symbol="diamond-open", size=13),
    ]
    limit = rule(y=float(mean[best] + error[best]))
    loss = say("Log loss on held-out folds")
    picture = _along_path(path, marker, scale, traces, loss, [limit])
    return _with_path_table(picture, path, [(loss, mean), (say("Standard error"), error)])


def count_figure(path: Path, marker: int, scale: str) -> Figure:
    counts = [path.count_in_use(index) for index in range(len(path.lams))]
    steps = line(path.positions(scale), counts, line={"color": ACCENT, "shape": "hv", "width": 2.5})
    y = axis(say("Terms in use"), rangemode="tozero")
    return _along_path(path, marker, scale, [steps], y, height=260)
