"""The page of the exercises: which there are, and a visitor's answers to them."""

from dataclasses import dataclass, field
from urllib.parse import urlencode

from logitlab.features.exercises import questions_view
from logitlab.features.exercises.marking import Mark
from logitlab.features.exercises.problems import LONGEST_SEED, normalised_seed
from logitlab.features.exercises.questions_view import Exercise, boosting_exercise
from logitlab.kit.page import Section
from logitlab.text.lists import joined, listed
from logitlab.text.message import Message, say

TITLE, EXERCISE = say("Work it out"), "exercise"
EXERCISES = {
    "sigmoid": Exercise(say("The sigmoid"), questions_view.sigmoid_exercise),
    "odds": Exercise(say("A change in odds"), questions_view.odds_exercise),
    "descent": Exercise(say("One descent step"), questions_view.descent_exercise),
    "softmax": Exercise(say("Softmax"), questions_view.softmax_exercise),
    "precision": Exercise(say("Precision and recall"), questions_view.scores_exercise),
    "boosting": Exercise(say("A boosting round"), boosting_exercise),
}
EXERCISES_PAGE = Section(
    name="exercises",
    title=TITLE,
    summary=say("Six exercises with numbers of your own, marked at once, or printed for a class."),
    entries={name: exercise.title for name, exercise in EXERCISES.items()},
    parameters=(EXERCISE,),
)
ROUNDING_ADVICE = say(
    "Keep at least two decimals at every step. You can also answer with a fraction or a percentage."
)
MARKS: dict[Mark, Message] = {
    "right": say("✓ Right"),
    "rough": say("≈ Close: give at least two decimals"),
    "wrong": say("✗ Wrong"),
    "unreadable": say("? Type one number, such as 2.5 or 5/2"),
    "blank": say("Not answered"),
}
SEED = "seed"
Parameters = dict[str, list[str]]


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
class ExerciseProgress:
    exercise: str = next(iter(EXERCISES))
    seed: str = ""
    attempts: dict[tuple[str, str], Attempt] = field(default_factory=dict)  # by exercise and seed
    problems: list[Message] = field(default_factory=list)  # what was wrong with the link
    written: set[str] = field(default_factory=set)  # the addresses that `link` has given

    @property
    def attempt(self) -> Attempt:
        return self.attempts.setdefault((self.exercise, self.seed), Attempt())

    def arrive(self, address: Parameters, *, is_new_here: bool) -> None:
        """Opens what the address names, unless a slow browser is only repeating one from `link`."""
        if not is_new_here and urlencode(address, doseq=True) in self.written:
            return
        self.written = set()
        name, seed = address.get(EXERCISE, [self.exercise])[0], address.get(SEED, [self.seed])[0]
        self.open(name if name in EXERCISES else self.exercise)
        self.reseed(seed if len(seed) <= LONGEST_SEED else self.seed)
        if name not in EXERCISES:
            self._ignore(EXERCISE, name, say("one of {options}", options=joined(EXERCISES, 15)))
        if len(seed) > LONGEST_SEED:
            self._ignore(SEED, seed, say("at most {most:,} characters long", most=LONGEST_SEED))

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
        self.seed = normalised_seed(typed)

    def link(self) -> Parameters:
        address = {EXERCISE: [self.exercise]} | ({SEED: [self.seed]} if self.seed else {})
        self.written.add(urlencode(address, doseq=True))
        return address
