"""Something noticed in the data, and the change that would act on it."""

from dataclasses import dataclass

from analysis.settings.kinds import Changes
from text.message import Message


@dataclass(frozen=True, kw_only=True)
class Offer:
    key: str  # the same for as long as the same thing is noticed
    finding: Message
    label: Message  # of the button
    changes: Changes  # none if there is only something to know
    is_urgent: bool = False  # it puts every result in doubt, so it comes before them
