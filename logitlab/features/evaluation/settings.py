"""What a threshold is chosen for."""

from logitlab.kit.setting_types import Choice, Number
from logitlab.text.message import Message, say, say_as

JUDGED_BY = {
    "scores": say("Scores"),
    "gains": say("Gains"),
    "value": say_as("gain or loss", "Value"),
}
EVALUATION = Choice(
    "evaluation",
    label=say("Judge by"),
    default="scores",
    help=say(
        "Scores: accuracy, AUC and calibration. Gains: how many positives are among the highest"
        " probabilities. Value: the profit or cost of each threshold."
    ),
    options=JUDGED_BY,
    side_by_side=True,
)


def _worth(key: str, label: Message, default: float, help: Message) -> Number[float]:
    return Number(
        key,
        label=label,
        default=default,
        help=help,
        low=-1e12,
        high=1e12,
        step=1.0,
        per_target=True,
    )


WORTH_TP = _worth(
    "worth_tp",
    say("True positive"),
    1.0,
    say("The value of flagging a positive case. Enter a cost as a negative number."),
)
WORTH_FP = _worth(
    "worth_fp",
    say("False positive"),
    -1.0,
    say("The value of flagging a negative case. Enter a cost as a negative number."),
)
WORTH_FN = _worth(
    "worth_fn",
    say("False negative"),
    0.0,
    say("The value of missing a positive case. Enter a cost as a negative number."),
)
WORTH_TN = _worth(
    "worth_tn",
    say("True negative"),
    0.0,
    say("The value of not flagging a negative case. Enter a cost as a negative number."),
)
WORTHS = (WORTH_TP, WORTH_FP, WORTH_FN, WORTH_TN)
CAPACITY = Number[int | None](
    "capacity",
    label=say("Capacity"),
    default=None,
    help=say(
        "The most cases that you can act on, such as 20 out of 100, or 500 out of the 7,000 that"
        " you expect."
    ),
    low=1,
    high=10**9,
    step=1,
)
OUT_OF = Number[int](
    "out_of",
    label=say("Out of"),
    default=100,
    help=say("The number of cases that the capacity and the value are given for."),
    low=1,
    high=10**9,
    step=1,
)
DECIDING = (EVALUATION, *WORTHS, CAPACITY, OUT_OF)
