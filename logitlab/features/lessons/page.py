"""The Learn page with its lessons, and the worked examples on the home page."""

from dataclasses import dataclass

from logitlab.features.lessons.boosting_lesson import BOOSTING_LESSON
from logitlab.features.lessons.logistic_lesson import LOGISTIC_LESSON
from logitlab.kit.page import Section
from logitlab.text.message import Message, say

COURSE = {lesson.name: lesson for lesson in (LOGISTIC_LESSON, BOOSTING_LESSON)}
LEARN = Section(
    name="learn",
    title=say("Learn"),
    entries={name: lesson.title for name, lesson in COURSE.items()},
    parameters=("lesson", "stop"),
)


@dataclass(frozen=True, kw_only=True)
class Example:
    name: str
    title: Message
    sentence: Message
    page: str
    query: str


EXAMPLES = (
    Example(
        name="boundary",
        title=say("The boundary x₁ + x₂ = 3"),
        sentence=say(
            "θ = (−3, 1, 1) draws the line x₁ + x₂ = 3. Move one θ and watch the line and the cost"
            " follow."
        ),
        page="logistic",
        query="v=1&data=line&tab=hand&theta0=-3&theta1=1&theta2=1",
    ),
    Example(
        name="diverging",
        title=say("A learning rate that diverges"),
        sentence=say(
            "At α = 4 on raw features the cost jumps about and never settles. Switch on"
            " Standardise and it converges."
        ),
        page="logistic",
        query="v=1&data=line&tab=descent&rate=4&iterations=100&standardise=0",
    ),
    Example(
        name="odds",
        title=say("One odds ratio, different changes in probability"),
        sentence=say(
            "The same odds ratio adds 9.83 percentage points from 10%, but only 5.24 from 90%. Try"
            " both presets."
        ),
        page="logistic",
        query="v=1&data=line&tab=odds&odds_source=typed&coefficient=0.8&odds_step=1&start=0.1",
    ),
    Example(
        name="disagreement",
        title=say("Where one-vs-rest and softmax disagree"),
        sentence=say(
            "No straight line separates the middle species from both others, so one-vs-rest"
            " misclassifies more irises. Click the violet region."
        ),
        page="multiclass",
        query="v=1&data=iris&lam=0.01&x=petal+length+(cm)&y=sepal+width+(cm)&axes_only=1",
    ),
    Example(
        name="noise",
        title=say("Lasso discards noise"),
        sentence=say(
            "Twenty columns of pure noise are added, and lasso sets all their coefficients to"
            " zero. Lower λ and they enter the model."
        ),
        page="regularization",
        query="v=1&data=election&noise_columns=20&l1_ratio=1&marker=0.03",
    ),
    Example(
        name="dosage",
        title=say("The dosage tree by hand"),
        sentence=say(
            "Four rows, one round, every number: the root splits at 15 with a gain of 1.333. Step"
            " through it."
        ),
        page="boosting",
        query="v=1&data=dosage&tab=walk&max_depth=2&reg_lambda=0&min_child_weight=0",
    ),
    Example(
        name="spared",
        title=say("A weak split survives pruning"),
        sentence=say(
            "The root gains less than γ = 2 but stays, because its child gains 2.667. Raise γ to 3"
            " and both are pruned."
        ),
        page="boosting",
        query="v=1&data=dosage&tab=tree&gamma=2&max_depth=2&reg_lambda=0&min_child_weight=0",
    ),
)
