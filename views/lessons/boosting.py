"""The lesson on XGBoost, which is worked on the four dosage rows."""

from functools import partial

from analysis import settings as S
from text.message import say
from views.boosting.page import BOOSTING
from views.lessons.picking import LEAD, charts, table
from views.lessons.stop import Lesson, Stop

walk_stop = partial(Stop, page=BOOSTING, tab="walk", sample="dosage")

STOPS = (
    walk_stop(
        title=say("Residuals"),
        idea=say(
            "A residual is what the prediction still misses: r = y − p. The next tree is grown to"
            " predict these residuals, not the labels."
        ),
        task=say("Go through the rounds, and watch the residuals shrink."),
        settings={S.WALK: "residuals"},
        controls=(S.ROUND,),
        shows=(LEAD, charts(0), table()),
    ),
    walk_stop(
        title=say("Pruning by γ"),
        idea=say(
            "γ is the price of a split. From the bottom up, a split goes if it gains less than γ."
            " A weak split stays as long as a split below it does."
        ),
        task=say("Set γ to 2, and then to 3. Why does the root survive the first?"),
        settings={S.WALK: "pruning"},
        controls=(S.GAMMA,),
        shows=(LEAD, charts(0), table()),
    ),
)

BOOSTING_LESSON = Lesson(
    name="boosting",
    title=say("XGBoost"),
    summary=say("One tree grown by hand on four rows, from the first leaf to a new prediction."),
    stops=STOPS,
)
