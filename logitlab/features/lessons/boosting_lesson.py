"""The lesson on XGBoost, which is worked on the four dosage rows."""

from dataclasses import replace
from functools import partial

from logitlab.features.boosting.page import BOOSTING
from logitlab.features.boosting.settings import (
    FIRST_LEAF,
    GAMMA,
    LEARNING_RATE,
    MAX_DEPTH,
    MIN_CHILD_WEIGHT,
    N_ESTIMATORS,
    REG_LAMBDA,
    RESIDUAL_THRESHOLD,
    ROUND,
    TREE_METHOD,
    WALK,
)
from logitlab.features.lessons.stop import (
    LEAD,
    Lesson,
    OnOwnData,
    Stop,
    beside,
    charts,
    table,
    without_numbers,
    words,
)
from logitlab.features.logistic.page import LOGISTIC
from logitlab.features.logistic.settings import PROBABILITY, SIGMOID_PART
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Changes
from logitlab.text.message import say

walk_stop = partial(Stop, page=BOOSTING, tab="walk", sample="dosage")
# For the visitor's file. A deeper tree would not fit the screen, and the histogram search does not
# prune from the bottom up.
SMALL_TREES: Changes = {MAX_DEPTH: 2, TREE_METHOD: "exact"}
ONE_SMALL_TREE: Changes = {**SMALL_TREES, N_ESTIMATORS: 1}
SAMPLE_NOTE = words("small", 0)  # empty, unless the file has too many rows to show

