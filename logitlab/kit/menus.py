"""Controls that several pages have."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from logitlab.kit import settings as S
from logitlab.kit.controls import Bound, Check, Control, Menu, TextBox, bind, usual
from logitlab.kit.page_model import PageModel
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy, Study
from logitlab.preparing.choices import split_reference
from logitlab.preparing.edits import cell_value
from logitlab.preparing.feature import Feature
from logitlab.text.message import Phrase, say


def threshold(study: AnyStudy) -> Iterator[Control]:
    if len(study.data.classes) == 2:
        yield usual(study.settings, S.THRESHOLD)


def class_menu(study: AnyStudy, label: int | None = None) -> Iterator[Control]:
    classes = study.data.classes
    if len(classes) > 2:
        shown = classes[study.shown_class if label is None else label]
        yield Menu(bind(S.SHOWN_CLASS, shown), classes)


def reference_menu(
    study: Study, column: str, levels: Sequence[str], current: int | None, label: Phrase = ""
) -> Menu:
    chosen = study.settings.names(S.REFERENCE)
    others = [text for text in chosen if split_reference(study.table, text)[0] != column]

    def changes(level: str | None) -> Changes:
        return {S.REFERENCE: tuple(others) if level is None else (*others, f"{column}={level}")}

    bound = Bound(
        key=f"reference-{column}",
        label=label or column,
        help=say("The reference category or class, which the others are compared with."),
        value=None if current is None else levels[current],
        changes=changes,
    )
    return Menu(bound, levels)


def cross_check(models: Callable[[Study], list[PageModel[Any]]], study: Study) -> Iterator[Control]:
    found = models(study)
    yield Check(
        label=say("Check against {library}", library=found[0].library),
        help=say("Trains the real library with the same settings, and compares."),
        busy=say("Training {library}…", library=found[0].library),
        run=lambda: [fitted.check(study) for fitted in found],
    )


def date_box(bound: Bound, feature: Feature) -> TextBox:
    """A box to type a date into, for a value that is held as days. None is a blank."""
    text = "" if bound.value is None else feature.written(bound.value)
    return TextBox(
        replace(
            bound, value=text, changes=lambda new: bound.changes(cell_value(feature, new.strip()))
        )
    )
