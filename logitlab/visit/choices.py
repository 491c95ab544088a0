"""What was chosen for one data set, and what a change to one setting does to the others."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

from logitlab.catalog import SETTINGS
from logitlab.errors import DataError
from logitlab.kit import settings as S
from logitlab.kit.named_values import in_codes
from logitlab.kit.page import Page
from logitlab.kit.samples import SAMPLES
from logitlab.kit.setting_types import Changes, Refers, Setting, Settings, SomeSettings
from logitlab.kit.study import named_columns, usual_features, with_column, with_found_columns
from logitlab.preparing.added_terms import splits_of
from logitlab.preparing.edits import Edit
from logitlab.preparing.shaping import new_names
from logitlab.preparing.target import cut_names
from logitlab.preparing.times import PART_LEVELS, part_name
from logitlab.reading.table import Table
from logitlab.sharing.privacy import in_use_only
from logitlab.visit.scene import Scene

ALL: SomeSettings = (*SETTINGS.values(), S.UNDECIDED)
TIED_TO_TARGET = tuple(each for each in ALL if each.per_target)
# These belong to the data, on every page and through Back. The others belong to a view.
OF_DATA: SomeSettings = tuple(
    each
    for each in (S.SIZE, S.NOISE, *S.READING, *S.PREPARING)
    if each not in (S.X, S.Y, S.AXES_ONLY)
)
# These can be given before there is a target, as a threshold can, and are meant for the first one.
AWAITING_TARGET = tuple(each for each in TIED_TO_TARGET if not (each.refers or each in OF_DATA))
# To change one of these on a page's own sample is to choose that sample.
DESCRIBING_DATA = (*S.READING, *S.COLUMNS, S.SIZE, S.NOISE, S.EDITS)


def reset_by(changed: Setting[Any]) -> list[Setting[Any]]:
    """The settings that a new value of `changed` returns to their defaults."""
    found = [each for each in ALL if changed in each.reset_by]
    return [*found, *S.COLUMNS, S.UNDECIDED, *TIED_TO_TARGET] if changed in S.LAYOUT else found


def moved_names(before: Iterable[str], after: Iterable[str]) -> dict[str, str]:
    """Each column's name under the renames `before` → its name under those `after`."""
    was, now = new_names(before), new_names(after)
    moved = {was.get(name, name): now.get(name, name) for name in was | now}
    parts = ((part, old, new) for part in PART_LEVELS for old, new in moved.items())
    return {part_name(part, old): part_name(part, new) for part, old, new in parts} | moved


def renamed(values: Mapping[str, Any], moved: Mapping[str, str]) -> dict[str, Any]:
    """The values, by key, with each column under its new name."""
    return dict(values) | {
        each.key: each.value_of(_renamed_text(each, text, moved) for text in texts)
        for each in ALL
        if (each.refers or each is S.PIN) and (texts := Settings(values).texts(each))
    }


def _renamed_text(setting: Setting[Any], text: str, moved: Mapping[str, str]) -> str:
    if setting is S.PIN:
        key, _, value = text.partition("=")
        is_known = key in SETTINGS and SETTINGS[key].refers
        return f"{key}={_renamed_text(SETTINGS[key], value, moved)}" if is_known else text
    if setting.refers is Refers.COLUMN_PAIR:
        pair = max(splits_of(text), key=lambda names: len(moved.keys() & names), default=())
        return "*".join(moved.get(name, name) for name in pair) if moved.keys() & pair else text
    old = setting.column_in(text, moved)
    return text if old is None else moved[old] + text.removeprefix(old)


def recut(values: Mapping[str, Any], old: float, new: float) -> dict[str, Any]:
    """The values that name a side of the target's old cut, changed to that side of the new one."""
    moved = dict(zip(cut_names(old), cut_names(new), strict=True))
    found = {
        each.key: each.value_of(moved.get(text, text) for text in texts)
        for each in ALL
        if each.refers is Refers.CLASS and (texts := Settings(values).texts(each))
    }
    if texts := Settings(values).names(S.EDITS):
        edits = (replace(e, label=moved.get(e.label, e.label)) for e in map(Edit.read, texts))
        found[S.EDITS.key] = tuple(map(str, edits))
    return found


