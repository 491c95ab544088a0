"""Every setting, declared once. Released keys and values are kept, because links hold them."""

from typing import Any

from analysis.settings.kinds import Choice, Flag, Names, Number, Setting, Text, decades
from data.reading.delimited import ENCODINGS, SEPARATORS
from data.reading.numbers import DECIMAL_MARKS
from data.samples import SAMPLES

AUTO = {"auto": "work it out"}
FILE = "file"
HUGE = 1e39

# fmt: off
# Which data, and how it is read
DATA = Choice(
    "data", "Data", "line", "A bundled sample, or the file you uploaded.",
    {FILE: "Your file", **{name: sample.title for name, sample in SAMPLES.items()}},
)
SIZE = Number[int]("size", "Rows", 200, "How many points to generate.", 20, 5000, 10)
NOISE = Number[float]("noise", "Noise", 0.25, "How much the classes overlap.", 0.0, 1.0, 0.01)
ENCODING = Choice(
    "encoding", "Encoding", "auto", "Korean Excel saves CSV as cp949.",
    AUTO | {name: name for name in ENCODINGS},
)
SEPARATOR = Choice(
    "separator", "Separator", "auto", "What stands between the cells of a row.",
    AUTO | {name: name for name in SEPARATORS},
)
DECIMAL = Choice(
    "decimal", "Decimal mark", "auto", "Whether 1,5 or 1.5 means one and a half.",
    AUTO | {name: name for name in DECIMAL_MARKS},
)
HEADER_ROW = Number[int | None](
    "header_row", "Header row", None,
    "The row with the column names, counted from 1; 0 means there is none.", 0, 10_000, 1,
)
SHEET = Text("sheet", "Sheet", None, "Which sheet of the workbook to read.")

# What is learnt from what
TARGET = Text("target", "Target", None, "The column to predict.")
FEATURES = Names("features", "Features", None, "The columns to predict it from.")
CATEGORICAL = Names(
    "categorical", "Read as categories", (),
    "Columns whose values are labels, even if they look like numbers.",
)
NUMERIC = Names(
    "numeric", "Read as numbers", (),
    "Columns whose values are amounts, even if many cells are words.",
)
POSITIVE = Text(
    "positive", "Positive class", None, "The class whose probability a two-class model gives."
)
REFERENCE = Names(
    "reference", "Reference levels", (),
    "COLUMN=LEVEL: the level, or class, that the others are compared with.",
)
CUT = Number[float | None](
    "cut", "Cut the target at", None,
    "Makes two classes of a numeric target: below this value, and at or above it.", -HUGE, HUGE,
    1.0,
)
BLANKS = Choice(
    "blanks", "Blanks", "fill",
    "If rows are kept, trees take blanks as they are and linear models fill in the training"
    " median.",
    {"fill": "keep the rows", "drop": "drop the rows"},
)
TEST_FRACTION = Number[float](
    "test_fraction", "Test share", 0.25, "The share of rows held back to score the model.", 0.0,
    0.5, 0.05,
)
SEED = Number[int](
    "seed", "Seed", 0, "Fixes the split, generated data and any sampling.", 0, 2**32 - 1, 1
)
NOISE_COLUMNS = Number[int](
    "noise_columns", "Noise columns", 0,
    "Adds columns of pure random noise, which a good model should ignore.", 0, 50, 1,
)
X = Text("x", "Across", None, "The feature along the horizontal axis.")
Y = Text("y", "Up", None, "The feature along the vertical axis.")
AXES_ONLY = Flag(
    "axes_only", "Fit on just these two", False,
    "Leaves the other features out, so that the picture is the whole model.",
)

