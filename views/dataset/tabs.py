"""The data itself: its classes and every note on it."""

import numpy as np

from analysis.models import notes_of
from analysis.study import Study
from figures.common.bars import bar_figure
from figures.theme import class_colour
from views.blocks import Block, Charts, Words


def class_balance(study: Study) -> list[Block]:
    data = study.whole
    colours = [class_colour(number) for number in data.class_numbers]
    return [
        Charts(
            [
                bar_figure(
                    data.classes,
                    np.bincount(data.y).tolist(),
                    "Rows",
                    data.target,
                    "Class balance",
                    colours,
                )
            ]
        )
    ]


def notes(study: Study) -> list[Block]:
    return [Words(note, "item") for note in notes_of(study)] or [
        Words("Nothing had to be skipped, merged or filled in.")
    ]
