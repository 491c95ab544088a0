"""The lesson on logistic regression."""

from analysis import settings as S
from text.message import say
from views.lessons.picking import LEAD, charts, table, words
from views.lessons.stop import Lesson, Stop
from views.linear.pages import LOGISTIC

THETA0, THETA1, THETA2 = S.THETAS

STOPS = (
    Stop(
        title=say("Why a straight line fails"),
        idea=say(
            "A line fitted to 0s and 1s does not stay between them, so its height cannot be a"
            " probability. Even a row that is plainly on the right side drags it along."
        ),
        task=say("Move the outlier away. Where does each fit cross 0.5 now?"),
        page=LOGISTIC,
        tab="sigmoid",
        sample="line",
        controls=(S.OUTLIER,),
        shows=(LEAD, charts(0), words("plain", 0)),
    ),
    Stop(
        title=say("The decision boundary"),
        idea=say(
            "h is 0.5 exactly where θᵀx = 0. With two features that is a straight line:"
            " θ = (−3, 1, 1) predicts 1 wherever x₁ + x₂ ≥ 3."
        ),
        task=say("One of these sliders shifts the line, and the other turns it. Which is which?"),
        page=LOGISTIC,
        tab="hand",
        sample="line",
        settings={THETA0: -3.0, THETA1: 1.0, THETA2: 1.0},
        controls=(THETA0, THETA1),
        shows=(LEAD, charts(0), table()),
    ),
    Stop(
        title=say("Gradient descent"),
        idea=say(
            "Start at θ = 0, and step against the gradient again and again. The learning rate α"
            " sets the length of a step."
        ),
        task=say("Press Play. Then try α = 0.01 and α = 50."),
        page=LOGISTIC,
        tab="descent",
        sample="line",
        settings={S.ITERATIONS: 100, S.RATE: 1.0},
        controls=(S.RATE, S.STEP),
        shows=(charts(0, 1), words("formula", 0), table()),
        exercise="descent",
    ),
)

LOGISTIC_LESSON = Lesson(
    name="logistic",
    title=say("Logistic regression"),
    summary=say("From the sigmoid to the cost, descent, odds, softmax, penalties and scores."),
    stops=STOPS,
)
