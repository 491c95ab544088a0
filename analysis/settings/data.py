"""Which data, and what is learnt from what."""

import re

from analysis.settings.counting import COUNTING, SAMPLING
from analysis.settings.kinds import HUGE, Choice, Flag, Names, Number, Text, UnreadableError
from data.samples import SAMPLES
from text.message import say

FILE = "file"


class _RowNumbers(Names):
    def _read(self, text: str) -> tuple[str, ...]:
        if text and not re.fullmatch("[1-9][0-9]{0,8}", text):
            raise UnreadableError(say("a row's number, counted from 1"))
        return super()._read(text)


class _Units(Names):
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
)
SHAPING = (RENAME, MISSING_CODES)

# What is learnt from what
TARGET = Text("target", label=say("Target"), default=None, help=say("The column to predict."))
FEATURES = Names(
    "features", label=say("Features"), default=None, help=say("The columns to predict it from.")
)
CATEGORICAL = Names(
    "categorical",
    label=say("Read as categories"),
    default=(),
    help=say("Columns whose values are labels, even if they look like numbers."),
)
NUMERIC = Names(
    "numeric",
    label=say("Read as numbers"),
    default=(),
    help=say("Columns whose values are amounts, even if many cells are words."),
)
POSITIVE = Text(
    "positive",
    label=say("Positive class"),
    default=None,
    help=say("The class whose probability a two-class model gives."),
)
TOGETHER = Names(
    "together",
    label=say("Classes taken together"),
    default=(),
    help=say("Two or more classes that count as one, which is then the positive class."),
)
REFERENCE = Names(
    "reference",
    label=say("Reference levels"),
    default=(),
    help=say("COLUMN=LEVEL: the level, or class, that the others are compared with."),
)
CUT = Number[float | None](
    "cut",
    label=say("Cut the target at"),
    default=None,
    help=say("Makes two classes of a numeric target: below this value, and at or above it."),
    low=-HUGE,
    high=HUGE,
    step=1.0,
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
X = Text("x", label=say("Across"), default=None, help=say("The feature along the horizontal axis."))
Y = Text("y", label=say("Up"), default=None, help=say("The feature along the vertical axis."))
AXES_ONLY = Flag(
    "axes_only",
    label=say("Fit on just these two"),
    default=False,
    help=say("Leaves the other features out, so that the picture is the whole model."),
)

EDITS = Names(
    "edits",
    label=say("Edited rows"),
    default=(),
    help=say("ROW,CLASS,VALUE… moves a row, or adds one with a new number; ROW alone removes it."),
)
EDITED = Names(
    "edited",
    label=say("Edited features"),
    default=(),
    help=say("The one or two features that the edits' values are for."),
)
PEN = Text(
    "pen",
    label=say("A click adds"),
    default=None,
    help=say("The class of the points that a click on the surface adds."),
)
WITHOUT_ROWS = _RowNumbers(
    "without_rows",
    label=say("Rows left out"),
    default=(),
    help=say("Rows to leave out, by number. The others keep their side of the split."),
)
UNITS = _Units(
    "units",
    label=say("Units"),
    default=(),
    help=say("COLUMN=AMOUNT: the change in a number that its odds ratio is given for."),
)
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
