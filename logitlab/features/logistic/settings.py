"""Settings of the Logistic page's own tabs."""

from logitlab.kit import settings as S
from logitlab.kit.setting_types import HUGE, Choice, Names, Number, Refers, Text
from logitlab.text.message import say, say_as

OUTLIER = Number[float](
    "outlier",
    label=say("Outlier's distance"),
    default=0.0,
    help=say(
        "Adds correctly classified outliers, at this many times the data's range beyond it; 0 adds"
        " none."
    ),
    low=0.0,
    high=5.0,
    step=0.25,
)
SIGMOID_PART = Choice(
    "sigmoid_part",
    label=say("Part"),
    default="line",
    help=say("From classes to a probability, and from there to odds and the logit."),
    options={
        "classes": say("0 and 1"),
        "line": say("A straight line"),
        "reading": say("Reading h"),
        "odds": say("Odds and logit"),
        "logit": "logit p = θᵀx",
    },
    side_by_side=True,
)
COST_PART = Choice(
    "cost_part",
    label=say("Part"),
    default="data",
    help=say("The cost on this data, or a step in deriving it."),
    options={
        "data": say("On this data"),
        "minima": say("Two minima"),
        "row": say("One row's cost"),
        "likelihood": say("Likelihood"),
        "gradient": say("Gradient"),
    },
    side_by_side=True,
)
PROBABILITY = Number[float](
    "probability",
    label=say("Probability of class 1"),
    default=0.7,
    help=say("Any probability, to follow through the arithmetic."),
    low=0.01,
    high=0.99,
    step=0.01,
)
LOG_ODDS = Number[float](
    "log_odds",
    label=say("Log-odds z = θᵀx"),
    default=-1.0,
    help=say("What goes into the sigmoid for one row."),
    low=-6.0,
    high=6.0,
    step=0.1,
)
ACTUAL = Choice(
    "actual",
    label=say("The row's class"),
    default="1",
    help=say("What the row turns out to be."),
    options={"0": "y = 0", "1": "y = 1"},
    side_by_side=True,
)
THETA = Number[float](
    "theta",
    label=say("θ"),
    default=-1.0,
    help=say("The one parameter of h = σ(θx), on the example's eight rows."),
    low=-2.0,
    high=4.0,
    step=0.05,
)
ODDS_SOURCE = Choice(
    "odds_source",
    label=say("Coefficient"),
    default="fitted",
    help=say("Take a coefficient from the model, or type one."),
    options={"fitted": say("Fitted"), "typed": say("Typed")},
    side_by_side=True,
)
TERM = Text(
    "term",
    label=say("Predictor"),
    default=None,
    help=say("The predictor whose odds ratio is shown."),
    refers=Refers.TERM,
)
COEFFICIENT = Number[float](
    "coefficient",
    label=say("Coefficient θ"),
    default=0.8,
    help=say("The change in log-odds for one more unit."),
    low=-100.0,
    high=100.0,
    step=0.1,
)
ODDS_STEP = Number[float | None](
    "odds_step",
    label=say_as("amount", "Step"),
    default=None,
    help=say("By how many units the predictor changes: 10 for “per 10 years”."),
    low=-HUGE,
    high=HUGE,
    step=1.0,
    reset_by=(TERM, ODDS_SOURCE),
)
ODDS_AT = Names(
    "odds_at",
    label=say("Baseline values"),
    default=(),
    help=say(
        "COLUMN=VALUE: with added terms, an odds ratio depends on these values. The default is the"
        " training median, or the most common category."
    ),
    refers=Refers.COLUMN_VALUE,
    reset_by=(S.CATEGORICAL, S.NUMERIC),
)
START = Number[float | None](
    "start",
    label=say("Starting probability"),
    default=None,
    help=say("The probability before the change. The default is the observed rate."),
    low=0.001,
    high=0.999,
    step=0.01,
    reset_by=(S.CUT, S.TOGETHER, S.TRIALS, S.POSITIVE, TERM),
    per_target=True,
)
