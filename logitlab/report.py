"""`logitlab report`: it runs the pages' own code."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from logitlab.flags import AS_FLAGS, TABLE_HELP, TRAINED_HELP, Parser, run, study_from
from logitlab.opening import check_tab
from logitlab.studying import OPTIONS, parsed
from sharing.report import report_html, summary_html
from sharing.summary import summary_of
from views.pages import page_of


def report(arguments: list[str]) -> int:
    parser = Parser("report", "FILE [--trained MODEL] [--target NAME] [options]")
    parser.add_argument("file", metavar="FILE", type=Path, help=TABLE_HELP)
    parser.add_argument("--trained", metavar="MODEL", type=Path, help=TRAINED_HELP)
    parser.add_argument(
        "--format",
        choices=["html", "summary", "json"],
        default="html",
        help="Default: html. summary is its first page alone, with no rows in it.",
    )
    parser.add_argument(
        "--tab", help="One more of the page's tabs to include, by its name in links."
    )
    parser.add_settings(OPTIONS)
    return run(parser, arguments, _written)


def _written(given: dict[str, Any]) -> bytes:
    study = study_from(given["file"], given)
    if "tab" in given:
        check_tab(study, given["tab"], AS_FLAGS)
        tab = page_of(study).tab
        chosen = parsed(tab, [given["tab"]], AS_FLAGS)
        study = replace(study, settings=study.settings.changed({tab: chosen}))
    if given["format"] == "json":
        text = json.dumps(summary_of(study), ensure_ascii=False, indent=2, allow_nan=False) + "\n"
    else:
        text = summary_html(study) if given["format"] == "summary" else report_html(study)
    return text.encode(errors="replace")
