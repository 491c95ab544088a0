"""How a file is read."""

from analysis.settings.kinds import Choice, Codec, Number, Text
from text.message import Phrase, say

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
READING = (ENCODING, SEPARATOR, DECIMAL, HEADER_ROW, HEADER_ROWS, SHEET)
