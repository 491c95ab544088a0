"""A tree's rules, answers and routes in words."""

import numpy as np

from logitlab.features.boosting.tree.named_tree import Answer, NamedTree, Rule
from logitlab.text.lists import joined, listed
from logitlab.text.message import NOTHING, Message, say, strung, verbatim, with_minus
from logitlab.text.numbers import number, tidied, with_unit

LEVELS_NAMED = 4
ANSWERS: dict[Answer, Message] = {
    "yes": say("yes"),
    "no": say("no"),
    "yes or blank": say("yes, or missing"),
    "no or blank": say("no, or missing"),
}


def rule_words(rule: Rule) -> Message:
    name = rule.feature.name
    if rule.kind == "blank":
        return say("{feature} is missing", feature=name)
    if len(rule.levels) > 1:
        return say("{feature} is one of {levels}", feature=name, levels=_levels(rule))
    if rule.levels:
        return say("{feature} is {level}", feature=name, level=_levels(rule))
    below = verbatim("{feature} < {threshold}", feature=name, threshold=_threshold(rule))
    if rule.exception is None:
        return below
    value = number(rule.exception, 7)
    if rule.kind == "equal":
        return verbatim("{feature} = {value}", feature=name, value=value)
    if rule.exception < rule.threshold:
        return say("{rule}, but not {value}", rule=below, value=value)
    return say("{rule}, or is {value}", rule=below, value=value)


def level_tick(rule: Rule) -> Message:
    """The rule without its feature's name, for a chart that already names it."""
    if len(rule.levels) > 1:
        return say("is one of {levels}", levels=_levels(rule))
    return say("is {level}", level=_levels(rule)) if rule.levels else say("is missing")


def rest_of_levels(rule: Rule) -> Message:
    """For a rule that ends in “and 7 more”, the rule and those seven levels. Otherwise nothing."""
    if len(rule.levels) <= LEVELS_NAMED:
        return NOTHING
    rest = [rule.level_names[each] for each in rule.levels[LEVELS_NAMED - 1 :]]
    return verbatim("{rule}: {rest}", rule=rule_words(rule), rest=listed(rest, len(rest)))


def split_words(tree: NamedTree, node: int) -> Message:
    return rule_words(tree.rules[node])


def answer_words(tree: NamedTree, node: int) -> Message:
    if not node:
        return NOTHING
    if (answer := tree.answer(node)) != "yes or beyond":
        return ANSWERS[answer]
    rule = tree.rules[tree.parent(node)]
    if rule.level is not None:
        level = rule.level_names[rule.level]
        if rule.yes_is_left:
            return say("yes, or not {level}", level=level)
        return say("yes, or {level}", level=level)
    if rule.yes_is_left:
        return say("yes, or < {threshold}", threshold=_threshold(rule))
    return say("yes, or ≥ {threshold}", threshold=_threshold(rule))


def route_to(tree: NamedTree, node: int) -> Message:
    steps = (
        say(
            "{rule}? {answer}",
            rule=split_words(tree, tree.parent(each)),
            answer=answer_words(tree, each),
        )
        for each in tree.tree.lineage(node)[1:]
    )
    return strung(" → ", steps) or say("all rows")


def path_sentence(tree: NamedTree, round_index: int, leaf: int) -> Message:
    route = route_to(tree, leaf)
    return say("This row's path through tree {round}: {route}.", round=round_index + 1, route=route)


def node_label(tree: NamedTree, node: int) -> Message:
    what = split_words(tree, node) if node in tree.rules else say("leaf")
    if tree.is_pruned(node) or not tree.tree.survives(node):
        return say("{node}: {what} (pruned)", node=node, what=what)
    return verbatim("{node}: {what}", node=node, what=what)


def rounded(value: float, digits: int = 4) -> str:
    return number(tidied(value), digits)


def rounded_against(value: float, limit: float) -> str:
    """The value, with as many digits as it takes to show on which side of the limit it lies."""

    def side(figure: float) -> float:
        return float(np.sign(round(figure - limit, 9)))

    enough = (digits for digits in range(4, 9) if side(float(f"{value:.{digits}g}")) == side(value))
    return rounded(value, next(enough, 9))


def _levels(rule: Rule) -> Message:
    return joined((rule.level_names[each] for each in rule.levels), LEVELS_NAMED)


def _threshold(rule: Rule) -> str:
    feature, threshold = rule.feature, rule.threshold
    if feature.is_date:  # the first day, or minute, that is not below it
        per_day = 1440 if feature.has_time else 1
        return feature.written(np.ceil(threshold * per_day) / per_day)
    shortest = np.format_float_positional(np.float32(threshold), 7, fractional=False, trim="-")
    return with_unit(
        with_minus(shortest if len(shortest) < 14 else f"{threshold:.7g}"), feature.unit
    )
