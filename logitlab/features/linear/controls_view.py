"""The penalty of the Logistic and Softmax pages: its sliders, and how it is described."""

from collections.abc import Iterator
from functools import partial

from core.linear.penalties import lambda_to_c
from logitlab.features.linear.model import LinearModel
from logitlab.features.linear.settings import DEGREE, LAM, MIX, STANDARDISE
from logitlab.kit import settings as S
from logitlab.kit.blocks import Words
from logitlab.kit.controls import (
    Bound,
    Control,
    Fold,
    Menu,
    NumberBox,
    Question,
    Several,
    all_usual,
    bind,
)
from logitlab.kit.study import Study
from logitlab.text.formula import formula
from logitlab.text.message import Message, say
from logitlab.text.numbers import number


def additions_fold(study: Study) -> Fold:
    return Fold(
        key="added_terms",
        label=say("Add terms"),
        help=say("An interaction of two features, or the square, log or spline of one."),
        content=partial(_addition_controls, study),
        setting=S.INTERACTIONS,
    )


def _addition_controls(study: Study) -> Iterator[Control]:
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
            then=partial(_interaction_partner_menu, names, pairs),
        )
    if numbers := [feature.name for feature in features if not feature.levels]:
        for each in (S.SQUARES, S.LOGS, S.SPLINES):
            yield Several(bind(each, study.settings.names(each)), numbers)


def _interaction_partner_menu(
    names: list[str], pairs: tuple[str, ...], first: str
) -> Iterator[Control]:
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


def model_sliders(study: Study) -> Iterator[Control]:
    yield from all_usual(study.settings, (LAM, MIX, DEGREE, STANDARDISE))
    yield additions_fold(study)
    yield Fold(
        key="more",
        label=say("Set λ by C"),
        help=say("Set the penalty as scikit-learn's C."),
        content=lambda: [_c_box(study)],
        setting=LAM,
    )


def _c_box(study: Study) -> NumberBox:
    rows, lam = study.data.training_cases, study.settings[LAM]
    bound = Bound(
        key="c",
        label="C = 1/(mλ)",
        help=say("Smaller C is a stronger penalty."),
        value=float(f"{1 / (rows * lam):.10g}") if lam > 1e-30 else None,
        changes=lambda c: {LAM: min(LAM.high, 1 / (rows * c)) if c else 0.0},
    )
    return NumberBox(bound, low=0.0, high=None, step=0.01, if_empty="∞", digits=6)


def _two_conventions(lam: float, rows: int) -> list[Words]:
    """The same C for scikit-learn, from our λ and from that of a textbook."""
    values = {"rows": rows, "lam": number(lam), "c": number(lambda_to_c(lam, rows))}
    mean = formula("C = 1 / (mλ) = 1 / ({rows:,} × {lam}) = {c}", **values)
    summed = formula("C = 1 / λ = 1 / {summed} = {c}", summed=number(lam * rows), **values)
    return [
        Words(
            say(
                "For the mean loss of m = {rows:,} rows, as here: {formula}",
                rows=rows,
                formula=mean,
            ),
            "formula",
        ),
        Words(
            say("For a summed loss, whose λ is m times ours: {formula}", formula=summed), "formula"
        ),
    ]


def penalty_words(model: LinearModel, rows: int) -> list[Words]:
    lam = model.options.lam
    if model.remedy == "firth":
        return [
            Words(
                say(
                    "λ = 0, but Firth's method adds a penalty of its own, which no C in"
                    " scikit-learn gives."
                )
            )
        ]
    if not lam:
        return [Words(say("There is no penalty: λ = 0, which is C = ∞ in scikit-learn."))]
    return _two_conventions(lam, rows)
