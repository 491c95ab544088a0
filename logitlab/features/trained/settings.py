"""Settings of a model that was trained elsewhere. Its file is no setting, any more than data is."""

from logitlab.features.boosting.settings import NODE, ROUND, SPLIT_FEATURE, STAGE
from logitlab.kit.setting_types import Flag, Names, Refers
from logitlab.kit.settings import (
    BLANKS,
    COUNT,
    CUT,
    FEATURES,
    GIVEN,
    GROUP,
    SHAPING,
    TARGET,
    TOGETHER,
    TRIALS,
    TYPED,
    WEIGHTS,
    X,
    Y,
)
from logitlab.text.message import say

CLASS_ORDER = Names(
    "classes",
    label=say("Classes, in the model's order"),
    default=(),
    help=say(
        "The target's classes, from an opened model's class 0 upwards. The model's file does not"
        " name them, so at first they are in sorted order."
    ),
    refers=Refers.CLASS,
    per_target=True,
)
ALL_ROUNDS = Flag(
    "all_rounds",
    label=say("Use every round"),
    default=False,
    help=say("Goes on past an opened model's best round, as Booster.predict does."),
    when_set=say("Every round used"),
)
OF_ONE_MODEL = (GIVEN, CLASS_ORDER, ALL_ROUNDS, ROUND, NODE, SPLIT_FEATURE, STAGE, TYPED)
NEEDING_A_TARGET = (TARGET, CLASS_ORDER, TOGETHER, CUT, COUNT, TRIALS, WEIGHTS, GROUP, BLANKS)
MATCHING = (*SHAPING, GIVEN, FEATURES, *NEEDING_A_TARGET, X, Y)  # in place of PREPARING
