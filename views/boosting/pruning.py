"""What γ removed, in one tree and in all."""

from analysis.boosting.growth import GrownTree, Pruning
from analysis.boosting.training import TrainingRun
from text import counts
from text.lists import listed
from text.message import NOTHING, Message, say, sentences
from text.numbers import exact
from text.table import Cell, TextTable
from views.boosting.rules import split_words

MOST_NAMED = 3  # in a sentence; the table has them all
HISTOGRAM_PRUNING = say(
    "The histogram search never looks below a weak split, so no strong child can keep one. For"
    " that, set Split search to exact under More."
)
PRUNING_OUTCOMES: dict[Pruning, Message] = {
    "kept": say("kept"),
    "spared": say("kept by a strong child"),
    "pruned": say("pruned"),
}


def pruning_total(run: TrainingRun) -> Message:
    if not run.fit.params.gamma:
        return NOTHING
    grown = run.model.splits_grown
    return say(
        "Over all {trees}, γ = {gamma:g} removes {removed:,} of the {grown:,} splits that were"
        " grown.",
        trees=counts.trees(len(run.fit.trees)),
        gamma=run.fit.params.gamma,
        removed=grown - run.model.splits_kept,
        grown=grown,
    )


def _bottom_up(tree: GrownTree) -> list[int]:
    """The splits, in the order in which pruning tests them."""
    return sorted(tree.rules, key=lambda node: -tree.nodes["depth"][node])


def pruning_words(tree: GrownTree) -> Message:
    def splits(outcome: Pruning) -> list[Message]:
        nodes = (node for node in _bottom_up(tree) if tree.pruning(node) == outcome)
        return [split_words(tree, node) for node in nodes]

    gamma = tree.params.gamma
    if pruned := splits("pruned"):
        removed = say(
            "In this tree γ = {gamma:g} removes {splits} of {grown}: {rules}.",
            gamma=gamma,
            splits=counts.splits(len(pruned)),
            grown=len(tree.rules),
            rules=listed(pruned, MOST_NAMED),
        )
    else:
        removed = say("γ = {gamma:g} removes no split from this tree.", gamma=gamma)
    if spared := splits("spared"):
        return sentences(
            removed,
            say("Weak, but kept by a strong child: {rules}.", rules=listed(spared, MOST_NAMED)),
        )
    return removed


def pruning_table(tree: GrownTree) -> TextTable:
    rows: list[list[Cell]] = [
        [
            node,
            split_words(tree, node),
            exact(tree.nodes["gain"][node]),
            exact(tree.gain_over_gamma(node)),
            PRUNING_OUTCOMES[tree.pruning(node)],
        ]
        for node in _bottom_up(tree)
    ]
    return TextTable(
        [say("Node"), say("Split"), say("Gain"), say("Gain − γ"), say("Outcome")], rows
    )