STOPS = (
    Stop(
        title=say("Odds and log-odds"),
        idea=say(
            "Boosting adds up many small corrections. A sum of probabilities would soon pass 1, so"
            " it adds log-odds, or logits, which can be any number. A probability of 0.5 is odds"
            " of 1, and log-odds of 0."
        ),
        task=say("Which probability has log-odds of about 0.6? You will meet it again."),
        page=LOGISTIC,
        tab="sigmoid",
        sample="dosage",
        settings={SIGMOID_PART: "odds", PROBABILITY: 0.5},
        controls=(PROBABILITY,),
        shows=(LEAD, charts(0, 1), table()),
    ),
    walk_stop(
        title=say("The first leaf"),
        idea=say(
            "A drug worked at dosages 8 and 12, but not at 2 and 18. Before any tree, all four rows"
            " get the same guess: the first leaf. Textbooks use 0.5, and XGBoost estimates it from"
            " the share of each class."
        ),
        task=say(
            "Set First leaf to estimated. Why does nothing change? Then see where round 2 starts."
        ),
        controls=(FIRST_LEAF, ROUND),
        shows=(LEAD, charts(0, tallest=330), beside(table(1), table()), SAMPLE_NOTE),
        own=OnOwnData(
            idea=say(
                "Before any tree, all rows get the same guess: the first leaf. Textbooks give"
                " every class the same chance, and XGBoost estimates it from the share of each"
                " class."
            ),
            task=say("Set First leaf to estimated. Does p change? Then see where round 2 starts."),
            settings=SMALL_TREES,
        ),
    ),
    walk_stop(
        title=say("Residuals"),
        idea=say(
            "In round 1 every p is 0.5, so the residuals are −0.5, 0.5, 0.5 and −0.5. They"
            " are also called pseudo-residuals, because they are the cost's slope, negated."
            " The next tree is grown on these, not on the labels: it learns what is still"
            " wrong."
        ),
        task=say("Go through the rounds, and watch the residuals shrink."),
        settings={WALK: "residuals"},
        controls=(ROUND,),
        shows=(LEAD, charts(0), table(columns=range(5))),
        own=OnOwnData(
            idea=say(
                "A residual, also called a pseudo-residual, is what is still wrong with a row's"
                " probability. The next tree is grown on these, not on the labels."
            ),
            task=say("Go through the rounds. Do all the residuals shrink?"),
            settings={**SMALL_TREES, WALK: "residuals"},
            shows=(LEAD, charts(0), table(), SAMPLE_NOTE),
        ),
    ),
    walk_stop(
        title=say("The root's similarity"),
        idea=say(
            "The similarity score is high when a node's residuals have the same sign. They are"
            " summed before they are squared, so opposite ones cancel. The denominator is the"
            " cover, which comes later, plus the penalty λ."
        ),
        task=say(
            "In round 1 the similarity is 0 for any λ. Why? With λ = 1, do the residuals still"
            " cancel in round 2?"
        ),
        settings={WALK: "root"},
        controls=(REG_LAMBDA, ROUND),
        shows=(LEAD, charts(0, tallest=330), table(), SAMPLE_NOTE),
        exercise="boosting",
        own=OnOwnData(
            task=say("Raise λ, and then go to a later round. What happens to the similarity?"),
            settings={**SMALL_TREES, WALK: "root"},
        ),
    ),
    walk_stop(
        title=say("The split with most gain"),
        idea=say(
            "Try a threshold midway between each two neighbouring values. Its gain is the sum of"
            " the two sides' similarities, minus the root's. At λ = 0, the thresholds 5 and 15 tie"
            " at 1.333, and XGBoost tries 15 first."
        ),
        task=say("Raise λ to 1. What happens to the gains? Why does 10 never gain anything?"),
        settings={WALK: "gain"},
        controls=(REG_LAMBDA,),
        shows=(LEAD, charts(1, 0, tallest=330), words("formula", 0), table(), SAMPLE_NOTE),
        exercise="boosting",
        own=OnOwnData(
            idea=say(
                "Each candidate split divides the rows in two. Its gain is the sum of the two"
                " sides' similarities, minus the root's. The tree takes the allowed split with"
                " most gain."
            ),
            task=say("Raise λ. What happens to the gains? Does the same split still win?"),
            settings={**ONE_SMALL_TREE, WALK: "gain"},
        ),
    ),
    walk_stop(
        title=say("Growing to the depth limit"),
        idea=say(
            "Each new node is split in the same way, until the depth limit. With a depth of 2 or"
            " more, the dosages below 15 are split again at 5, for a gain of 2.667."
        ),
        task=say("Set the depth to 1, and then to 6. Why does the tree stop growing at 2?"),
        settings={WALK: "growth"},
        controls=(MAX_DEPTH,),
        shows=(LEAD, charts(0), table()),
        own=OnOwnData(
            idea=say(
                "Each new node is split in the same way, until the depth limit, or until no"
                " allowed split gains anything."
            ),
            task=say("Set the depth to 1, and then to 3. Does every branch grow to the limit?"),
            settings={**ONE_SMALL_TREE, WALK: "growth"},
        ),
    ),
    walk_stop(
        title=say("Cover"),
        idea=say(
            "A node's cover is Σp(1 − p), so each row here adds 0.25. Both sides of a split"
            " must reach a minimum, min_child_weight. XGBoost's default is 1, which is all"
            " that the root has, so these rows cannot be split. For so small a classification"
            " problem, set it to 0."
        ),
        task=say("Raise the minimum to 0.5, and then to 1. Which candidates are left?"),
        settings={WALK: "cover", MIN_CHILD_WEIGHT: 0.25},
        controls=(MIN_CHILD_WEIGHT,),
        shows=(LEAD, charts(0), words("formula", 0), table()),
        own=OnOwnData(
            idea=say(
                "A node's cover counts its rows, and a row counts less when its prediction is"
                " sure. Both sides of a split must reach a minimum, min_child_weight. XGBoost's"
                " default is 1; on very few rows, set it to 0."
            ),
            task=say("Raise the minimum. Which candidates are ruled out first?"),
            settings={**ONE_SMALL_TREE, WALK: "cover"},
        ),
    ),
    walk_stop(
        title=say("Pruning by γ"),
        idea=say(
            "γ is the least gain that a split needs. Pruning works from the bottom up, so a weak"
            " split stays as long as a split below it does. At γ = 2 the root gains too little,"
            " 1.333, but it stays because its child gains 2.667."
        ),
        task=say("Raise γ to 3. How many splits are pruned, and in which order?"),
        settings={WALK: "pruning", GAMMA: 2.0},
        controls=(GAMMA,),
        shows=(LEAD, charts(0), table(), words("plain", 0)),
        own=OnOwnData(
            idea=say(
                "γ is the least gain that a split needs. Pruning works from the bottom up, so a"
                " weak split stays as long as a split below it does."
            ),
            task=say("Raise γ past the smallest gain. Which split is pruned first?"),
            settings={**ONE_SMALL_TREE, WALK: "pruning"},
        ),
    ),
    walk_stop(
        title=say("The leaves' outputs"),
        idea=say(
            "A leaf's output, or representative value, is its sum of residuals divided by"
            " (cover + λ): the similarity, without the square. At λ = 0 the outer leaves give"
            " −2, and the middle one 2."
        ),
        task=say("Raise λ to 1. Which shrinks more, a leaf of one row or the leaf of two?"),
        settings={WALK: "outputs"},
        controls=(REG_LAMBDA,),
        shows=(LEAD, charts(0), words("plain", 0), table()),
        exercise="boosting",
        own=OnOwnData(
            idea=say(
                "A leaf's output, or representative value, is its sum of residuals divided by"
                " (cover + λ): the similarity, without the square."
            ),
            task=say(
                "Raise λ. Which outputs shrink more, those with a small cover or a large one?"
            ),
            settings={**ONE_SMALL_TREE, WALK: "outputs"},
        ),
    ),
    walk_stop(
        title=say("New probabilities"),
        idea=say(
            "Only a share η of each output is added: the learning rate. At η = 0.3 the middle rows'"
            " log-odds become 0 + 0.3 × 2 = 0.6, which is a probability of 0.646."
        ),
        task=say("Raise η to 1. How near to its label does one tree bring each row?"),
        settings={WALK: "update"},
        controls=(LEARNING_RATE,),
        shows=(LEAD, charts(0, tallest=340), table(), SAMPLE_NOTE),
        exercise="boosting",
        own=OnOwnData(
            idea=say(
                "Only a share η of each output is added: the learning rate. Small steps leave"
                " later trees room to correct this one."
            ),
            settings={**ONE_SMALL_TREE, WALK: "update"},
        ),
    ),
    walk_stop(
        title=say("Repeating, and stopping"),
        idea=say(
            "The new residuals grow the next tree, and so on. There are two reasons to stop: the"
            " set number of trees is reached, or every residual is smaller than a threshold."
        ),
        task=say("With 10 trees, set the threshold to 0.1. Which reason comes first?"),
        # The last round, however many there are.
        settings={WALK: "next", ROUND: N_ESTIMATORS.high},
        controls=(N_ESTIMATORS, RESIDUAL_THRESHOLD),
        shows=(LEAD, charts(0, 1, tallest=330), words("plain", 0), table(), SAMPLE_NOTE),
        own=OnOwnData(
            task=say("Set the threshold to 0.5, and add trees. Which reason comes first?"),
            settings={**SMALL_TREES, WALK: "next", ROUND: N_ESTIMATORS.high},
        ),
    ),
    walk_stop(
        title=say("Predicting a new row"),
        idea=say(
            "A new row falls into one leaf of each tree. Add η times their outputs to the first"
            " leaf's log-odds, and take the sigmoid. With these two trees, a dosage of 10 gets"
            " 74.4%."
        ),
        task=say("Slide the dosage. Where does the prediction jump, and why only there?"),
        settings={WALK: "predict", N_ESTIMATORS: 2, S.AT: 10.0},
        controls=(S.AT, ROUND),
        shows=(LEAD, charts(0, 1), words("formula", 0), table()),
        own=OnOwnData(
            idea=say(
                "A new row falls into one leaf of each tree. Add η times their outputs to the"
                " first leaf, and take the sigmoid; with more than two classes, softmax."
            ),
            task=say(
                "Slide the value. Does the prediction change smoothly, in jumps, or not at all?"
            ),
            settings={**SMALL_TREES, WALK: "predict", N_ESTIMATORS: 2},
            obstacle=without_numbers,
        ),
    ),
)


def _with_class_menu(stop: Stop) -> Stop:
    """On a file with more than two classes each has its own trees, so the stop offers them all."""
    own = stop.own and replace(stop.own, controls=(*stop.controls, S.SHOWN_CLASS))
    return replace(stop, own=own)


BOOSTING_LESSON = Lesson(
    name="boosting",
    title=say("XGBoost"),
    summary=say("Trees grown by hand on four rows, from the first leaf to a new prediction."),
    stops=tuple(map(_with_class_menu, STOPS)),
)
