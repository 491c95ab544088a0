"""Sentences on why a node splits, stays a leaf or is pruned, and which control changes that."""

from collections.abc import Iterator

from core.boosting.growing import MIN_GAIN
from logitlab.features.boosting.tree.growth import GrownTree, Pruning
from logitlab.features.boosting.tree.rules_view import rounded_against, rule_words, split_words
from logitlab.features.boosting.tree.split_report import Candidate, SplitReport
from logitlab.text import counts
from logitlab.text.lists import listed
from logitlab.text.message import Message, Phrase, say, sentences
from logitlab.text.numbers import tidied
from logitlab.text.table import Cell, TextTable

MOST_NAMED = 3  # in a sentence; the table has them all
HISTOGRAM_PRUNING = say(
    "The histogram search stops at a split whose gain is below γ, even if a better split lies"
    " under it. To look further, set Split search to exact."
)
NOTHING_TO_GAIN = say("This node is a leaf because no split of it has a positive gain.")
PRUNING_OUTCOMES: dict[Pruning, Message] = {
    "kept": say("kept"),
    "spared": say("kept, as a split below it stays"),
    "pruned": say("pruned"),
}


def reasons(tree: GrownTree, node: int, report: SplitReport) -> list[Message]:
    """Sentences on why the node is as it is. The first can stand alone, as a headline."""
    if tree.replayed:
        return list(_replayed_reasons(tree, node, report))
    removed = [] if tree.tree.survives(node) else [_why_removed(tree, node)]
    if node in tree.rules:
        won, *remarks = _why_it_won(tree, node, report)
        return [*removed, sentences(won, *_pruning(tree, node)), *remarks]
    if removed:
        return removed
    if tree.nodes["depth"][node] == tree.params.max_depth:
        return [sentences(*_at_the_depth_limit(tree, report))]
    if report.best_ruled_out and report.best_ruled_out.gain > MIN_GAIN:
        return _too_little_cover(tree, report.best_ruled_out)
    return [_nothing_to_gain(tree, node, report)]


def _gain(tree: GrownTree, gain: float) -> str:
    return rounded_against(gain, tree.params.gamma)


def _rule_and_gain(tree: GrownTree, tried: Candidate) -> dict[str, Phrase]:
    return {"rule": rule_words(tried.rule), "gain": _gain(tree, tried.gain)}


def _why_removed(tree: GrownTree, node: int) -> Message:
    leaf = next(above for above in tree.tree.lineage(node) if tree.is_leaf(above))
    return say(
        "This node is not in the finished tree: γ = {gamma:g} pruned the split “{rule}” above it,"
        " so its rows end in leaf {leaf}.",
        gamma=tree.params.gamma,
        rule=split_words(tree, leaf),
        leaf=leaf,
    )


def _gains_most(report: SplitReport, rule: Phrase, gain: Phrase) -> Message:
    allowed = counts.candidates(report.tried - report.ruled_out)
    values = {"candidates": allowed, "rule": rule, "gain": gain}
    if report.ruled_out:
        return say(
            "Of {candidates} with enough cover, the split “{rule}” improves the fit most: its"
            " gain is {gain}.",
            **values,
        )
    return say(
        "Of {candidates}, the split “{rule}” improves the fit most: its gain is {gain}.", **values
    )


def _why_it_won(tree: GrownTree, node: int, report: SplitReport) -> Iterator[Message]:
    yield _gains_most(report, split_words(tree, node), _gain(tree, tree.nodes["gain"][node]))
    if report.tied and node in tree.may_be_blank:
        yield say(
            "It ties with another split. The earlier column wins a tie, and then, in a column with"
            " missing values, the lower threshold."
        )
    elif report.tied:
        yield say(
            "It ties with another split. The earlier column wins a tie, and then the higher"
            " threshold."
        )
    if node in tree.values_with_blanks:
        yield say(
            "In training, this split separates missing values from all others. It is stored as a"
            " threshold, so a new value beyond that threshold goes with the missing ones."
        )


def _pruning(tree: GrownTree, node: int) -> Iterator[Message]:
    gamma, outcome = tree.params.gamma, tree.pruning(node)
    if outcome == "pruned":
        yield say(
            "That is less than γ = {gamma:g}, so the split was pruned. Lower γ to keep it.",
            gamma=gamma,
        )
    elif outcome == "spared":
        yield say(
            "That is less than γ = {gamma:g}, but the split is kept because a split below it"
            " stays.",
            gamma=gamma,
        )


def _at_the_depth_limit(tree: GrownTree, report: SplitReport) -> Iterator[Message]:
    """Why it is a leaf. It says “these residuals”, as another Depth changes earlier trees too."""
    yield say(
        "This node is a leaf because it is at the maximum depth, {depth}.",
        depth=tree.params.max_depth,
    )
    if (best := report.winner) is None:
        return
    values = _rule_and_gain(tree, best)
    if tree.is_weak(best.gain):
        yield say(
            "A greater depth would not split these residuals: the best split, “{rule}”, gains"
            " {gain}, which is less than γ = {gamma:g}.",
            gamma=tree.params.gamma,
            **values,
        )
    else:
        yield say(
            "A greater depth would split these residuals on “{rule}”, gaining {gain}.", **values
        )


