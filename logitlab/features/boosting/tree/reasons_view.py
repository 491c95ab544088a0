"""Sentences on why a node splits, stays a leaf or is pruned, and which control changes that."""

from collections.abc import Iterator

from core.boosting.growing import MIN_GAIN
from logitlab.features.boosting.tree.growth import GrownTree, Pruning
from logitlab.features.boosting.tree.rules_view import rounded_against, rule_words, split_words
from logitlab.features.boosting.tree.split_report import Candidate, SplitReport
from logitlab.text import counts
from logitlab.text.lists import listed
from logitlab.text.message import Message, Phrase, say, sentences
from logitlab.text.numbers import exact, number
from logitlab.text.table import Cell, TextTable

MOST_NAMED = 3  # in a sentence; the table has them all
HISTOGRAM_PRUNING = say(
    "The histogram search never looks below a weak split, so no strong child can keep one. For"
    " that, set Split search to exact under More."
)
NOTHING_TO_GAIN = say(
    "There is nothing to gain: no split sorts its residuals better than leaving them together."
)
PRUNING_OUTCOMES: dict[Pruning, Message] = {
    "kept": say("kept"),
    "spared": say("kept by a strong child"),
    "pruned": say("pruned"),
}


def verdict(tree: GrownTree, node: int, report: SplitReport) -> Message:
    return sentences(*reasons(tree, node, report))


def reasons(tree: GrownTree, node: int, report: SplitReport) -> list[Message]:
    """Sentences on why the node is as it is. The first can stand alone, as a headline."""
    if tree.replayed:
        return _replayed_reasons(tree, node, report)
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
        return say("Of {candidates} with enough cover, “{rule}” gains most: {gain}.", **values)
    return say("Of {candidates}, “{rule}” gains most: {gain}.", **values)


def _why_it_won(tree: GrownTree, node: int, report: SplitReport) -> Iterator[Message]:
    yield _gains_most(report, split_words(tree, node), _gain(tree, tree.nodes["gain"][node]))
    if report.tied and node in tree.may_be_blank:
        yield say(
            "It ties with another, and the first one met wins: the search takes columns in order,"
            " and in a column with training blanks it starts from the lowest threshold."
        )
    elif report.tied:
        yield say(
            "It ties with another, and the first one met wins: the search takes columns in order"
            " and thresholds from high to low."
        )
    if node in tree.values_with_blanks:
        yield say(
            "Among the rows it grew on, this parts the blanks from the values. It is stored as a"
            " threshold, so another row whose value lies beyond that goes with the blanks."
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
            "That is less than γ = {gamma:g}, but pruning works upwards and a strong split below"
            " keeps it.",
            gamma=gamma,
        )


def _at_the_depth_limit(tree: GrownTree, report: SplitReport) -> Iterator[Message]:
    """Why it is a leaf. It says “these residuals”, as another Depth changes earlier trees too."""
    yield say(
        "It is a leaf because it lies at the depth limit, {depth}.", depth=tree.params.max_depth
    )
    if (best := report.winner) is None:
        return
    values = {"rule": rule_words(tree.schema, best.rule), "gain": _gain(tree, best.gain)}
    if tree.is_weak(best.gain):
        yield say(
            "One more level would not split these residuals: “{rule}” gains most, {gain}, which is"
            " less than γ = {gamma:g}.",
            gamma=tree.params.gamma,
            **values,
        )
    else:
        yield say(
            "One more level would split these residuals on “{rule}”, gaining {gain}.", **values
        )


def _too_little_cover(tree: GrownTree, best: Candidate) -> list[Message]:
    values = {"rule": rule_words(tree.schema, best.rule), "gain": _gain(tree, best.gain)}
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
    return [say("Minimum cover rules out every split that gains anything."), why]


def _nothing_to_gain(tree: GrownTree, node: int, report: SplitReport) -> Message:
    if tree.cases(node) == 1:
        return say("There is nothing to split: it holds a single row.")
    if not report.tried:
        return say(
            "There is nothing to split: no threshold that this tree may try lies between its rows."
        )
    if tree.params.reg_lambda or tree.params.reg_alpha:
        return sentences(NOTHING_TO_GAIN, say("Lowering λ or α may change that."))
    return NOTHING_TO_GAIN


def _replayed_reasons(tree: GrownTree, node: int, report: SplitReport) -> list[Message]:
    """`reasons` for a trained model, whose file has no γ, depth limit or minimum cover to cite."""
    said = list(
        _replayed_split(tree, node, report)
        if node in tree.rules
        else _replayed_leaf(tree, node, report)
    )
    best, allowed = report.best_ruled_out, report.passed_over or report.winner
    if best and best.gain > (allowed.gain if allowed else MIN_GAIN):
        said.append(
            say(
                "“{rule}” would gain {gain}, but leaves one side a cover of {cover}, less than any"
                " node of the model has.",
                cover=rounded_against(best.smaller_cover, tree.params.min_child_weight),
                **_rule_and_gain(tree, best),
            )
        )
    return said


def _rule_and_gain(tree: GrownTree, tried: Candidate) -> dict[str, Message | str]:
    return {"rule": rule_words(tree.schema, tried.rule), "gain": number(tried.gain)}


def _replayed_split(tree: GrownTree, node: int, report: SplitReport) -> Iterator[Message]:
    own: dict[str, Phrase] = {
        "rule": split_words(tree, node),
        "gain": number(tree.nodes["gain"][node]),
    }
    if report.passed_over:
        yield say("The model split on “{rule}”, gaining {gain}.", **own)
        yield say(
            "Recomputed, “{rule}” would gain {gain}. Column sampling, other bins or a constraint"
            " can keep a candidate from XGBoost, and the file does not say which did.",
            **_rule_and_gain(tree, report.passed_over),
        )
        return
    yield _gains_most(report, **own)
    if report.tied:
        yield say("It ties with another.")


def _replayed_leaf(tree: GrownTree, node: int, report: SplitReport) -> Iterator[Message]:
    depth, best = int(tree.nodes["depth"][node]), report.passed_over
    if depth == tree.params.max_depth:
        yield say(
            "It is a leaf at depth {depth}, and no tree of the model goes deeper.", depth=depth
        )
        if best:
            yield say("Recomputed, “{rule}” would gain {gain} here.", **_rule_and_gain(tree, best))
    elif best:
        yield say(
            "It is a leaf, though “{rule}” would gain {gain}, as recomputed.",
            **_rule_and_gain(tree, best),
        )
        yield say(
            "γ, a limit on leaves, column sampling or other bins can stop a split, and the file"
            " does not say which did."
        )
    elif report.best_ruled_out and report.best_ruled_out.gain > MIN_GAIN:
        yield say("It is a leaf, and every split that gains anything leaves one side little cover.")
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
