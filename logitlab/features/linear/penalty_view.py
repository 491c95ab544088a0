"""The sliders of the Logistic and Softmax pages, and the sentences that convert λ to C."""

from collections.abc import Iterator

from core.linear.penalties import lambda_to_c
from logitlab.features.linear.model import LinearModel
from logitlab.features.linear.settings import DEGREE, LAM, MIX, STANDARDISE
from logitlab.features.linear.terms_view import additions_fold
from logitlab.kit.blocks import Words
from logitlab.kit.controls import Bound, Control, Fold, NumberBox, all_usual
from logitlab.kit.study import Study
from logitlab.text.formula import formula
from logitlab.text.message import say
from logitlab.text.numbers import number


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


def penalty_words(model: LinearModel, rows: int) -> list[Words]:
    """How the model's λ converts to scikit-learn's C, for a mean loss and for a summed one."""
    lam = model.options.lam
    if model.remedy == "firth":
        text = say(
            "λ = 0, but Firth's method adds a penalty of its own, which no C in scikit-learn gives."
        )
        return [Words(text)]
    if not lam:
        return [Words(say("There is no penalty: λ = 0, which is C = ∞ in scikit-learn."))]
    values = {"rows": rows, "lam": number(lam), "c": number(lambda_to_c(lam, rows))}
    mean = formula("C = 1 / (mλ) = 1 / ({rows:,} × {lam}) = {c}", **values)
    summed = formula("C = 1 / λ = 1 / {summed} = {c}", summed=number(lam * rows), **values)
    lines = [
        say(
            "scikit-learn states the penalty as C. With m = {rows:,} rows, {formula}",
            rows=rows,
            formula=mean,
        ),
        say(
            "Books that sum the loss, where we average it, have a λ that is m times larger:"
            " {formula}",
            formula=summed,
        ),
    ]
    return [Words(each, "formula") for each in lines]
