"""The pages: their tabs, their settings, and the sample that each opens on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from analysis import settings as S
from analysis.settings.kinds import Choice, Setting, Settings


@dataclass(frozen=True, eq=False)
class Page:
    name: str
    title: str
    sample: str
    tabs: Mapping[str, str]
    model: tuple[Setting[Any], ...] = ()  # what is fitted and how it is scored
    views: tuple[Setting[Any], ...] = ()  # what the tabs show of it
    fewest_classes: int = 2  # a sample with fewer does not follow the visitor here

    @cached_property
    def tab(self) -> Choice:
        return Choice("tab", "Tab", next(iter(self.tabs)), "The open tab.", self.tabs)

    @property
    def route(self) -> str:
        return f"pages/{self.name}.py"

    @property
    def settings(self) -> tuple[Setting[Any], ...]:
        return (
            S.DATA,
            self.tab,
            *self.model,
            S.SIZE,
            S.NOISE,
            *S.READING,
            *S.PREPARING,
            *self.views,
        )

    def effective(self, chosen: Mapping[str, Any]) -> Settings:
        """What the user chose, over what suits the sample, over the defaults."""
        data = chosen.get(S.DATA.key, self.sample)
        presets = {setting.key: value for setting, value in PRESETS.get(data, {}).items()}
        return Settings({S.DATA.key: data, **presets, **chosen})


PRESETS: dict[str, dict[Setting[Any], Any]] = {
    "line": dict(zip(S.THETAS, (-2.0, 1.0, 0.5), strict=True)),
    "dosage": {S.N_ESTIMATORS: 10, S.MAX_DEPTH: 2, S.REG_LAMBDA: 0.0, S.MIN_CHILD_WEIGHT: 0.0},
    "blobs": {S.LAM: 0.001},
    "iris": {S.LAM: 0.01},
    "wine": {S.LAM: 0.01},
    "penguins": {S.LAM: 0.01},
    "breast_cancer": {S.LAM: 0.01},
}
SCORING = (S.THRESHOLD, S.BALANCE)
ONE_ROW = (S.ROW, S.TYPED)

PAGES = {
    page.name: page
    for page in (
        Page(
            "dataset",
            "Your data",
            "penguins",
            {"columns": "Columns", "preview": "Preview", "reading": "Reading"},
        ),
        Page(
            "logistic",
            "Logistic regression",
            "line",
            {
                "model": "Model",
                "coefficients": "Coefficients",
                "odds": "Odds",
                "row": "What if",
                "evaluation": "Evaluation",
                "sigmoid": "Why a sigmoid",
                "hand": "θ by hand",
                "cost": "Cost",
                "descent": "Descent",
            },
            (*S.LINEAR, *SCORING),
            (
                S.VIEW,
                *S.THETAS,
                S.ALONG,
                S.LEVELS,
                S.OUTLIER,
                S.RATE,
                S.ITERATIONS,
                S.STEP,
                S.PER,
                S.ODDS_SOURCE,
                S.TERM,
                S.COEFFICIENT,
                S.ODDS_STEP,
                S.START,
                *ONE_ROW,
            ),
        ),
        Page(
            "multiclass",
            "Softmax and one-vs-rest",
            "blobs",
            {
                "surfaces": "Side by side",
                "binary": "The binary models",
                "calculator": "Softmax calculator",
                "descent": "Descent",
                "coefficients": "Coefficients",
                "evaluation": "Evaluation",
            },
            (*S.LINEAR, *SCORING),
            (S.LOGITS, S.RATE, S.ITERATIONS, S.PER, S.SHOWN_CLASS, *ONE_ROW),
            fewest_classes=3,
        ),
        Page(
            "regularization",
            "Regularization paths",
            "breast_cancer",
            {
                "path": "Path",
                "model": "At this λ",
                "both": "Lasso and ridge",
                "order": "Order of entry",
                "validation": "Cross-validation",
                "geometry": "Why zeros",
                "evaluation": "Evaluation",
            },
            (S.L1_RATIO, S.MARKER, S.DEGREE, S.STANDARDISE, *SCORING),
            (S.SCALE, S.SHOWN_CLASS, S.FOLDS, S.PARTNER, S.LEVELS, S.BUDGET),
        ),
        Page(
            "boosting",
            "XGBoost",
            "moons",
            {
                "model": "Model",
                "tree": "The trees",
                "walk": "Step by step",
                "rounds": "Round by round",
                "row": "One row",
                "importance": "Importance",
                "evaluation": "Evaluation",
            },
            (*S.BOOSTING, *S.MORE_BOOSTING, *SCORING),
            (
                S.ROUND,
                S.SHOWN_CLASS,
                S.NODE,
                S.SPLIT_FEATURE,
                S.WALK,
                S.STAGE,
                S.IMPORTANCE,
                *ONE_ROW,
            ),
        ),
        Page(
            "compare",
            "Linear model or trees?",
            "moons",
            {
                "surfaces": "Surfaces",
                "scores": "Scores",
                "curves": "ROC and calibration",
                "disagreements": "Disagreements",
                "row": "One row",
            },
            (*S.LINEAR, *S.BOOSTING, *S.MORE_BOOSTING, *SCORING),
            (S.FOLDS, S.SHOWN_CLASS, *ONE_ROW),
        ),
    )
}
SETTINGS = {
    setting.key: setting
    for page in PAGES.values()
    for setting in page.settings
    if setting is not page.tab
}
