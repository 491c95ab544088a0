"""A column read as labels: spellings kept, equivalent ones merged, in their own order."""

import math
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Array, Bools, Floats
from core.progress import with_checkpoints
from logitlab.errors import DataError
from logitlab.reading.amounts import missing_notes
from logitlab.reading.missing import MISSING, MISSING_AMONG_NUMBERS
from logitlab.reading.ordering import MOST_LABELS, order_of
from logitlab.reading.spellings import Spellings
from logitlab.reading.yes_no import answers_among, commonest_pair
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import Message, say

OTHER_MARK = str.maketrans(",.", ".,")
LabelKey = tuple[bool, float, str]  # whether it is a word, its value if not, and its folded text
# For each label, the positions of its own spellings, and of other words that mean the same.
Groups = dict[LabelKey, tuple[list[int], list[int]]]


@dataclass(frozen=True, kw_only=True)
class Labels:
    codes: Array  # −1 for missing
    names: tuple[str, ...]
    notes: tuple[Message, ...]
    keys: tuple[LabelKey, ...] = ()  # equal for the same label in any file
    _spelt: "Labels | None" = None

    @property
    def spelt(self) -> "Labels":
        """The labels as other programs see them: sorted, and with Y apart from Yes."""
        return self._spelt or self

    def sorted(self) -> "Labels":
        """The same labels in sorted order, whatever they mean."""
        return self.in_order(sorted(range(len(self.keys)), key=self.keys.__getitem__))

    def in_order(self, places: list[int]) -> "Labels":
        if places == sorted(places):
            return self
        return replace(
            self,
            codes=np.append(np.argsort(places), -1).astype(np.int32)[self.codes],
            names=tuple(self.names[place] for place in places),
            keys=tuple(self.keys[place] for place in places),
            _spelt=self.spelt,
        )

    def tally(self, rows: Bools) -> dict[str, int]:
        """How many of these rows, none of which may be blank, each label has."""
        codes, counts = np.unique(self.codes[rows], return_counts=True)
        return {self.names[code]: int(count) for code, count in zip(codes, counts, strict=True)}


def label_key(text: str) -> str:
    """The text without differences of case, spacing, character width or a final full stop."""
    folded = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return folded.removesuffix(".") or folded


def read_labels(name: str, column: Spellings, mark: str) -> Labels:
    values, _ = column.numbers(mark, lenient=True)
    missing = _missing(column, words=np.isnan(values))
    groups = _groups(column.cells.to_pylist(), values, missing)
    labels = _labels_of(name, column, groups, missing, mark)
    if (answers := _merged_answers(groups, column)) is not None:
        labels = replace(_labels_of(name, column, answers, missing, mark), _spelt=labels)
    if len(labels.keys) > MOST_LABELS or not any(is_word for is_word, _, _ in labels.keys):
        return labels
    return labels.in_order(order_of(list(map(text_of_key, labels.keys))))


def _labels_of(name: str, column: Spellings, groups: Groups, missing: Bools, mark: str) -> Labels:
    """One label for each group, named by the commonest of the spellings that have its key."""
    cells, raw = column.cells.to_pylist(), column.raw.to_pylist()
    code_of = np.full(len(cells), -1, dtype=np.int32)
    names, merged = [], []
    for code, (own, others) in enumerate(with_checkpoints(groups.values())):
        positions = own + others
        code_of[positions] = code
        frequency: Counter[str] = Counter()
        for position in own:
            frequency[cells[position]] += column.counts[position]
        label = unicodedata.normalize("NFC", max(frequency, key=frequency.__getitem__))
        names.append(label)
        if len(positions) > 1:
            variants = listed((raw[p] for p in positions if raw[p] != label), most=3)
            merged.append(
                say("{label} (also written {variants})", label=quoted(label), variants=variants)
            )
    return Labels(
        codes=code_of[column.index],
        names=tuple(names),
        notes=tuple(_notes(name, column, merged, missing)),
        keys=tuple(_with_decimal_point(key, mark) for key in groups),
    )


