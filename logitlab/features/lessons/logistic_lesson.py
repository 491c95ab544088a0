"""The lesson on logistic regression."""

from functools import partial

from logitlab.features.lessons.stop import (
    LEAD,
    Lesson,
    OnOwnData,
    Stop,
    beside,
    charts,
    table,
    under_first_heading,
    without_numbers,
    words,
)
from logitlab.features.linear.settings import ITERATIONS, LAM, RATE, STEP, THETAS
from logitlab.features.linear.small_models import axes_model
from logitlab.features.logistic.page import LOGISTIC
from logitlab.features.logistic.settings import (
    ACTUAL,
    COEFFICIENT,
    COST_PART,
    LOG_ODDS,
    ODDS_SOURCE,
    ODDS_STEP,
    OUTLIER,
    PROBABILITY,
    SIGMOID_PART,
    START,
    TERM,
    THETA,
)
from logitlab.features.multiclass.page import MULTICLASS
from logitlab.features.multiclass.settings import ACTUAL_CLASS, LOGITS
from logitlab.features.multiclass.surfaces_tab import MOST_PANELS
from logitlab.features.regularization.page import REGULARIZATION
from logitlab.features.regularization.settings import MARKER, SCALE
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import Study
from logitlab.text.message import NOTHING, Message, say

THETA0, THETA1, THETA2 = THETAS
A_THIRD_A_HALF_A_SIXTH = "0.6931, 1.0986, 0"  # log 2, log 3 and log 1
SIX_MEASUREMENTS = tuple(
    f"mean {name}"
    for name in ("radius", "texture", "smoothness", "compactness", "concavity", "symmetry")
)

sigmoid_stop = partial(Stop, page=LOGISTIC, tab="sigmoid", sample="tumour")
cost_stop = partial(Stop, page=LOGISTIC, tab="cost", sample="tumour")
line_stop = partial(Stop, page=LOGISTIC, sample="line")
path_stop = partial(Stop, page=REGULARIZATION, sample="breast_cancer")
softmax_stop = partial(Stop, page=MULTICLASS, tab="calculator", sample="blobs")
SOFTMAX_AT_THE_ROW = under_first_heading(words("plain", 0, tone="lead"))


def _best_theta(study: Study) -> Changes:
    _, best = axes_model(study)
    return {each: float(f"{value:.4g}") for each, value in zip(THETAS, best.theta[0], strict=False)}


def _too_few_or_many_classes(study: Study) -> Message:
    if 3 <= (classes := len(study.data.classes)) <= MOST_PANELS:
        return NOTHING
    return say(
        "This stop needs 3 to {most} classes, and your outcome has {classes}.",
        most=MOST_PANELS,
        classes=classes,
    )


