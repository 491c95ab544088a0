"""`logitlab` starts the app; `report` and `predict` need none."""

import sys
from io import TextIOWrapper
from typing import cast

from logitlab.launch import import_app, start_app

USAGE = """usage: logitlab [STREAMLIT OPTIONS]   start the app, for example with --server.port 8600
       logitlab report FILE [...]     write a report; see logitlab report --help
       logitlab predict NEW (--train FILE | --trained MODEL) [...]
                                      score new rows; see logitlab predict --help"""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):  # piped on Windows, they cannot spell λ or Hangul
        cast(TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = sys.argv[1:]
    if arguments[:1] in (["report"], ["predict"]):
        sys.exit(getattr(import_app("logitlab.cli.commands"), arguments[0])(arguments[1:]))
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE)
    elif arguments and not arguments[0].startswith("-"):
        print(
            f"There is no command {arguments[0]!r}; there are report and predict.",
            file=sys.stderr,
        )
        sys.exit(2)
    else:
        start_app(arguments)
