"""The settings that all pages share. Released keys and values are kept, because links hold them."""

import re

from logitlab.kit.samples import SAMPLES
from logitlab.kit.setting_types import (
    HUGE,
    Assignments,
    Choice,
    Codec,
    Flag,
    Names,
    Number,
    Refers,
    SomeSettings,
    Text,
    UnreadableError,
)
from logitlab.reading.days import DATE_ORDERS
from logitlab.text.message import NOTHING, Phrase, say

FILE = "file"


CLASS_ORDER = Names(
    "classes",
    label=say("Classes, in the model's order"),
    default=(),
    help=say(
        "The outcome's classes in the trained model's order, starting with its class 0. The"
        " model's file does not name them, so the default is sorted order."
    ),
    refers=Refers.CLASS,
    per_target=True,
)


class _RowNumbers(Names):
    def _read(self, text: str) -> tuple[str, ...]:
        if text and not re.fullmatch("[1-9][0-9]{0,8}", text):
            raise UnreadableError(say("a row's number, counted from 1"))
        return super()._read(text)


class Amounts(Names):
    def _read(self, text: str) -> tuple[str, ...]:
        column, _, amount = text.rpartition("=")
        is_number = re.fullmatch(r"[0-9]*\.?[0-9]+(e[-+]?[0-9]+)?", amount)
        if text and not (column and is_number and 1 / HUGE <= float(amount) <= HUGE):
            raise UnreadableError(say("COLUMN=AMOUNT, with an amount above 0"))
        return super()._read(text)


# Which data

DATA = Choice(
    "data",
    label=say("Data"),
    default="line",
    help=say("A bundled sample, or the file you uploaded."),
    options={FILE: say("Your file"), **{name: sample.title for name, sample in SAMPLES.items()}},
)
SIZE = Number[int](
    "size",
    label=say("Rows"),
    default=200,
    help=say("How many points to generate."),
    low=20,
    high=5000,
    step=10,
)
NOISE = Number[float](
    "noise",
    label=say("Noise"),
    default=0.25,
    help=say("How much the classes overlap."),
    low=0.0,
    high=1.0,
    step=0.01,
)


# How a file is read

AUTO: dict[str, Phrase] = {"auto": say("detect automatically")}
ENCODING = Codec(
    "encoding",
    label=say("Encoding"),
    default="auto",
    help=say(
        "The file's character encoding; any codec name works. Excel saves CSV as cp949 in Korea,"
        " cp932 in Japan and cp1250 in central Europe."
    ),
)
SEPARATOR = Choice(
    "separator",
    label=say("Separator"),
    default="auto",
    help=say("The character between the cells of a row."),
    options=AUTO
    | {
        "comma": say("comma"),
        "semicolon": say("semicolon"),
        "tab": say("tab"),
        "pipe": say("pipe"),
        "space": say("space"),
    },
)
DECIMAL = Choice(
    "decimal",
    label=say("Decimal mark"),
    default="auto",
    help=say("Whether 1,5 or 1.5 means one and a half."),
    options=AUTO | {"point": say("point"), "comma": say("comma")},
    side_by_side=True,
)


class _EmptyByDefault(Choice):
    """A choice that is newer than short links, which can leave it out only if it is empty."""

    def format(self, value: str) -> list[str]:
        return ["" if value == self.default else value]


DATE_ORDER = _EmptyByDefault(
    "date_order",
    label=say("Order of dates"),
    default="auto",
    help=say("How to read dates such as 01/02/2024, in a column that does not show its order."),
    options=AUTO | DATE_ORDERS,
)
HEADER_ROW = Number[int | None](
    "header_row",
    label=say("Header row"),
    default=None,
    help=say("The row with the column names, counted from 1; 0 means there is none."),
    low=0,
    high=10_000,
    step=1,
)
HEADER_ROWS = Number[int | None](
    "header_rows",
    label=say("Rows in the header"),
    default=None,
    help=say(
        "How many rows the header takes. The lower ones complete the names, or describe the"
        " columns."
    ),
    low=1,
    high=20,
    step=1,
)
SHEET = Text(
    "sheet",
    label=say("Sheet"),
    default=None,
    help=say("Which sheet of a workbook, or which table of a ZIP archive, to read."),
)
READING = (ENCODING, SEPARATOR, DECIMAL, DATE_ORDER, HEADER_ROW, HEADER_ROWS, SHEET)
LAYOUT = (SEPARATOR, HEADER_ROW, HEADER_ROWS)  # a change to these gives other columns


# What the table is made into

