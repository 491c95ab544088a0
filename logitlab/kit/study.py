"""A table and settings → a Study: settings that suit the table, a Dataset, and two axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from logitlab.kit import settings as S
from logitlab.kit.axes import most_informative_pair
from logitlab.kit.files import File, Misfit, NewFile, accepted, dropped, resolve_shaping, shaped
from logitlab.kit.model import TrainedModel
from logitlab.kit.named_values import in_labels
from logitlab.kit.plane import Plane, plane_of
from logitlab.kit.samples import SAMPLES
from logitlab.kit.setting_types import Setting, Settings
from logitlab.limits.cache import cached
from logitlab.preparing.added_terms import Additions, check_additions, pair_in
from logitlab.preparing.choices import NONE, Choices, kinds, split_reference
from logitlab.preparing.conditions import column_of_condition
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.edits import Edit, edited, without_rows
from logitlab.preparing.feature import is_number
from logitlab.preparing.filtering import conditions_of
from logitlab.preparing.groups import FoundGroups, find_groups
from logitlab.preparing.prepare import class_names, prepare
from logitlab.preparing.roles import default_features
from logitlab.preparing.shaping import file_column, names_in, source_of, without_date_parts
from logitlab.preparing.target_guess import TargetGuess, guess_target
from logitlab.preparing.times import date_columns, split_part
from logitlab.reading.labels import find_label, place_of_label
from logitlab.reading.table import Table

found_dates = cached(date_columns)
_found_groups = cached(find_groups)
guessed_target = cached(guess_target)
_default_features = cached(default_features)


if TYPE_CHECKING:
    from logitlab.kit.page import Page


@dataclass(frozen=True, eq=False, kw_only=True)
class AnyStudy:
    """A page's data and settings. With a trained model, the data may lack a target, or rows."""

    page: "Page[Any]"
    name: str  # the file's
    table: Table
    settings: Settings  # with every choice that was left to the data filled in
    whole: Observations  # every class and every chosen feature
    data: Observations  # what this page's models see
    axes: tuple[int, ...]
    new_file: NewFile | None = None  # that its visitor is scoring
    before_drag: "AnyStudy | None" = None  # while a slider moves: the study that it started from
    trained: TrainedModel | None = None  # in place of the page's own model
    pinned_file: File | None = None  # of the trained model that that one is compared with

    @property
    def target(self) -> str:
        """The target column's name; empty if there is none."""
        return self.settings[S.TARGET] or ""

    @property
    def plane(self) -> Plane:
        return plane_of(self.data, self.axes)

    @property
    def threshold(self) -> float:
        return self.settings[S.THRESHOLD]

    @property
    def noise_features(self) -> list[str]:
        names = self.whole.feature_names
        return names[len(names) - self.settings[S.NOISE_COLUMNS] :]

    @property
    def columns_as_features(self) -> list[str]:
        """The chosen features that come from the file, unlike noise columns."""
        return [name for name in self.whole.feature_names if name not in self.noise_features]

    @property
    def columns_in_use(self) -> frozenset[str]:
        others = map(self.table.column, choices_of(self.settings).sampling_columns)
        named = {self.target, *self.columns_as_features, *(each.name for each in others)}
        named |= condition_columns(self.settings, self.table)
        # A part of a date that only the pinned model uses is not in this table.
        pinned = pinned_features(self.settings)
        named |= {name if name in self.table.columns else split_part(name)[1] for name in pinned}
        return frozenset(file_column(self.table, name) for name in named - {""})

    @property
    def shown_class(self) -> int:
        name, classes = self.settings[S.SHOWN_CLASS], self.data.classes
        return classes.index(name) if name in classes and len(classes) > 2 else self.data.positive


@dataclass(frozen=True, eq=False, kw_only=True)
class Study(AnyStudy):
    """A study whose rows have a target."""

    whole: Dataset
    data: Dataset
    before_drag: "Study | None" = None


def choices_of(settings: Settings) -> Choices:
    return Choices(
        target=settings[S.TARGET],
        features=settings[S.FEATURES],
        categorical=settings.names(S.CATEGORICAL),
        numeric=settings.names(S.NUMERIC),
        positive=settings[S.POSITIVE],
        references=settings.names(S.REFERENCE),
        together=settings.names(S.TOGETHER),
        cut=settings[S.CUT],
        count=settings[S.COUNT],
        trials=settings[S.TRIALS],
        weights=settings[S.WEIGHTS],
        group=settings[S.GROUP],
        time=settings[S.TIME],
        drop_repeats=settings[S.DROP_REPEATS],
        drop_blanks=settings[S.BLANKS] == "drop",
        test_fraction=settings[S.TEST_FRACTION],
        folds=settings[S.FOLDS],
        seed=settings[S.SEED],
    )


def named_columns(settings: Settings, roles: Sequence[Setting[Any]] = S.ROLES) -> frozenset[str]:
    """The target, both models' features, and the columns of counts, weights, groups and times."""
    switched_off = [each for each in (S.GROUP, S.TIME) if settings[each] == NONE]
    named = (name for each in roles if each not in switched_off for name in settings.texts(each))
    return frozenset(named).union(pinned_features(settings) if S.FEATURES in roles else ())


