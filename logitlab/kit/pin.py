"""The setting `pin`, which holds a second model's settings, and the study that it stands for.

A pin holds only the settings in `Page.pinnable`. All others, such as the outcome, the split and
the axes, are the current study's, so the pinned model is always fitted to the current data.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from logitlab.kit import settings as S
from logitlab.kit.files import Misfit
from logitlab.kit.setting_types import Changes, Setting, Settings, UnreadableError
from logitlab.kit.study import Study, resolve_settings


def pinned_values(
    settings: Settings, known: Mapping[str, Setting[Any]]
) -> tuple[Changes, list[Misfit]]:
    """The pin's values for the `known` settings; and its entries that cannot be read."""
    values, misfits = {}, list[Misfit]()
    for key, texts in S.PIN.by_key(settings).items():
        try:
            values[known[key]] = known[key].parse(texts)
        except (KeyError, UnreadableError):
            misfits += [(S.PIN, f"{key}={text}") for text in texts if key != S.PINNED_PAGE]
    return values, misfits


def with_pinned_values(settings: Settings, values: Changes) -> Settings:
    """The settings with a pin of just these values, for the same page as before."""
    page = (f"{S.PINNED_PAGE}={name}" for name in S.PIN.by_key(settings).get(S.PINNED_PAGE, ()))
    return settings.changed({S.PIN: (*page, *S.PIN.entries(values))})


def pin_of(study: Study) -> tuple[str, ...]:
    """The value of `pin` that keeps the study's model."""
    return _pin(study, model_settings(study))


def _pin(study: Study, settings: Settings) -> tuple[str, ...]:
    values = {each: settings[each] for each in study.page.pinnable}
    return f"{S.PINNED_PAGE}={study.page.name}", *S.PIN.entries(values)


def model_settings(study: Study) -> Settings:
    """The study's settings, with its predictors by name, and without edits that do not apply."""
    unedited: Changes = {} if study.data.edited_rows else {S.EDITS: (), S.EDITED: ()}
    return study.settings.changed({S.FEATURES: tuple(study.columns_as_features), **unedited})


def _pinnable(study: Study) -> dict[str, Setting[Any]]:
    return {each.key: each for each in study.page.pinnable}


def resolve_pin(study: Study) -> tuple[Study, list[Misfit]]:
    """The study with a pin that is whole and suits the data; and the entries that did not.

    What the pin leaves out is as in the study.
    """
    if not study.settings[S.PIN]:
        return study, []
    values, misfits = pinned_values(study.settings, _pinnable(study))
    current = model_settings(study)
    fitted, unfit = resolve_settings(study.table, current.changed(values))
    pinned = current.changed({each: fitted[each] for each in (*values, *S.ADDITIONS)})
    misfits += [(S.PIN, f"{each.key}={text}") for each, text in unfit if each in values]
    return replace(study, settings=study.settings.changed({S.PIN: _pin(study, pinned)})), misfits


def pinned_study(study: Study, shown: Changes) -> Study:
    """The pinned model's study. `shown` are values that the open tab chose for itself."""
    values, _ = pinned_values(study.settings, _pinnable(study))
    settings = study.settings.changed({**shown, **values, S.PIN: ()})
    return replace(study.page.study(study.name, study.table, settings), new_file=study.new_file)


def swapped(study: Study) -> Changes:
    """The changes that make the pinned model the current one, and pin that."""
    values, _ = pinned_values(study.settings, _pinnable(study))
    now = model_settings(study)
    # Other predictors can bring back a term or an edit that was set aside, so then all are set.
    if values.get(S.FEATURES, now[S.FEATURES]) == now[S.FEATURES]:
        values = {each: value for each, value in values.items() if value != now[each]}
    return {**values, S.PIN: pin_of(study)}
