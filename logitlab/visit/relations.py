"""What a change to one setting means for the others."""

from typing import Any

from logitlab.features.boosting.settings import N_ESTIMATORS, NODE, ROUND, STAGE
from logitlab.features.evaluation.settings import WORTHS
from logitlab.features.linear.settings import ALONG, ITERATIONS, LEVELS, LINEAR, RATE, STEP, THETAS
from logitlab.features.logistic.settings import ODDS_AT, ODDS_SOURCE, ODDS_STEP, START, TERM
from logitlab.features.regularization.settings import BUDGET, MARKER, PARTNER
from logitlab.features.trained.settings import CLASS_ORDER
from logitlab.kit import settings as S
from logitlab.kit.naming import UNDECIDED
from logitlab.kit.setting_types import Setting

# These make no sense once the target is another.
TIED_TO_TARGET = (
    S.POSITIVE,
    S.TOGETHER,
    CLASS_ORDER,
    S.CUT,
    S.TRIALS,
    S.EDITS,
    S.EDITED,
    S.PEN,
    S.X,
    S.Y,
    S.SHOWN_CLASS,
    START,
    MARKER,
    BUDGET,
    PARTNER,
    ALONG,
    S.AT,
    NODE,
    *THETAS,
    *WORTHS,
)
# What a new value makes pointless.
OUTDATES: dict[Setting[Any], tuple[Setting[Any], ...]] = {
    S.CUT: (S.POSITIVE, S.TOGETHER, S.SHOWN_CLASS, START),
    S.TOGETHER: (S.POSITIVE, S.SHOWN_CLASS, S.PEN, START),
    S.TRIALS: (S.POSITIVE, S.TOGETHER, S.CUT, S.SHOWN_CLASS, S.PEN, START),
    S.SIZE: (S.EDITS, S.WITHOUT_ROWS),
    S.POSITIVE: (START,),
    S.FEATURES: (S.TYPED, S.AT),
    S.CATEGORICAL: (S.TYPED, ODDS_AT),
    S.NUMERIC: (S.TYPED, ODDS_AT),
    TERM: (ODDS_STEP, START),
    ODDS_SOURCE: (ODDS_STEP,),
    S.ROW: (S.TYPED, S.NEW_ROW),
    S.NEW_ROW: (S.TYPED,),
    ROUND: (NODE,),
    PARTNER: (BUDGET,),
    LEVELS: (BUDGET,),
    ALONG: (S.AT,),
    S.X: (S.AT,),
    S.SHOWN_CLASS: (NODE,),
    **dict.fromkeys((RATE, ITERATIONS, *LINEAR, S.BALANCE), (STEP,)),
    N_ESTIMATORS: (STAGE,),
    **dict.fromkeys(
        (S.SEPARATOR, S.HEADER_ROW, S.HEADER_ROWS),
        (*S.COLUMNS, UNDECIDED, *TIED_TO_TARGET, S.TYPED),
    ),
}
# These belong to the data, on every page and through Back. The others belong to a view.
OF_DATA: tuple[Setting[Any], ...] = tuple(
    each
    for each in (S.SIZE, S.NOISE, *S.READING, *S.PREPARING)
    if each not in (S.X, S.Y, S.AXES_ONLY)
)
# To change one of these on a page's own sample is to choose that sample.
DESCRIBING_DATA = (*S.READING, *S.COLUMNS, S.SIZE, S.NOISE, S.EDITS)