@dataclass(kw_only=True)
class ChosenSettings:
    """The settings chosen for one data set. No choice passes to another data set.

    A value that does not fit just now is kept, and acts again once it does. So a feature that is
    made the target stays in `features`, and returns when it no longer is.
    """

    values: dict[str, Any] = field(default_factory=dict)
    # What was chosen for other sheets and targets, by that setting's key and value.
    set_aside: dict[tuple[str, str | None], dict[str, Any]] = field(default_factory=dict)
    # Where the address differs from `values` about the data, as it does with a guessed target.
    shown: dict[str, Any] = field(default_factory=dict)
    origin: int = 0  # a random id of the last link that decided the values
    is_spelt_out: bool = False  # whether they are a link's, not yet shown with their data
    unchecked: dict[str, Any] = field(default_factory=dict)  # a link's values, until drawn
    dismissed: set[str] = field(default_factory=set)  # the keys of offers
    chosen_on: dict[str, str] = field(default_factory=dict)  # by key: the page of its last change
    # The choices as they would be had Back never undone any. Every change is made to these too.
    without_back: "ChosenSettings | None" = None

    @property
    def as_shown(self) -> dict[str, Any]:
        """The values as the address last had them, for when no file is here to fill them in."""
        return self.values | self.shown

    @property
    def with_shown_roles(self) -> dict[str, Any]:
        """The values with the special roles as last shown: an excerpt could give other guesses."""
        return {
            key: self.shown[key] for key in self.shown.keys() & _keys(S.SPECIAL_ROLES)
        } | self.values

    def for_another_file(self) -> "ChosenSettings":
        """A copy with the same target, but usual features, groups and times of its own."""
        values = self.values | {S.TARGET.key: self.as_shown.get(S.TARGET.key)}
        return ChosenSettings(
            values=values,
            unchecked=dict(values),
            is_spelt_out=self.is_spelt_out,
            chosen_on=dict(self.chosen_on),
            without_back=self.without_back and self.without_back.for_another_file(),
        )

    def record_shown(self, scene: Scene) -> None:
        """Records what the scene filled in about the data, such as a guessed target."""
        if scene.table is None or scene.is_without_rows:
            return
        if self.is_spelt_out and not scene.is_excerpt:
            self._forget_the_usual(scene.table, scene.settings)
        said, chosen = scene.link_settings({}), Settings(self.values)
        # A link's pin has only what differs, and the rest must not follow the sliders from now on.
        if scene.study and (pin := scene.settings[S.PIN]):
            is_whole = S.PIN.by_key(chosen).keys() == S.PIN.by_key(scene.settings).keys()
            self.values |= {} if is_whole else {S.PIN.key: pin}
        self.is_spelt_out = False
        self.shown = {
            each.key: said[each]
            for each in OF_DATA
            if each in scene.page.settings and said[each] != chosen[each]
        }

    def _forget_the_usual(self, table: Table, settings: Settings) -> None:
        """Forgets the features, group and time that a link spelt out, if they are the defaults."""
        if not settings[S.TARGET]:
            return
        if self.values.get(S.FEATURES.key) == usual_features(table, settings):
            self._reset((S.FEATURES, S.UNDECIDED))
        for each in (S.GROUP, S.TIME):
            if value := self.values.get(each.key):
                found = with_found_columns(table, settings.changed({each: None}))
                self._reset([each] if value == found[each] else [])

    def change(self, changes: Changes, scene: Scene) -> None:
        """Applies changes, and resets what they outdate. `scene` is the one before them."""
        table, target = scene.table, scene.settings[S.TARGET]
        if self.without_back:
            self.without_back.change(changes, scene)
        self.chosen_on |= dict.fromkeys(_keys(changes), scene.page.name)
        self.unchecked, self.is_spelt_out = {}, False
        if S.SHEET in changes:
            sheet = self.values.get(S.SHEET.key) or (table.dialect.sheet if table else None)
            self._switch(S.SHEET, sheet, changes[S.SHEET], [*self.values])
        if S.LABELS in changes and table:
            self._use_codes(table, target)
        if S.RENAME in changes:
            self._rename(changes[S.RENAME])
            if group := self.shown.get(S.GROUP.key):  # it may have been found by its old name
                self.values[S.GROUP.key], self.is_spelt_out = group, True
        if S.TARGET in changes:
            staying = () if target or self.values.get(S.TARGET.key) else AWAITING_TARGET
            tied = _keys(each for each in TIED_TO_TARGET if each not in staying)
            self._switch(S.TARGET, target, changes[S.TARGET], tied)
            if self.values.get(S.GIVEN.key) == "rows":
                self.values[S.GIVEN.key] = "target"
        carried, cuts = {}, (self.values.get(S.CUT.key), changes.get(S.CUT))
        if cuts[0] is not None and cuts[1] is not None:
            with suppress(DataError):  # a link's edits may be unreadable
                carried = recut(self.values, cuts[0], cuts[1])
        for setting in changes:
            self._reset(reset_by(setting))
            self.shown.pop(setting.key, None)
        if S.FEATURES in changes:
            changes = {**changes, **self._features(scene, scene.settings.changed(changes))}
        self.values |= carried | {setting.key: value for setting, value in changes.items()}

    def reopen(self, page: Page[Any]) -> None:
        """Restores what was chosen on the page, if Back has undone it since."""
        if self.without_back is None:
            return
        latest = self.without_back.values
        own = [
            each
            for each in ALL
            if self.chosen_on.get(each.key) == page.name and each.key in latest
            if each not in (*OF_DATA, S.PIN, S.UNDECIDED)
        ]
        for each in own:
            if self.values.get(each.key) != latest[each.key]:
                self._reset(reset_by(each))
        self.values |= {each.key: latest[each.key] for each in own}

    def arrive(
        self, page: Page[Any], data: str, linked: Mapping[str, Any], origins: list[int]
    ) -> bool:
        """Takes an address's values, and returns whether it only changed the view, as Back does.

        Back after another link is like following a link. `origins` are those that the choices had
        when this visit wrote the address, if it did.
        """
        if self.origin in origins and self != ChosenSettings():
            self._return_to(page, linked, data)
            return True
        self._follow_link(page, linked)
        self.origin = origins[-1] if origins else secrets.randbits(32)
        return False

    def _follow_link(self, page: Page[Any], linked: Mapping[str, Any]) -> None:
        """Replaces all of the page's settings with the link's."""
        if self.without_back:
            self.without_back._follow_link(page, linked)
        self._rename(linked.get(S.RENAME.key, ()))
        target = linked.get(S.TARGET.key)
        if self.as_shown.get(S.TARGET.key, target) != target:
            self._reset(TIED_TO_TARGET)
        self._reset((*page.settings, S.UNDECIDED))
        self.values |= linked
        if linked.get(S.FEATURES.key):
            self.values[S.UNDECIDED.key] = _with_special_roles(Settings(linked))
        self.shown, self.is_spelt_out = {}, True

    def _return_to(self, page: Page[Any], linked: Mapping[str, Any], data: str) -> None:
        """Takes the view from an earlier address, and keeps what was chosen about the data.

        Whatever has changed about the data since then outdates parts of that view, as usual.
        """
        names = (each.get(S.RENAME.key, ()) for each in (linked, self.values))
        then = Settings(renamed(linked, moved_names(*names)))
        now = in_use_only(
            page.effective(self.as_shown | {S.DATA.key: data if data in SAMPLES else S.FILE})
        )
        differing = [s for s in page.settings if s.key in linked and then[s] != now[s]]
        if S.SHEET in differing:
            return
        kept = {*OF_DATA, S.PIN, *(TIED_TO_TARGET if S.TARGET in differing else ())}
        kept.update(*(reset_by(each) for each in differing if each in OF_DATA))
        if earlier := {each.key: then[each] for each in differing if each not in kept}:
            self.without_back = self.without_back or deepcopy(self)
            self.values |= earlier

    def forget(self, settings: Collection[Setting[Any]]) -> None:
        self._reset(settings)
        if self.without_back:
            self.without_back.forget(settings)

    def _reset(self, settings: Iterable[Setting[Any]]) -> None:
        for key in _keys(settings):
            self.values.pop(key, None)
            self.shown.pop(key, None)

    def _rename(self, texts: tuple[str, ...]) -> None:
        """Makes every choice follow its column's new name. Other sheets have names of their own."""
        moved = moved_names(self.values.get(S.RENAME.key, ()), texts)
        self.values, self.shown = renamed(self.values, moved), renamed(self.shown, moved)
        set_aside: dict[tuple[str, str | None], dict[str, Any]] = {}
        for (key, value), waiting in self.set_aside.items():
            if key == S.TARGET.key and value:
                set_aside[key, moved.get(value, value)] = renamed(waiting, moved)
            else:
                set_aside[key, value] = waiting
        self.set_aside = set_aside

    def _use_codes(self, table: Table, target: str | None) -> None:
        """Makes every choice name values by their codes, which a new label does not change."""
        self.values = dict(in_codes(table, Settings(self.values), ALL, target).values)
        for (key, value), waiting in self.set_aside.items():
            if key == S.TARGET.key and value in table.columns:
                waiting.update(in_codes(table, Settings(waiting), ALL, value).values)

    def _switch(
        self, setting: Setting[Any], old: str | None, new: str | None, tied: list[str]
    ) -> None:
        """Sets aside what was chosen for the old sheet or target, and restores the new one's."""
        left = {key: self.values.pop(key) for key in tied if key in self.values}
        self.set_aside[setting.key, old] = left
        self.values |= self.set_aside.pop((setting.key, new), {})
        self.shown = {} if setting is S.SHEET else self.shown

    def _features(self, scene: Scene, settings: Settings) -> Changes:
        """The changes to store for newly chosen features. `settings` already hold every change."""
        names, table = settings.names(S.FEATURES), scene.table
        # To a trained model their order matters, so they are never merely the usual ones.
        if not (names and table and settings[S.TARGET]) or scene.model:
            return {S.UNDECIDED: ()}
        if not scene.is_excerpt and set(names) == set(usual_features(table, settings)):
            return {S.FEATURES: None, S.UNDECIDED: ()}
        earlier, taken = Settings(self.values), _with_special_roles(settings)
        if not (features := earlier.names(S.FEATURES)):
            return {S.UNDECIDED: taken}
        # One that cannot be a feature just now was not removed by the user.
        barred = named_columns(settings, (S.TARGET, S.COUNT, S.TRIALS, S.WEIGHTS))
        for name in (name for name in features if name in barred):
            names = with_column(names, name, features)
        undecided = tuple(name for name in taken if name in earlier.names(S.UNDECIDED))
        return {S.FEATURES: names, S.UNDECIDED: undecided}


def _keys(settings: Iterable[Setting[Any]]) -> list[str]:
    return [setting.key for setting in settings]


def _with_special_roles(settings: Settings) -> tuple[str, ...]:
    """The columns that a special role keeps from being usual features. Time does not."""
    taken = named_columns(settings, [each for each in S.SPECIAL_ROLES if each is not S.TIME])
    return tuple(sorted(taken - {*settings.names(S.FEATURES)}))
