"""The tab “Effects”, for trees."""

from analysis import settings as S
from analysis.boosting.training import trees_of
from analysis.effects.averages import tree_averager
from analysis.study import Study
from text.message import Message, say, sentences
from views.common.effects import Kind, effects_tab

NO_BAND = say("Trees have no standard errors, so there are no intervals.")
BALANCED = say("Balancing the classes moves the model away from the observed rates.")


def _band_note(study: Study) -> Message:
    return sentences(NO_BAND, BALANCED) if study.settings[S.BALANCE] else NO_BAND


TREE_EFFECTS_TAB = effects_tab(
    Kind(averager=lambda study: tree_averager(trees_of(study)), band_note=_band_note)
)
