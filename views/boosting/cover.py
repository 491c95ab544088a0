"""The walk's step “Cover”: how much of it each of the root's candidates leaves on a side."""

from analysis.boosting.growth import Growth
from analysis.boosting.node import residuals_of
from analysis.boosting.splits import SplitReport, split_report
from analysis.study import Study
from figures.common.bars import bar_figure
from figures.theme import ACCENT, INK, MUTED, faded, rule
from text.formula import added, formula
from text.message import Message, say
from text.numbers import exact, number
from text.table import Cell, TextTable
from views.blocks import Block, Charts, Words
from views.boosting.node import MOST_WRITTEN_OUT, cover_formula
from views.boosting.rules import rule_words


def cover_step(study: Study, growth: Growth) -> list[Block]:
    tree, report = growth.tree, split_report(growth, 0)
    whole, least = float(tree.nodes["cover"][0]), tree.params.min_child_weight
    # Not by outcome, so that each keeps its place while the minimum moves.
    tried = sorted(report.listed, key=lambda each: (-round(each.gain, 9), each.rule.threshold))
    names = [rule_words(tree.schema, each.rule) for each in tried]
    refused = [each.outcome == "ruled out" for each in tried]
    bars = bar_figure(
        [say("The whole root"), *names],
        [whole, *(each.smaller_cover for each in tried)],
        say("Cover of the smaller side"),
        say("Candidate"),
        say("The dashed line is the minimum"),
        [faded(MUTED, 0.4), *(MUTED if each else ACCENT for each in refused)],
    )
    bars.layout.height = max(bars.layout.height, 330)
    bars.layout.shapes = [rule(x=least, colour=INK, dash="dash")]
    bars.layout.xaxis.range = [0, 1.15 * max(whole, least)]
    lines: list[list[Cell]] = [
        [
            name,
            exact(each.smaller_cover),
            exact(whole - each.smaller_cover),
            exact(each.gain),
            say("too little cover") if is_refused else say("allowed"),
        ]
        for name, each, is_refused in zip(names, tried, refused, strict=True)
    ]
    header = [
        say("Candidate"),
        say("Smaller cover"),
        say("Larger cover"),
        say("Gain"),
        say("Outcome"),
    ]
    more = say(
        "Cover weighs a node by how unsure its rows are. As in XGBoost, the minimum rules"
        " candidates out during the search, in every node; it does not prune afterwards."
    )
    return [
        Words(_lead(report, least), "lead"),
        Charts([bars]),
        Words(_root_cover(study, growth), "formula"),
        TextTable(header, lines),
        Words(more),
    ]


def _lead(report: SplitReport, least: float) -> Message:
    return say(
        "Each side of a split needs a cover of at least {least}. That rules out {ruled_out:,} of"
        " the root's candidates, and leaves {left:,}.",
        least=number(least),
        ruled_out=report.ruled_out,
        left=report.tried - report.ruled_out,
    )


def _root_cover(study: Study, growth: Growth) -> Message:
    rows, worked = residuals_of(growth, 0, study.axes[0]), cover_formula(growth.run)
    if len(rows.cover) <= MOST_WRITTEN_OUT:
        worked = formula("{rule} = {terms}", rule=worked, terms=added(map(exact, rows.cover)))
    total = exact(growth.tree.nodes["cover"][0])
    return say(
        "The root's cover: {sum}", sum=formula("{worked} = {total}", worked=worked, total=total)
    )
