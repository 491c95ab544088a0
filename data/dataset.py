"""Table → Dataset: a target, features and a split. Nothing here is learnt from the values."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from data.messages import DataError
from data.splitting import stratified_folds

REST = -1  # in place of a class number, for "every other class"


@dataclass(frozen=True)
class Feature:
    name: str
    levels: tuple[str, ...] = ()  # none for a number
    reference: int | None = None  # a level that the user chose

    def describe(self, value: float) -> str:
        if np.isnan(value):
            return "blank"
        return self.levels[int(value)] if self.levels else f"{value:.6g}"


@dataclass(frozen=True, eq=False)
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
    notes: tuple[str, ...]

    @property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @cached_property
    def titles(self) -> tuple[str, ...]:
        """The classes as they are spoken of: "1" or "Yes" says nothing without its column."""
        bare = [name.removeprefix("not ") for name in self.classes]
        if not all(
            len(n) <= 3 or n.lower() in ("true", "false") or not any(map(str.isalpha, n))
            for n in bare
        ):
            return self.classes
        signs = [
            "≠ " if number == REST else "" if name[:1] in "<>≥≤" else "= "
            for name, number in zip(self.classes, self.class_numbers, strict=True)
        ]
        names = [
            b if number == REST else n
            for b, n, number in zip(bare, self.classes, self.class_numbers, strict=True)
        ]
        return tuple(f"{self.target} {sign}{name}" for sign, name in zip(signs, names, strict=True))

    @property
    def parts(self) -> dict[str, Ints]:
        return (
            {"Training": self.train, "Test": self.test}
            if len(self.test)
            else {"Training": self.train}
        )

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

    def only(self, features: tuple[int, ...]) -> "Dataset":
        return replace(
            self,
            key=f"{self.key} only {features}",
            features=tuple(self.features[index] for index in features),
            values=self.values[:, features],
        )

    def folds(self, count: int, seed: int) -> list["Dataset"]:
        """The training rows, split again for cross-validation. Test rows are in none of them."""
        parts = stratified_folds(self.y[self.train], count, seed)
        if not parts:
            raise DataError("There are too few rows of each class to cross-validate.")
        return [
            replace(
                self,
                key=f"{self.key} fold {index}/{count} {seed}",
                train=self.train[fitting],
                test=self.train[held],
            )
            for index, (fitting, held) in enumerate(parts)
        ]

    def with_noise(self, columns: int, seed: int) -> "Dataset":
        """Extra features that have nothing to do with the target."""
        if not columns:
            return self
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
