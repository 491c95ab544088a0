"""Settings of linear models and their paths."""

from analysis.settings.kinds import HUGE, Choice, Flag, Names, Number, Text, decades
from text.message import say, say_as

LAM = Number[float](
    "lam",
    label=say("Penalty λ"),
    default=0.0,
    help=say("How hard coefficients are pulled towards zero; 0 is no penalty."),
    low=0.0,
    high=1e6,
    step=0.001,
    stops=(0.0, *decades(-4, 1)),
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
)
DEGREE = Number[int](
    "degree",
    label=say("Polynomial degree"),
    default=1,
    help=say("Adds powers and products of the numeric features, which let the boundary bend."),
    low=1,
    high=6,
    step=1,
)
INTERACTIONS = Names(
    "interactions",
    label=say("Interactions"),
    default=(),
    help=say("A*B: lets the effect of each of two features depend on the other."),
)
SQUARES = Names(
    "squares",
    label=say("Squares"),
    default=(),
    help=say("Numbers whose square joins them, so that their effect can rise and then fall."),
)
LOGS = Names(
    "logs",
    label=say("Logs"),
    default=(),
    help=say(
        "Positive numbers that their natural logarithm replaces, so that each doubling counts"
        " alike."
    ),
)
SPLINES = Names(
    "splines",
    label=say("Splines"),
    default=(),
    help=say(
        "Numbers whose effect follows a smooth curve: a restricted cubic spline with four knots."
    ),
)
ADDITIONS = (INTERACTIONS, SQUARES, LOGS, SPLINES)
STANDARDISE = Flag(
    "standardise",
    label=say("Standardise"),
    default=True,
    help=say(
        "Gives every column mean 0 and standard deviation 1 for the penalty and for descent."
        " Coefficients are still reported in the file's units."
    ),
)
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
    help=say("How many steps to take."),
    low=10,
    high=5000,
    step=10,
)
STEP = Number[int | None](
    "step",
    label=say("Step"),
    default=None,
    help=say("The state after this many updates."),
    low=0,
    high=5000,
    step=1,
)
VIEW = Choice(
    "view",
    label=say("View"),
    default="flat",
    help=say("In 3-D, height is the probability."),
    options={"flat": say("Flat"), "3d": "3-D"},
    side_by_side=True,
)
THETAS = (
    Number[float](
        "theta0",
        label=say("θ₀"),
        default=0.0,
        help=say("The intercept: it slides the boundary."),
        low=-HUGE,
        high=HUGE,
        step=0.1,
    ),
    Number[float](
        "theta1",
        label=say("θ₁"),
        default=0.0,
        help=say("The weight of the feature across."),
        low=-HUGE,
        high=HUGE,
        step=0.1,
    ),
    Number[float](
        "theta2",
        label=say("θ₂"),
        default=0.0,
        help=say("The weight of the feature up."),
        low=-HUGE,
        high=HUGE,
        step=0.1,
    ),
)
ALONG = Text(
    "along",
    label=say("Feature"),
    default=None,
    help=say("The one feature that these curves are fitted to."),
)
LEVELS = Names(
    "levels",
    label=say("Level"),
    default=(),
    help=say(
        "COLUMN=LEVEL: where a lesson gives a category one coefficient, the level that is set"
        " against all the others."
    ),
)
OUTLIER = Number[float](
    "outlier",
    label=say("Outlier's distance"),
    default=0.0,
    help=say("Adds rows far out on the correct side, this many data widths away; 0 adds none."),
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
    help=say("The cost on this data, or one step of the argument for it."),
    options={
        "data": say("On this data"),
        "minima": say("Two minima"),
        "row": say("One row's cost"),
        "likelihood": say("Likelihood"),
        "gradient": say("Gradient"),
    },
    side_by_side=True,
)
AT = Number[float | None](
    "at",
    label=say("New row's value"),
    default=None,
    help=say("The feature's value in the row that is predicted. It begins in the middle."),
    low=-1e30,
    high=1e30,
    step=0.1,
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
PER = Choice(
    "per",
    label=say("Odds ratios per"),
    default="round",
    help=say(
        "Per round amount or standard deviation, features in different units can be compared."
    ),
    options={"round": say("round amount"), "unit": say("unit"), "sd": say("standard deviation")},
)
ODDS_SOURCE = Choice(
    "odds_source",
    label=say("Coefficient"),
    default="fitted",
    help=say("Take a coefficient from the model, or type one."),
    options={"fitted": say("Fitted"), "typed": say("Typed")},
    side_by_side=True,
)
TERM = Text("term", label=say("Feature"), default=None, help=say("Whose coefficient to use."))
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
    help=say("By how many units the feature changes: 10 for “per 10 years”."),
    low=-HUGE,
    high=HUGE,
    step=1.0,
)
ODDS_AT = Names(
    "odds_at",
    label=say("Where you stand"),
    default=(),
    help=say(
        "COLUMN=VALUE: with added terms, an odds ratio depends on these values. They begin at the"
        " training median, or the commonest level."
    ),
)
START = Number[float | None](
    "start",
    label=say("Starting probability"),
    default=None,
    help=say("The probability before the change. It begins at the rate in the data."),
    low=0.001,
    high=0.999,
    step=0.01,
)
LOGITS = Text(
    "logits",
    label=say("Logits"),
    default="2, 1, 0.1",
    help=say("Two or more numbers, separated by commas or spaces."),
)
ACTUAL_CLASS = Number[int | None](
    "actual_class",
    label=say("Actual class"),
    default=None,
    help=say("Name the row's class to see its cost."),
    low=1,
    high=1000,
    step=1,
)

# Regularization paths
L1_RATIO = Number[float](
    "l1_ratio",
    label=say("Lasso share"),
    default=1.0,
    help=say("1 is lasso, 0 is ridge, and between them lies the elastic net."),
    low=0.0,
    high=1.0,
    step=0.01,
)
MARKER = Number[float | None](
    "marker",
    label=say("λ marker"),
    default=None,
    help=say("The point on the path that everything else shows. Nothing is refitted."),
    low=1e-100,
    high=1e300,
    step=0.001,
)
PARTNER = Text(
    "partner",
    label=say("Second feature"),
    default=None,
    help=say("The coefficient along the vertical axis."),
)
BUDGET = Number[float | None](
    "budget",
    label=say("Budget"),
    default=None,
    help=say(
        "As a share of what the coefficients would spend with no penalty. A larger λ means a"
        " smaller budget."
    ),
    low=0.05,
    high=1.0,
    step=0.05,
)
SCALE = Choice(
    "scale",
    label=say("Axis"),
    default="lambda",
    help=say("scikit-learn's C is 1/(mλ), for m training rows."),
    options={"lambda": "λ", "c": "C"},
    side_by_side=True,
)

LINEAR = (LAM, MIX, DEGREE, STANDARDISE, *ADDITIONS)
