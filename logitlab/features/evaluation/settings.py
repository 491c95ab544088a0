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
        "How often the model is right; how many it finds among the rows that it ranks highest; or"
        " what each threshold is worth to you."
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
    say("Found (TP)"),
    1.0,
    say("What a positive case is worth if it is taken. A cost is negative."),
)
WORTH_FP = _worth(
    "worth_fp",
    say("False alarm (FP)"),
    -1.0,
    say("What a negative case is worth if it is taken. A cost is negative."),
)
WORTH_FN = _worth(
    "worth_fn",
    say("Missed (FN)"),
    0.0,
    say("What a positive case is worth if it is left. A cost is negative."),
)
WORTH_TN = _worth(
    "worth_tn",
    say("Rightly left (TN)"),
    0.0,
    say("What a negative case is worth if it is left. A cost is negative."),
)
WORTHS = (WORTH_TP, WORTH_FP, WORTH_FN, WORTH_TN)
CAPACITY = Number[int | None](
    "capacity",
    label=say("Can handle"),
    default=None,
    help=say(
        "How many cases can be taken: 20 out of 100 for a share, or 500 out of the 7,000 that you"
        " expect."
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
