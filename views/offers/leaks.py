"""The question about a feature that gives the target away."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.noticing import telltale_features
from analysis.study import Study
from text.lists import listed, quoted
from text.message import NOTHING, say, sentences
from views.offers.offer import Offer


def leak_offers(study: Study) -> Iterator[Offer]:
    """Not for a sample, whose columns are known to be genuine."""
    if study.settings[S.DATA] != S.FILE or not study.data.has_target:
        return
    if not (found := telltale_features(study.data)):
        return
    name, *others = found
    question = say(
        "{column} gives {target} away: alone, it tells the class of many rows almost without"
        " error. Would you know it before the outcome? If not, these results are too good to be"
        " true.",
        column=quoted(name),
        target=quoted(study.data.target),
    )
    more = say("The same goes for {columns}.", columns=listed(others)) if others else NOTHING
    rest = tuple(each for each in study.columns_as_features if each != name)
    yield Offer(
        key=f"leak {list(study.table.columns).index(name)} {study.data.target}",
        finding=sentences(question, more),
        label=say("Leave out {column}", column=quoted(name, 24)),
        changes={S.FEATURES: rest} if rest and not study.opened else {},
        is_urgent=True,
    )
