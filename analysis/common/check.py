"""What a check against a library found."""

from dataclasses import dataclass

AGREEMENT = 1e-5


@dataclass(frozen=True)
class Agreement:
    difference: float  # the largest, in probability, over all rows
    agrees: bool
    text: str
