"""Where a visitor is in the exercises, and what they have answered."""

from collections import defaultdict
from dataclasses import dataclass, field

from analysis.exercises.dice import LONGEST_SEED, tidy_seed
from sharing.links import Parameters, query_of
from text.lists import joined, listed
from text.message import Message, say
from views.exercises.sheet import EXERCISES

EXERCISE, SEED = "exercise", "seed"


@dataclass
class Attempt:
    answers: list[str] = field(default_factory=list)  # empty until they are first checked
    shows_solution: bool = False


@dataclass
class Working:
    exercise: str = next(iter(EXERCISES))
    seed: str = ""
    attempts: defaultdict[str, Attempt] = field(default_factory=lambda: defaultdict(Attempt))
    problems: list[Message] = field(default_factory=list)  # of the link
    written: set[str] = field(default_factory=set)

    def arrive(self, address: Parameters) -> None:
        """An address that was written here is only the browser's echo of it."""
        if query_of(address) in self.written:
            return
        self.written = set()
        name, seed = address.get(EXERCISE, [self.exercise])[0], address.get(SEED, [self.seed])[0]
        self.open(name if name in EXERCISES else self.exercise)
        self.reseed(seed if len(seed) <= LONGEST_SEED else self.seed)
        if name not in EXERCISES:
            self._ignore(EXERCISE, name, say("one of {options}", options=joined(EXERCISES, 15)))
        if len(seed) > LONGEST_SEED:
            self._ignore(SEED, seed, say("at most {most:,} characters long", most=LONGEST_SEED))

    def leave(self) -> None:
        """A link back may name an exercise that was open earlier, and is then no echo."""
        self.written = set()

    def _ignore(self, key: str, value: str, expected: Message) -> None:
        self.problems.append(
            say(
                "The link's {key} = {value} was ignored: it must be {expected}.",
                key=key,
                value=listed([value]),
                expected=expected,
            )
        )

    def open(self, exercise: str) -> None:
        self.exercise, self.problems = exercise, []

    def reseed(self, typed: str) -> None:
        if (seed := tidy_seed(typed)) != self.seed:
            self.seed = seed
            self.attempts.clear()

    def link(self) -> Parameters:
        address = {EXERCISE: [self.exercise]} | ({SEED: [self.seed]} if self.seed else {})
        self.written.add(query_of(address))
        return address
