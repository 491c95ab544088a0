"""A view with its pinned model: the buttons, the sentence on what differs, and the ghosts."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from logitlab.errors import DataError, StoppedError
from logitlab.features.evaluation.scores_view import WAITING
from logitlab.features.pin.changes import changed_settings, have_other_files, have_same_rows
from logitlab.features.pin.summary_view import PIN_HEADING, pin_summary
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Folded, Words, charts_in
from logitlab.kit.charts.figure import Figure, Ghost
from logitlab.kit.charts.ghosts import add_ghosts
from logitlab.kit.controls import Button, shown_values
from logitlab.kit.page import Tab
from logitlab.kit.pin import is_pinned, pin_of, pinned_study, swapped
from logitlab.kit.setting_types import Changes, Setting
from logitlab.kit.study import AnyStudy
from logitlab.limits.cache import cached
from logitlab.limits.jobs import LongWorkError
from logitlab.text.message import say, sentences, spoken

PinAction = Literal["pin", "swap", "unpin"]
CANNOT_SHOW = say("The pinned model cannot be shown.")
UNPIN = Button(say("Unpin"), {S.PIN: ()}, say("Removes the pinned model."))


def pin_buttons(study: AnyStudy, tab: str) -> dict[PinAction, Button]:
    if not study.page.shows_pin(tab, study.settings):
        return {}
    help = say("Keeps this model faintly in the picture, to compare with as you change settings.")
    if study.trained:
        help = say("Keeps this model, to compare with another model's file or another threshold.")
    if not is_pinned(study):
        return {"pin": Button(say("Pin this model"), {S.PIN: pin_of(study)}, help)}
    back = say("Goes back to the pinned model, and pins this one.")
    return {
        "pin": Button(say("Pin again"), {S.PIN: pin_of(study)}, help),
        "swap": Button(say("Swap"), swapped(study), back),
        "unpin": UNPIN,
    }


def with_pin(study: AnyStudy, tab: str, blocks: list[Block]) -> list[Block]:
    """A tab's blocks with the ghosts, the sentence after the lead, and a fold of details."""
    if not (is_pinned(study) and study.page.shows_pin(tab, study.settings)):
        return blocks
    try:
        said_waiting = Words(WAITING, "lead") in blocks[:1]
        sentence, details = pin_summary(_pinned(study, {}), study, said_waiting=said_waiting)
        draw_ghosts(study, tab, blocks)
    except (StoppedError, LongWorkError):
        raise
    except DataError as error:
        sentence, details = sentences(CANNOT_SHOW, error.message), []
    leads = sum(isinstance(each, Words) and each.tone == "lead" for each in blocks[:1])
    # A trained model has a tab for the details.
    folds = [Folded(PIN_HEADING, details)] if details and not study.trained else []
    return [*blocks[:leads], Words(sentence, "pinned"), *blocks[leads:], *folds]


def draw_ghosts(study: AnyStudy, name: str, blocks: Sequence[Block]) -> None:
    """Draws the tab for the pinned model too, and lays its traces over the blocks' figures."""
    tab, figures = study.page.tabs[name], _figures(blocks)
    has_pin = is_pinned(study) and study.page.shows_pin(name, study.settings)
    if not (has_pin and any(each.ghost for each in figures)):
        return
    shown: dict[Setting[Any], Any] = {}
    if S.EFFECT in tab.settings:  # left to itself, each model would show its own strongest column
        shown[S.EFFECT] = shown_values(tab.controls(study)).get(S.EFFECT, study.settings[S.EFFECT])
    pinned = _pinned(study, shown)
    differs = changed_settings(pinned, study) or have_other_files(pinned, study)
    if differs and pinned.data.classes == study.data.classes:
        is_comparable = have_same_rows(pinned, study)
        ghosts = _ghosts(_PinnedView(tab, pinned))
        add_ghosts(figures, (each for each in ghosts if is_comparable or not each.depends_on_rows))


def _pinned(study: AnyStudy, shown: Changes) -> AnyStudy:
    """The pinned study. It is being dragged only if the slider acts on it too, as noise does."""
    pinned = pinned_study(study, shown)
    before = study.before_drag and pinned_study(study.before_drag, shown)
    is_moving = before and _identity(before) != _identity(pinned)
    return replace(pinned, before_drag=before if is_moving else None)


def _identity(study: AnyStudy) -> Hashable:
    """All that a view of the study depends on."""
    new = study.new_file
    return (
        study.data.key,
        tuple(study.settings[each] for each in study.page.settings),
        new and (new.file.key, *(value for name, value in vars(new).items() if name != "file")),
        study.before_drag and _identity(study.before_drag),
    )


@dataclass(frozen=True)
class _PinnedView:
    tab: Tab[AnyStudy]
    study: AnyStudy

    @property
    def key(self) -> Hashable:
        return self.tab.view, _identity(self.study), spoken()


@cached
def _ghosts(view: _PinnedView) -> list[Ghost]:
    return [each.ghost for each in _figures(view.tab.view(view.study)) if each.ghost]


def _figures(blocks: Sequence[Block]) -> list[Figure]:
    return [figure for charts in charts_in(blocks) for figure in charts.figures]
