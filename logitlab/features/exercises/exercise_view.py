"""What an exercise is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from logitlab.features.exercises.marking import Answer, Unit
from logitlab.kit.blocks import Block, Words
from logitlab.text.message import Message, Phrase, say
from logitlab.text.numbers import exact
from logitlab.text.table import Cell, TextTable

DECIMALS = 4


@dataclass(frozen=True)
class Question:
    """Only the label may be drawn before the solution is asked for."""

    label: Message
    formula: Phrase
    arithmetic: Phrase
    result: Answer
    unit: Unit = "number"


@dataclass(frozen=True, kw_only=True)
class Problem:
    task: Sequence[Block]
    questions: Sequence[Question]
    working: Sequence[Block] = ()  # what the solution needs before its answers

    @property
    def solution(self) -> list[Block]:
        header = [say("Quantity"), say("Formula"), say("With the numbers"), say("Value")]
        rows: list[list[Cell]] = [
            [each.label, each.formula, each.arithmetic, shown(each.result)]
            for each in self.questions
        ]
        return [*self.working, TextTable(header, rows)]

    @property
    def key(self) -> list[Block]:
        """The solution, and the answers that count as right, for marking on paper."""
        spans = (_accepted_range(each.result) for each in self.questions)
        accepted = say("Right, in this order: {answers}.", answers="; ".join(spans))
        return [*self.solution, Words(accepted, "small")]


@dataclass(frozen=True)
class Exercise:
    title: Message
    problem: Callable[[str], Problem]  # of a seed


def _accepted_range(result: Answer) -> str:
    return " … ".join(dict.fromkeys(map(shown, (result.low, result.high))))


def shown(result: Answer | float) -> str:
    return exact(round(result.value if isinstance(result, Answer) else result, DECIMALS))
