"""An ensemble's surface and costs, played round by round."""

from collections.abc import Callable, Mapping

from analysis import settings as S
from analysis.boosting.model import BoostedModel, surfaces_by_round
from analysis.common.cuts import plane_for
from analysis.common.surface import COARSE, plane_of
from analysis.linear.descent import frame_steps
from analysis.study import Study
from core.arrays import Floats
from data.parts import Part
from figures.boosting.rounds import rounds_figure
from figures.common.surface import surface_figure
from text.message import Message, say
from views.blocks import Charts, Player, Words
from views.common.surface import caption_of


def played_rounds(
    study: Study,
    model: BoostedModel,
    costs: Mapping[Part, Floats],
    caption: Callable[[int], Message],
) -> tuple[Charts, Words]:
    """The picture, and what is to be said of its surface."""
    rounds, wanted = model.ensemble.rounds, study.settings[S.STAGE]
    stage = rounds if wanted is None else min(wanted, rounds)
    stages = frame_steps(rounds, stage)
    plane = plane_for(plane_of(study.data, study.axes, COARSE), model)
    surfaces = surfaces_by_round(plane, model, stages)
    figures = [
        surface_figure(
            plane, surfaces[-1], study.threshold, say("The surface so far"), frames=surfaces
        ),
        rounds_figure(costs, stages),
    ]
    player = Player(S.STAGE, stages, stage, list(map(caption, stages)))
    return Charts(figures, player=player), Words(caption_of(plane), "small")