# Shared by the model pages
THRESHOLD = Number[float](
    "threshold", "Threshold", 0.5,
    "Predict the positive class from this probability up. Nothing is refitted.", 0.01, 0.99, 0.01,
)
BALANCE = Flag(
    "balance", "Balance the classes", False,
    "Weights rows so that every class counts the same in training. Rare classes then get higher"
    " probabilities than their true rate.",
)
ROW = Number[int](
    "row", "Row", 1, "A data row, counted from 1 below the header; 0 is the typical row.", 0, 10**9,
    1,
)
TYPED = Names("typed", "Typed values", (), "COLUMN=VALUE: replaces a value of the row.")
SHOWN_CLASS = Text(
    "shown_class", "Class", None, "Each class has its own coefficients or trees; this one is shown."
)
FOLDS = Number[int]("folds", "Folds", 5, "Into how many parts the training rows are cut.", 2, 10, 1)

# Linear models
LAM = Number[float](
    "lam", "Penalty λ", 0.0, "How hard coefficients are pulled towards zero; 0 is no penalty.", 0.0,
    1e6, 0.001, (0.0, *decades(-4, 1)),
)
MIX = Number[float](
    "mix", "Lasso share", 0.0,
    "0 is ridge, 1 is lasso, and between them lies the elastic net. It acts when λ is above 0.",
    0.0, 1.0, 0.05,
)
DEGREE = Number[int](
    "degree", "Polynomial degree", 1,
    "Adds powers and products of the numeric features, which let the boundary bend.", 1, 6, 1,
)
STANDARDISE = Flag(
    "standardise", "Standardise", True,
    "Gives every column mean 0 and standard deviation 1 for the penalty and for descent."
    " Coefficients are still reported in the file's units.",
)
RATE = Number[float](
    "rate", "Learning rate α", 0.5, "How far each step of gradient descent goes.", 1e-5, 100.0,
    0.01, decades(-5, 2),
)
ITERATIONS = Number[int]("iterations", "Iterations", 500, "How many steps to take.", 10, 5000, 10)
STEP = Number[int | None]("step", "Step", None, "The state after this many updates.", 0, 5000, 1)
VIEW = Choice(
    "view", "View", "flat", "In 3-D, height is the probability.", {"flat": "Flat", "3d": "3-D"}
)
THETAS = (
    Number[float]("theta0", "θ₀", 0.0, "The intercept: it slides the boundary.", -HUGE, HUGE, 0.1),
    Number[float]("theta1", "θ₁", 0.0, "The weight of the feature across.", -HUGE, HUGE, 0.1),
    Number[float]("theta2", "θ₂", 0.0, "The weight of the feature up.", -HUGE, HUGE, 0.1),
)
ALONG = Text("along", "Feature", None, "The one feature that these curves are fitted to.")
LEVELS = Names(
    "levels", "Level", (),
    "COLUMN=LEVEL: where a lesson gives a category one coefficient, the level that is set against"
    " all the others.",
)
OUTLIER = Number[float](
    "outlier", "Outlier's distance", 0.0,
    "Adds rows far out on the correct side, this many data widths away; 0 adds none.", 0.0, 5.0,
    0.25,
)
PER = Choice(
    "per", "Odds ratios per", "unit",
    "Per standard deviation, features in different units can be compared.",
    {"unit": "unit", "sd": "standard deviation"},
)
ODDS_SOURCE = Choice(
    "odds_source", "Coefficient", "fitted", "Take a coefficient from the model, or type one.",
    {"fitted": "Fitted", "typed": "Typed"},
)
TERM = Text("term", "Feature", None, "Whose coefficient to use.")
COEFFICIENT = Number[float](
    "coefficient", "Coefficient θ", 0.8, "The change in log-odds for one more unit.", -100.0, 100.0,
    0.1,
)
ODDS_STEP = Number[float | None](
    "odds_step", "Step", None, "By how many units the feature changes: 10 for “per 10 years”.",
    -HUGE, HUGE, 1.0,
)
START = Number[float | None](
    "start", "Starting probability", None,
    "The probability before the change. It begins at the rate in the data.", 0.001, 0.999,
    0.01,
)
LOGITS = Text(
    "logits", "Logits", "2, 1, 0.1", "Two or more numbers, separated by commas or spaces."
)

