"""The six exercises, by their names in links."""

from analysis.exercises.marking import Mark
from text.message import Message, say
from views.exercises import linear
from views.exercises.boosting import boosting_round
from views.exercises.exercise import Exercise

TITLE, EXERCISES_ROUTE = say("Work it out"), "pages/exercises.py"
EXERCISES = {
    "sigmoid": Exercise(say("The sigmoid"), linear.sigmoid),
    "odds": Exercise(say("An odds change"), linear.odds_change),
    "descent": Exercise(say("One descent step"), linear.descent_step),
    "softmax": Exercise(say("Softmax"), linear.softmax),
    "precision": Exercise(say("Precision and recall"), linear.precision_and_recall),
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
