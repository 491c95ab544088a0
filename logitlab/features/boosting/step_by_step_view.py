"""The words and tables for each step of one round of boosting, as it is taught."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core.arrays import Floats
from logitlab.features.boosting.training import cost_curves
from logitlab.features.boosting.training_view import (
    residual_formula,
    stop_reason_with_remarks,
    weight_meaning,
)
from logitlab.features.boosting.tree.growth import Growth, Residuals, after_round
from logitlab.features.boosting.tree.node_view import (
    candidates_table,
    output_formula,
    residuals_table,
    root_arithmetic,
    rows_table,
    similarity_formula,
    weight_column,
)
from logitlab.features.boosting.tree.reasons_view import (
    HISTOGRAM_PRUNING,
    pruning_table,
    pruning_words,
    reasons,
)
from logitlab.features.boosting.tree.rules_view import rounded, route_to, rule_words, split_words
from logitlab.features.boosting.tree.split_report import GainCurve, split_report
from logitlab.kit.blocks import Block, Folded, Words
from logitlab.text import counts
from logitlab.text.formula import formula
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, say_count, sentences
from logitlab.text.numbers import number, tidied
from logitlab.text.table import Cell, TextTable

NO_SPLIT = say("The root has no split with a gain and enough cover, so the tree is a single leaf.")
AS_A_LEAF = say(
    "This starting value is often drawn as a single leaf. Each tree adds a correction to it, and"
    " only the corrections are multiplied by the learning rate η."
)
SHRUNK_SUM = say("T is Σr moved α towards 0.")
FIVE_STEPS = TextTable(
    [say("Step"), say("Boosting at a glance")],
    [
        [1, say("Start with the first leaf: one probability for every row.")],
        [2, say("Find each row's residual.")],
        [3, say("Grow a tree on the residuals, and prune it.")],
        [4, say("Add η × each leaf's output, to get new probabilities.")],
        [5, say("Repeat from step 2, until it is time to stop.")],
    ],
)


@dataclass(frozen=True, kw_only=True)
class Step:
    lead: Message  # above the picture
    more: Message = NOTHING  # below it
    table: TextTable
    further: Sequence[Block] = ()  # below that
    bars: bool = True  # False before residuals have been introduced
    after: Residuals | None = None  # drawn in place of the rows as the round found them
    earlier_p: Floats | None = None
    curves: Sequence[GainCurve] = ()


def _start(growth: Growth, rows: Residuals) -> Step:
    model, label = growth.run.model, quoted(growth.run.data.titles[growth.label])
    first = {
        "label": label,
        "p": number(model.first_probability(growth.label)),
        "z": number(model.ensemble.first_leaf[growth.output]),
    }
    if growth.round_index:
        text = say_count(
            "Round {round} starts from the first leaf plus {count:,} earlier tree, so each row has"
            " its own probability p of {label}.",
            "Round {round} starts from the first leaf plus {count:,} earlier trees, so each row"
            " has its own probability p of {label}.",
            growth.round_index,
            round=growth.round_index + 1,
            label=label,
        )
    elif model.several_classes:
        text = say(
            "Before any tree, every row gets the same probability of {label}: p = {p}, a logit of"
            " {z}.",
            **first,
        )
    else:
        text = say(
            "Before any tree, every row gets the same probability of {label}: p = {p}, a log-odds"
            " of {z}.",
            **first,
        )
    scale = say("Logit") if model.several_classes else say("Log-odds")
    more = NOTHING if growth.round_index else AS_A_LEAF
    table = rows_table(rows, {scale: rows.log_odds})
    overview = Folded(say("The five steps"), [FIVE_STEPS])
    return Step(lead=text, more=more, table=table, further=[overview], bars=False)


def _residuals(growth: Growth, rows: Residuals) -> Step:
    label = quoted(growth.run.data.titles[growth.label])
    lead = say(
        "A residual measures how far the predicted probability p is from the actual value y:"
        " {formula}, where y is 1 for {label} and 0 otherwise.",
        label=label,
        formula=residual_formula(growth.run),
    )
    use = say("The tree is grown on these residuals, not on the labels.")
    return Step(
        lead=lead, more=sentences(weight_meaning(growth.run), use), table=residuals_table(rows)
    )


def _root(growth: Growth, rows: Residuals) -> Step:
    params = growth.tree.params
    similarity = rounded(growth.tree.similarity(0))
    if params.subsample < 1:
        lead = say(
            "The residuals of the {rows} drawn for this tree start in one node, whose similarity"
            " is {similarity}.",
            rows=counts.rows(rows.node_cases),
            similarity=similarity,
        )
    else:
        lead = say(
            "All residuals start in one node, whose similarity is {similarity}.",
            similarity=similarity,
        )
    score = say(
        "The similarity is {formula}: large when the residuals have the same sign, and near 0 when"
        " they cancel.",
        formula=similarity_formula(params),
    )
    more = sentences(score, SHRUNK_SUM if params.reg_alpha else NOTHING)
    return Step(lead=lead, more=more, table=root_arithmetic(growth, rows))


def _gain(growth: Growth, _: Residuals) -> Step:
    fit, tree, report = growth.run.fit, growth.tree, split_report(growth, 0)
    drawn = NOTHING
    if fit.params.colsample_bytree < 1:
        drawn = say(
            "This tree uses a sample of {drawn:,} of {columns}.",
            drawn=len(growth.inputs.features),
            columns=counts.columns(fit.columns),
        )
    if fit.method == "hist":
        search = say("The tree's columns are cut into bins, and every bin edge is tried.")
    else:
        search = say("Every threshold in the tree's columns is tried.")
    lead, remarks = NO_SPLIT, reasons(tree, 0, report)
    worked = formula(
        "{gain} = {yes} + {no} − {root}",
        gain=say("Gain"),
        yes=say("Similarity of “yes”"),
        no=say("Similarity of “no”"),
        root=say("Similarity of the root"),
    )
    if best := report.winner:
        del remarks[0]  # the lead says the same
        lead = say(
            "The best split of the root is “{rule}”, with a gain of {gain}.",
            rule=rule_words(best.rule),
            gain=number(best.gain),
        )
        yes, no, root = map(rounded, (best.yes_similarity, best.no_similarity, tree.similarity(0)))
        worked = formula(
            "{rule} = {yes} + {no} − {root} = {gain}",
            rule=worked,
            yes=yes,
            no=no,
            root=root,
            gain=rounded(best.gain),
        )
    return Step(
        lead=lead,
        more=sentences(drawn, search, *remarks),
        table=candidates_table(report),
        further=[Words(worked, "formula")],
        curves=report.curves[:2],
    )


def _growth(growth: Growth, _: Residuals) -> Step:
    tree, params = growth.tree, growth.tree.params
    values = {"depth": params.max_depth, "splits": counts.splits(len(tree.rules))}
    if not tree.rules:
        text = NO_SPLIT
    elif growth.run.fit.method == "hist" and params.gamma:
        text = say(
            "The same search is repeated in each new node, down to depth {depth}, but not below a"
            " split that gains less than γ = {gamma:g}: that gives {splits}.",
            gamma=params.gamma,
            **values,
        )
    else:
        text = say(
            "The same search is repeated in each new node, down to depth {depth} or until no split"
            " with enough cover gains anything: that gives {splits}.",
            **values,
        )

    def cells(node: int) -> list[Cell]:
        own: list[Cell] = [node, route_to(tree, node), tidied(tree.similarity(node))]
        if node in tree.rules:
            return [*own, split_words(tree, node), tidied(tree.nodes["gain"][node])]
        return [*own, "", ""]

    header = [
        say("Node"),
        say("Path from the root"),
        say("Similarity"),
        say("Best split"),
        say("Gain"),
    ]
    return Step(lead=text, table=TextTable(header, list(map(cells, tree.in_order()))))


def _pruning(growth: Growth, _: Residuals) -> Step:
    tree = growth.tree
    lead = say(
        "Pruning works from the bottom up: a split with only leaves below it is removed if its"
        " gain is less than γ."
    )
    more = pruning_words(tree)
    if growth.run.fit.method == "hist" and any(map(tree.is_pruned, tree.rules)):
        more = sentences(more, HISTOGRAM_PRUNING)
    return Step(lead=lead, more=more, table=pruning_table(tree))


def _outputs(growth: Growth, _: Residuals) -> Step:
    tree = growth.tree
    if growth.run.model.several_classes:
        lead = say("Each leaf's output is a change in logit, not in probability.")
    else:
        lead = say("Each leaf's output is a change in log-odds, not in probability.")
    parts = [say("The output is {formula}.", formula=output_formula(tree.params))]
    if tree.params.reg_alpha:
        parts.append(SHRUNK_SUM)
    if tree.lacks_cover(0):
        parts.append(say("This one is 0 instead, because its cover is below the minimum."))
    parts.append(
        say(
            "It is then multiplied by the learning rate, η = {rate:g}.",
            rate=tree.params.learning_rate,
        )
    )
    lines: list[list[Cell]] = [
        [
            node,
            route_to(tree, node),
            *(tidied(tree.nodes[field][node]) for field in ("residual_sum", "cover", "output")),
            tidied(tree.added(node)),
        ]
        for node in filter(tree.is_leaf, tree.in_order())
    ]
    header: list[Phrase] = [
        say("Node"),
        say("Path from the root"),
        "Σr",
        say("Cover"),
        say("Output"),
        say("η × output"),
    ]
    return Step(lead=lead, more=sentences(*parts), table=TextTable(header, lines))


def _update(growth: Growth, rows: Residuals) -> Step:
    after = after_round(growth, rows)
    if growth.run.model.several_classes:
        old, new = say("Old logit"), say("New logit")
        text = say(
            "Each row adds η × the output of its leaf to its logit; softmax, over every class's"
            " new logit, turns that into its new probability."
        )
    else:
        old, new = say("Old log-odds"), say("New log-odds")
        text = say(
            "Each row adds η × the output of its leaf to its log-odds; the sigmoid turns that into"
            " its new probability."
        )
    columns = {
        old: rows.log_odds,
        say("η × output"): after.log_odds - rows.log_odds,
        new: after.log_odds,
        say("New p"): after.p,
    }
    return Step(lead=text, table=rows_table(rows, columns), after=after, earlier_p=rows.p)


def _next(growth: Growth, rows: Residuals) -> Step:
    fit, done, after = growth.run.fit, growth.round_index + 1, after_round(growth, rows)
    costs = cost_curves(growth.run, with_folds=False)["training"]
    lead = say(
        "This round took the training log loss from {before} to {after}.",
        before=number(costs[done - 1]),
        after=number(costs[done]),
    )
    if done < fit.rounds:
        ending = say("Round {round} starts from the new residuals.", round=done + 1)
    else:
        ending = sentences(say("This was the last round."), stop_reason_with_remarks(growth.run))
    columns = {say("Old residual"): rows.residual, say("New residual"): after.residual}
    table = rows_table(after, weight_column(rows) | columns)
    return Step(lead=lead, more=ending, table=table, after=after)


# By the values of the `walk` setting.
STEPS: dict[str, Callable[[Growth, Residuals], Step]] = {
    "start": _start,
    "residuals": _residuals,
    "root": _root,
    "gain": _gain,
    "growth": _growth,
    "pruning": _pruning,
    "outputs": _outputs,
    "update": _update,
    "next": _next,
}
