"""Settings that change what a tab shows although their controls may be out of sight."""

from dataclasses import dataclass, replace
from typing import Any

from logitlab.kit import settings as S
from logitlab.kit.controls import setting_of
from logitlab.kit.page import Page
from logitlab.kit.setting_types import Setting, Settings
from logitlab.kit.study import AnyStudy, additions_of
from logitlab.preparing.choices import NONE
from logitlab.preparing.filtering import conditions_of, conditions_text
from logitlab.reading.labels import label_key
from logitlab.reading.table import Table
from logitlab.text.lists import joined
from logitlab.text.message import NOTHING, Message, say, say_count, strung, verbatim

OF_THE_DATA = (S.NOISE_COLUMNS, S.AXES_ONLY, S.BLANKS, S.EDITS)
# Whatever an offer changes is among these, so that it stays in sight and can be undone.
DECISIONS: tuple[Setting[Any], ...] = (
    S.WHERE,
    *S.COUNTING,
    *S.SAMPLING,
    S.MISSING_CODES,
    S.CATEGORICAL,
    S.CUT,
    S.TOGETHER,
    S.WITHOUT_ROWS,
)
SWITCHED_OFF: dict[Setting[Any], Message] = {
    S.GROUP: say("Groups ignored"),
    S.TIME: say("Time order ignored"),
}


@dataclass(frozen=True)
class Adjustment:
    setting: Setting[Any]
    usual: Any
    text: Message


def adjustments(page: Page[Any], study: AnyStudy, tab: str | None = None) -> list[Adjustment]:
    """The adjustments in force on one tab, or on any."""
    ignored = page.tabs[tab].ignored(study.settings) if tab else ()
    usual = page.effective({S.DATA.key: study.settings[S.DATA]})
    hidden: list[Setting[Any]] = [*OF_THE_DATA, *page.folded_settings]
    hidden += [each for each in S.ADDITIONS if each in page.model_settings]
    if tab and page.folds_sliders(tab, study.settings):
        hidden += filter(None, map(setting_of, page.sliders_on(tab, study)))
    settings = _with_acting_additions(study)
    decided = [
        replace(each, text=_kept_text(study.table)) if each.setting is S.WHERE else each
        for each in data_adjustments(settings)
    ]
    return decided + [
        Adjustment(each, usual[each], _text(each, settings[each]))
        for each in dict.fromkeys(hidden)
        if settings[each] != usual[each] and each not in ignored and _has_effect(study, each)
    ]


def _kept_text(table: Table) -> Message:
    return say(
        "{conditions} ({kept:,} of {rows:,} rows)",
        conditions=conditions_text(conditions_of(table)),
        kept=table.rows,
        rows=table.file_rows,
    )


def _with_acting_additions(study: AnyStudy) -> Settings:
    """The settings without added terms that need a feature which the model lacks."""
    acting = additions_of(study.settings).among(study.data.features)
    return study.settings.changed(
        {
            S.INTERACTIONS: acting.interactions,
            S.SQUARES: acting.squares,
            S.LOGS: acting.logs,
            S.SPLINES: acting.splines,
        }
    )


def data_adjustments(settings: Settings) -> list[Adjustment]:
    """The adjustments that say how the data is to be taken. They act on every tab."""
    acting: dict[Setting[Any], Any] = {}
    if features := settings[S.FEATURES]:
        used = {label_key(name) for name in (settings[S.TARGET] or "", *features)}
        acting[S.CATEGORICAL] = tuple(
            n for n in settings.names(S.CATEGORICAL) if label_key(n) in used
        )
    if len(settings.names(S.TOGETHER)) < 2:
        acting[S.TOGETHER] = ()
    settings = settings.changed(acting)
    return [
        Adjustment(each, _undone(each, settings[each]), _text(each, settings[each]))
        for each in settings.overridden(DECISIONS)
    ]


def _undone(setting: Setting[Any], value: Any) -> Any:
    """The value that undoes a setting. By default a group or time would only be found again."""
    return NONE if setting in SWITCHED_OFF and value != NONE else setting.default


def possible_obstacles(settings: Settings) -> list[Adjustment]:
    """The adjustments to offer for undoing when no model can be fitted."""
    others = settings.overridden((S.NOISE_COLUMNS, S.BLANKS))
    return data_adjustments(settings) + [
        Adjustment(s, s.default, _text(s, settings[s])) for s in others
    ]


def _has_effect(study: AnyStudy, setting: Setting[Any]) -> bool:
    if setting.two_classes_only:
        return len(study.data.classes) == 2 and study.data.has_rows
    if setting is S.AXES_ONLY:
        return len(study.data.features) < len(study.whole.features)
    if setting is S.EDITS:
        return bool(study.data.edited_rows)
    return setting.needs is None or study.settings[setting.needs] > 0


def _text(setting: Setting[Any], value: Any) -> Message:
    if setting in SWITCHED_OFF and value == NONE:
        return SWITCHED_OFF[setting]
    if setting is S.NOISE_COLUMNS:
        return say_count("{count} noise column", "{count} noise columns", value)
    if setting is S.EDITS:
        return say_count("{count:,} edited row", "{count:,} edited rows", len(value))
    shown = joined(value, 4) if isinstance(value, tuple) else setting.describe(value)
    named = verbatim("{label}: {value}", label=setting.label, value=shown)
    return setting.when_set or named


def in_force(page: Page[Any], study: AnyStudy) -> Message:
    """All the adjustments in one sentence, for a report."""
    texts = strung("; ", (each.text for each in adjustments(page, study)))
    return say("Also applied: {settings}.", settings=texts) if texts else NOTHING
