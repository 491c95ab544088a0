"""Files that hold a table in a format that is not read, and how to get a CSV out of each."""

import re

from data.errors import DataError
from text.message import say

NESTED = say(
    "Only a table in one ZIP or gzip archive can be unpacked here; unpack this file first."
)
OPENING_BYTES = 2**20  # blank lines or comments may come before a signature
SIGNATURES = {
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00": say(
        "This is a Stata file. In Stata, run “export delimited using data.csv”, and use that CSV."
    ),
    rb"\$FL[23]|(?s:.{0,500})SPSS PORT FILE": say(
        "This is an SPSS file. In SPSS, choose File → Export → CSV Data, and use that CSV."
    ),
    rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s": say(
        "This is an ARFF file, from Weka. In Weka's Explorer, open it and save it with the ending"
        " .csv, and use that CSV."
    ),
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": say(
        "This is a SAS file. In SAS, run PROC EXPORT with DBMS=CSV, and use that CSV."
    ),
    rb"RD[XA][23]\n|X\n\x00\x00\x00[\x02\x03]": say(
        "This is an R data file. In R, load it and save the table with write.csv, and use that CSV."
    ),
    rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd|\x1f\x8b": NESTED,
    rb"(?s:.{257})ustar(?:\x00|  \x00)": NESTED,
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|table[\s>]|\?xml)": say(
        "This file is a web page or XML, whatever its name. If a spreadsheet opens it, save it from"
        " there as .xlsx or CSV."
    ),
}


def refuse_foreign(raw: bytes) -> None:
    for signature, advice in SIGNATURES.items():
        if re.match(signature, raw[:OPENING_BYTES]):
            raise DataError(advice)