HYPOTHESIS = (
    sigmoid_stop(
        title=say("Classes as 0 and 1"),
        idea=say(
            "A classifier answers with a class, not an amount. With two classes, such as"
            " benign and malignant, we write one as 0, the negative class, and the other as"
            " 1, the positive class. With three or more, the task is called multiclass."
        ),
        task=say("Write the other class as 1. Does y now rise with the size, or fall?"),
        settings={SIGMOID_PART: "classes"},
        controls=(S.POSITIVE,),
        shows=(LEAD, charts(0), table(), words("formula", 0)),
        own=OnOwnData(
            idea=say(
                "A classifier answers with a class, not an amount. The positive class is written"
                " as 1, and the negative class as 0. If there are three or more, one is positive"
                " and the rest are negative."
            ),
            task=say(
                "Look along the predictor. Are the 1s more common in some places than in others?"
            ),
            controls=(S.ALONG,),
        ),
    ),
    sigmoid_stop(
        title=say("Why a straight line fails"),
        idea=say(
            "A line fitted to 0s and 1s does not stay between them, so its height cannot be a"
            " probability. Even a huge tumour that is plainly malignant drags the line along."
        ),
        task=say("Slide to add one, ever farther out. Which fit still crosses 0.5 where it did?"),
        controls=(OUTLIER,),
        shows=(LEAD, charts(0), words("plain", 0)),
        own=OnOwnData(
            idea=say(
                "A sloping line fitted to 0s and 1s does not stay between them, so its height"
                " cannot be a probability. Even far rows on the correct side drag the line along."
            ),
            task=say("Slide to add such rows, ever farther out. Which fit moves less?"),
            controls=(S.ALONG, OUTLIER),
            obstacle=without_numbers,
        ),
    ),
    Stop(
        title=say("The sigmoid and the threshold"),
        idea=say(
            "The sigmoid σ rises from 0 to 1: it is the cumulative distribution function of"
            " the logistic distribution. Our hypothesis is h = σ(θᵀx). We predict 1 when h"
            " reaches a threshold. The usual one is 0.5, which h reaches at z = 0."
        ),
        task=say("Lower the threshold to 0.2. Which moves, the curve or the boundary?"),
        page=LOGISTIC,
        tab="model",
        sample="tumour",
        controls=(S.THRESHOLD,),
        shows=(
            words("plain", 0, tone="lead"),
            charts(0),
            words("formula", 0, 1),
            words("plain", 2),
        ),
        exercise="sigmoid",
        own=OnOwnData(
            task=say(
                "Lower the threshold to 0.2. Which changes, the probabilities or the predicted"
                " classes?"
            )
        ),
    ),
    sigmoid_stop(
        title=say("Reading h as a probability"),
        idea=say(
            "h is the probability that y = 1, given x. For a tumour of 3.5 cm this model gives"
            " h = 0.7: a 70% chance that it is malignant, and so 30% that it is benign."
        ),
        task=say("Find the size at which the two chances are nearest to equal."),
        settings={SIGMOID_PART: "reading", S.AT: 3.5},
        controls=(S.AT,),
        shows=(LEAD, charts(0), words("formula", 0, 1, 2)),
        exercise="sigmoid",
        own=OnOwnData(
            idea=say(
                "h is the probability that y = 1, given x, and 1 − h the probability that y = 0."
                " Here x is just one of your predictors."
            ),
            task=say("Find the value at which the two chances are nearest to equal."),
            settings={SIGMOID_PART: "reading"},
            controls=(S.ALONG, S.AT),
            obstacle=without_numbers,
        ),
    ),
    line_stop(
        title=say("The decision boundary"),
        idea=say(
            "h is 0.5 exactly where θᵀx = 0. With two features that is a straight line:"
            " θ = (−3, 1, 1) predicts 1 wherever x₁ + x₂ ≥ 3."
        ),
        task=say("One of these sliders shifts the line, and the other turns it. Which is which?"),
        tab="hand",
        settings={THETA0: -3.0, THETA1: 1.0, THETA2: 1.0},
        controls=(THETA0, THETA1),
        shows=(LEAD, charts(0), table()),
        own=OnOwnData(
            idea=say(
                "h is 0.5 exactly where θᵀx = 0. With one numeric predictor that is a point, and"
                " with two a straight line. θ starts at the best fit to the plotted predictors."
            ),
            task=say("Move θ₀, and then θ₁. What happens to the boundary, and to the cost?"),
            fitted=_best_theta,
        ),
    ),
)

