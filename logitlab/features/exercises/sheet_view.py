"""The six exercises, by their names in links."""

from logitlab.features.exercises import linear_view
from logitlab.features.exercises.boosting_view import boosting_round
from logitlab.features.exercises.exercise_view import Exercise
from logitlab.features.exercises.marking import Mark
from logitlab.text.message import Message, say

TITLE, EXERCISES_ROUTE = say("Work it out"), "pages/exercises.py"
EXERCISES = {
    "sigmoid": Exercise(say("The sigmoid"), linear_view.sigmoid),
    "odds": Exercise(say("An odds change"), linear_view.odds_change),
    "descent": Exercise(say("One descent step"), linear_view.descent_step),
    "softmax": Exercise(say("Softmax"), linear_view.softmax),
    "precision": Exercise(say("Precision and recall"), linear_view.precision_and_recall),
    "boosting": Exercise(say("A boosting round"), boosting_round),
}
PRECISION = say("Keep at least two decimals at every step. Fractions and percentages count too.")
MARKS: dict[Mark, Message] = {
    "right": say("✓ Right"),
    "rough": say("≈ Close: give at least two decimals"),
    "wrong": say("✗ Wrong"),
    "unreadable": say("? Type one number, such as 2.5 or 5/2"),
    "blank": say("Not answered"),
}
