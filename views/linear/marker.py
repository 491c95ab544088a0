"""The λ marker: its slider, a click that moves it, and what is in use there."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from analysis import settings as S
from analysis.linear.marker import marker_stops
from analysis.linear.model import penalty_name
from analysis.linear.path import Path
from analysis.settings.kinds import Changes
from analysis.study import Study
from core.linear.penalties import lambda_to_c
from data.errors import DataError
from text.counts import counted
from text.lists import quoted
from text.message import say
from text.numbers import number
from views.blocks import Click
from views.controls import (
    Control,
    Later,
    Stops,
    all_usual,
    bind,
    usual,
)


def path_sliders(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.L1_RATIO)
    yield Later(partial(_marker, study))
    yield from all_usual(study.settings, (S.DEGREE, S.NOISE_COLUMNS, S.STANDARDISE))


def _marker(study: Study) -> Iterator[Control]:
    with suppress(DataError):  # the open tab will give the reason
        lams, marker = marker_stops(study)
        rows, as_c = len(study.data.train), study.settings[S.SCALE] == "c"
        yield Stops(
            bind(S.MARKER, marker, say("C marker") if as_c else ""),
            lams,
            lambda lam: number(lambda_to_c(lam, rows) if as_c else lam, 3),
        )


def move_marker(study: Study, click: Click) -> Changes:
    return {
        S.MARKER: (
            1 / (len(study.data.train) * click.x) if study.settings[S.SCALE] == "c" else click.x
        )
    }


def class_title(study: Study) -> str:
    return study.data.titles[study.shown_class] if len(study.data.classes) > 2 else ""


def marker_sentence(study: Study, path: Path, marker: int) -> str:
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
            f" {counted(len(used), 'term')} for {quoted(class_title(study))} and holds"
            f" {len(used) - own:,} at exactly zero. Over all {len(study.data.classes)} classes it"
            f" keeps {used.sum():,}."
        )
    noise = {j for j, each in enumerate(study.data.feature_names) if each in study.noise_features}
    if not noise:
        return text
    kept = {feature for j in np.flatnonzero(used) for feature in path.schema.terms[j].features}
    return f"{text} It keeps {len(kept & noise)} of {counted(len(noise), 'noise column')}."
