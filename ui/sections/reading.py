"""Overriding how a file is read."""

from collections.abc import Sequence

from analysis import settings as S
from analysis.settings.kinds import Settings
from ui.controls import control, menu, number_box, preset, row


def reading_controls(settings: Settings, sheets: Sequence[str]) -> None:
    with row():
        if sheets:
            menu(S.SHEET, settings[S.SHEET], sheets, width=200)
        else:
            control(settings, S.ENCODING, 150)
            control(settings, S.SEPARATOR, 150)
        control(settings, S.DECIMAL, 150)
        number_box(S.HEADER_ROW, settings[S.HEADER_ROW])
        if changed := settings.overridden(S.READING):
            preset(
                "Work it all out",
                {each: each.default for each in changed},
                "Removes the overrides.",
            )
