"""Settings of a trained model. Its file, like the data, is not a setting."""

from logitlab.kit import settings as S
from logitlab.kit.setting_types import Flag
from logitlab.text.message import say

ALL_ROUNDS = Flag(
    "all_rounds",
    label=say("Use every round"),
    default=False,
    help=say("Also uses the rounds after a trained model's best one, as Booster.predict does."),
    when_set=say("Every round used"),
)
AS_GIVEN = Flag(
    "as_given",
    label=say("Score the rows as they are"),
    default=False,
    help=say(
        "Skips the check that the rows' units and missing values are those that the trained model"
        " learnt from."
    ),
    when_set=say("Rows not checked against the model"),
)
MATCHING = (*S.SHAPING, S.GIVEN, S.FEATURES, *S.NEEDING_A_TARGET, S.X, S.Y)  # in place of PREPARING
