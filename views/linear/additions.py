"""The folded control that adds terms to a linear model, and removes them."""

from collections.abc import Iterator
from functools import partial

from analysis import settings as S
from analysis.study import Study
from text.message import Message, say
from views.controls import Bound, Control, Fold, Menu, Question, Several, bind


def additions_fold(study: Study) -> Fold:
    return Fold(
        key="added_terms",
        label=say("Add terms"),
        help=say("An interaction of two features, or the square, log or spline of one."),
        content=partial(_controls, study),
        setting=S.INTERACTIONS,
    )


def _controls(study: Study) -> Iterator[Control]:
    features = [each for each in study.whole.features if each.name not in study.noise_features]
    names = [feature.name for feature in features]
    if pairs := study.settings.names(S.INTERACTIONS):
        yield Several(bind(S.INTERACTIONS, pairs), pairs)
    if len(names) > 1:
        yield Question(
            key="interaction_of",
            label=say("Interaction of"),
            help=S.INTERACTIONS.help,
            options=names,
            then=partial(_partner, names, pairs),
        )
    if numbers := [feature.name for feature in features if not feature.levels]:
        for each in (S.SQUARES, S.LOGS, S.SPLINES):
            yield Several(bind(each, study.settings.names(each)), numbers)


def _partner(names: list[str], pairs: tuple[str, ...], first: str) -> Iterator[Control]:
    free = [
        name
        for name in names
        if name != first and f"{first}*{name}" not in pairs and f"{name}*{first}" not in pairs
    ]
    bound = Bound(
        key="interaction_with",
        label=say("With"),
        help=say("Choosing the second feature adds the interaction."),
        value=None,
        changes=lambda second: {S.INTERACTIONS: (*pairs, f"{first}*{second}")} if second else {},
    )
    yield Menu(bound, free, placeholder=say("Choose a feature"), may_be_empty=True)


def ignored_additions(study: Study) -> list[Message]:
    """For a lesson that fits a small model of its own."""
    if not study.settings.overridden(S.ADDITIONS):
        return []
    return [say("This picture leaves out the terms that you added.")]