# Regularization paths
L1_RATIO = Number[float](
    "l1_ratio", "Lasso share", 1.0,
    "1 is lasso, 0 is ridge, and between them lies the elastic net.", 0.0, 1.0, 0.01,
)
MARKER = Number[float | None](
    "marker", "λ marker", None,
    "The point on the path that everything else shows. Nothing is refitted.", 1e-100, 1e300, 0.001,
)
PARTNER = Text("partner", "Second feature", None, "The coefficient along the vertical axis.")
BUDGET = Number[float | None](
    "budget", "Budget", None,
    "As a share of what the coefficients would spend with no penalty. A larger λ means a smaller"
    " budget.",
    0.05, 1.0, 0.05,
)
SCALE = Choice(
    "scale", "Axis", "lambda", "scikit-learn's C is 1/(mλ), for m training rows.",
    {"lambda": "λ", "c": "C"},
)

# Boosting
# A slider is about 100 pixels wide, so these offer round values that a mouse can hit.
AMOUNTS = (0.0, 0.1, 0.25, 0.5, 0.75, *decades(0, 2))
N_ESTIMATORS = Number[int](
    "n_estimators", "Trees", 30,
    "Rounds of boosting. With more than two classes, a round grows one tree for each.", 1, 500, 1,
    (*range(1, 10), *range(10, 50, 5), *range(50, 100, 10), *range(100, 501, 50)),
)
LEARNING_RATE = Number[float](
    "learning_rate", "Rate η", 0.3, "The share of each tree's output that is added.", 0.01, 1.0,
    0.01,
)
MAX_DEPTH = Number[int](
    "max_depth", "Depth", 3, "The most questions on the way from the root to a leaf.", 1, 10, 1
)
REG_LAMBDA = Number[float](
    "reg_lambda", "Shrink λ", 1.0,
    "Added to the cover, so it shrinks similarities and outputs, most in small nodes.",
    0.0, 20.0, 0.5,
)
GAMMA = Number[float](
    "gamma", "Prune γ", 0.0, "Working upwards, a split is removed if it gains less than this.",
    0.0, 1000.0, 0.1, (*AMOUNTS, 150.0, 200.0, 500.0, 1000.0),
)
MIN_CHILD_WEIGHT = Number[float](
    "min_child_weight", "Min. cover", 1.0,
    "A split is not considered if either side would have less cover than this.",
    0.0, 100.0, 0.05, AMOUNTS,
)
FIRST_LEAF = Choice(
    "first_leaf", "First leaf", "half",
    "Where every row starts: 0.5 (equal chances) as in textbooks, or estimated from the class"
    " shares as XGBoost does.",
    {"half": "0.5", "estimated": "estimated"},
)
REG_ALPHA = Number[float](
    "reg_alpha", "Soft threshold α", 0.0, "Moves each sum of residuals this far towards zero.", 0.0,
    10.0, 0.1,
)
SUBSAMPLE = Number[float](
    "subsample", "Row share", 1.0, "The share of rows that each tree sees.", 0.1, 1.0, 0.05
)
COLSAMPLE_BYTREE = Number[float](
    "colsample_bytree", "Column share", 1.0, "The share of columns that each tree may split on.",
    0.1, 1.0, 0.05,
)
SCALE_POS_WEIGHT = Number[float](
    "scale_pos_weight", "Positive class's weight", 1.0,
    "Multiplies the residual and cover of positive rows. For two classes only.", 0.1, 100.0, 0.1,
    decades(-1, 2),
)
TREE_METHOD = Choice(
    "tree_method", "Split search", "auto",
    "Exact tries every threshold; histogram tries up to 255 for each column, and is faster.",
    {"auto": "exact on small data", "exact": "exact", "hist": "histogram"},
)
RESIDUAL_THRESHOLD = Number[float](
    "residual_threshold", "Residual threshold", 0.0,
    "Stop once every residual is smaller than this; 0 never stops.", 0.0, 0.5, 0.01,
)
EARLY_STOPPING_ROUNDS = Number[int](
    "early_stopping_rounds", "Early stopping patience", 0,
    "Stop after this many rounds without a better validation cost; 0 turns it off.", 0, 50, 1,
)
VALIDATION_FRACTION = Number[float](
    "validation_fraction", "Validation share", 0.2,
    "The share of the training rows that early stopping watches.", 0.05, 0.5, 0.05,
)
ROUND = Number[int]("round", "Round", 1, "Which round's tree to show.", 1, 500, 1)
NODE = Number[int]("node", "Node", 0, "Click a node in the tree, or choose it here.", 0, 2**11, 1)
SPLIT_FEATURE = Text(
    "split_feature", "Also show", None, "Another feature whose candidate splits to draw."
)
STAGE = Number[int | None](
    "stage", "Rounds added", None, "The model after this many rounds.", 0, 500, 1
)
WALK = Choice(
    "walk", "Step", "start", "The steps of one round, in order.",
    {"start": "First leaf", "residuals": "Residuals", "root": "Similarity", "gain": "Gain",
     "growth": "Growth", "pruning": "Pruning", "outputs": "Outputs",
     "update": "New probabilities", "next": "Next round"},
)
IMPORTANCE = Choice(
    "importance", "Importance by", "gain",
    "Gain: how much its splits helped. Cover: how much data they saw. Count: how often it was"
    " used.",
    {"gain": "Gain", "cover": "Cover", "count": "Count"},
)

