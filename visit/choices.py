"""What was chosen for one data set. No choice passes from one data set to another."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from analysis import settings as S
from analysis.renaming import moved_names, renamed
from analysis.settings.kinds import Changes, Setting, Settings
from analysis.study import usual_features, usual_target
from data.table import Table
from visit.relations import OUTDATES, TIED_TO_TARGET
from visit.scene import Scene

SPELT_OUT: tuple[Setting[Any], ...] = (S.TARGET, S.FEATURES)


@dataclass(kw_only=True)
class Chosen:
    """A value that does not fit just now is kept, and acts again once it does.

    So a feature that is made the target stays in `features`, and returns when it no longer is.
    """

    values: dict[str, Any] = field(default_factory=dict)
    put_by: dict[tuple[str, str | None], dict[str, Any]] = field(default_factory=dict)
    shown: dict[str, Any] = field(default_factory=dict)  # the last target and features on screen
    unchecked: dict[str, Any] = field(default_factory=dict)  # a link's values, until drawn
    dismissed: set[str] = field(default_factory=set)  # the keys of offers

    def note(self, scene: Scene) -> None:
        """A link spells out the target and the features, also where nobody chose them."""
        if scene.table is None or scene.is_without_rows:
            return
        self.shown = {each.key: scene.settings[each] for each in SPELT_OUT}
        if not scene.settings[S.TARGET]:  # rows for an opened model need none
            return
        if self.values.get(S.FEATURES.key) == usual_features(scene.table, scene.settings):
            self.forget([S.FEATURES])

    def change(self, changes: Changes, scene: Scene) -> None:
        """`scene` is what the user had before them."""
        table, target = scene.table, scene.settings[S.TARGET]
        self.unchecked = {}
        if S.SHEET in changes:
            sheet = self.values.get(S.SHEET.key) or (table.dialect.sheet if table else None)
            self._switch(S.SHEET, sheet, changes[S.SHEET], [*self.values])
        if S.RENAME in changes:
            self._rename(changes[S.RENAME])
        if S.TARGET in changes:
            self._switch(S.TARGET, target, changes[S.TARGET], _keys(TIED_TO_TARGET))
            if self.values.get(S.GIVEN.key) == "rows":
                self.values[S.GIVEN.key] = "target"
        for setting in changes:
            self.forget(OUTDATES.get(setting, ()))
        # To an opened model their order matters, so they are never merely the usual ones.
        if changes.get(S.FEATURES) and table and target and not scene.model:
            features = self._features(changes[S.FEATURES], table, scene.settings.changed(changes))
            changes = {**changes, S.FEATURES: features}
        self.values |= {setting.key: value for setting, value in changes.items()}

    def follow_link(self, settings: Iterable[Setting[Any]], linked: Mapping[str, Any]) -> None:
        """A link decides all of its page's `settings`."""
        self._rename(linked.get(S.RENAME.key, ()))
        earlier = dict(self.values)
        features, target = linked.get(S.FEATURES.key), linked.get(S.TARGET.key)
        if self.shown.get(S.TARGET.key, target) != target:
            self.forget(TIED_TO_TARGET)
        self.forget(settings)
        self.values |= linked
        for taken in (
            target,
            linked.get(S.COUNT.key),
            linked.get(S.TRIALS.key),
            linked.get(S.WEIGHTS.key),
        ):
            if features:
                features = _keeping(taken, earlier.get(S.FEATURES.key), features)
                self.values[S.FEATURES.key] = features
        if self.shown and self.shown.items() <= linked.items():  # what was not chosen, still is not
            self.forget(SPELT_OUT)
            self.values |= {key: earlier[key] for key in self.shown.keys() & earlier.keys()}

    def forget(self, settings: Iterable[Setting[Any]]) -> None:
        for key in _keys(settings):
            self.values.pop(key, None)

    def _rename(self, texts: tuple[str, ...]) -> None:
        """Every choice follows its column to the new name. Other sheets have names of their own."""
        moved = moved_names(self.values.get(S.RENAME.key, ()), texts)
        self.values, self.shown = renamed(self.values, moved), renamed(self.shown, moved)
        put_by: dict[tuple[str, str | None], dict[str, Any]] = {}
        for (key, value), waiting in self.put_by.items():
            if key == S.TARGET.key and value:
                put_by[key, moved.get(value, value)] = renamed(waiting, moved)
            else:
                put_by[key, value] = waiting
        self.put_by = put_by

    def _switch(
        self, setting: Setting[Any], old: str | None, new: str | None, tied: list[str]
    ) -> None:
        """What was chosen for one sheet, or one target, waits for the user to return to it."""
        left = {key: self.values.pop(key) for key in tied if key in self.values}
        self.put_by[setting.key, old] = left
        self.values |= self.put_by.pop((setting.key, new), {})

    def _features(
        self, names: tuple[str, ...], table: Table, settings: Settings
    ) -> tuple[str, ...] | None:
        if set(names) == set(usual_features(table, settings)):
            return None  # the usual features, which follow a new target
        usual = usual_features(table, Settings().changed({S.TARGET: usual_target(table, settings)}))
        earlier = self.values.get(S.FEATURES.key) or usual
        for taken in (
            settings[S.TARGET],
            settings[S.COUNT],
            settings[S.TRIALS],
            settings[S.WEIGHTS],
        ):
            names = _keeping(taken, earlier, names)
        return names


def _keys(settings: Iterable[Setting[Any]]) -> list[str]:
    return [setting.key for setting in settings]


def _keeping(
    taken: str | None, earlier: tuple[str, ...] | None, names: tuple[str, ...]
) -> tuple[str, ...]:
    """The names, with the target or a count in the place that it had among the earlier ones."""
    if taken is None or taken in names or not earlier or taken not in earlier:
        return names
    place = len(set(earlier[: earlier.index(taken)]) & set(names))
    return (*names[:place], taken, *names[place:])
