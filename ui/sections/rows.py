"""Picking a row, finding one, or typing values."""

import math
from typing import Any

import streamlit as st

from analysis import settings as S
from analysis.common.picked_row import find_rows, picked_row, typed_with
from analysis.settings.kinds import Changes
from analysis.study import Study
from data.reading.numbers import LARGEST
from text.counts import counted
from text.lists import quoted
from text.numbers import round_step
from ui.controls import bound, folded, number_box, preset
from ui.text import literal

MOST_TYPED, MOST_LEVELS, MOST_FOUND = 24, 1000, 6


def row_picker(study: Study) -> None:
    row = picked_row(study.data, study.settings)
    number_box(S.ROW, row.number, 130, high=study.table.rows)
    if panel := folded("Find a row", "finding", "Look a row up by its text, such as a name."):
        with panel:
            _search(study)
    if panel := folded("Type values", "typing", "Ask “what if?” by changing the row's values."):
        with panel:
            names = study.data.feature_names
            preset(
                "Undo",
                {S.TYPED: ()},
                "Back to the row's own values.",
                disabled=not study.settings[S.TYPED],
            )
            shown = list(range(len(names)))
            if len(names) > MOST_TYPED:
                shown = [names.index(st.selectbox("Feature", names, help="Whose value to type."))]
            for index in shown:
                _value_box(study, index, float(row.values[index]))


def _search(study: Study) -> None:
    text = st.text_input("Words to look for", key="search", help="In any order, within one cell.")
    if text.strip():
        count, found = find_rows(study.table, text, MOST_FOUND)
        st.caption(f"Found in {counted(count, 'row')}.")
        for number, cell in found:
            preset(literal(f"Row {number:,}: {quoted(cell)}"), {S.ROW: number}, "Explain this row.")


def _value_box(study: Study, index: int, value: float) -> None:
    """Each box has None as its default, which lets it be emptied for a blank."""
    feature, typed = study.data.features[index], study.settings.names(S.TYPED)

    def changes(new: Any) -> Changes:
        number = math.nan if new is None else feature.levels.index(new) if feature.levels else new
        return {S.TYPED: typed_with(study.data, typed, {index: number})}

    key = f"typed-{feature.name}"
    shown = None if math.isnan(value) else feature.levels[int(value)] if feature.levels else value
    wording: dict[str, Any] = {
        "label": literal(feature.name),
        "placeholder": "blank",
        "help": "Replaces this value of the row.",
    }
    if feature.levels:
        levels = list(
            dict.fromkeys([*feature.levels[:MOST_LEVELS], *[shown] * (shown is not None)])
        )
        st.selectbox(
            options=levels, index=None, **wording, **bound(key, shown, changes, [None, *levels])
        )
    else:
        step = round_step(abs(value) / 2) if shown else 1.0
        st.number_input(
            min_value=-LARGEST,
            max_value=LARGEST,
            value=None,
            step=step,
            format="%.10g",
            **wording,
            **bound(key, shown, changes),
        )
