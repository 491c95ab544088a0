"""Charts and tables of any two models on the same rows. `titles` name the first and the second."""

from collections.abc import Mapping, Sequence

from core.weighted_statistics import cases_in
from logitlab.features.compare.differences import Difference, Gaps, Measure, Predictions
from logitlab.features.evaluation.evaluation_figure import MODEL_STYLES, UNIT, diagonal
from logitlab.features.evaluation.evaluation_tab import with_interval
from logitlab.features.evaluation.scores import MOST_CURVES
from logitlab.features.evaluation.scores_view import how_scored
from logitlab.kit.blocks import Block
from logitlab.kit.charts.figure import Figure
from logitlab.kit.charts.theme import (
    MUTED,
    axis,
    class_dots,
    dots,
    figure,
    guide,
    hover,
    line,
    named_axis,
    xy,
)
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.splitting import PART_ROWS
from logitlab.text.message import NOTHING, Message, Phrase, say, sentences
from logitlab.text.numbers import fixed, percent
from logitlab.text.table import Cell, TextTable

MEASURES: dict[Measure, Message] = {
    "log loss": say("Log loss"),
    "Brier score": say("Brier score"),
    "ROC area": say("AUC"),
    "accuracy": say("Accuracy"),
}
CANNOT_COMPARE = say("Too few rows or groups are held out to compare the models.")
READING_INTERVALS = say(
    "Each line is a 95% interval of the paired difference. If it crosses 0, neither model is"
    " clearly better."
)
FEATURES_SHOWN = 8


def difference_figure(
    data: Dataset, differences: Mapping[Measure, Difference], directions: Message
) -> Figure:
    """Each measure's paired difference with its interval, in the winner's colour."""
    traces, extent = [], 0.01
    for place, each in enumerate(differences.values()):
        colour, symbol = (MUTED, "diamond") if each.winner is None else MODEL_STYLES[each.winner]
        ends = each.gain.interval or (each.gain.value, each.gain.value)
        extent = max(extent, *map(abs, ends))
        traces += [
            line(ends, [place, place], colour=colour, width=2.5, hoverinfo="skip"),
            dots([each.gain.value], [place], colour=colour, symbol=symbol, hoverinfo="x"),
        ]
    span = [len(differences) - 0.5, -0.5]
    across = axis(directions, range=[-1.1 * extent, 1.1 * extent])
    names = named_axis(say("Score"), [MEASURES[each] for each in differences], 110, range=span)
    title = say("Differences on the {rows}", rows=PART_ROWS[data.held_out])
    return figure([guide([0, 0], span), *traces], across, names, title, height=320)


def difference_table(
    differences: Mapping[Measure, Difference], titles: Sequence[Phrase], advantage: Message
) -> list[Block]:
    lines: list[list[Cell]] = [
        [MEASURES[name], fixed(each.first, 4), fixed(each.second, 4), with_interval(each.gain, 4)]
        for name, each in differences.items()
    ]
    return [TextTable([say("Score"), *titles, advantage], lines)] if lines else []


def scoring_notes(data: Dataset) -> Message:
    notes = [how_scored(data)]
    if len(data.classes) > MOST_CURVES:
        notes.append(
            say("The AUC is the mean over the {most} most common classes.", most=MOST_CURVES)
        )
    elif len(data.classes) > 2:
        notes.append(say("The AUC is the mean over the classes."))
    return sentences(*notes)


def agreement_figure(data: Observations, gaps: Gaps, titles: Sequence[Phrase]) -> Figure:
    """Each row's probability by the second model against that by the first."""
    title = say("Probability of the class on which the models differ most")
    if len(data.classes) == 2:
        title = say("Probability of {label}", label=data.titles[1])
    words = say(
        "Row {number}: {linear} against {trees}",
        number="%{customdata}",
        linear="%{x:.1%}",
        trees="%{y:.1%}",
    )
    y, row_numbers = data.strata[gaps.places], data.row_numbers[gaps.places]
    points = [
        class_dots(data, k, *xy(gaps.p[:, y == k]), size=7, customdata=row_numbers[y == k])
        | {"hovertemplate": hover(words)}
        for k in range(len(data.classes))
    ]
    across, up = (axis(each, range=UNIT) for each in titles)
    return figure([diagonal(), *points], across, up, title)


def sample_note(gaps: Gaps, predictions: Predictions) -> Message:
    drawn, rows = (cases_in(each.places, each.counts) for each in (gaps, predictions))
    note = say(
        "The chart shows a stratified sample of {drawn:,} of the {rows:,} rows, including those in"
        " the table.",
        drawn=drawn,
        rows=rows,
    )
    return note if drawn < rows else NOTHING


def gaps_table(
    data: Observations,
    gaps: Gaps,
    titles: Sequence[Phrase],
    more: Sequence[tuple[Phrase, Sequence[Cell]]] = (),
) -> TextTable:
    """The listed rows, with both probabilities. `more` are columns that come before those."""
    listed, places = gaps.listed, gaps.places[gaps.listed]
    columns: list[tuple[Phrase, Sequence[Cell]]] = [(say("Row"), data.row_numbers[places].tolist())]
    if isinstance(data, Dataset):
        columns.append((say("Actual"), [data.classes[k] for k in data.y[places]]))
    if gaps.counts is not None:
        columns.append((say("Count"), gaps.counts[listed].tolist()))
    columns += [*more, (say("Class compared"), [data.classes[k] for k in gaps.labels[listed]])]
    columns += zip(titles, (list(map(percent, p)) for p in gaps.p[:, listed]), strict=True)
    columns += [
        (feature.name, list(map(feature.describe, data.values[places, j])))
        for j, feature in enumerate(data.features[:FEATURES_SHOWN])
    ]
    header, cells = zip(*columns, strict=True)
    return TextTable(list(header), list(map(list, zip(*cells, strict=True))))