COST = (
    cost_stop(
        title=say("Why not squared error"),
        idea=say(
            "To choose θ we need a cost, and descent only ever walks downhill. Through a sigmoid,"
            " squared error can have several minima, so the start decides the end. Cross-entropy"
            " is convex: one bowl."
        ),
        task=say("Start at θ = 0, and then at θ = 1. Which cost gives the same answer twice?"),
        settings={COST_PART: "minima"},
        controls=(THETA,),
        shows=(LEAD, charts(0, 1), table(), words("small", 0)),
        own=OnOwnData(
            task=say(
                "Follow each curve far from its lowest point. On which would descent be slower"
                " there?"
            ),
            settings={COST_PART: "data"},
            controls=(S.ALONG,),
            shows=(
                words("plain", 0, tone="lead"),
                charts(1, 2),
                words("formula", 0),
                words("plain", -1),
            ),
        ),
    ),
    cost_stop(
        title=say("Two branches, one formula"),
        idea=say(
            "A row costs −log h if y = 1, and −log(1 − h) if y = 0: little when it is sure and"
            " right, and without limit when it is sure and wrong. One formula holds both, since y"
            " switches one term off."
        ),
        task=say("With y = 1, compare h = 0.99 with h = 0.01. Then switch y."),
        settings={COST_PART: "row"},
        controls=(PROBABILITY, ACTUAL),
        shows=(LEAD, charts(0), words("formula", 0, 1)),
    ),
    cost_stop(
        title=say("Cross-entropy H(p, q)"),
        idea=say(
            "Cross-entropy measures how badly a prediction q matches the truth p. Here p is"
            " one-hot: 1 for the row's class, and 0 for the other. So one term is left, and it is"
            " the cost that we already have."
        ),
        task=say("Make q as much like p as you can. What does H approach?"),
        settings={COST_PART: "row"},
        controls=(PROBABILITY, ACTUAL),
        shows=(LEAD, charts(1, 0), table(), words("formula", 2)),
    ),
    cost_stop(
        title=say("Likelihood"),
        idea=say(
            "The likelihood is the probability that the model gives to all the labels"
            " together: a product. Choosing the θ that makes it largest is maximum likelihood"
            " estimation (MLE). Take its log, negate it and divide by the m rows, and you"
            " have the same cost again."
        ),
        task=say("Move θ to the top of the likelihood. Where is it on the other two curves?"),
        settings={COST_PART: "likelihood", THETA: 0.3},
        controls=(THETA,),
        shows=(LEAD, charts(0, 1, 2), table(), words("small", 0)),
        own=OnOwnData(
            task=say(
                "Raise λ, which pulls θ towards 0. What happens to the likelihood, and to the cost?"
            ),
            settings={COST_PART: "data"},
            controls=(LAM,),
            shows=(
                words("plain", 1, tone="lead"),
                charts(0, tallest=300),
                words("formula", -1),
                table(),
            ),
        ),
    ),
    cost_stop(
        title=say("The gradient, from σ′"),
        idea=say(
            "The sigmoid's derivative is σ′ = σ(1 − σ). In the chain rule it cancels the"
            " denominators that the logarithm brings, and only the error h − y is left."
        ),
        task=say("With y = 1, move z to −6. The sigmoid is almost flat there. Is the cost?"),
        settings={COST_PART: "gradient"},
        controls=(LOG_ODDS, ACTUAL),
        shows=(LEAD, charts(0, 1, tallest=310), table(), words("formula", 0)),
    ),
    line_stop(
        title=say("Gradient descent"),
        idea=say(
            "Start at θ = 0, and step against the gradient again and again, with every θⱼ moving at"
            " once. The learning rate α scales each step. The features are standardised here."
        ),
        task=say("Press Play. Then try α = 0.01, which crawls, and α = 50, which overshoots."),
        tab="descent",
        settings={ITERATIONS: 50, RATE: 1.0, STEP: 1},
        controls=(RATE, STEP),
        shows=(charts(0, 1, tallest=320), words("formula", 0), table()),
        exercise="descent",
        own=OnOwnData(
            task=say("Press Play. Then try α = 0.01 and α = 50. Does either reach the lowest cost?")
        ),
    ),
)

