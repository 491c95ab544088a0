"""A view with its pinned model: the buttons, the sentence on what differs, and the ghosts."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeGuard

from logitlab.errors import DataError, StoppedError
from logitlab.features.compare.differences import differences, gaps_between
from logitlab.features.compare.differences_view import scoring_notes
from logitlab.features.evaluation.scores_view import WAITING, is_waiting
from logitlab.features.pin.changes import changed_settings, have_same_rows
from logitlab.features.pin.comparison_view import (
    TITLES,
    advantage_table,
    arrow,
    changed_rows,
    class_change,
    paired_predictions,
    score_change,
)
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Folded, Words, charts_in
from logitlab.kit.charts.ghosts import Ghost, add_ghosts, ghost_of
from logitlab.kit.controls import Button, shown_values
from logitlab.kit.page import Tab, models_of, warnings_of
from logitlab.kit.pin import pin_of, pinned_study, swapped
from logitlab.kit.setting_types import Changes, Setting
from logitlab.kit.study import AnyStudy, Study
from logitlab.limits.cache import cached
from logitlab.limits.jobs import LongWorkError
from logitlab.text.lists import joined, listed
from logitlab.text.message import NOTHING, Message, Phrase, say, sentences, spoken, strung, verbatim
from logitlab.text.numbers import number
from logitlab.text.table import TextTable

MOST_CHANGES, MOST_CHANGED_ROWS = 4, 15
PIN_HEADING = say("Pinned and current model")
UNCHANGED = say(
    "This model is pinned: change a setting or a predictor to compare. A new split or filter"
    " applies to both models."
)
OTHER_ROWS = say("The two models are scored on different rows, so their scores are not compared.")
MANY_TRIES = say(
    "The intervals are for one comparison. The best of many tries looks better than it is."
)


def pin_buttons(study: AnyStudy, tab: str) -> list[Button]:
    if not (isinstance(study, Study) and study.page.shows_pin(tab, study.settings)):
        return []
    help = say("Keeps this model faintly in the picture, to compare with as you change settings.")
    if not study.settings[S.PIN]:
        return [Button(say("Pin this model"), {S.PIN: pin_of(study)}, help)]
    return [
        Button(say("Pin again"), {S.PIN: pin_of(study)}, help),
        Button(
            say("Swap"), swapped(study), say("Goes back to the pinned model, and pins this one.")
        ),
        Button(say("Unpin"), {S.PIN: ()}, say("Removes the pinned model.")),
    ]


def with_pin(study: AnyStudy, tab: str, blocks: list[Block]) -> list[Block]:
    """A tab's blocks with the ghosts, the sentence after the lead, and a fold of details."""
    if not _is_pinned(study, tab):
        return blocks
    try:
        draw_ghosts(study, tab, blocks)
        sentence, details = pin_summary(study, said_waiting=Words(WAITING, "lead") in blocks[:1])
    except (StoppedError, LongWorkError):
        raise
    except DataError as error:
        sentence, details = sentences(say("The pinned model cannot be shown."), error.message), []
    leads = sum(isinstance(each, Words) and each.tone == "lead" for each in blocks[:1])
    folds = [Folded(PIN_HEADING, details)] if details else []
    return [*blocks[:leads], Words(sentence, "pinned"), *blocks[leads:], *folds]


def _is_pinned(study: AnyStudy, tab: str) -> TypeGuard[Study]:
    return bool(study.settings[S.PIN]) and study.page.shows_pin(tab, study.settings)


def _pinned(study: Study, shown: Changes) -> Study:
    """The pinned study. It is being dragged only if the slider acts on it too, as noise does."""
    pinned = pinned_study(study, shown)
    before = study.before_drag and pinned_study(study.before_drag, shown)
    is_moving = before and _identity(before) != _identity(pinned)
    return replace(pinned, before_drag=before if is_moving else None)


def _identity(study: Study) -> Hashable:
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
    tab: Tab[Study]
    study: Study

    @property
    def key(self) -> Hashable:
        return self.tab.view, _identity(self.study), spoken()


@cached
def _ghosts(view: _PinnedView) -> list[Ghost]:
    return list(filter(None, map(ghost_of, _figures(view.tab.view(view.study)))))