READING = (ENCODING, SEPARATOR, DECIMAL, HEADER_ROW, SHEET)
COLUMNS = (TARGET, FEATURES, CATEGORICAL, NUMERIC, POSITIVE, REFERENCE, CUT)
PREPARING = (*COLUMNS, BLANKS, TEST_FRACTION, SEED, NOISE_COLUMNS, X, Y, AXES_ONLY)
LINEAR = (LAM, MIX, DEGREE, STANDARDISE)
BOOSTING = (N_ESTIMATORS, LEARNING_RATE, MAX_DEPTH, REG_LAMBDA, GAMMA, MIN_CHILD_WEIGHT, FIRST_LEAF)
MORE_BOOSTING = (
    REG_ALPHA, SUBSAMPLE, COLSAMPLE_BYTREE, SCALE_POS_WEIGHT, TREE_METHOD, RESIDUAL_THRESHOLD,
    EARLY_STOPPING_ROUNDS, VALIDATION_FRACTION,
)

# These make no sense once the target is another.
TIED_TO_TARGET = (
    POSITIVE, CUT, X, Y, SHOWN_CLASS, START, MARKER, BUDGET, PARTNER, ALONG, NODE, *THETAS,
)
# What a new value makes pointless.
OUTDATES: dict[Setting[Any], tuple[Setting[Any], ...]] = {
    CUT: (POSITIVE, SHOWN_CLASS, START),
    POSITIVE: (START,),
    FEATURES: (TYPED,),
    CATEGORICAL: (TYPED,),
    NUMERIC: (TYPED,),
    TERM: (ODDS_STEP, START),
    ODDS_SOURCE: (ODDS_STEP,),
    ROW: (TYPED,),
    ROUND: (NODE,),
    PARTNER: (BUDGET,),
    LEVELS: (BUDGET,),
    SHOWN_CLASS: (NODE,),
    **dict.fromkeys((RATE, ITERATIONS, *LINEAR, BALANCE), (STEP,)),
    N_ESTIMATORS: (STAGE,),
    **dict.fromkeys((SEPARATOR, HEADER_ROW), (*COLUMNS, *TIED_TO_TARGET, TYPED)),
}
# To change one of these on a page's own sample is to choose that sample.
DESCRIBING_DATA = (*READING, *COLUMNS, SIZE, NOISE)
