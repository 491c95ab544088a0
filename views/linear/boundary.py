"""Where a linear model's boundary lies, in words."""

from analysis.common.surface import Plane
from analysis.linear.boundary import Boundary, boundary_in
from analysis.linear.model import LinearModel
from text.formula import formula, weighted_sum
from text.lists import quoted
from text.message import Message, say, say_count
from text.numbers import number

MOST_TERMS = 5  # it is a headline; the formula has them all


def boundary_sentence(model: LinearModel, plane: Plane, threshold: float) -> Message:
    found = boundary_in(plane, model, threshold)
    if found.only_class is None and plane.others:
        return say("Boundary: {equation}, with the other features held.", equation=_equation(found))
    if found.only_class is None:
        return say("Boundary: {equation}.", equation=_equation(found))
    label = quoted(plane.classes[found.only_class])
    if not found.terms:
        return say(
            "There is no boundary, because the axes have no weight: every prediction in this"
            " picture is {label}.",
            label=label,
        )
    equation = _equation(found)
    return say(
        "Boundary: {equation}. No point of this picture lies across it, so every prediction here"
        " is {label}.",
        equation=equation,
        label=label,
    )


def _equation(found: Boundary) -> Message:
    sides = {"terms": weighted_sum(found.terms[:MOST_TERMS]), "constant": number(found.constant)}
    if len(found.terms) <= MOST_TERMS:
        return formula("{terms} = {constant}", **sides)
    more = say_count("{count:,} more term", "{count:,} more terms", len(found.terms) - MOST_TERMS)
    return formula("{terms} + … ({more}) = {constant}", more=more, **sides)