def _figures(blocks: Sequence[Block]) -> list[Any]:
    return [figure for charts in charts_in(blocks) for figure in charts.figures]


def draw_ghosts(study: AnyStudy, name: str, blocks: Sequence[Block]) -> None:
    """Draws the tab for the pinned model too, and lays its traces over the blocks' figures."""
    tab, figures = study.page.tabs[name], _figures(blocks)
    if not _is_pinned(study, name) or not any(map(ghost_of, figures)):
        return
    shown: dict[Setting[Any], Any] = {}
    if S.EFFECT in tab.settings:  # left to itself, each model would show its own strongest column
        shown[S.EFFECT] = shown_values(tab.controls(study)).get(S.EFFECT, study.settings[S.EFFECT])
    pinned = _pinned(study, shown)
    if changed_settings(pinned, study) and pinned.data.classes == study.data.classes:
        is_comparable = have_same_rows(pinned, study)
        ghosts = _ghosts(_PinnedView(tab, pinned))
        add_ghosts(figures, (each for each in ghosts if is_comparable or not each.depends_on_rows))


def pin_summary(study: Study, *, said_waiting: bool = False) -> tuple[Message, list[Block]]:
    """The sentence on how the current model differs from the pinned one, and the details."""
    pinned = _pinned(study, {})
    if not (changed := changed_settings(pinned, study)):
        return UNCHANGED, []
    said = say("Pinned → current: {changes}.", changes=_in_brief(changed))
    details = [_settings_table(changed), *_own_warnings(pinned, study)]
    if not have_same_rows(pinned, study):
        return sentences(said, OTHER_ROWS), details
    if any(is_waiting(each, *(m.model for m in models_of(each))) for each in (pinned, study)):
        return sentences(said, NOTHING if said_waiting else WAITING), details
    data, scores = study.data, []
    for title, (before, after) in paired_predictions(pinned, study).items():
        if len(models_of(study)) > 1:
            if before.key == after.key:
                continue
            details.append(Words(title, "heading"))
        else:
            title = NOTHING
        scores.append(strung(". ", [title, score_change(data, before, after)]))
        gaps = gaps_between(data, before, after, MOST_CHANGED_ROWS, changed=True)
        details += advantage_table(differences(data, before, after))
        details += [Words(class_change(data, before, after))]
        details += changed_rows(data, gaps, MOST_CHANGED_ROWS)
    return sentences(said, *scores), [*details, Words(sentences(scoring_notes(data), MANY_TRIES))]


def _own_warnings(pinned: Study, study: Study) -> Iterator[Block]:
    """The warnings about the pinned model that the page does not give about the current one."""
    for warning in warnings_of(pinned):
        if warning not in warnings_of(study):
            yield Words(say("Pinned model: {warning}", warning=warning), "warning")


def _in_brief(changed: Mapping[Setting[Any], tuple[Any, Any]]) -> Message:
    parts = [part for setting, values in changed.items() for part in _described(setting, *values)]
    if len(parts) > MOST_CHANGES:
        parts[MOST_CHANGES - 1 :] = [say("{count:,} more", count=len(parts) - MOST_CHANGES + 1)]
    return strung("; ", parts)


def _described(setting: Setting[Any], before: Any, after: Any) -> Iterator[Message]:
    if setting is not S.FEATURES:
        values = arrow(*(_value(setting, each, 3) for each in (before, after)))
        yield verbatim("{label} {values}", label=setting.label, values=values)
        return
    if dropped := [name for name in before if name not in after]:
        yield say("{columns} dropped", columns=listed(dropped, 3))
    if added := [name for name in after if name not in before]:
        yield say("{columns} added", columns=listed(added, 3))


def _value(setting: Setting[Any], value: Any, most: int) -> Phrase:
    if setting is S.EDITS:
        return number(len(value))
    if isinstance(value, tuple):
        return joined(value, most) if value else say("none")
    return number(value) if isinstance(value, float) else setting.describe(value)


def _settings_table(changed: Mapping[Setting[Any], tuple[Any, Any]]) -> Block:
    rows = [[s.label, *(_value(s, each, 30) for each in values)] for s, values in changed.items()]
    return TextTable([say("Setting"), *TITLES], rows)
