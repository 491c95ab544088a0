"""Rows as numbers, with their target and their split. Nothing here is learnt from the values."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.rows import Rows
from core.weighted_statistics import Counts, Weights, cases_in, counts_at, tally, times
from logitlab.errors import DataError
from logitlab.preparing.counting import nonzero_cases
from logitlab.preparing.feature import Feature
from logitlab.preparing.sampling import Sampling
from logitlab.preparing.splitting import REFITTED, Part, Split, Splitter, stratified_sample
from logitlab.text.lists import quoted
from logitlab.text.message import Message, Phrase, say

FEWEST_ROWS_TO_FOLD = 10
ONE_FOLD_ROWS = 50_000  # from here on, one fold holds rows enough to score on
REST = -1  # in place of a class number, for "every other class"
NO_NOISE = say(
    "Noise columns cannot be added to counted rows, because each case would need noise of its own."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Observations(ABC):
    """Rows of features, and the classes that a model chooses among. There may be no rows.

    Code that takes this type cannot read a target, and so also serves rows that have none.
    """

    key: str  # equal exactly when the content is
    classes: tuple[str, ...]
    class_numbers: tuple[int, ...]  # places among the file's classes, which fix colour and shape
    positive: int
    reference: int
    features: tuple[Feature, ...]
    values: Floats  # (rows, features); a category is its level's number, and a blank is NaN
    row_numbers: Ints  # counted from 1 among the file's data rows
    train: Ints  # all the rows, if they are not for training
    test: Ints
    notes: tuple[Message, ...]
    dropping_notes: tuple[Message, ...] = ()  # those of them that count the rows left out
    edited_rows: tuple[int, ...] = ()  # by number; the removed ones too
    # How many cases each row stands for; None if one. A row of the file is then one row here for
    # each class and part that it has cases in. So `len` of rows is never a number to show or to
    # divide by: ask `cases`, and give `weights_of` to every sum, mean and fit.
    counts: Counts = None
    sampling: Sampling = field(default_factory=Sampling)
    is_for_training: bool = True  # False beside a model that was trained elsewhere

    @property
    @abstractmethod
    def titles(self) -> tuple[Phrase, ...]:
        """The classes, as sentences name them."""

    @property
    @abstractmethod
    def strata(self) -> Ints:
        """The class by which each row is coloured and sampled."""

    @property
    def has_rows(self) -> bool:
        return len(self.values) > 0

    @property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    def counts_of(self, rows: Ints) -> Counts:
        return counts_at(self.counts, rows)

    def weights_of(self, rows: Ints) -> Weights:
        """These rows' counts times their sampling weights; None if every row weighs 1."""
        counts, weights = self.counts_of(rows), counts_at(self.sampling.weights, rows)
        return counts if weights is None else times(weights, counts)

    def cases(self, rows: Ints | None = None) -> int:
        """How many cases these rows stand for; by default, all rows."""
        if rows is None:
            return cases_in(self.row_numbers, self.counts)
        return cases_in(rows, self.counts_of(rows))

    @property
    def training_cases(self) -> int:
        return self.cases(self.train)

    def sample(self, rows: Ints, most: int) -> Ints:
        """A stratified sample of about `most` of these rows' cases, each given as its row."""
        return rows[stratified_sample(self.strata[rows], most, self.counts_of(rows))]


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(Observations):
    """Rows with their target."""

    target: str
    y: Ints
    fold_count: int = 5
    seed: int = 0

    @property
    def strata(self) -> Ints:
        return self.y

    @cached_property
    def titles(self) -> tuple[Phrase, ...]:
        """The classes as sentences name them: "1" or "Yes" comes with the target's name."""
        named = [
            name for name, k in zip(self.classes, self.class_numbers, strict=True) if k != REST
        ]
        with_column = all(map(_says_little, named))
        titles: list[Phrase] = [self._with_column(name) if with_column else name for name in named]
        if REST not in self.class_numbers:
            return tuple(titles)
        rest = f"{self.target} ≠ {named[0]}" if with_column else say("not {name}", name=named[0])
        return rest, titles[0]

    def _with_column(self, name: str) -> str:
        return f"{self.target} {name}" if name[:1] in "<>≥≤" else f"{self.target} = {name}"

    @property
    def parts(self) -> dict[Part, Ints]:
        first: Part = "training" if self.is_for_training else "all"
        return {first: self.train, "test": self.test} if len(self.test) else {first: self.train}

    @cached_property
    def against_rest(self) -> "Dataset":
        """The data with two classes: 1 is the positive one, and 0 is all the others."""
        two = len(self.classes) == 2
        name = self.classes[self.positive]
        if two and self.positive == 1:
            return self
        return replace(
            self,
            key=f"{self.key} against rest",
            classes=(self.classes[1] if two else f"not {name}", name),
            class_numbers=(1 if two else REST, self.positive),
            positive=1,
            reference=0,
            y=(self.y == self.positive).astype(np.intp),
        )

    @property
    def positive_last(self) -> "Dataset":
        """The data with all of its classes; if there are two, the positive one is class 1."""
        return self.against_rest if len(self.classes) == 2 else self

    def rows(self, places: Ints, cases: Counts = None) -> Rows:
        """The classes, counts, weights and groups at `places`. `cases` overrides the counts."""
        return Rows(
            places=places,
            y=self.y[places],
            counts=self.counts_of(places) if cases is None or self.counts is None else cases,
            case_weights=counts_at(self.sampling.weights, places),
            groups=counts_at(self.sampling.groups, places),
        )

    def rows_of(self, part: Part) -> Rows:
        return self._folded_rows if part in REFITTED else self.rows(self.parts[part])

    def class_cases(self, rows: Ints) -> Ints:
        return tally(self.y[rows], self.counts_of(rows), len(self.classes))

    @property
    def class_shares(self) -> Floats:
        """Each class's share of the training rows' weight."""
        rows = self.rows(self.train)
        return rows.class_weights(len(self.classes)) / rows.total_weight

    def taking(self, rows: Ints, is_test: Bools) -> "Dataset":
        """The data with only these rows, each on the given side of the split."""
        return replace(
            self,
            values=self.values[rows],
            y=self.y[rows],
            row_numbers=self.row_numbers[rows],
            counts=self.counts_of(rows),
            sampling=self.sampling.at(rows),
            train=np.flatnonzero(~is_test),
            test=np.flatnonzero(is_test),
        )

    def only(self, features: tuple[int, ...]) -> "Dataset":
        return replace(
            self,
            key=f"{self.key} only {features}",
            features=tuple(self.features[index] for index in features),
            values=self.values[:, features],
        )

    @property
    def splitter(self) -> Splitter:
        """The splitter of the training rows. Test rows are in no fold."""
        rows, times = self.rows(self.train), counts_at(self.sampling.times, self.train)
        return Splitter(
            y=rows.y, counts=rows.counts, groups=rows.groups, times=times, seed=self.seed
        )

    def with_test_share(self, fraction: float) -> "Dataset":
        """The data with this fraction held out as test rows. It must have none yet."""
        fitted, held = self.splitter.share(fraction)
        if self.counts is None:
            return replace(self, train=np.flatnonzero(held == 0), test=np.flatnonzero(held))
        rows, is_test, counts = nonzero_cases(np.column_stack([fitted, held]))
        return replace(self.taking(rows, is_test > 0), counts=counts)

    def folds(self) -> list["Fold"]:
        """The folds for choosing a setting. Raises DataError if there are fewer than two."""
        found = self._as_folds(self.splitter.folds(self.fold_count), "fold")
        if len(found) < 2 and (column := self.sampling.time_column):
            raise DataError(
                say(
                    "{column} has too few different times to cross-validate in time order.",
                    column=quoted(column),
                )
            )
        if len(found) < 2:
            raise DataError(say("There are too few rows of each class to cross-validate."))
        return found

    @cached_property
    def scoring_folds(self) -> list["Fold"]:
        """The folds whose held-out rows score a model. There are none if the rows are too few."""
        if not self.is_for_training or self.training_cases < FEWEST_ROWS_TO_FOLD:
            return []
        if self.sampling.times is None:
            splits, name = self.splitter.folds(self.fold_count), "fold"
        else:
            splits, name = self.splitter.latest(self.fold_count), "latest"
        return self._as_folds(islice(splits, 1 if len(self.train) >= ONE_FOLD_ROWS else None), name)

    @property
    def folded_part(self) -> Part:
        """What the rows of `scoring_folds` are called."""
        return "folds" if self.sampling.times is None else "latest"

    @property
    def held_out(self) -> Part:
        """The part that a model is judged on. It is the training rows only if they are too few."""
        if len(self.test) or not self.scoring_folds:
            return list(self.parts)[-1]
        return self.folded_part

    @property
    def scored_parts(self) -> list[Part]:
        """The parts that get scores: the training rows, and then the held-out ones."""
        return list(dict.fromkeys([*self.parts, self.held_out]))

    @cached_property
    def _folded_rows(self) -> Rows:
        held = [fold.held for fold in self.scoring_folds]
        counts = [rows.counts for rows in held if rows.counts is not None]
        places = np.concatenate([rows.places for rows in held])
        folds = np.arange(len(held)).repeat([len(rows.y) for rows in held])
        return replace(self.rows(places, np.concatenate(counts) if counts else None), folds=folds)

    def _as_folds(self, splits: Iterable[Split], name: str) -> list["Fold"]:
        return [self.fold(split, f"{name} {index}") for index, split in enumerate(splits)]

    def fold(self, split: Split, name: str) -> "Fold":
        """The training rows, divided by one of `splitter`'s splits. The values are shared."""
        fitted, held = split
        counts = None if self.counts is None else tally(self.train, fitted, len(self.y))
        fitting = replace(
            self,
            key=f"{self.key} {name}",
            train=self.train[fitted > 0],
            test=self.test[:0],
            counts=counts,
        )
        return Fold(fitting, self.rows(self.train[held > 0], held[held > 0]))

    def with_noise(self, columns: int, seed: int) -> "Dataset":
        """The data with extra random features, which have nothing to do with the target."""
        if not columns:
            return self
        if self.counts is not None:
            raise DataError(NO_NOISE)
        taken = set(self.feature_names)
        names = (f"noise {number}" for number in range(1, columns + len(taken) + 1))
        added = [Feature(name) for name in names if name not in taken][:columns]
        noise = np.random.default_rng([seed, 1]).normal(size=(columns, len(self.y))).T
        return replace(
            self,
            key=f"{self.key} noise {columns} {seed}",
            features=(*self.features, *added),
            values=np.hstack([self.values, noise]),
        )


@dataclass(frozen=True)
class Fold:
    fitting: Dataset  # its `train` is what a model may learn from
    held: Rows


def _says_little(name: str) -> bool:
    return len(name) <= 3 or name.lower() in ("true", "false") or not any(map(str.isalpha, name))
