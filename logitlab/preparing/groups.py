"""Finding the column that says which rows belong to one person or thing."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats, Ints
from logitlab.preparing.repeats import first_occurrences
from logitlab.reading.column import ID_NAME, Column, LeftOut
from logitlab.reading.table import Table

PERSON_NAME = re.compile(
    r"(?i)(?:.*[\W_])?(?:rand|u?subj(?:ect)?|pat(?:ient)?|pt|p|participant|person|resp(?:ondent)?"
    r"|cust(?:omer)?|client|user|member|student|child|employee|account|animal|hh|household|family)"
    r"[\W_]?(?:id|no|nr|num|number|key|code|name)\.?"
    r"|id|mrn|subj(?:ect)?|patient|participant|respondent|customer|client|user"
    r"|(?:환자|고객|회원|대상자|참여자|피험자|응답자|학생|가구|개인|등록|차트|병록)\s?_?(?:번호|id|코드|명)"
    r"|환자|피험자|학번|사번"
)
# Only these are taken for people when they are few: seven values of PID are political parties.
STUDIED_NAME = re.compile(r"(?i)subj|patient|participant|animal|환자|피험자|참여자")
FEWEST_PEOPLE = 6
FEWEST_GROUPS = 21  # of anything else: a handful of sites is a feature
LARGEST_MEAN_SIZE = 50  # of groups whose column has no telling name
LEAST_SHARED = 0.05  # the share of rows that must have company
CELLS_LOOKED_AT, PAIRS_LOOKED_AT = 2_000_000, 500
FEWEST_EXPECTED = 10  # differences that chance would give, for their absence to mean something
SLIPS = 0.03  # of those


@dataclass(frozen=True, kw_only=True)
class FoundGroups:
    column: str
    shared: float  # the share of rows whose value another row has too

    @property
    def is_settled(self) -> bool:
        """Whether the groups are used without asking: at least half the rows share a value."""
        return self.shared >= 0.5


def find_groups(table: Table, target: str, weights: str | None) -> FoundGroups | None:
    """A column whose values repeat, and that is named as an identifier or fixes other columns."""
    evidence, found = _Evidence(table), []
    for name, column in table.columns.items():
        if name in (target, weights) or not _may_identify(column):
            continue
        sizes = np.bincount(column.codes + 1)[1:]
        shared = float(sizes[sizes > 1].sum() / table.rows)
        if shared < LEAST_SHARED or sizes.max() / table.rows > max(0.1, 3 / len(sizes)):
            continue
        is_person = bool(PERSON_NAME.fullmatch(name))
        is_named = is_person or bool(ID_NAME.search(name))
        is_small = sizes.mean() <= LARGEST_MEAN_SIZE
        fixed = evidence.fixed_by(column) if is_named or is_small else set()
        if is_named or len(fixed) > 1 or target in fixed:
            groups = FoundGroups(column=name, shared=shared)
            found.append(((groups.is_settled, is_person, is_named, len(fixed), shared), groups))
    return max(found, key=lambda each: each[0])[1] if found else None


def _may_identify(column: Column) -> bool:
    if column.kind == "date" or column.left_out is LeftOut.WEIGHTS:
        return False
    if column.distinct < FEWEST_GROUPS:
        if not STUDIED_NAME.search(column.name) or not PERSON_NAME.fullmatch(column.name):
            return False
        if not re.search(r"\d", "".join(column.labels.names)):  # a school's subjects are words
            return False
    if column.kind == "number" and np.nanmax(np.abs(column.numbers.values) % 1) > 0:
        return False
    return FEWEST_PEOPLE <= column.distinct < len(column.text) - column.missing


@dataclass
class _Evidence:
    """The table's first rows, for seeing which columns fix others. Copies of rows are left out."""

    table: Table

    @cached_property
    def _rows(self) -> Ints:
        most = max(2000, CELLS_LOOKED_AT // len(self.table.columns))
        return np.flatnonzero(first_occurrences(self.table))[:most]

    @cached_property
    def _values(self) -> Floats:
        return np.column_stack([self._of(column) for column in self.table.columns.values()])

    @cached_property
    def _coarse(self) -> Floats:
        """The values, with each number replaced by whether it is above its column's median."""
        is_number = [column.kind == "number" for column in self.table.columns.values()]
        return np.where(is_number, self._values > np.median(self._values, axis=0), self._values)

    def _of(self, column: Column) -> Floats:
        values = column.numbers.values if column.kind == "number" else column.codes
        return np.asarray(np.nan_to_num(values[self._rows].astype(float), nan=-1e300))

    def fixed_by(self, column: Column) -> set[str]:
        """The other columns that vary between its groups, but not within them."""
        codes = column.codes[self._rows]
        is_new = ~pd.Series(codes).duplicated().to_numpy()
        firsts = np.flatnonzero(is_new & (codes >= 0))
        later = np.flatnonzero(~is_new & (codes >= 0))
        later = later[:: len(later) // PAIRS_LOOKED_AT + 1]
        own_first = firsts[pd.Index(codes[firsts]).get_indexer(pd.Index(codes[later]))]
        within, expected = _differences(self._values, later, own_first)
        is_fixed: Bools = (expected >= FEWEST_EXPECTED) & (within <= SLIPS * expected)
        if column.kind == "number" and is_fixed.sum() > 1:
            # An age fixes its band and its square, but those follow it smoothly.
            ordered = firsts[np.argsort(column.numbers.values[self._rows[firsts]])]
            steps, expected = _differences(self._coarse, ordered[1:], ordered[:-1])
            is_fixed &= steps >= expected / 2
        names = np.array(list(self.table.columns), dtype=object)
        return set(names[is_fixed]) - {column.name}


def _differences(values: Floats, rows: Ints, partners: Ints) -> tuple[Ints, Ints]:
    """By column: how many of the rows differ from their partners, and from shuffled partners."""
    shuffled = np.random.default_rng(0).permutation(partners)
    own = values[rows]
    return (own != values[partners]).sum(axis=0), (own != values[shuffled]).sum(axis=0)