RENAME = Names(
    "rename",
    label=say("New names"),
    default=(),
    help=say("OLD=NEW: renames a column. The other settings then use the new name."),
)
MISSING_CODES = Names(
    "missing",
    label=say("Missing-value codes"),
    default=(),
    help=say("Values to read as missing: a VALUE such as 999 in every column, or COLUMN=VALUE."),
    refers=Refers.COLUMN_VALUE,
)
LABELS = Names(
    "labels",
    label=say("Value labels"),
    default=(),
    help=say(
        "COLUMN=CODE=LABEL: shows a value under a label, as in SEX=2=female. The column becomes"
        " categories."
    ),
    refers=Refers.COLUMN_VALUE,
)
WHERE = Names(
    "where",
    label=say("Rows kept"),
    default=(),
    help=say(
        "Keeps the rows that meet every condition: COLUMN=VALUE, or with !=, <, <=, > or >=. A"
        " missing value meets none of these; COLUMN= keeps the rows where it is missing."
    ),
    refers=Refers.CONDITION,
)
SHAPING = (RENAME, MISSING_CODES, LABELS, WHERE)


# What a row stands for

COUNT = Text(
    "count",
    label=say("Count column"),
    default=None,
    help=say("A column of frequencies: each row stands for that many cases."),
    refers=Refers.COLUMN,
)
TRIALS = Text(
    "trials",
    label=say("Trials column"),
    default=None,
    help=say(
        "The number of trials in each row. The outcome then counts the events among them, and the"
        " classes are 0 and 1."
    ),
    refers=Refers.COLUMN,
    per_target=True,
)
DROP_REPEATS = Flag(
    "drop_repeats",
    label=say("Drop repeated rows"),
    default=False,
    help=say("Removes duplicates: of rows that are identical in every column, the first is kept."),
    when_set=say("Repeated rows dropped"),
)
WEIGHTS = Text(
    "weights",
    label=say("Sampling weights"),
    default=None,
    help=say(
        "A column of positive weights, such as survey weights. Every fit and score uses them."
    ),
    refers=Refers.COLUMN,
)
GROUP = Text(
    "group",
    label=say("Group column"),
    default=None,
    help=say(
        "Rows with the same value belong to one person or thing (a cluster). They are held out"
        " together, and intervals account for the clustering. Detected automatically unless set to"
        " “none”."
    ),
    refers=Refers.COLUMN,
)
TIME = Text(
    "time",
    label=say("Time column"),
    default=None,
    help=say(
        "A date or number that puts the rows in time order. Models are scored on the latest"
        " quarter of the rows. If the file is sorted by a date, that is used unless this is"
        " “none”."
    ),
    refers=Refers.COLUMN,
)
COUNTING = (COUNT, TRIALS, DROP_REPEATS)
SAMPLING = (WEIGHTS, GROUP, TIME)


# What is learnt from what

