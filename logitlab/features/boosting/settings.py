"""Settings of boosted trees."""

from logitlab.kit import settings as S
from logitlab.kit.setting_types import Choice, Number, Refers, Text, decades
from logitlab.text.message import say

MOST_ROUNDS_OR_NODES = 10**7  # a trained model can have more rounds and nodes than ours
# A slider is about 100 pixels wide, so these offer round values that a mouse can hit.
AMOUNTS = (0.0, 0.1, 0.25, 0.5, 0.75, *decades(0, 2))
N_ESTIMATORS = Number[int](
    "n_estimators",
    label=say("Trees"),
    default=30,
    help=say(
        "The number of boosting rounds (n_estimators). With more than two classes, a round grows"
        " one tree for each."
    ),
    low=1,
    high=500,
    step=1,
    stops=(*range(1, 10), *range(10, 50, 5), *range(50, 100, 10), *range(100, 501, 50)),
    on_samples={"dosage": 10},
)
LEARNING_RATE = Number[float](
    "learning_rate",
    label=say("Learning rate η"),
    default=0.3,
    help=say(
        "Each tree's output is multiplied by this (learning_rate). A lower rate needs more trees."
    ),
    low=0.01,
    high=1.0,
    step=0.01,
)
MAX_DEPTH = Number[int](
    "max_depth",
    label=say("Depth"),
    default=3,
    help=say(
        "The most splits from the root to a leaf (max_depth). Deeper trees fit more interactions,"
        " and overfit sooner."
    ),
    low=1,
    high=10,
    step=1,
    on_samples={"dosage": 2},
)
REG_LAMBDA = Number[float](
    "reg_lambda",
    label=say("L2 penalty λ"),
    default=1.0,
    help=say(
        "Shrinks the leaves' outputs towards 0, most in small leaves (reg_lambda). It is added to"
        " the cover."
    ),
    low=0.0,
    high=20.0,
    step=0.5,
    on_samples={"dosage": 0.0},
)
GAMMA = Number[float](
    "gamma",
    label=say("Pruning γ"),
    default=0.0,
    help=say(
        "The least gain that a split needs (gamma). Splits with less are pruned, from the bottom"
        " up."
    ),
    low=0.0,
    high=1000.0,
    step=0.1,
    stops=(*AMOUNTS, 150.0, 200.0, 500.0, 1000.0),
)
MIN_CHILD_WEIGHT = Number[float](
    "min_child_weight",
    label=say("Min. cover"),
    default=1.0,
    help=say(
        "The least cover on each side of a split (min_child_weight). Cover counts rows, and a row"
        " counts less when its prediction is sure."
    ),
    low=0.0,
    high=100.0,
    step=0.05,
    stops=AMOUNTS,
    on_samples={"dosage": 0.0},
)
FIRST_LEAF = Choice(
    "first_leaf",
    label=say("First leaf"),
    default="half",
    help=say(
        "The prediction before any tree (base_score): equal chances as in textbooks, or estimated"
        " from the class shares as XGBoost does."
    ),
    options={"half": "0.5", "estimated": say("estimated")},
)
REG_ALPHA = Number[float](
    "reg_alpha",
    label=say("L1 penalty α"),
    default=0.0,
    help=say("Moves each node's sum of residuals this far towards 0 (reg_alpha)."),
    low=0.0,
    high=10.0,
    step=0.1,
)
SUBSAMPLE = Number[float](
    "subsample",
    label=say("Row share"),
    default=1.0,
    help=say("The share of rows that is sampled for each tree (subsample)."),
    low=0.1,
    high=1.0,
    step=0.05,
)
COLSAMPLE_BYTREE = Number[float](
    "colsample_bytree",
    label=say("Column share"),
    default=1.0,
    help=say("The share of columns that is sampled for each tree (colsample_bytree)."),
    low=0.1,
    high=1.0,
    step=0.05,
)
SCALE_POS_WEIGHT = Number[float](
    "scale_pos_weight",
    label=say("Positive class's weight"),
    default=1.0,
    help=say(
        "How many times each row of the positive class counts in training (scale_pos_weight). For"
        " two classes only."
    ),
    low=0.1,
    high=100.0,
    step=0.1,
    stops=decades(-1, 2),
    reset_by=(S.CUT, S.TOGETHER, S.TRIALS, S.POSITIVE),
    per_target=True,
    two_classes_only=True,
)
TREE_METHOD = Choice(
    "tree_method",
    label=say("Split search"),
    default="auto",
    help=say(
        "Exact tries every threshold; histogram tries up to 255 for each column, and is faster."
    ),
    options={"auto": say("exact on small data"), "exact": say("exact"), "hist": say("histogram")},
)
RESIDUAL_THRESHOLD = Number[float](
    "residual_threshold",
    label=say("Residual threshold"),
    default=0.0,
    help=say("Stop once every residual is smaller than this; 0 never stops."),
    low=0.0,
    high=0.5,
    step=0.01,
)
EARLY_STOPPING_ROUNDS = Number[int](
    "early_stopping_rounds",
    label=say("Early stopping patience"),
    default=0,
    help=say("Stop after this many rounds without a better validation log loss; 0 turns it off."),
    low=0,
    high=50,
    step=1,
)
VALIDATION_FRACTION = Number[float](
    "validation_fraction",
    label=say("Validation share"),
    default=0.2,
    help=say("The share of the training rows that is set aside to decide when to stop early."),
    low=0.05,
    high=0.5,
    step=0.05,
    needs=EARLY_STOPPING_ROUNDS,
)
ROUND = Number[int](
    "round",
    label=say("Round"),
    default=1,
    help=say("Which round's tree to show."),
    low=1,
    high=MOST_ROUNDS_OR_NODES,
    step=1,
)
NODE = Number[int](
    "node",
    label=say("Node"),
    default=0,
    help=say("Click a node in the tree, or choose it here."),
    low=0,
    high=MOST_ROUNDS_OR_NODES,
    step=1,
    reset_by=(ROUND, S.SHOWN_CLASS),
    per_target=True,
)
SPLIT_FEATURE = Text(
    "split_feature",
    label=say("Also show"),
    default=None,
    help=say("Also chart the gains of this predictor's candidate splits."),
    refers=Refers.COLUMN,
)
STAGE = Number[int | None](
    "stage",
    label=say("Rounds added"),
    default=None,
    help=say("The model after this many rounds."),
    low=0,
    high=MOST_ROUNDS_OR_NODES,
    step=1,
    reset_by=(N_ESTIMATORS,),
)
WALK = Choice(
    "walk",
    label=say("Step"),
    default="start",
    help=say("The steps of one round, in order, and then a prediction."),
    options={
        "start": say("First leaf"),
        "residuals": say("Residuals"),
        "root": say("Similarity"),
        "gain": say("Gain"),
        "growth": say("Growth"),
        "cover": say("Cover"),
        "pruning": say("Pruning"),
        "outputs": say("Outputs"),
        "update": say("New probabilities"),
        "next": say("Next round"),
        "predict": say("A new row"),
    },
    side_by_side=True,
)
IMPORTANCE = Choice(
    "importance",
    label=say("Importance by"),
    default="gain",
    help=say(
        "Gain: how much a predictor's splits improve the fit. Cover: how much data passes through"
        " them. Splits: how many it has. SHAP: how far, and which way, it moves the predictions."
    ),
    options={"gain": say("Gain"), "cover": say("Cover"), "count": say("Splits"), "shap": "SHAP"},
    side_by_side=True,
)

MAIN_BOOSTING = (
    N_ESTIMATORS,
    LEARNING_RATE,
    MAX_DEPTH,
    REG_LAMBDA,
    GAMMA,
    MIN_CHILD_WEIGHT,
    FIRST_LEAF,
)
MORE_BOOSTING = (
    REG_ALPHA,
    SUBSAMPLE,
    COLSAMPLE_BYTREE,
    SCALE_POS_WEIGHT,
    TREE_METHOD,
    RESIDUAL_THRESHOLD,
    EARLY_STOPPING_ROUNDS,
    VALIDATION_FRACTION,
)
