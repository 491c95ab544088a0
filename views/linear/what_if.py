"""The sum that leads to one row's probability."""

from analysis.common.picked_row import picked_row
from analysis.linear.model import linear_of
from analysis.linear.row import linear_arithmetic, linear_waterfall
from analysis.study import Study
from text.lists import quoted
from text.numbers import number, percent
from views.blocks import Block, Charts, Folded, Words
from views.common.rows import class_waterfall, row_source, row_words


def what_if(study: Study) -> list[Block]:
    data, fitted = study.data, linear_of(study)
    row = picked_row(data, study.settings)
    waterfall = linear_waterfall(data, fitted, row.values)
    p = float(fitted.probabilities(row.values[None])[0, 1])
    return [
        Charts([class_waterfall(data, 1, waterfall, f"From the intercept to {percent(p)}")]),
        Words(
            f"The steps add up to z = {number(waterfall.total)}, and σ(z) = {percent(p, 2)} is the"
            f" probability of {quoted(data.titles[1])}. At the threshold {study.threshold:g} the"
            f" prediction is {quoted(data.titles[int(p >= study.threshold)])}.",
            "lead",
        ),
        *row_words(study.data, row),
        *row_source(study, row),
        Folded(
            "The sum, term by term",
            [
                Words("x is 1 or 0 for a level, and a blank has been filled in.", "small"),
                linear_arithmetic(fitted, row.values),
            ],
        ),
    ]