TARGET = Text(
    "target",
    label=say("Outcome"),
    default=None,
    help=say("The column to predict."),
    refers=Refers.COLUMN,
)
FEATURES = Names(
    "features",
    label=say("Predictors"),
    default=None,
    help=say("The columns used to predict the outcome."),
    refers=Refers.COLUMN,
)
# The columns that had another role when the features were chosen, as the target had. Once free,
# each is a feature if it usually would be. No link holds this: a link lists the features in use.
UNDECIDED = Names("undecided", label=NOTHING, default=(), help=NOTHING, refers=Refers.COLUMN)
CATEGORICAL = Names(
    "categorical",
    label=say("Read as categories"),
    default=(),
    help=say("Columns whose values are labels, even if they look like numbers."),
    refers=Refers.COLUMN,
)
NUMERIC = Names(
    "numeric",
    label=say("Read as numbers"),
    default=(),
    help=say("Columns to read as numbers, even if many of their cells hold text."),
    refers=Refers.COLUMN,
)
CUT = Number[float | None](
    "cut",
    label=say("Cut the outcome at"),
    default=None,
    help=say("Turns a numeric outcome into two classes: below this value, and at or above it."),
    low=-HUGE,
    high=HUGE,
    step=1.0,
    reset_by=(TRIALS,),
    per_target=True,
)
TOGETHER = Names(
    "together",
    label=say("Classes to combine"),
    default=(),
    help=say("Combines two or more classes into one, which becomes the positive class."),
    refers=Refers.CLASS,
    reset_by=(CUT, TRIALS),
    per_target=True,
)
POSITIVE = Text(
    "positive",
    label=say("Positive class"),
    default=None,
    help=say("With two classes, the one whose probability the model predicts."),
    refers=Refers.CLASS,
    reset_by=(CUT, TOGETHER, TRIALS),
    per_target=True,
)
REFERENCE = Names(
    "reference",
    label=say("Reference categories"),
    default=(),
    help=say("COLUMN=CATEGORY: the category, or class, that the others are compared with."),
    refers=Refers.COLUMN_VALUE,
)
BLANKS = Choice(
    "blanks",
    label=say("Missing values"),
    default="fill",
    help=say(
        "If the rows are kept, linear models impute missing values from the row's other"
        " predictors, and trees handle them directly."
    ),
    options={"fill": say("keep the rows"), "drop": say("drop the rows")},
    side_by_side=True,
    when_set=say("Rows with missing values dropped"),
)
TEST_FRACTION = Number[float](
    "test_fraction",
    label=say("Test share"),
    default=0.0,
    help=say(
        "The share of rows held out as a test set. At 0 the model is trained on every row, and"
        " scored by cross-validation."
    ),
    low=0.0,
    high=0.5,
    step=0.05,
    # Test rows can be seen in a picture, and folds cannot.
    on_samples={name: 0.25 for name in SAMPLES if name != "tumour"},
)
FOLDS = Number[int](
    "folds",
    label=say("Folds"),
    default=5,
    help=say("How many parts the training rows are split into for cross-validation."),
    low=2,
    high=10,
    step=1,
)
SEED = Number[int](
    "seed",
    label=say("Seed"),
    default=0,
    help=say("The random seed for the split, generated data and any sampling."),
    low=0,
    high=2**32 - 1,
    step=1,
)
NOISE_COLUMNS = Number[int](
    "noise_columns",
    label=say("Noise columns"),
    default=0,
    help=say("Adds columns of pure random noise, which a good model should ignore."),
    low=0,
    high=50,
    step=1,
)
X = Text(
    "x",
    label=say("Horizontal axis"),
    default=None,
    help=say("The predictor on the horizontal axis."),
    refers=Refers.COLUMN,
    per_target=True,
)
Y = Text(
    "y",
    label=say("Vertical axis"),
    default=None,
    help=say("The predictor on the vertical axis."),
    refers=Refers.COLUMN,
    per_target=True,
)
AXES_ONLY = Flag(
    "axes_only",
    label=say("Fit on just these two"),
    default=False,
    help=say("Leaves out the other predictors, so that the picture shows the whole model."),
    when_set=say("Fitted on just the two axes"),
)
EDITS = Names(
    "edits",
    label=say("Edited rows"),
    default=(),
    help=say("ROW,CLASS,VALUE… moves a row, or adds one with a new number; ROW alone removes it."),
    reset_by=(SIZE, WHERE),
    per_target=True,
)
EDITED = Names(
    "edited",
    label=say("Edited predictors"),
    default=(),
    help=say("The one or two predictors whose values are given in the edited rows."),
    refers=Refers.COLUMN,
    per_target=True,
)
CLICK_CLASS = Text(
    "pen",
    label=say("A click adds"),
    default=None,
    help=say("The class of the points that you add by clicking the picture."),
    refers=Refers.CLASS,
    reset_by=(TOGETHER, TRIALS),
    per_target=True,
)
WITHOUT_ROWS = _RowNumbers(
    "without_rows",
    label=say("Rows left out"),
    default=(),
    help=say("Rows to leave out, by number. The other rows stay in the same training or test set."),
    reset_by=(SIZE,),
)
GIVEN = Choice(
    "given",
    label=say("Data for the model"),
    default="target",
    help=say("How much of the data is used with the trained model."),
    options={
        "target": say("rows and their outcome"),
        "rows": say("rows, with no outcome"),
        "nothing": say("no data"),
    },
)

SPECIAL_ROLES: SomeSettings = (TARGET, COUNT, TRIALS, *SAMPLING)
ROLES: SomeSettings = (*SPECIAL_ROLES, FEATURES)  # these say which columns are in use
CLASSES = (POSITIVE, TOGETHER, REFERENCE, CUT)
COLUMNS = (
    *SHAPING,
    TARGET,
    FEATURES,
    CATEGORICAL,
    NUMERIC,
    *CLASSES,
    *COUNTING,
    *SAMPLING,
    WITHOUT_ROWS,
)
PREPARING = (
    *COLUMNS,
    BLANKS,
    TEST_FRACTION,
    FOLDS,
    SEED,
    NOISE_COLUMNS,
    X,
    Y,
    AXES_ONLY,
    EDITS,
    EDITED,
)


# Terms that are added to a linear model

INTERACTIONS = Names(
    "interactions",
    label=say("Interactions"),
    default=(),
    help=say("A*B: lets the effect of each of two predictors depend on the other."),
    refers=Refers.COLUMN_PAIR,
)
SQUARES = Names(
    "squares",
    label=say("Squares"),
    default=(),
    help=say(
        "Adds the square of these numeric predictors, so that an effect can rise and then fall."
    ),
    refers=Refers.COLUMN,
)
LOGS = Names(
    "logs",
    label=say("Logs"),
    default=(),
    help=say(
        "Replaces these positive predictors with their natural logarithm, so that each doubling"
        " has the same effect."
    ),
    refers=Refers.COLUMN,
)
SPLINES = Names(
    "splines",
    label=say("Splines"),
    default=(),
    help=say(
        "Lets the effect of these numeric predictors follow a smooth curve: a restricted cubic"
        " spline with four knots."
    ),
    refers=Refers.COLUMN,
)
ADDITIONS = (INTERACTIONS, SQUARES, LOGS, SPLINES)