ODDS = (
    sigmoid_stop(
        title=say("Probability, odds and logit"),
        idea=say(
            "Odds divide the chance that it happens by the chance that it does not: a"
            " probability of 0.8 is odds of 4. Their logarithm is the logit, which can be any"
            " number. The sigmoid leads back."
        ),
        task=say("Compare 0.8 with 0.2. What happens to the odds, and what to the logit?"),
        settings={SIGMOID_PART: "odds", PROBABILITY: 0.8},
        controls=(PROBABILITY,),
        shows=(LEAD, charts(0, 1), table()),
    ),
    sigmoid_stop(
        title=say("The logit is linear"),
        idea=say(
            "Solve p = σ(θᵀx) for θᵀx, and you get logit p = θᵀx. So logistic regression is a"
            " straight line after all: in the logit. Equal steps in x add equal amounts to it."
        ),
        task=say("Slide the size. Which of the three changes in the table is not constant?"),
        settings={SIGMOID_PART: "logit", S.AT: 2.5},
        controls=(S.AT,),
        shows=(LEAD, charts(0, 1, 2, tallest=330), words("formula", 0), table()),
        own=OnOwnData(
            task=say("Slide the value. Which of the three changes in the table is not constant?"),
            settings={SIGMOID_PART: "logit"},
            controls=(S.ALONG, S.AT),
            obstacle=without_numbers,
        ),
    ),
    line_stop(
        title=say("Odds ratios"),
        idea=say(
            "Adding θ to the logit multiplies the odds by exp(θ), the odds ratio. With"
            " logit p = −3 + 0.5x₁ + 0.8x₂, one more unit of x₁ multiplies them by 1.65, and one"
            " more of x₂ by 2.23."
        ),
        task=say("Which θ₁ leaves the odds as they are? What does a negative one do?"),
        tab="hand",
        settings={THETA0: -3.0, THETA1: 0.5, THETA2: 0.8},
        controls=(THETA1, THETA2),
        shows=(words("plain", 0, tone="lead"), charts(2), words("formula", 0), table(1)),
        own=OnOwnData(
            idea=say(
                "Adding θ to the logit multiplies the odds by exp(θ), the odds ratio. θ starts at"
                " the best fit to the predictors shown, without any others."
            ),
            fitted=_best_theta,
        ),
    ),
    line_stop(
        title=say("Odds are not probability"),
        idea=say(
            "A coefficient of 0.8 always multiplies the odds by 2.23, but the probability's change"
            " depends on where it starts: 9.83 percentage points from 10%, and 5.24 from 90%."
        ),
        task=say("From which starting probability is the rise largest?"),
        tab="odds",
        settings={ODDS_SOURCE: "typed", COEFFICIENT: 0.8, ODDS_STEP: 1.0, START: 0.1},
        controls=(START,),
        shows=(LEAD, charts(0, 1, tallest=280), table(rows=range(1, 6))),
        exercise="odds",
        own=OnOwnData(
            idea=say(
                "A coefficient always multiplies the odds by the same ratio, but the"
                " probability's change depends on where it starts."
            ),
            task=say("From which starting probability is the change largest?"),
            settings={},
            controls=(TERM, START),
        ),
    ),
)

MANY_CLASSES = (
    Stop(
        title=say("One-vs-rest"),
        idea=say(
            "For K classes, fit K logistic regressions, each of one class against all the"
            " others. A new row goes to the class whose model gives the highest score: the"
            " argmax."
        ),
        task=say("Pick row 2, and then others. Do the three raw scores add up to 1?"),
        page=MULTICLASS,
        tab="binary",
        sample="blobs",
        controls=(S.ROW,),
        shows=(LEAD, charts(0, 1, 2, tallest=300), table(), words("formula", 0)),
        own=OnOwnData(
            idea=say(
                "For K classes, fit K logistic regressions, each of one class against all the"
                " others; three are drawn. A row goes to the class with the highest score, the"
                " argmax."
            ),
            task=say("Pick other rows. Do the raw scores add up to 1?"),
            obstacle=_too_few_or_many_classes,
        ),
    ),
    softmax_stop(
        title=say("Softmax"),
        idea=say(
            "Softmax gives each class a logit, takes exp of each and divides by their sum,"
            " so the probabilities add up to 1. The logits log 2, log 3 and 0 give 0.33, 0.50"
            " and 0.17. We predict the class with the largest, the argmax: the second."
        ),
        task=say("Raise one logit. What happens to the other two probabilities?"),
        settings={LOGITS: A_THIRD_A_HALF_A_SIXTH},
        controls=(LOGITS,),
        shows=(LEAD, charts(1), words("formula", 0, 1), table()),
        exercise="softmax",
        own=OnOwnData(
            idea=say(
                "Softmax gives each class a logit, takes exp of each and divides by their sum, so"
                " the probabilities add up to 1. The class with the largest, the argmax, wins."
            ),
            task=say("Pick other rows. Does the largest logit always get the largest probability?"),
            tab="surfaces",
            settings={},
            controls=(S.ROW,),
            shows=(
                SOFTMAX_AT_THE_ROW,
                charts(0, 1, tallest=330),
                beside(table(), words("formula", 2, 0)),
            ),
        ),
    ),
    softmax_stop(
        title=say("The cost for many classes"),
        idea=say(
            "The cost is cross-entropy again, as a double sum: over the classes k, and then"
            " over the m rows i. The label y is one-hot, so a row costs −log of the"
            " probability of its own class, and J is the mean of that."
        ),
        task=say("Lower the cost without touching the logit of the actual class."),
        settings={LOGITS: A_THIRD_A_HALF_A_SIXTH, ACTUAL_CLASS: 2},
        controls=(LOGITS, ACTUAL_CLASS),
        shows=(LEAD, charts(1), words("formula", 2, 3), table()),
        exercise="softmax",
        own=OnOwnData(
            task=say("Pick other rows. Which cost more, those that the model gets right or wrong?"),
            tab="surfaces",
            settings={},
            controls=(S.ROW,),
            shows=(
                SOFTMAX_AT_THE_ROW,
                charts(0, 1, tallest=330),
                beside(table(), words("formula", 3)),
            ),
        ),
    ),
)