def pinned_features(settings: Settings) -> list[str]:
    return list(filter(None, S.PIN.by_key(settings).get(S.FEATURES.key, ())))


def condition_columns(settings: Settings, table: Table | None) -> frozenset[str]:
    """The columns that the conditions name, as far as the table, if any, can tell."""
    if table and (conditions := conditions_of(table)):
        return frozenset(each.column for each in conditions.values())
    columns = table.columns if table else ()
    return frozenset(
        filter(None, (column_of_condition(text, columns) for text in settings.names(S.WHERE)))
    )


def additions_of(settings: Settings) -> Additions:
    return Additions(
        interactions=settings.names(S.INTERACTIONS),
        squares=settings.names(S.SQUARES),
        logs=settings.names(S.LOGS),
        splines=settings.names(S.SPLINES),
    )


def found_groups(table: Table, settings: Settings) -> FoundGroups | None:
    """The column that seems to group the rows, if any. `settings` must name the target.

    A table of counts has none: its rows are cells, not people.
    """
    if settings[S.COUNT] or settings[S.TRIALS]:
        return None
    target = table.column(settings[S.TARGET] or "").name
    return _found_groups(without_date_parts(table), target, settings[S.WEIGHTS])


def with_found_columns(table: Table, settings: Settings) -> Settings:
    """The settings with any group and time that the file settles. They must name the target."""
    found = found_groups(table, settings) if settings[S.GROUP] is None else None
    if found and found.is_settled:
        settings = settings.changed({S.GROUP: found.column})
    if settings[S.TIME] is None:
        target = table.column(settings[S.TARGET] or "").name
        ordered = (name for name, is_sorted in found_dates(table).items() if is_sorted)
        settings = settings.changed({S.TIME: next((n for n in ordered if n != target), None)})
    return settings


def usual_target(table: Table, settings: Settings) -> str:
    sample = SAMPLES.get(settings[S.DATA])
    if sample and sample.target in source_of(table).columns:
        return names_in(table)[sample.target]
    return target_guess(table, settings).name


def target_guess(table: Table, settings: Settings) -> TargetGuess:
    taken = (name for name in choices_of(settings).sampling_columns if name in table.columns)
    return guessed_target(table, tuple(taken))


def usual_features(table: Table, settings: Settings) -> tuple[str, ...]:
    """The features that are used unless others are chosen. `settings` must name the target."""
    chosen = choices_of(with_found_columns(table, settings))
    # Only these bear on the answer, so that no other setting has it worked out again.
    named = ("target", "together", "cut", "count", "trials", "weights", "group")
    return tuple(_default_features(table, Choices(**{key: vars(chosen)[key] for key in named})))


def resolve_settings(table: Table, settings: Settings) -> tuple[Settings, list[Misfit]]:
    """The settings with what was left to the data filled in; and the values that it lacks."""
    settings, misfits = resolve_shaping(table, settings)
    table = shaped(table, settings)

    def keep(setting: Setting[Any], fits: Callable[[str], bool]) -> None:
        nonlocal settings
        names = settings.texts(setting)
        if bad := [name for name in names if not accepted(fits, name)]:
            misfits.extend((setting, name) for name in bad)
            rest = tuple(name for name in names if name not in bad)
            settings = settings.changed({setting: rest or setting.default})

    keep(S.TARGET, table.columns.__contains__)
    target = settings[S.TARGET] or usual_target(table, settings)
    settings = in_labels(table, settings, S.CLASSES, target)
    for setting in (S.COUNT, S.TRIALS, S.WEIGHTS):
        keep(setting, lambda name: name in table.columns and name != target)
    for setting in (S.GROUP, S.TIME):
        keep(setting, lambda name: name == NONE or (name in table.columns and name != target))
    taken = {target, *choices_of(settings).reserved}
    keep(S.FEATURES, lambda name: name in table.columns and name not in taken)
    keep(S.CATEGORICAL, table.columns.__contains__)
    keep(S.NUMERIC, lambda name: table.column(name).numbers.parsed > 0)

    def has_label(column: str, label: str) -> bool:
        if column == target:
            names = class_names(table.columns[target], choices_of(settings))
        elif is_number(table.columns[column], kinds(table, choices_of(settings))[column]):
            return False
        else:
            names = table.columns[column].labels.names
        return find_label(names, label) is not None

    def is_class(label: str) -> bool:
        apart = replace(choices_of(settings), together=())
        return find_label(class_names(table.columns[target], apart), label) is not None

    keep(S.TOGETHER, is_class)
    keep(S.POSITIVE, lambda label: has_label(target, label))
    keep(S.REFERENCE, lambda text: has_label(*split_reference(table, text)))
    settings = with_found_columns(table, settings.changed({S.TARGET: target}))
    settings = settings.changed({S.FEATURES: _features(table, settings) or None})
    settings, unfit = _resolve_additions(table, settings)
    return settings, misfits + unfit


