"""The setting `pin`, which holds a second model's settings, and the study that it stands for.

A pin holds only the settings in `Page.pinnable`. All others, such as the outcome, the split and
the axes, are the current study's, so the pinned model always has the current data. A trained
model's file is no setting, and is the study's `pinned_file`.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from logitlab.errors import DataError
from logitlab.kit import settings as S
from logitlab.kit.files import File, Misfit
from logitlab.kit.setting_types import Changes, Setting, Settings, UnreadableError
from logitlab.kit.study import AnyStudy, resolve_settings

SomeStudy = TypeVar("SomeStudy", bound=AnyStudy)


def pinned_values(
    settings: Settings, known: Mapping[str, Setting[Any]]
) -> tuple[Changes, list[Misfit]]:
    """The pin's values for the `known` settings; and its entries that cannot be read."""
    values, misfits = {}, list[Misfit]()
    for key, texts in S.PIN.by_key(settings).items():
        try:
            values[known[key]] = known[key].parse(texts)
        except (KeyError, UnreadableError):
            misfits += [(S.PIN, f"{key}={text}") for text in texts if key != S.PIN_OWNER]
    return values, misfits


def with_pinned_values(settings: Settings, values: Changes) -> Settings:
    """The settings with a pin of just these values, for the same owner as before."""
    owner = (f"{S.PIN_OWNER}={name}" for name in S.PIN.by_key(settings).get(S.PIN_OWNER, ()))
    return settings.changed({S.PIN: (*owner, *S.PIN.entries(values))})


def pin_for(owner: str, chosen: Mapping[str, Any]) -> tuple[str, ...]:
    """The pin among the chosen values, unless it was made for another page or model's file."""
    settings = Settings(chosen)
    is_own = S.PIN.by_key(settings).get(S.PIN_OWNER, [owner]) == [owner]
    return settings.names(S.PIN) if is_own else ()


def is_pinned(study: AnyStudy) -> bool:
    """Whether the study has a pinned model, with its file if that was trained elsewhere."""
    return bool(study.pinned_file if study.trained else study.settings[S.PIN])


def pin_of(study: AnyStudy) -> tuple[str, ...]:
    """The value of `pin` that keeps the study's model."""
    return _pin(study, model_settings(study), study.trained.file if study.trained else None)


def _pin(study: AnyStudy, settings: Settings, file: File | None) -> tuple[str, ...]:
    owner = file.fingerprint if file else study.page.name
    values = {each: settings[each] for each in study.page.pinnable}
    return f"{S.PIN_OWNER}={owner}", *S.PIN.entries(values)


def model_settings(study: AnyStudy) -> Settings:
    """The study's settings, with its predictors by name, and without edits that do not apply."""
    unedited: Changes = {} if study.data.edited_rows else {S.EDITS: (), S.EDITED: ()}
    features = tuple(study.columns_as_features) if study.data.has_rows else ()
    return study.settings.changed({S.FEATURES: features, **unedited})


def _own_values(study: AnyStudy) -> tuple[Changes, list[Misfit]]:
    return pinned_values(study.settings, {each.key: each for each in study.page.pinnable})


def resolve_pin(study: SomeStudy) -> tuple[SomeStudy, list[Misfit]]:
    """The study with a pin that is whole and suits the data; and the entries that did not.

    What the pin leaves out is as in the study.
    """
    if not is_pinned(study):
        return study, []
    values, misfits = _own_values(study)
    pinned = model_settings(study).changed(values)
    if study.pinned_file:
        with suppress(DataError):  # the view will say why the file does not fit
            pinned = model_settings(pinned_study(study, {}))
    else:
        fitted, unfit = resolve_settings(study.table, pinned)
        pinned = pinned.changed({each: fitted[each] for each in (*values, *S.ADDITIONS)})
        misfits += [(S.PIN, f"{each.key}={text}") for each, text in unfit if each in values]
    pin = _pin(study, pinned, study.pinned_file)
    return replace(study, settings=study.settings.changed({S.PIN: pin})), misfits


def pinned_study(study: SomeStudy, shown: Changes) -> SomeStudy:
    """The pinned model's study. `shown` are values that the open tab chose for itself."""
    settings = study.settings.changed({**shown, **_own_values(study)[0], S.PIN: ()})
    pinned: SomeStudy = study.page.pinned_study(study, settings)
    return replace(pinned, new_file=study.new_file)


def swapped(study: AnyStudy) -> Changes:
    """The changes that make the pinned model's settings the current ones, and pin those."""
    (values, _), now = _own_values(study), model_settings(study)
    # Other predictors can bring back a term or an edit that was set aside, so then all are set.
    if (values.get(S.FEATURES) or now[S.FEATURES]) == now[S.FEATURES]:
        values = {each: value for each, value in values.items() if value != now[each]}
    return {**values, S.PIN: pin_of(study)}