def _too_little_cover(tree: GrownTree, best: Candidate) -> list[Message]:
    values = _rule_and_gain(tree, best)
    if tree.is_weak(best.gain):
        why = say(
            "The best of them, “{rule}”, would gain {gain}, which is also less than γ = {gamma:g}.",
            gamma=tree.params.gamma,
            **values,
        )
    else:
        why = say(
            "“{rule}” would gain {gain}, but leaves one side a cover of {cover}, below"
            " {minimum:g}. Lower Min. cover to let it split.",
            cover=rounded_against(best.smaller_cover, tree.params.min_child_weight),
            minimum=tree.params.min_child_weight,
            **values,
        )
    return [say("Every split with a positive gain leaves one side below the minimum cover."), why]


def _nothing_to_gain(tree: GrownTree, node: int, report: SplitReport) -> Message:
    if tree.cases(node) == 1:
        return say("This node is a leaf because it has only one row.")
    if not report.tried:
        return say(
            "This node is a leaf because no threshold that the tree may use separates its rows."
        )
    if tree.params.reg_lambda or tree.params.reg_alpha:
        return sentences(NOTHING_TO_GAIN, say("Lowering λ or α may change that."))
    return NOTHING_TO_GAIN


def _replayed_reasons(tree: GrownTree, node: int, report: SplitReport) -> Iterator[Message]:
    """`reasons` for a trained model, whose file has no γ, depth limit or minimum cover to cite."""
    explain = _replayed_split if node in tree.rules else _replayed_leaf
    yield from explain(tree, node, report)
    best, allowed = report.best_ruled_out, report.passed_over or report.winner
    if best and best.gain > (allowed.gain if allowed else MIN_GAIN):
        yield say(
            "“{rule}” would gain {gain}, but leaves one side a cover of {cover}, less than any node"
            " of the model has.",
            cover=rounded_against(best.smaller_cover, tree.params.min_child_weight),
            **_rule_and_gain(tree, best),
        )


def _replayed_split(tree: GrownTree, node: int, report: SplitReport) -> Iterator[Message]:
    rule, gain = split_words(tree, node), _gain(tree, tree.nodes["gain"][node])
    if report.passed_over:
        yield say("The model split on “{rule}”, gaining {gain}.", rule=rule, gain=gain)
        yield say(
            "“{rule}” would gain {gain}, but XGBoost may not have tried it, because of column"
            " sampling, other bins or a constraint.",
            **_rule_and_gain(tree, report.passed_over),
        )
        return
    yield _gains_most(report, rule, gain)
    if report.tied:
        yield say("It ties with another split.")


def _replayed_leaf(tree: GrownTree, node: int, report: SplitReport) -> Iterator[Message]:
    depth, best = int(tree.nodes["depth"][node]), report.passed_over
    if depth == tree.params.max_depth:
        yield say(
            "This node is a leaf at depth {depth}, and no tree of the model goes deeper.",
            depth=depth,
        )
        if best:
            yield say("A split on “{rule}” would gain {gain} here.", **_rule_and_gain(tree, best))
    elif best:
        yield say(
            "This node is a leaf, though a split on “{rule}” would gain {gain}.",
            **_rule_and_gain(tree, best),
        )
        yield say(
            "The reason may be γ, a limit on leaves, column sampling or other bins; the model's"
            " file does not say."
        )
    elif report.best_ruled_out and report.best_ruled_out.gain > MIN_GAIN:
        yield say(
            "This node is a leaf. Every split with a positive gain would leave one side with"
            " little cover."
        )
    else:
        yield NOTHING_TO_GAIN


def _bottom_up(tree: GrownTree) -> list[int]:
    """The splits, in the order in which pruning tests them."""
    return sorted(tree.rules, key=lambda node: -tree.nodes["depth"][node])


def pruning_words(tree: GrownTree) -> Message:
    def splits(outcome: Pruning) -> list[Message]:
        nodes = (node for node in _bottom_up(tree) if tree.pruning(node) == outcome)
        return [split_words(tree, node) for node in nodes]

    gamma = tree.params.gamma
    if pruned := splits("pruned"):
        values = {"gamma": gamma, "rules": listed(pruned, MOST_NAMED)}
        if len(pruned) == len(tree.rules):
            removed = say("γ = {gamma:g} removes every split of this tree: {rules}.", **values)
        else:
            removed = say(
                "γ = {gamma:g} removes {removed:,} of this tree's {grown:,} splits: {rules}.",
                removed=len(pruned),
                grown=len(tree.rules),
                **values,
            )
    else:
        removed = say("γ = {gamma:g} removes no split from this tree.", gamma=gamma)
    if not (spared := splits("spared")):
        return removed
    kept = say(
        "Kept despite a gain below γ, because a split further down stays: {rules}.",
        rules=listed(spared, MOST_NAMED),
    )
    return sentences(removed, kept)


def pruning_table(tree: GrownTree) -> TextTable:
    rows: list[list[Cell]] = [
        [
            node,
            split_words(tree, node),
            tidied(tree.nodes["gain"][node]),
            tidied(tree.gain_over_gamma(node)),
            PRUNING_OUTCOMES[tree.pruning(node)],
        ]
        for node in _bottom_up(tree)
    ]
    return TextTable([say("Node"), say("Split"), say("Gain"), say("Gain − γ"), say("Result")], rows)
