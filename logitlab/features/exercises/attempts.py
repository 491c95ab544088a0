"""Where a visitor is in the exercises, and what they have answered."""

from dataclasses import dataclass, field

from logitlab.features.exercises.problems import LONGEST_SEED, tidy_seed
from logitlab.features.exercises.sheet_view import EXERCISES
from logitlab.sharing.links import Parameters, query_of
from logitlab.text.lists import joined, listed
from logitlab.text.message import Message, say

EXERCISE, SEED = "exercise", "seed"


@dataclass
class Attempt:
    typed: dict[int, str] = field(default_factory=dict)  # by the question's place
    checked: dict[int, str] | None = None  # as they were typed at the last check
    shows_solution: bool = False

    def check(self, *, shows_solution: bool) -> None:
        self.checked, self.shows_solution = dict(self.typed), shows_solution

    def is_marked(self, place: int) -> bool:
        """Whether the answer is still the one that was checked."""
        return self.checked is not None and self.checked.get(place, "") == self.typed.get(place, "")


@dataclass
class Working:
    exercise: str = next(iter(EXERCISES))
    seed: str = ""
    attempts: dict[tuple[str, str], Attempt] = field(default_factory=dict)  # by exercise and seed
    problems: list[Message] = field(default_factory=list)  # of the link
    written: set[str] = field(default_factory=set)

    @property
    def attempt(self) -> Attempt:
        return self.attempts.setdefault((self.exercise, self.seed), Attempt())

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
        self.seed = tidy_seed(typed)

    def link(self) -> Parameters:
        address = {EXERCISE: [self.exercise]} | ({SEED: [self.seed]} if self.seed else {})
        self.written.add(query_of(address))
        return address
