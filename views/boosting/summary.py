"""What is said of a node beside the tree: its rows, its numbers and its region."""

from analysis.boosting.growth import GrownTree
from analysis.boosting.region import Region
from core.arrays import Ints
from data.dataset import Dataset
from text import counts
from text.lists import joined, listed, quoted
from text.message import Message, say, sentences
from views.boosting.rules import rounded


def class_mix(data: Dataset, cases: Ints) -> Message:
    mix = [
        say("{count:,} {label}", count=count, label=quoted(title, 24))
        for title, count in zip(data.titles, cases.tolist(), strict=True)
        if count
    ]
    if len(mix) > 4:
        mix[3:] = [say("rows of {count} more classes", count=len(mix) - 3)]
    return joined(mix)


def node_summary(data: Dataset, tree: GrownTree, node: int) -> Message:
    """With the numbers that a crowded diagram leaves out."""
    facts = tree.nodes[node]
    rows = say(
        "{rows}: {mix}. Cover {cover}, similarity {similarity}.",
        rows=counts.rows(tree.cases(node)),
        mix=class_mix(data, tree.class_counts[node]),
        cover=rounded(facts["cover"]),
        similarity=rounded(tree.similarity(node)),
    )
    if not tree.is_leaf(node):
        return rows
    output = say(
        "Output {output}, and η × output {added}.",
        output=rounded(facts["output"]),
        added=rounded(tree.added(node)),
    )
    return sentences(rows, output)


def region_words(region: Region) -> Message:
    if region.is_empty:
        return say("Nothing is lit: its rows have a blank or a rare level on an axis.")
    if region.elsewhere and not region.reached.any():
        return say(
            "Outlined: where its rules about the axes, if any, hold. It also asks about {others},"
            " and none of the points drawn reaches it.",
            others=listed(region.elsewhere, 3),
        )
    if region.elsewhere and region.on_axes:
        return say(
            "Lit: where its rules about the axes hold. It also asks about {others}, so only the"
            " ringed points reach it.",
            others=listed(region.elsewhere, 3),
        )
    if region.elsewhere:
        return say(
            "Its rules ask only about {others}, not the axes. The ringed points reach it.",
            others=listed(region.elsewhere, 3),
        )
    if region.on_axes:
        return say("Lit: its region, on the whole model's surface.")
    return say("The root holds every row, so its region is the whole picture.")
