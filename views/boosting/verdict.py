"""Why a node splits as it does, or why it does not, and which control changes that."""

from collections.abc import Iterator

from analysis.boosting.splits import SplitReport
from analysis.boosting.tree import NamedTree
from core.boosting.growing import MIN_GAIN
from text.counts import counted
from text.numbers import exact


def verdict(tree: NamedTree, node: int, report: SplitReport) -> str:
    if not tree.tree.survives(node):
        return " ".join(_why_gone(tree, node, report))
    if node in tree.rules:
        return " ".join([*_why_it_won(tree, node, report), *_pruning(tree, node)])
    if tree.nodes["depth"][node] == tree.params.max_depth:
        return " ".join(_at_the_depth_limit(tree, report))
    return _why_no_split(tree, node, report)


def _why_gone(tree: NamedTree, node: int, report: SplitReport) -> Iterator[str]:
    leaf = next(above for above in tree.tree.lineage(node) if tree.is_leaf(above))
    yield (
        f"This node is not in the finished tree: γ = {tree.params.gamma:g} pruned the split"
        f" “{tree.rules[leaf].text}” above it, so its rows end in leaf {leaf}."
    )
    if node in tree.rules:
        yield from _why_it_won(tree, node, report)
        yield from _pruning(tree, node)


def _why_it_won(tree: NamedTree, node: int, report: SplitReport) -> Iterator[str]:
    rule, gain = tree.rules[node].text, exact(tree.nodes["gain"][node])
    candidates = counted(report.tried - report.ruled_out, "candidate")
    if report.ruled_out:
        yield f"Of {candidates} with enough cover, “{rule}” gains most: {gain}."
    else:
        yield f"Of {candidates}, “{rule}” gains most: {gain}."
    if report.tied and tree.has_blanks[node]:
        yield (
            "It ties with another, and the first one met wins: the search takes columns in order,"
            " and in a column with training blanks it starts from the lowest threshold."
        )
    elif report.tied:
        yield (
            "It ties with another, and the first one met wins: the search takes columns in order"
            " and thresholds from high to low."
        )
    if node in tree.with_blanks:
        yield (
            "Among the rows it grew on, this parts the blanks from the values. It is stored as a"
            " threshold, so another row whose value lies beyond that goes with the blanks."
        )


def _pruning(tree: NamedTree, node: int) -> Iterator[str]:
    gamma = tree.params.gamma
    if tree.is_pruned(node):
        yield f"That is less than γ = {gamma:g}, so the split was pruned. Lower γ to keep it."
    elif tree.is_spared(node):
        yield (
            f"That is less than γ = {gamma:g}, but pruning works upwards and a strong split below"
            " keeps it."
        )


def _at_the_depth_limit(tree: NamedTree, report: SplitReport) -> Iterator[str]:
    """It speaks of these residuals, because another Depth would change the earlier trees too."""
    yield f"It is a leaf because it lies at the depth limit, {tree.params.max_depth}."
    if report.winner is None or report.best_allowed is None:
        return
    gain = exact(report.best_allowed)
    if tree.is_weak(report.best_allowed):
        yield (
            f"One more level would not split these residuals: “{report.winner}” gains most, {gain},"
            f" which is less than γ = {tree.params.gamma:g}."
        )
    else:
        yield f"One more level would split these residuals on “{report.winner}”, gaining {gain}."


def _why_no_split(tree: NamedTree, node: int, report: SplitReport) -> str:
    params, refused = tree.params, report.best_ruled_out
    if refused and refused.gain > MIN_GAIN:
        if tree.is_weak(refused.gain):
            return (
                f"Minimum cover rules out every split that gains anything. The best of them,"
                f" “{refused.rule}”, would gain {exact(refused.gain)}, which is also less than"
                f" γ = {params.gamma:g}."
            )
        return (
            f"Minimum cover rules out every split that gains anything: “{refused.rule}” would gain"
            f" {exact(refused.gain)}, but leaves one side a cover of"
            f" {exact(refused.smaller_cover)}, below {params.min_child_weight:g}. Lower Min. cover"
            " to let it split."
        )
    if tree.nodes["rows"][node] == 1:
        return "There is nothing to split: it holds a single row."
    if not report.tried:
        return (
            "There is nothing to split: no threshold that this tree may try lies between its rows."
        )
    if params.reg_lambda or params.reg_alpha:
        return (
            "There is nothing to gain: no split sorts its residuals better than leaving them"
            " together. Lowering λ or α may change that."
        )
    return (
        "There is nothing to gain: no split sorts its residuals better than leaving them together."
    )