# What the model pages share

TAB = Text("tab", label=say("Tab"), default=None, help=say("The open tab."))
THRESHOLD = Number[float](
    "threshold",
    label=say("Threshold"),
    default=0.5,
    help=say(
        "Rows with at least this probability are predicted as the positive class. The model is not"
        " refitted."
    ),
    low=0.01,
    high=0.99,
    step=0.01,
    reset_by=(CUT, TOGETHER, TRIALS, POSITIVE),
    per_target=True,
    two_classes_only=True,
)
BALANCE = Flag(
    "balance",
    label=say("Balance the classes"),
    default=False,
    help=say(
        "Weights rows so that every class counts the same in training. Rare classes then get"
        " higher probabilities than their true rate."
    ),
    when_set=say("Classes balanced"),
)
SHOWN_CLASS = Text(
    "shown_class",
    label=say("Class"),
    default=None,
    help=say("Each class has its own coefficients or trees; this one is shown."),
    refers=Refers.CLASS,
    reset_by=(CUT, TOGETHER, TRIALS),
    per_target=True,
)
ROW = Number[int](
    "row",
    label=say("Row"),
    default=1,
    help=say("A data row, counted from 1 below the header; 0 is the typical row."),
    low=0,
    high=10**9,
    step=1,
)
NEW_ROW = Number[int | None](
    "new_row",
    label=say("Row"),
    default=None,
    help=say("A row of the new file, counted from 1 below the header."),
    low=1,
    high=10**9,
    step=1,
    reset_by=(ROW,),
)
TYPED = Names(
    "typed",
    label=say("Typed values"),
    default=(),
    help=say("COLUMN=VALUE: replaces a value of the row."),
    refers=Refers.COLUMN_VALUE,
    reset_by=(FEATURES, CATEGORICAL, NUMERIC, ROW, NEW_ROW, *LAYOUT),
)
ALONG = Text(
    "along",
    label=say("Predictor"),
    default=None,
    help=say("The one predictor that these curves are fitted to."),
    refers=Refers.COLUMN,
    per_target=True,
)
AT = Number[float | None](
    "at",
    label=say("New row's value"),
    default=None,
    help=say("The predictor's value in the row to predict. It starts in the middle."),
    low=-1e30,
    high=1e30,
    step=0.1,
    reset_by=(FEATURES, ALONG, X),
    per_target=True,
)

EFFECT = Text(
    "effect",
    label=say("Column"),
    default=None,
    help=say("The predictor whose effect is drawn; by default, the one that matters most."),
    refers=Refers.COLUMN,
)
EFFECT_BY = Text(
    "effect_by",
    label=say("Split by"),
    default=None,
    help=say(
        "Draws the effect separately for each group of a second column. A numeric column is cut"
        " into thirds."
    ),
    refers=Refers.COLUMN,
)
UNITS = Amounts(
    "units",
    label=say("Units"),
    default=(),
    help=say(
        "COLUMN=AMOUNT: gives a numeric predictor's odds ratio per this increase, such as 10 years."
    ),
    refers=Refers.COLUMN_VALUE,
)

PIN = Assignments(
    "pin",
    label=say("Pinned model"),
    default=(),
    help=say(
        "SETTING=VALUE: a second model to compare with, such as max_depth=2. Its other settings are"
        " the same. For a list, repeat the setting: features=age features=sex."
    ),
    per_target=True,
)
PIN_OWNER = "model"  # the key of a pin's entry that names its page, or a trained model's file
# A pin holds these besides the model's own settings.
PINNED_WITH_MODEL = (
    FEATURES,
    CATEGORICAL,
    NUMERIC,
    NOISE_COLUMNS,
    AXES_ONLY,
    BLANKS,
    WITHOUT_ROWS,
    EDITS,
    EDITED,
)


# The head of a report

TITLE = Text(
    "title",
    label=say("The report's title"),
    default=None,
    help=say("The report's title, in your own words."),
)
NOTE = Text(
    "note",
    label=say("A note for its reader"),
    default=None,
    help=say("A few sentences for the reader, under the report's title."),
)
REPORTING = (TITLE, NOTE)
NEEDING_A_TARGET = (TARGET, CLASS_ORDER, TOGETHER, CUT, COUNT, TRIALS, WEIGHTS, GROUP, BLANKS)
