"""A threshold's value, worked out from the four outcomes."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.common.deciding import values_at, worths_of
from analysis.study import Study
from core.deciding import Worths
from core.ranking import Ranking
from text.formula import formula
from text.message import Message, say
from text.numbers import exact, number, tallied
from text.table import Cell, TextTable
from views.blocks import Block, Words
from views.common.held_out import rows_heading


def arithmetic(study: Study, ranked: Ranking, rows: Message) -> Iterator[Block]:
    settings = study.settings
    (tn, fp), (fn, tp) = ranked.confusion_at(study.threshold).tolist()
    counted = dict(zip(S.WORTHS, (tp, fp, fn, tn), strict=True))
    total = sum(count * settings[each] for each, count in counted.items())
    worth = exact if study.data.sampling.weights is None else number
    lines: list[list[Cell]] = [
        [each.label, tallied(count), exact(settings[each]), worth(count * settings[each])]
        for each, count in counted.items()
    ]
    yield Words(say("At {threshold:g}, on the {rows}:", threshold=study.threshold, rows=rows))
    yield TextTable(
        [say("Outcome"), rows_heading(study.data), say("Worth of each"), say("Together")],
        [*lines, [say("All"), tallied(ranked.cases), "", worth(total)]],
    )
    scaled = formula(
        "{total} / {rows} × {cases:,} = {value}",
        total=worth(total),
        rows=tallied(ranked.cases),
        cases=settings[S.OUT_OF],
        value=number(float(values_at(ranked, study.threshold, settings))),
    )
    yield Words(scaled, "formula")
    yield from _break_even(worths_of(settings))


def _break_even(worths: Worths) -> Iterator[Block]:
    if worths.break_even is None:
        return
    stakes = {"gain": exact(worths.gain), "loss": exact(worths.loss)}
    yield Words(
        say(
            "Taking a positive gains {gain}, and taking a negative loses {loss}. The break-even"
            " probability is:",
            **stakes,
        )
    )
    p = number(worths.break_even, 3)
    yield Words(formula("{loss} / ({gain} + {loss}) = {p}", p=p, **stakes), "formula")
    yield Words(
        say(
            "The best threshold can lie elsewhere: by chance, to keep to a capacity, or because the"
            " probabilities are off, as they are when the classes are balanced or weighted."
        ),
        "small",
    )
