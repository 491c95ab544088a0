"""The arithmetic of softmax and of one-vs-rest at one point, and the softmax calculator."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.linear.multiclass import (
    read_logits,
    softmax_arithmetic,
)
from analysis.study import Study
from core.linear.losses import softmax
from figures.common.bars import bar_figure
from figures.theme import MUTED
from views.blocks import Block, Charts, Words
from views.controls import (
    Control,
    usual,
)

FORMULAS = [
    Words(
        "Softmax: P(k) = exp zₖ / Σⱼ exp zⱼ. All K logits are fitted together, so the probabilities"
        " sum to 1.",
        "formula",
    ),
    Words(
        "One-vs-rest: scoreₖ = σ(zₖ), each from a fit of its own. The largest wins; dividing by"
        " their sum gives probabilities.",
        "formula",
    ),
]


def logit_box(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.LOGITS, 340)


def calculator(study: Study) -> list[Block]:
    logits = read_logits(study.settings[S.LOGITS] or "")
    names = [f"class {k + 1}" for k in range(len(logits))]
    table, sentence = softmax_arithmetic(names, logits, None)
    figures = [
        bar_figure(names, logits.tolist(), "Logit z", "Class", "Logits in", MUTED),
        bar_figure(names, softmax(logits).tolist(), "Probability", "Class", "Probabilities out"),
    ]
    return [
        Charts(figures),
        Words(f"{sentence} Add the same number to every logit and nothing changes.", "lead"),
        table,
        FORMULAS[0],
    ]