def _features(table: Table, settings: Settings) -> tuple[str, ...]:
    """The chosen features, and any usual one that had another role when they were chosen."""
    if not (names := settings.names(S.FEATURES)):
        return usual_features(table, settings)
    for name in settings.names(S.UNDECIDED):
        if name != settings[S.TARGET] and name in usual_features(table, settings):
            names = with_column(names, name, tuple(table.columns))
    return names


def with_column(names: tuple[str, ...], name: str, order: tuple[str, ...]) -> tuple[str, ...]:
    """The names, with this one in the place that it has in `order`."""
    place = len(set(order[: order.index(name)]) & set(names))
    return names if name in names else (*names[:place], name, *names[place:])


def _resolve_additions(table: Table, settings: Settings) -> tuple[Settings, list[Misfit]]:
    """Sets aside interactions of non-features, and squares, logs and splines of non-numbers."""
    if not settings.overridden(S.ADDITIONS):
        return settings, []
    features, kind = settings.names(S.FEATURES), kinds(table, choices_of(settings))
    numbers = [name for name in features if is_number(table.columns[name], kind[name])]
    kept: dict[Setting[Any], tuple[str, ...]] = {
        each: tuple(name for name in settings.names(each) if name in numbers)
        for each in (S.SQUARES, S.LOGS, S.SPLINES)
    }
    kept[S.LOGS] = tuple(name for name in kept[S.LOGS] if kind[name] != "date")
    kept[S.INTERACTIONS] = tuple(
        text for text in settings.names(S.INTERACTIONS) if pair_in(text, features)
    )
    return settings.changed(kept), dropped(settings, kept)


@cached
def _prepared(table: Table, choices: Choices, noise_columns: int) -> Dataset:
    return prepare(table, choices).with_noise(noise_columns, choices.seed)


def _whole_of(table: Table, settings: Settings) -> Dataset:
    """The Dataset of all classes and features. Naming the default positive gives the same one."""
    choices = choices_of(settings)
    data = _prepared(table, replace(choices, positive=None), settings[S.NOISE_COLUMNS])
    if choices.positive is None:
        return data
    place = place_of_label(data.classes, choices.positive, data.target)
    return data if place == data.positive else _with_positive(data, place)


@cached
def _with_positive(data: Dataset, place: int) -> Dataset:
    return replace(data, key=f"{data.key} positive {place}", positive=place)


@cached
def on_axes(data: Dataset, axes: tuple[int, ...]) -> Dataset:
    return data.only(axes)


def study_of(page: "Page[Any]", name: str, table: Table, settings: Settings) -> Study:
    table = shaped(table, settings)
    target = settings[S.TARGET] or usual_target(table, settings)
    settings = in_labels(table, settings, page.settings, target)
    found = with_found_columns(table, settings.changed({S.TARGET: target}))
    settings = found.changed({S.TARGET: settings[S.TARGET]})  # a guess gets its note
    whole = data = _whole_of(table, settings)
    check_additions(additions_of(settings), data.features)
    names, axes = data.feature_names, axes_for(data, settings, most_informative_pair(data))
    settings = settings.changed(
        {
            S.TARGET: data.target,
            S.POSITIVE: data.classes[data.positive],
            S.X: names[axes[0]],
            S.Y: names[axes[1]] if len(axes) > 1 else None,
        }
    )
    if settings[S.AXES_ONLY] and len(names) > 2:
        data, axes = on_axes(data, axes), (0, 1)
    data = edited_data(data, settings)
    if numbers := settings.names(S.WITHOUT_ROWS):
        data = _without_rows(data, numbers)
    if page.classes != "as read":
        data = data.positive_last if page.classes == "all" else data.against_rest
    return Study(
        page=page, name=name, table=table, settings=settings, whole=whole, data=data, axes=axes
    )


def unedited(study: Study) -> Dataset:
    """The study's data before any edits, with every class, and the features that models see."""
    names = study.whole.feature_names
    if len(study.data.features) == len(names):
        return study.whole
    return on_axes(study.whole, tuple(map(names.index, study.data.feature_names)))


def edited_data(data: Dataset, settings: Settings) -> Dataset:
    """The data with its edited rows, unless the edits were made on other features."""
    columns, edits = settings.names(S.EDITED), settings.names(S.EDITS)
    if not edits or len(columns) > 2 or sorted(columns) != sorted(data.feature_names):
        return data
    return _edited(data, columns, edits)


@cached
def _edited(data: Dataset, columns: tuple[str, ...], edits: tuple[str, ...]) -> Dataset:
    return edited(data, columns, [Edit.read(text) for text in edits])


@cached
def _without_rows(data: Dataset, numbers: tuple[str, ...]) -> Dataset:
    return without_rows(data, list(map(int, numbers)))


def axes_for(data: Observations, settings: Settings, defaults: Sequence[int]) -> tuple[int, ...]:
    """The features on the axes: those that were chosen, and otherwise those of `defaults`."""
    names = data.feature_names
    wanted = [names.index(n) if n in names else None for n in (settings[S.X], settings[S.Y])]
    spare = [index for index in defaults if index not in wanted]
    if wanted[0] == wanted[1]:
        wanted[1] = None
    picked = [spare.pop(0) if index is None and spare else index for index in wanted]
    return tuple(index for index in picked if index is not None)
