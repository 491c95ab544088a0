"""The λ marker: its slider, a click that moves it, and what is in use there."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from core.linear.penalties import lambda_to_c
from logitlab.errors import DataError
from logitlab.features.linear.estimates_view import ESTIMATORS
from logitlab.features.linear.model import penalty_kind
from logitlab.features.linear.settings import DEGREE, STANDARDISE
from logitlab.features.linear.terms_view import additions_fold
from logitlab.features.regularization.path import Path, marker_stops, noise_kept
from logitlab.features.regularization.settings import L1_RATIO, MARKER, SCALE
from logitlab.kit import settings as S
from logitlab.kit.blocks import Click
from logitlab.kit.controls import Caption, Control, Later, Stops, bind, usual
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import Study
from logitlab.preparing.dataset import NO_NOISE
from logitlab.text import counts
from logitlab.text.lists import quoted
from logitlab.text.message import Message, Phrase, say, sentences
from logitlab.text.numbers import number

PATH_VIEW_SETTINGS = (SCALE, S.SHOWN_CLASS)


def path_sliders(study: Study) -> Iterator[Control]:
    yield usual(study.settings, L1_RATIO)
    yield Later(MARKER, partial(_marker_slider, study))
    yield usual(study.settings, DEGREE)
    yield usual(study.settings, S.NOISE_COLUMNS) if study.data.counts is None else Caption(NO_NOISE)
    yield usual(study.settings, STANDARDISE)
    yield additions_fold(study)


def _marker_slider(study: Study) -> Iterator[Control]:
    with suppress(DataError):  # the open tab will give the reason
        lams, marker = marker_stops(study)
        rows, as_c = study.data.training_cases, study.settings[SCALE] == "c"
        yield Stops(
            bind(MARKER, marker, say("C marker") if as_c else ""),
            lams,
            lambda lam: number(lambda_to_c(lam, rows) if as_c else lam, 3),
            from_shown=lambda typed: 1 / (rows * typed) if as_c else typed,
        )


def move_marker(study: Study, click: Click) -> Changes:
    as_c = study.settings[SCALE] == "c"
    return {MARKER: 1 / (study.data.training_cases * click.x) if as_c else click.x}


def class_title(study: Study) -> Phrase:
    """The name of the class whose coefficients are shown; empty with two classes."""
    return study.data.titles[study.shown_class] if len(study.data.classes) > 2 else ""


def marker_sentence(study: Study, path: Path, marker: int) -> Message:
    said = [_kept_sentence(path, marker, study.shown_class)]
    if len(study.data.classes) > 2:
        said.append(
            say(
                "That is for {label}; all classes together use {terms}.",
                label=quoted(class_title(study)),
                terms=counts.terms(path.count_in_use(marker)),
            )
        )
    kept, noise = noise_kept(study, path, marker)
    if 0 < kept < noise:
        said.append(say("It keeps {kept} of the {noise} noise columns.", kept=kept, noise=noise))
    elif noise:
        said.append(
            say("It keeps every noise column.") if kept else say("It keeps no noise column.")
        )
    return sentences(*said)


def _kept_sentence(path: Path, marker: int, label: int) -> Message:
    lam, terms = float(path.lams[marker]), len(path.schema.terms)
    kept = path.count_for_class(marker, label)
    values = {
        "lam": number(lam, 3),
        "c": number(lambda_to_c(lam, path.rows), 3),
        "penalty": ESTIMATORS[penalty_kind(path.options.mix)],
    }
    if not kept:
        return say("At λ = {lam} (C = {c}), {penalty} sets every coefficient to zero.", **values)
    if kept == terms:
        return say("At λ = {lam} (C = {c}), {penalty} keeps every term.", **values)
    return say(
        "At λ = {lam} (C = {c}), {penalty} keeps {kept:,} of {terms:,} terms, and sets the rest to"
        " exactly zero.",
        kept=kept,
        terms=terms,
        **values,
    )
