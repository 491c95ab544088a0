"""What a change to one setting means for the others."""

from typing import Any

from analysis import settings as S
from analysis.naming import UNDECIDED
from analysis.settings.kinds import Setting

# These make no sense once the target is another.
TIED_TO_TARGET = (
    S.POSITIVE,
    S.TOGETHER,
    S.CLASS_ORDER,
    S.CUT,
    S.TRIALS,
    S.EDITS,
    S.EDITED,
    S.PEN,
    S.X,
    S.Y,
    S.SHOWN_CLASS,
    S.START,
    S.MARKER,
    S.BUDGET,
    S.PARTNER,
    S.ALONG,
    S.AT,
    S.NODE,
    *S.THETAS,
    *S.WORTHS,
)
# What a new value makes pointless.
OUTDATES: dict[Setting[Any], tuple[Setting[Any], ...]] = {
    S.CUT: (S.POSITIVE, S.TOGETHER, S.SHOWN_CLASS, S.START),
    S.TOGETHER: (S.POSITIVE, S.SHOWN_CLASS, S.PEN, S.START),
    S.TRIALS: (S.POSITIVE, S.TOGETHER, S.CUT, S.SHOWN_CLASS, S.PEN, S.START),
    S.SIZE: (S.EDITS, S.WITHOUT_ROWS),
    S.POSITIVE: (S.START,),
    S.FEATURES: (S.TYPED, S.AT),
    S.CATEGORICAL: (S.TYPED, S.ODDS_AT),
    S.NUMERIC: (S.TYPED, S.ODDS_AT),
    S.TERM: (S.ODDS_STEP, S.START),
    S.ODDS_SOURCE: (S.ODDS_STEP,),
    S.ROW: (S.TYPED, S.NEW_ROW),
    S.NEW_ROW: (S.TYPED,),
    S.ROUND: (S.NODE,),
    S.PARTNER: (S.BUDGET,),
    S.LEVELS: (S.BUDGET,),
    S.ALONG: (S.AT,),
    S.X: (S.AT,),
    S.SHOWN_CLASS: (S.NODE,),
    **dict.fromkeys((S.RATE, S.ITERATIONS, *S.LINEAR, S.BALANCE), (S.STEP,)),
    S.N_ESTIMATORS: (S.STAGE,),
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
