"""Settings that change what a tab shows although their controls may be out of sight."""

from dataclasses import dataclass
from typing import Any

from analysis import settings as S
from analysis.settings.kinds import Setting
from analysis.study import Study
from text.counts import counted

OF_THE_DATA = (S.NOISE_COLUMNS, S.AXES_ONLY, S.BLANKS)
FOLDED_AWAY = (S.BALANCE, S.THRESHOLD, *S.MORE_BOOSTING)
# Compare has room for only four sliders.
FOLDED_ON_COMPARE = (
    S.MIX, S.STANDARDISE, S.LEARNING_RATE, S.REG_LAMBDA, S.GAMMA, S.MIN_CHILD_WEIGHT, S.FIRST_LEAF,
)  # fmt: skip
NO_MODEL = {"calculator"}
# By page, the tabs that a setting leaves as they are.
UNAFFECTED: dict[Setting[Any], dict[str, set[str]]] = {
    S.BALANCE: {"logistic": {"sigmoid", "hand"}, "regularization": {"geometry"}},
    S.THRESHOLD: {
        "logistic": {"coefficients", "odds", "sigmoid", "cost"},
        "multiclass": {"binary", "descent", "coefficients"},
        "regularization": {"both", "order", "validation", "geometry"},
        "boosting": {"tree", "walk", "row", "importance"},
        "compare": {"curves", "disagreements", "row"},
    },
}


@dataclass(frozen=True)
class Adjustment:
    setting: Setting[Any]
    usual: Any
    text: str


def adjustments(study: Study, tab: str | None = None) -> list[Adjustment]:
    """Those in force on one tab, or on any."""
    if tab in NO_MODEL:
        return []
    page, settings = study.page, study.settings
    usual = page.effective({S.DATA.key: settings[S.DATA]})
    hidden: list[Setting[Any]] = [
        *OF_THE_DATA,
        *(each for each in FOLDED_AWAY if each in page.model),
    ]
    if page.name == "compare":
        hidden += FOLDED_ON_COMPARE
    return [
        Adjustment(each, usual[each], _text(study, each))
        for each in hidden
        if settings[each] != usual[each]
        and _acts(study, each)
        and tab not in UNAFFECTED.get(each, {}).get(page.name, ())
    ]


def _acts(study: Study, setting: Setting[Any]) -> bool:
    if setting in (S.THRESHOLD, S.SCALE_POS_WEIGHT):
        return len(study.data.classes) == 2
    if setting is S.AXES_ONLY:
        return len(study.data.features) < len(study.whole.features)
    if setting is S.VALIDATION_FRACTION:
        return study.settings[S.EARLY_STOPPING_ROUNDS] > 0
    if setting is S.MIX:
        return study.settings[S.LAM] > 0
    return True


def _text(study: Study, setting: Setting[Any]) -> str:
    value = study.settings[setting]
    if setting is S.NOISE_COLUMNS:
        return counted(value, "noise column")
    if setting is S.AXES_ONLY:
        return "Fitted on just the two axes"
    if setting is S.BLANKS:
        return "Rows with blanks dropped"
    if setting is S.BALANCE:
        return "Classes balanced"
    return f"{setting.label}: {setting.describe(value)}"
