"""What an exercise is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from analysis.exercises.marking import Unit
from analysis.exercises.rounding import Result
from text.message import Message, Phrase, say
from text.numbers import exact
from text.table import Cell, TextTable
from views.blocks import Block

DECIMALS = 4


@dataclass(frozen=True)
class Question:
    """Only the label may be drawn before the solution is asked for."""

    label: Message
    formula: Phrase
    arithmetic: Phrase
    result: Result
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


@dataclass(frozen=True)
class Exercise:
    title: Message
    problem: Callable[[str], Problem]  # of a seed


def shown(result: Result | float) -> str:
    return exact(round(result.value if isinstance(result, Result) else result, DECIMALS))
