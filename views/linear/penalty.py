"""The penalty of the Logistic and Softmax pages: its sliders, and how it is described."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.study import Study
from text.message import say
from views.controls import (
    Bound,
    Control,
    NumberBox,
    Popover,
    all_usual,
)


def penalty_sliders(study: Study) -> Iterator[Control]:
    yield from all_usual(study.settings, S.LINEAR)
    yield Popover(
        key="more",
        label=say("Set λ by C"),
        help=say("Set the penalty as scikit-learn's C."),
        content=lambda: [_c_box(study)],
    )


def _c_box(study: Study) -> NumberBox:
    rows, lam = len(study.data.train), study.settings[S.LAM]
    bound = Bound(
        key="c",
        label="C = 1/(mλ)",
        help=say("Smaller C is a stronger penalty."),
        value=float(f"{1 / (rows * lam):.10g}") if lam > 1e-30 else None,
        changes=lambda c: {S.LAM: min(S.LAM.high, 1 / (rows * c)) if c else 0.0},
    )
    return NumberBox(bound, low=0.0, high=None, step=0.01, if_empty="∞", digits=6)
