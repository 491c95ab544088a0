"""Table → Dataset: a target, features and a split. Nothing here is learnt from the values."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints
from core.cases import Counts, cases_in, counts_at, tally
from data.counting import spread
from data.dividing import fold_cases
from data.errors import DataError
from data.feature import Feature
from data.parts import Part
from data.splitting import stratified_folds, stratified_sample
from text.message import Message, Phrase, say

# What there is for a model that was trained elsewhere. All rows then stand in `train`. Without a
# target, `y` is the model's likeliest class; and with no rows, there is one of blanks to type into.
Given = Literal["nothing", "rows", "target"]
REST = -1  # in place of a class number, for "every other class"
NO_NOISE = say(
    "Noise columns cannot be added to counted rows, because each case would need noise of its own."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    key: str  # equal exactly when the content is
    target: str
    classes: tuple[str, ...]
    class_numbers: tuple[int, ...]  # places among the file's classes, which fix colour and shape
    positive: int
    reference: int
    features: tuple[Feature, ...]
    values: Floats  # (rows, features); a category is its level's number, and a blank is NaN
    y: Ints
    row_numbers: Ints  # counted from 1 among the file's data rows
    train: Ints
    test: Ints
    notes: tuple[Message, ...]
    edited_rows: tuple[int, ...] = ()  # by number; the removed ones too
    # How many cases each row stands for; None if one. A row of the file is then one row here for
    # each class and part that it has cases in. So `len` of rows is never a number to show or to
    # divide by: ask `cases`, and give `counts_of` to every sum, mean and sample.
    counts: Counts = None
    given: Given | None = None  # None if models learn from it

    @property
    def has_rows(self) -> bool:
        return self.given != "nothing"

    @property
    def has_target(self) -> bool:
        return self.given in (None, "target")

    @property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @cached_property
    def titles(self) -> tuple[Phrase, ...]:
        """The classes as they are spoken of: "1" or "Yes" says nothing without its column."""
        if not self.has_target:
            return tuple(say("class {number}", number=name) for name in self.classes)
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
        first: Part = "all" if self.given else "training"
        return {first: self.train, "test": self.test} if len(self.test) else {first: self.train}

    @cached_property
    def against_rest(self) -> "Dataset":
        """Two classes: 1 is the positive class, and 0 the other or all the others."""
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
        """All classes; of two, the positive one is 1."""
        return self.against_rest if len(self.classes) == 2 else self

    def counts_of(self, rows: Ints) -> Counts:
        return counts_at(self.counts, rows)

    def cases(self, rows: Ints | None = None) -> int:
        """How many these rows stand for; or all rows."""
        if rows is None:
            return cases_in(self.y, self.counts)
        return cases_in(rows, self.counts_of(rows))

    @property
    def training_cases(self) -> int:
        return self.cases(self.train)

    def class_cases(self, rows: Ints) -> Ints:
        return tally(self.y[rows], self.counts_of(rows), len(self.classes))

    def sample(self, rows: Ints, most: int) -> Ints:
        """About `most` of these rows' cases, each as its row."""
        return rows[stratified_sample(self.y[rows], most, self.counts_of(rows))]

    def divided(self, rows: Ints, kept: Ints, held: Ints) -> "Dataset":
        """Only these rows, each with so many cases for training and so many for testing."""
        places, is_test, counts = spread(np.column_stack([kept, held]))
        rows = rows[places]
        return replace(
            self,
            values=self.values[rows],
            y=self.y[rows],
            row_numbers=self.row_numbers[rows],
            counts=counts,
            train=np.flatnonzero(is_test == 0),
            test=np.flatnonzero(is_test),
        )

    def only(self, features: tuple[int, ...]) -> "Dataset":
        return replace(
            self,
            key=f"{self.key} only {features}",
            features=tuple(self.features[index] for index in features),
            values=self.values[:, features],
        )

    def folds(self, count: int, seed: int) -> list["Dataset"]:
        """The training rows, split again for cross-validation. Test rows are in none of them."""
        y, counts = self.y[self.train], self.counts_of(self.train)
        if counts is None:
            parts = [
                replace(self, train=self.train[fitting], test=self.train[held])
                for fitting, held in stratified_folds(y, count, seed)
            ]
        else:
            parts = [
                self.divided(self.train, counts - held, held)
                for held in fold_cases(y, counts, count, seed)
            ]
        if not parts:
            raise DataError(say("There are too few rows of each class to cross-validate."))
        return [
            replace(part, key=f"{self.key} fold {index}/{count} {seed}")
            for index, part in enumerate(parts)
        ]

    def with_noise(self, columns: int, seed: int) -> "Dataset":
        """Extra features that have nothing to do with the target."""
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


def _says_little(name: str) -> bool:
    return len(name) <= 3 or name.lower() in ("true", "false") or not any(map(str.isalpha, name))
