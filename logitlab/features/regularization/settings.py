"""Settings of the Regularization page."""

from logitlab.features.linear.settings import LEVELS
from logitlab.kit.setting_types import Choice, Number, Refers, Text
from logitlab.text.message import say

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
    help=say("The penalty strength λ of the model that every tab shows."),
    low=1e-100,
    high=1e300,
    step=0.001,
    per_target=True,
)
PARTNER = Text(
    "partner",
    label=say("Second predictor"),
    default=None,
    help=say("The coefficient along the vertical axis."),
    refers=Refers.COLUMN,
    per_target=True,
)
BUDGET = Number[float | None](
    "budget",
    label=say("Budget"),
    default=None,
    help=say(
        "The limit on the coefficients' size, as a share of their size with no penalty. A larger λ"
        " means a smaller budget."
    ),
    low=0.05,
    high=1.0,
    step=0.05,
    reset_by=(PARTNER, LEVELS),
    per_target=True,
)
SCALE = Choice(
    "scale",
    label=say("Axis"),
    default="lambda",
    help=say("scikit-learn's C is 1/(mλ), for m training rows."),
    options={"lambda": "λ", "c": "C"},
    side_by_side=True,
)
