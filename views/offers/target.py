"""Targets that are probably not what was meant."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.noticing import constant_targets, cut_for
from analysis.settings.kinds import Settings
from analysis.study import usual_target
from data.table import Table
from data.target import TARGET_NAME, is_continuous
from text.lists import quoted
from text.message import NOTHING, Message, say
from views.offers.offer import Offer

MOST_PLAUSIBLE_CLASSES = 11  # a scale from 0 to 10


def constant_target_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    """Only while the guess stands, and is not as well named itself."""
    target = settings[S.TARGET] or ""
    if target != usual_target(table, settings) or TARGET_NAME.fullmatch(target):
        return
    for name, values in constant_targets(table).items():
        names = {"column": quoted(name), "target": quoted(target)}
        if values:
            finding = say(
                "{column} is named like a target, but its only value is {value}, so it cannot be"
                " predicted. {target} is the target instead.",
                value=quoted(values[0]),
                **names,
            )
        else:
            finding = say(
                "{column} is named like a target, but it is empty, so it cannot be predicted."
                " {target} is the target instead.",
                **names,
            )
        yield Offer(key=f"constant {name}", finding=finding, label=NOTHING, changes={})


def cut_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    """A target that cannot be classes at all is refused, and the refusal offers the cut."""
    column = table.columns[settings[S.TARGET] or ""]
    is_decided = (
        settings[S.CUT] is not None
        or settings[S.TOGETHER]
        or settings[S.TRIALS]
        or column.name in settings.names(S.CATEGORICAL)
    )
    if is_decided or column.distinct <= MOST_PLAUSIBLE_CLASSES or is_continuous(column):
        return
    if (cut := cut_for(table, settings)) is not None:
        finding = say(
            "The target {target} is a number, and each of its {values:,} values is a class of its"
            " own.",
            target=quoted(column.name),
            values=len(column.labels.names),
        )
        yield cut_offer(finding, settings, cut)


def cut_offer(finding: Message, settings: Settings, cut: float) -> Offer:
    return Offer(
        key=f"cut {settings[S.TARGET]}",
        finding=finding,
        label=say("Cut it at {cut:.10g}", cut=cut),
        changes={S.CUT: cut},
    )
