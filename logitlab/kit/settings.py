"""The settings that all pages share. Released keys and values are kept, because links hold them."""

import re

from logitlab.kit.samples import SAMPLES
from logitlab.kit.setting_types import (
    HUGE,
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
        "The target's classes, from an opened model's class 0 upwards. The model's file does not"
        " name them, so at first they are in sorted order."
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

AUTO: dict[str, Phrase] = {"auto": say("work it out")}
ENCODING = Codec(
    "encoding",
    label=say("Encoding"),
    default="auto",
    help=say(
        "How the file stores letters; any codec's name will do. Excel saves CSV as cp949 in Korea,"
        " cp932 in Japan and cp1250 in central Europe."
    ),
)
SEPARATOR = Choice(
    "separator",
    label=say("Separator"),
    default="auto",
    help=say("What stands between the cells of a row."),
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
    help=say("OLD=NEW: calls a column by another name, which the other settings then use."),
)
MISSING_CODES = Names(
    "missing",
    label=say("Codes for missing"),
    default=(),
    help=say("Cells to read as blank: a VALUE such as 999 in every column, or COLUMN=VALUE."),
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
    help=say("Each row stands for that many cases."),
    refers=Refers.COLUMN,
)
TRIALS = Text(
    "trials",
    label=say("Trials column"),
    default=None,
    help=say("The target counts events out of this many; the classes are 0 and 1."),
    refers=Refers.COLUMN,
    per_target=True,
)
DROP_REPEATS = Flag(
    "drop_repeats",
    label=say("Drop repeated rows"),
    default=False,
    help=say("Keeps only the first of rows that are alike in every column."),
    when_set=say("Repeated rows dropped"),
)
WEIGHTS = Text(
    "weights",
    label=say("Sampling weights"),
    default=None,
    help=say("A column of positive weights, as a survey has. Every fit and score uses them."),
    refers=Refers.COLUMN,
)
GROUP = Text(
    "group",
    label=say("Group column"),
    default=None,
    help=say(
        "Rows that share its value belong to one person or thing. They are held out together, and"
        " intervals allow for them. It is looked for unless this is “none”."
    ),
    refers=Refers.COLUMN,
)
TIME = Text(
    "time",
    label=say("Time column"),
    default=None,
    help=say(
        "A date or number. Models are scored on the latest quarter of the rows by it. A date that"
        " the file is sorted by is used unless this is “none”."
    ),
    refers=Refers.COLUMN,
)
COUNTING = (COUNT, TRIALS, DROP_REPEATS)
SAMPLING = (WEIGHTS, GROUP, TIME)


# What is learnt from what

TARGET = Text(
    "target",
    label=say("Target"),
    default=None,
    help=say("The column to predict."),
    refers=Refers.COLUMN,
)
FEATURES = Names(
    "features",
    label=say("Features"),
    default=None,
    help=say("The columns to predict it from."),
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
    help=say("Columns whose values are amounts, even if many cells are words."),
    refers=Refers.COLUMN,
)
CUT = Number[float | None](
    "cut",
    label=say("Cut the target at"),
    default=None,
    help=say("Makes two classes of a numeric target: below this value, and at or above it."),
    low=-HUGE,
    high=HUGE,
    step=1.0,
    reset_by=(TRIALS,),
    per_target=True,
)
TOGETHER = Names(
    "together",
    label=say("Classes taken together"),
    default=(),
    help=say("Two or more classes that count as one, which is then the positive class."),
    refers=Refers.CLASS,
    reset_by=(CUT, TRIALS),
    per_target=True,
)
POSITIVE = Text(
    "positive",
    label=say("Positive class"),
    default=None,
    help=say("The class whose probability a two-class model gives."),
    refers=Refers.CLASS,
    reset_by=(CUT, TOGETHER, TRIALS),
    per_target=True,
)
REFERENCE = Names(
    "reference",
    label=say("Reference levels"),
    default=(),
    help=say("COLUMN=LEVEL: the level, or class, that the others are compared with."),
    refers=Refers.COLUMN_VALUE,
)
BLANKS = Choice(
    "blanks",
    label=say("Blanks"),
    default="fill",
    help=say(
        "If rows are kept, trees take blanks as they are, and linear models estimate them from the"
        " row's other features."
    ),
    options={"fill": say("keep the rows"), "drop": say("drop the rows")},
    side_by_side=True,
    when_set=say("Rows with blanks dropped"),
)
TEST_FRACTION = Number[float](
    "test_fraction",
    label=say("Test share"),
    default=0.0,
    help=say(
        "The share of rows held back to score the model. At 0 it learns from every row, and is"
        " scored by refitting it on folds."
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
    help=say("Into how many parts the training rows are cut."),
    low=2,
    high=10,
    step=1,
)
SEED = Number[int](
    "seed",
    label=say("Seed"),
    default=0,
    help=say("Fixes the split, generated data and any sampling."),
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
    label=say("Across"),
    default=None,
    help=say("The feature along the horizontal axis."),
    refers=Refers.COLUMN,
    per_target=True,
)
Y = Text(
    "y",
    label=say("Up"),
    default=None,
    help=say("The feature along the vertical axis."),
    refers=Refers.COLUMN,
    per_target=True,
)
AXES_ONLY = Flag(
    "axes_only",
    label=say("Fit on just these two"),
    default=False,
    help=say("Leaves the other features out, so that the picture is the whole model."),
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
    label=say("Edited features"),
    default=(),
    help=say("The one or two features that the edits' values are for."),
    refers=Refers.COLUMN,
    per_target=True,
)
CLICK_CLASS = Text(
    "pen",
    label=say("A click adds"),
    default=None,
    help=say("The class of the points that a click on the surface adds."),
    refers=Refers.CLASS,
    reset_by=(TOGETHER, TRIALS),
    per_target=True,
)
WITHOUT_ROWS = _RowNumbers(
    "without_rows",
    label=say("Rows left out"),
    default=(),
    help=say("Rows to leave out, by number. The others keep their side of the split."),
    reset_by=(SIZE,),
)
GIVEN = Choice(
    "given",
    label=say("The model is given"),
    default="target",
    help=say("How much of the data the opened model is shown with."),
    options={
        "target": say("rows and their target"),
        "rows": say("rows, with no target"),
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
    help=say("A*B: lets the effect of each of two features depend on the other."),
    refers=Refers.COLUMN_PAIR,
)
SQUARES = Names(
    "squares",
    label=say("Squares"),
    default=(),
    help=say("Numbers whose square joins them, so that their effect can rise and then fall."),
    refers=Refers.COLUMN,
)
LOGS = Names(
    "logs",
    label=say("Logs"),
    default=(),
    help=say(
        "Positive numbers that their natural logarithm replaces, so that each doubling counts"
        " alike."
    ),
    refers=Refers.COLUMN,
)
SPLINES = Names(
    "splines",
    label=say("Splines"),
    default=(),
    help=say(
        "Numbers whose effect follows a smooth curve: a restricted cubic spline with four knots."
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
    help=say("Predict the positive class from this probability up. Nothing is refitted."),
    low=0.01,
    high=0.99,
    step=0.01,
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
    label=say("Feature"),
    default=None,
    help=say("The one feature that these curves are fitted to."),
    refers=Refers.COLUMN,
    per_target=True,
)
AT = Number[float | None](
    "at",
    label=say("New row's value"),
    default=None,
    help=say("The feature's value in the row that is predicted. It begins in the middle."),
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
    help=say("The column whose effect is drawn; at first, the one that matters most."),
    refers=Refers.COLUMN,
)
EFFECT_BY = Text(
    "effect_by",
    label=say("Split by"),
    default=None,
    help=say("Draws the effect for each group of a second column. A number is cut into thirds."),
    refers=Refers.COLUMN,
)
UNITS = Amounts(
    "units",
    label=say("Units"),
    default=(),
    help=say("COLUMN=AMOUNT: the change in a number that its odds ratio is given for."),
    refers=Refers.COLUMN_VALUE,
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
