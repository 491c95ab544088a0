"""The sentence on how the current model differs from the pinned one, and the details behind it."""

from collections.abc import Iterator
from typing import Any

from logitlab.features.compare.differences import differences, gaps_between
from logitlab.features.compare.differences_view import scoring_notes
from logitlab.features.evaluation.scores_view import WAITING, is_waiting
from logitlab.features.pin.changes import (
    ChangedSettings,
    changed_settings,
    have_other_files,
    have_same_rows,
)
from logitlab.features.pin.comparison_view import (
    NOT_COMPARABLE,
    TITLES,
    advantage_table,
    arrow,
    changed_rows,
    class_change,
    paired_predictions,
    pinned_warnings,
    score_change,
)
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Words
from logitlab.kit.page import HOW_IT_WORKS, models_of
from logitlab.kit.setting_types import Setting
from logitlab.kit.study import AnyStudy, Study
from logitlab.kit.trained_page import TrainedPage
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, sentences, strung, verbatim
from logitlab.text.numbers import number
from logitlab.text.table import TextTable

MOST_CHANGES, MOST_CHANGED_ROWS = 4, 15
PIN_HEADING = say("Pinned and current model")
UNCHANGED = say(
    "This model is pinned: change a setting or a predictor to compare. A new split or filter"
    " applies to both models."
)
UNCHANGED_IN_LESSON = say("This model is pinned: change a setting to compare.")
SAME_FILE = say("This model is pinned: open another model's file to compare.")
MANY_TRIES = say(
    "The intervals are for one comparison. The best of many tries looks better than it is."
)


def pin_summary(
    pinned: AnyStudy, study: AnyStudy, *, said_waiting: bool = False
) -> tuple[Message, list[Block]]:
    """The sentence and the details. `said_waiting`: the view says already that its scores wait."""
    changed = changed_settings(pinned, study)
    parts = [part for setting, values in changed.items() for part in _described(setting, *values)]
    if pinned.trained and study.trained and have_other_files(pinned, study):
        before, after = pinned.trained.file.name, study.trained.file.name
        parts.insert(
            0,
            arrow(quoted(before), quoted(after)) if before != after else say("another model file"),
        )
    if not parts:
        hint = UNCHANGED if S.FEATURES in study.page.pinnable else UNCHANGED_IN_LESSON
        return SAME_FILE if study.trained else hint, []
    if len(parts) > MOST_CHANGES:
        parts[MOST_CHANGES - 1 :] = [say("{count:,} more", count=len(parts) - MOST_CHANGES + 1)]
    said = say("Pinned → current: {changes}.", changes=strung("; ", parts))
    details = [*_settings_table(changed), *pinned_warnings(pinned, study)]
    if not study.data.has_rows:
        return sentences(said, say("Add a data file to compare their predictions.")), details
    if not have_same_rows(pinned, study):
        return sentences(said, NOT_COMPARABLE), details
    if any(map(_waits_for_release, (pinned, study))):
        return sentences(said, NOTHING if said_waiting else WAITING), details
    findings, blocks = _comparison(pinned, study)
    # Such a tab shows a stage of training, whose own loss is another.
    if study.page.tabs[study.settings[study.page.tab]].group == HOW_IT_WORKS:
        findings.insert(0, say("The scores are those of the finished models."))
    return sentences(said, *findings, *_doubts(pinned, study)), [*details, *blocks]


def _waits_for_release(study: AnyStudy) -> bool:
    return isinstance(study, Study) and is_waiting(study, *(m.model for m in models_of(study)))


def _comparison(pinned: AnyStudy, study: AnyStudy) -> tuple[list[Message], list[Block]]:
    """A sentence and tables for each of the page's models that has changed."""
    data, pairs, findings, blocks = study.data, paired_predictions(pinned, study), [], list[Block]()
    for title, (before, after) in pairs.items():
        if len(pairs) > 1 and before.key == after.key:
            continue
        name = title if len(pairs) > 1 else NOTHING
        finding = decisions = class_change(data, before, after)
        blocks.append(Words(name, "heading"))
        if isinstance(study, Study):
            finding = score_change(study.data, before, after)
            blocks += advantage_table(differences(study.data, before, after))
        findings.append(strung(". ", [name, finding]))
        gaps = gaps_between(data, before, after, MOST_CHANGED_ROWS, changed=True)
        blocks += [Words(decisions), *changed_rows(study, gaps, MOST_CHANGED_ROWS)]
    if isinstance(study, Study):
        blocks.append(Words(sentences(scoring_notes(study.data), MANY_TRIES)))
    return findings, blocks


def _doubts(pinned: AnyStudy, study: AnyStudy) -> Iterator[Message]:
    """What makes the scores of two trained models' files unfit to choose between them."""
    page = study.page
    if not (isinstance(page, TrainedPage) and have_other_files(pinned, study)):
        return
    if not (isinstance(pinned, Study) and isinstance(study, Study)):
        return
    if any(S.CLASS_ORDER in offer.changes for offer in page.offers(pinned)):
        yield say("The pinned model's classes seem to be in another order; swap to set it.")
    match page.provenance(pinned)[0], page.provenance(study)[0]:
        case "training", "training":
            yield say("Both models were trained on these rows, so compare them on new ones.")
        case ("part", _) | (_, "part"):
            yield say(
                "Either model may have been trained on these rows, so compare them on new ones."
            )
        case "training", "other":
            yield say("The pinned model was trained on these rows, which favours it.")
        case "other", "training":
            yield say("The current model was trained on these rows, which favours it.")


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


def _settings_table(changed: ChangedSettings) -> list[Block]:
    rows = [[s.label, *(_value(s, each, 30) for each in values)] for s, values in changed.items()]
    return [TextTable([say("Setting"), *TITLES], rows)] if rows else []
