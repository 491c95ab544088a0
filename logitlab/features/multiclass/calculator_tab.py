"""The softmax calculator: from logits that the user sets to probabilities."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from core.arrays import Floats
from logitlab.errors import DataError
from logitlab.features.evaluation.evaluation_tab import SCORING
from logitlab.features.linear.settings import LINEAR
from logitlab.features.linear.softmax import softmax_steps
from logitlab.features.linear.softmax_view import SOFTMAX_FORMULA, softmax_arithmetic
from logitlab.features.multiclass.formulas_view import MEAN_COST, argmax_formula, row_cost_formula
from logitlab.features.multiclass.settings import ACTUAL_CLASS, LOGITS
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Words
from logitlab.kit.charts.bars import bar_figure
from logitlab.kit.charts.theme import MUTED
from logitlab.kit.controls import Bound, Control, Menu, Slider, bind, usual
from logitlab.kit.page import Tab, nothing
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import Study
from logitlab.limits import sizes
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say

MOST_SLIDERS = 5


def _parse_logits(text: str) -> Floats:
    logits = []
    for word in filter(None, re.split(r"[,;\s]+", text.replace("−", "-"))):
        try:
            logits.append(float(word))
        except ValueError:
            logits.append(math.nan)
        if not abs(logits[-1]) <= 1e6:
            raise DataError(
                say("{text} is not a number between −1,000,000 and 1,000,000.", text=quoted(word))
            )
    if len(logits) < 2:
        raise DataError(say("Type at least two logits, such as 2, 1, 0.1."))
    if len(logits) > (limit := sizes.CLASSES.value):
        raise DataError(say("That is more than the limit of {limit:,} classes.", limit=limit))
    return np.array(logits)


def _controls(study: Study) -> Iterator[Control]:
    yield usual(study.settings, LOGITS)
    with suppress(DataError):  # the view gives the reason
        logits = _parse_logits(study.settings[LOGITS] or "").tolist()
        if len(logits) <= MOST_SLIDERS:
            yield from (_logit_slider(logits, k) for k in range(len(logits)))
        bound = bind(ACTUAL_CLASS, _actual_class(study, len(logits)))
        numbers = range(1, len(logits) + 1)
        yield Menu(bound, numbers, _class_name, placeholder=say("not known"), may_be_empty=True)


def _logit_slider(logits: list[float], k: int) -> Slider:
    def changes(new: float) -> Changes:
        return {LOGITS: ", ".join(f"{z:.10g}" for z in (*logits[:k], new, *logits[k + 1 :]))}

    bound = Bound(
        key=f"{LOGITS.key}-{k + 1}",
        label=say("Logit of {label}", label=_class_name(k + 1)),
        help=say("One of the logits."),
        value=logits[k],
        changes=changes,
    )
    limit = max(5, math.ceil(abs(logits[k])))
    return Slider(bound, low=-limit, high=limit, step=0.1)


def _class_name(number: int) -> Message:
    return say("class {number}", number=number)


def _actual_class(study: Study, classes: int) -> int | None:
    actual = study.settings[ACTUAL_CLASS]
    return actual if actual and actual <= classes else None


def _view(study: Study) -> list[Block]:
    logits = _parse_logits(study.settings[LOGITS] or "")
    names = [_class_name(k + 1) for k in range(len(logits))]
    steps = softmax_steps(logits)
    actual = _actual_class(study, len(logits))
    table, sentence = softmax_arithmetic(names, logits, actual and actual - 1)
    figures = [
        bar_figure(names, logits.tolist(), say("Logit z"), say("Class"), say("Logits in"), MUTED),
        bar_figure(
            names,
            steps.probabilities.tolist(),
            say("Probability"),
            say("Class"),
            say("Probabilities out"),
        ),
    ]
    return [
        Words(sentence, "lead"),
        Charts(figures),
        Words(say("Add the same number to every logit and nothing changes.")),
        table,
        *SOFTMAX_FORMULA,
        argmax_formula(names, steps, "softmax"),
        *([MEAN_COST, row_cost_formula(steps, actual - 1)] if actual else []),
    ]


CALCULATOR_TAB = Tab[Study](
    label=say("Softmax calculator"),
    view=_view,
    controls=_controls,
    settings=(LOGITS, ACTUAL_CLASS),
    ignores=(*S.PREPARING, *LINEAR, *SCORING),
    warnings=nothing,
)
