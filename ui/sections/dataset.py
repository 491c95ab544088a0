"""The tabs of the data page. They need only a table, so they work when no model can be fitted."""

from typing import Any

import streamlit as st

from analysis import settings as S
from analysis.common.columns import (
    PREVIEW_COLUMNS,
    PREVIEW_ROWS,
    column_table,
    preview,
    reading_summary,
    roles,
)
from analysis.settings.kinds import Changes, Settings
from analysis.study import Study
from data.preparing import split_reference
from data.table import Table
from text.lists import quoted
from ui.controls import bound, preset, row, several
from ui.drawing import draw
from ui.sections.reading import reading_controls
from ui.text import literal
from views.blocks import Words
from views.dataset.tabs import class_balance, notes

MOST_BUTTONS = 24
MOST_REFERENCE_LEVELS = 1000


def overview(study: Study) -> None:
    left, right = st.columns([2, 3], gap="medium")
    with left:
        draw(class_balance(study), "classes", study.data.key)
    with right:
        draw([Words("What was done to the data", "heading"), *notes(study)], "notes")


def columns_tab(table: Table, settings: Settings, study: Study | None) -> None:
    found = roles(table, settings)
    draw([column_table(table, settings)], "columns")
    with row():
        for role in [r for r in found if not r.used and not r.is_target][:MOST_BUTTONS]:
            preset(
                literal(f"Use {quoted(role.name)}"),
                {S.FEATURES: (*(settings.names(S.FEATURES)), role.name)},
                literal(role.why),
            )
    with row():
        as_numbers, as_categories = settings.names(S.NUMERIC), settings.names(S.CATEGORICAL)
        columns = table.columns
        several(
            S.CATEGORICAL,
            as_categories,
            [n for n, c in columns.items() if c.kind == "number" or n in as_categories],
        )
        several(
            S.NUMERIC,
            as_numbers,
            [n for n, c in columns.items() if c.kind != "number" or n in as_numbers],
        )
    if study:
        with st.expander("Reference levels"), row():
            st.caption("Odds ratios compare each level, or class, with its reference.")
            if len(study.whole.classes) > 2:
                reference_menu(
                    study, study.whole.target, study.whole.classes, study.whole.reference
                )
            for feature in [
                f for f in study.whole.features if 0 < len(f.levels) <= MOST_REFERENCE_LEVELS
            ][:100]:
                reference_menu(study, feature.name, feature.levels, feature.reference)


def reference_menu(
    study: Study, column: str, levels: tuple[str, ...], current: int | None, label: str = ""
) -> None:
    others = [
        text
        for text in study.settings.names(S.REFERENCE)
        if split_reference(study.table, text)[0] != column
    ]

    def changes(level: Any) -> Changes:
        return {S.REFERENCE: (*others, *([] if level is None else [f"{column}={level}"]))}

    binding = bound(f"reference-{column}", None if current is None else levels[current], changes)
    st.selectbox(
        label or literal(column),
        levels,
        current,
        placeholder="the first",
        width=200,
        help=S.REFERENCE.help.partition(": ")[2].capitalize(),
        **binding,
    )


def preview_tab(table: Table) -> None:
    cut = f" and {PREVIEW_COLUMNS} columns" * (len(table.columns) > PREVIEW_COLUMNS)
    draw(
        [
            preview(table),
            Words(
                f"The first {min(PREVIEW_ROWS, table.rows)} rows{cut}, as the file writes them.",
                "small",
            ),
        ],
        "preview",
    )


def reading_tab(table: Table, settings: Settings) -> None:
    draw([Words(reading_summary(table), "lead")], "reading")
    if table.placement:
        reading_controls(settings, table.sheets)
    preview_tab(table)