def _missing(column: Spellings, *, words: Bools) -> Bools:
    """Which distinct cells are blanks. Among numbers, a dash is one too."""
    all_numbers = not (words & ~column.among(MISSING_AMONG_NUMBERS - {"None", "none"})).any()
    return words if all_numbers and (~words).sum() > 1 else column.among(MISSING)


def _groups(cells: list[str], values: Floats, missing: Bools) -> Groups:
    """The positions of each label's spellings, with the labels in order."""
    groups: dict[LabelKey, list[int]] = defaultdict(list)
    for position in with_checkpoints(np.flatnonzero(~missing).tolist()):
        groups[key_of_cell(cells[position], float(values[position]))].append(position)
    return {key: (groups[key], []) for key in sorted(groups)}


def _merged_answers(groups: Groups, column: Spellings) -> Groups | None:
    """The groups with every yes as one and every no as one; None if that changes nothing."""
    answers = answers_of(groups)
    if len(answers) < 3 or len(set(answers.values())) < 2:
        return None
    rows = {text_of_key(key): int(column.counts[groups[key][0]].sum()) for key in answers}
    pair = commonest_pair(rows)
    merged = {key: group for key, group in groups.items() if key not in answers}
    for answer in (False, True):
        alike = [key for key in answers if answers[key] == answer]
        named = max(alike, key=lambda key: (text_of_key(key) in pair, rows[text_of_key(key)]))
        others = [position for key in alike if key != named for position in groups[key][0]]
        merged[named] = groups[named][0], others
    return dict(sorted(merged.items()))


def answers_of(keys: Collection[LabelKey]) -> dict[LabelKey, bool]:
    """Whether each of these labels that means yes or no means yes."""
    if len(keys) > MOST_LABELS:
        return {}
    answers = answers_among(map(text_of_key, keys))
    return {key: answers[text_of_key(key)] for key in keys if text_of_key(key) in answers}


def is_yes_or_no(labels: Labels) -> bool:
    """Whether every label means yes or no, and some are words."""
    keys = labels.spelt.keys
    return len(answers_of(keys)) == len(keys) and any(is_word for is_word, _, _ in keys)


def text_of_key(key: LabelKey) -> str:
    _, value, text = key
    return text or f"{value:.0f}"


def key_of_cell(cell: str, value: float) -> LabelKey:
    if math.isnan(value):
        return True, 0.0, label_key(cell)
    # 1 and 1.0 are one label; 1.1 and 1.10, or 1 and 01, may be different codes.
    leading_zero = cell[0] == "0" and cell[1:2].isdigit()
    whole = value.is_integer() and abs(value) < 2**53 and not leading_zero
    return False, value, "" if whole else label_key(cell)


def _with_decimal_point(key: LabelKey, mark: str) -> LabelKey:
    """The key with a point as its decimal mark, so that it is the same in any file."""
    is_word, value, text = key
    return key if is_word or mark == "point" else (is_word, value, text.translate(OTHER_MARK))


def _notes(
    name: str, column: Spellings, merged: list[Message], missing: Bools
) -> Iterator[Message]:
    if merged:
        yield say(
            "{column}: merged labels that are written differently: {labels}.",
            column=quoted(name),
            labels=joined(merged, most=4),
        )
    yield from missing_notes(name, column, missing)


def find_label(names: Sequence[str], wanted: str) -> int | None:
    """The place of this label, however it is spelt; "true" also finds the only "Yes"."""
    keys, key = [label_key(name) for name in names], label_key(wanted)
    if key in keys:
        return keys.index(key)
    answers = answers_among([*keys, key])
    alike = [
        at for at, own in enumerate(keys) if key in answers and answers.get(own) == answers[key]
    ]
    return alike[0] if len(alike) == 1 else None


def place_of_label(names: Sequence[str], wanted: str, column: str) -> int:
    """As `find_label`, but a label that is not there is refused."""
    if (place := find_label(names, wanted)) is None:
        raise DataError(
            say(
                "{column} has no value {wanted}, only {values}.",
                column=quoted(column),
                wanted=quoted(wanted),
                values=listed(names),
            )
        )
    return place
