"""Settings that the linear models' pages share: the penalty, descent, θ by hand and odds ratios."""

from logitlab.kit import settings as S
from logitlab.kit.setting_types import HUGE, Choice, Flag, Names, Number, Refers, decades
from logitlab.kit.settings import ADDITIONS
from logitlab.text.message import Message, say

LAM = Number[float](
    "lam",
    label=say("Penalty λ"),
    default=0.0,
    help=say("How hard coefficients are pulled towards zero; 0 is no penalty."),
    low=0.0,
    high=1e6,
    step=0.001,
    stops=(0.0, *decades(-4, 1)),
    on_samples={
        "blobs": 0.001,
        "iris": 0.01,
        "wine": 0.01,
        "penguins": 0.01,
        "breast_cancer": 0.01,
    },
)
MIX = Number[float](
    "mix",
    label=say("Lasso share"),
    default=0.0,
    help=say(
        "0 is ridge, 1 is lasso, and between them lies the elastic net. It acts when λ is above 0."
    ),
    low=0.0,
    high=1.0,
    step=0.05,
    needs=LAM,
)
DEGREE = Number[int](
    "degree",
    label=say("Polynomial degree"),
    default=1,
    help=say("Adds powers and products of the numeric predictors, which let the boundary bend."),
    low=1,
    high=6,
    step=1,
)
STANDARDISE = Flag(
    "standardise",
    label=say("Standardise"),
    default=True,
    help=say(
        "Scales every term to mean 0 and standard deviation 1 for the penalty and for gradient"
        " descent. Coefficients are still reported in the file's units."
    ),
)
LINEAR = (LAM, MIX, DEGREE, STANDARDISE, *ADDITIONS)

RATE = Number[float](
    "rate",
    label=say("Learning rate α"),
    default=0.5,
    help=say("How far each step of gradient descent goes."),
    low=1e-5,
    high=100.0,
    step=0.01,
    stops=decades(-5, 2),
)
ITERATIONS = Number[int](
    "iterations",
    label=say("Iterations"),
    default=500,
    help=say("How many steps of gradient descent to take."),
    low=10,
    high=5000,
    step=10,
)
STEP = Number[int | None](
    "step",
    label=say("Descent step"),
    default=None,
    help=say("Shows the model after this many steps of gradient descent."),
    low=0,
    high=5000,
    step=1,
    reset_by=(RATE, ITERATIONS, *LINEAR, S.BALANCE),
)
VIEW = Choice(
    "view",
    label=say("View"),
    default="flat",
    help=say("In 3-D, height is the probability."),
    options={"flat": say("Flat"), "3d": "3-D"},
    side_by_side=True,
)


def _theta(key: str, label: Message, help: Message, on_line: float) -> Number[float]:
    return Number(
        key,
        label=label,
        default=0.0,
        help=help,
        low=-HUGE,
        high=HUGE,
        step=0.1,
        on_samples={"line": on_line},
        per_target=True,
    )


THETAS = (
    _theta("theta0", say("θ₀"), say("The intercept: it slides the boundary."), -2.0),
    _theta(
        "theta1", say("θ₁"), say("The coefficient of the predictor on the horizontal axis."), 1.0
    ),
    _theta("theta2", say("θ₂"), say("The coefficient of the predictor on the vertical axis."), 0.5),
)
LEVELS = Names(
    "levels",
    label=say("Category"),
    default=(),
    help=say(
        "COLUMN=CATEGORY: the category to compare with all the others, where a simplified model"
        " gives the column one coefficient."
    ),
    refers=Refers.COLUMN_VALUE,
)
PER = Choice(
    "per",
    label=say("Odds ratios per"),
    default="round",
    help=say(
        "The increase in a numeric predictor that its odds ratio refers to. A round amount is one"
        " such as 10 years."
    ),
    options={"round": say("round amount"), "unit": say("unit"), "sd": say("standard deviation")},
)