PENALTIES_AND_SCORES = (
    path_stop(
        title=say("L1 and L2 penalties"),
        idea=say(
            "A penalty on large coefficients guards against overfitting, and λ is its strength. L1,"
            " or lasso, charges for Σ|θ| and holds some at exactly zero. L2, or ridge, charges for"
            " Σθ² and shrinks them without zeroing any."
        ),
        task=say("Raise λ until lasso keeps two terms. How many does ridge keep?"),
        tab="both",
        settings={S.FEATURES: SIX_MEASUREMENTS, MARKER: 0.05},
        controls=(MARKER,),
        shows=(LEAD, charts(0, 1, tallest=390), words("plain", 0, 1), words("formula", 0, 1)),
        own=OnOwnData(
            task=say("Raise λ until lasso keeps no term. How many does ridge keep?"), settings={}
        ),
    ),
    path_stop(
        title=say("λ and C"),
        idea=say(
            "scikit-learn asks for C, and a smaller C is a stronger penalty. C = 1/λ if the loss is"
            " summed over the rows. This lab averages it over the m rows, so here C = 1/(mλ)."
        ),
        task=say("Make λ ten times larger, and watch C. Then put C on the axis."),
        tab="path",
        settings={S.FEATURES: SIX_MEASUREMENTS, MARKER: 0.01},
        controls=(MARKER, SCALE),
        shows=(LEAD, charts(0), words("formula", 0, 1)),
        own=OnOwnData(settings={}),
    ),
    line_stop(
        title=say("Accuracy, precision and recall"),
        idea=say(
            "The confusion matrix counts each kind of right and wrong answer. Precision asks how"
            " many of the positive calls were right, and recall how many of the positives were"
            " found. F1 is their harmonic mean."
        ),
        task=say("Lower the threshold to 0.1. What does the higher recall cost?"),
        tab="evaluation",
        controls=(S.THRESHOLD,),
        shows=(LEAD, charts(0, tallest=270), table(rows=(0, 1, 2, 4), columns=(0, 1, 2))),
        exercise="precision",
        own=OnOwnData(
            task=say("Lower the threshold to 0.1. What happens to recall, and to precision?")
        ),
    ),
)

LOGISTIC_LESSON = Lesson(
    name="logistic",
    title=say("Logistic regression"),
    summary=say("From the sigmoid to the cost, descent, odds, softmax, penalties and scores."),
    stops=(*HYPOTHESIS, *COST, *ODDS, *MANY_CLASSES, *PENALTIES_AND_SCORES),
)
