"""Controls that shape the outcome's classes, the columns' names and what counts as missing."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from logitlab.errors import DataError
from logitlab.features.setup.codes_view import code_texts
from logitlab.features.setup.suspected_problems import cut_for
from logitlab.kit import settings as S
from logitlab.kit.controls import Bound, Button, Control, Fold, Several, TextArea, bind, number_box
from logitlab.kit.setting_types import Changes, Settings
from logitlab.kit.study import choices_of
from logitlab.preparing.shaping import checked_names, names_in, source_of, split_code
from logitlab.preparing.target import read_classes
from logitlab.reading.labels import place_of_label
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import say


def target_controls(
    table: Table, settings: Settings, better_cut: Callable[[], float | None] = lambda: None
) -> Iterator[Control]:
    """Controls that cut the outcome or join classes. They work without a model.

    `better_cut` may give a cut to suggest in place of the median.
    """
    if settings[S.CUT] is not None:
        yield replace(number_box(S.CUT, settings[S.CUT]), if_empty=say("not cut"))
        yield Button(
            say("Do not cut"), {S.CUT: None}, say("Use the outcome's own values as classes.")
        )
    elif not settings[S.TRIALS]:
        if (cut := cut_for(table, settings)) is not None:
            cut = cut if (better := better_cut()) is None else better
            yield Button(say("Cut in two at {cut:.10g}", cut=cut), {S.CUT: cut}, S.CUT.help)
        yield from _together(table, settings)


def _together(table: Table, settings: Settings) -> Iterator[Control]:
    column, choices = table.columns[settings[S.TARGET] or ""], choices_of(settings)
    try:
        classes = read_classes(column, replace(choices, together=())).names
    except DataError:  # which the page is already showing
        return

    def changes(together: list[str]) -> Changes:
        read_classes(column, replace(choices, together=tuple(together)))
        return {S.TOGETHER: tuple(together)}

    if len(classes) > 2 or choices.together:
        chosen = [classes[place_of_label(classes, name, column.name)] for name in choices.together]
        yield Several(
            replace(bind(S.TOGETHER, tuple(dict.fromkeys(chosen))), changes=changes), classes
        )


def shaping_fold(table: Table, settings: Settings) -> Fold:
    return Fold(
        key="shaping",
        label=say("Names and missing values"),
        help=say("Rename columns, and say which codes mean missing."),
        content=lambda: [*_names(table, settings), _codes(table, settings)],
    )


def _names(table: Table, settings: Settings) -> Iterator[Control]:
    yield TextArea(
        Bound(
            key="column_names",
            label=say("Column names, one on each line"),
            help=say(
                "Edit a name, or paste them all, on lines or with commas between them. An empty"
                " line keeps the file's name."
            ),
            value="\n".join(names_in(table).values()),
            changes=partial(renaming, source_of(table)),
        )
    )
    if settings[S.RENAME]:
        yield Button(say("Use the file's names"), {S.RENAME: ()}, say("Undoes every new name."))


def renaming(source: Table, text: str) -> Changes:
    """The renames in a text that has a name for every column, in order."""
    renames = []
    for old, written in zip(source.columns, _parted(text, len(source.columns)), strict=True):
        new = " ".join(written.split())
        if new in ("", old):
            continue
        if "=" in new:
            raise DataError(say("A new name cannot hold “=”, as {name} does.", name=quoted(new)))
        renames.append(f"{old}={new}")
    checked_names(source, renames)
    return {S.RENAME: tuple(renames)}


def _parted(text: str, columns: int) -> list[str]:
    """The names in a text: its lines, or a header as pasted from a sheet, a CSV or a codebook."""
    if not text.strip():
        return [""] * columns
    bare = text.strip()
    ways = [text.split("\n"), bare.split("\n")]
    if "\n" not in bare:
        ways += [re.split(between, bare) for between in (r"\t", "[,;]", r"\s+")]
    if fitting := next((names for names in ways if len(names) == columns), None):
        return [name.strip().strip('"') if len(ways) > 2 else name for name in fitting]
    raise DataError(
        say(
            "The data has {columns:,} columns, so it needs that many names, not {names:,}.",
            columns=columns,
            names=next((len(names) for names in ways[1:] if len(names) > 1), 1),
        )
    )


def _codes(table: Table, settings: Settings) -> Control:
    def changes(texts: list[str]) -> Changes:
        tidy = [re.sub(r"\s*=\s*(?=[^=]*$)", "=", text.strip()) for text in texts]
        for text in tidy:
            split_code(table.columns, text)
        return {S.MISSING_CODES: S.MISSING_CODES.parse(tidy)}

    chosen = settings.names(S.MISSING_CODES)
    return Several(
        replace(bind(S.MISSING_CODES, chosen), changes=changes),
        list(dict.fromkeys([*chosen, *code_texts(table, table.columns)])),
        typing_hint=say("Type 999, or age=999"),
    )
