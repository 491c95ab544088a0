"""`logitlab report` and `logitlab predict`. They run the pages' own code."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from logitlab.api.options import (
    OPTIONS,
    check_tab,
    checked_study,
    file_at,
    only_model,
    parsed,
    saying_how_to_answer,
    trained_page,
)
from logitlab.cli.flags import (
    AS_FLAGS,
    TABLE_HELP,
    TRAINED_HELP,
    Parser,
    flag,
    request_in,
    run,
    settings_in,
    study_from,
)
from logitlab.errors import DataError
from logitlab.export.predictions import scored_csv, scoring_notes
from logitlab.export.report import report_html, summary_html
from logitlab.export.summary import summary_of
from logitlab.features.scoring.new_file import table_to_score
from logitlab.features.scoring.scales import with_factors
from logitlab.features.scoring.settings import MULTIPLY
from logitlab.features.setup.offers_view import offers_of
from logitlab.kit import settings as S
from logitlab.kit.page import warnings_of
from logitlab.kit.study import AnyStudy
from logitlab.reading.table import Table
from logitlab.text.message import say

NEW = "new_"


def report(arguments: list[str]) -> int:
    parser = Parser("report", "FILE [--trained MODEL] [--target NAME] [options]")
    parser.add_argument("file", metavar="FILE", type=Path, help=TABLE_HELP)
    parser.add_argument("--trained", metavar="MODEL", type=Path, help=TRAINED_HELP)
    parser.add_argument(
        "--pinned", metavar="MODEL", type=Path, help="A second such model, to compare it with."
    )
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
    return run(parser, arguments, _report_bytes)


def _report_bytes(given: dict[str, Any]) -> bytes:
    study = study_from(given["file"], given)
    if "tab" in given:
        check_tab(study, given["tab"], AS_FLAGS)
        tab = study.page.tab
        chosen = parsed(tab, [given["tab"]], AS_FLAGS)
        study = replace(study, settings=study.settings.changed({tab: chosen}))
    if given["format"] == "json":
        text = json.dumps(summary_of(study), ensure_ascii=False, indent=2, allow_nan=False) + "\n"
    else:
        text = summary_html(study) if given["format"] == "summary" else report_html(study)
    return text.encode(errors="replace")


def predict(arguments: list[str]) -> int:
    parser = Parser("predict", "NEW (--train FILE | --trained MODEL) [--target NAME] [options]")
    parser.add_argument("new", metavar="NEW", type=Path, help=f"The rows to score. {TABLE_HELP}")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--train", metavar="FILE", type=Path, help="The rows to learn from.")
    source.add_argument("--trained", metavar="MODEL", type=Path, help=TRAINED_HELP)
    parser.add_argument(
        "--contributions",
        action="store_true",
        default=False,
        help="Adds each column's share of the log-odds, as shap(column), and shap(base).",
    )
    parser.add_settings({key: each for key, each in OPTIONS.items() if each is not S.PIN})
    for each in S.READING:
        parser.add_like(NEW + each.key, each, f"As {flag(each.key)}, for NEW.")
    parser.add_like(NEW + MULTIPLY.key, MULTIPLY, str(MULTIPLY.help))
    return run(parser, arguments, _scored_bytes)


def _scored_bytes(given: dict[str, Any]) -> bytes:
    how = {key.removeprefix(NEW): value for key, value in given.items() if key.startswith(NEW)}
    factors = parsed(MULTIPLY, how.get(MULTIPLY.key, []), AS_FLAGS)
    if "trained" in given:
        study, table = _trained({**given, **how}, factors)
    else:
        study = study_from(given["train"], given)
        table = with_factors(
            table_to_score(study, file_at(given["new"]), settings_in(how)), factors
        )
    model = only_model(study, AS_FLAGS)
    with saying_how_to_answer(AS_FLAGS, NEW):
        content = scored_csv(study, model, table, contributions=given["contributions"])
    of_model = (*study.trained.notes, *model.schema.notes) if study.trained else ()
    notes = (*offers_of(study), *warnings_of(study), *of_model, *scoring_notes(study, model, table))
    for note in dict.fromkeys(notes):
        print(note, file=sys.stderr)
    return content


def _trained(given: dict[str, Any], factors: tuple[str, ...]) -> tuple[AnyStudy, Table]:
    """A trained model's study on NEW. Without a target in it, --classes names the classes."""
    names = None if S.TARGET.key in given else given.pop(S.CLASS_ORDER.key, None)
    settings, request, new = settings_in(given), request_in(given), file_at(given["new"])
    assert request.trained
    table = with_factors(trained_page().read_table(request.trained, new, settings), factors)
    study = checked_study(request, new.name, table, settings)
    return _with_classes(study, names) if names else study, table


def _with_classes(study: AnyStudy, names: list[str]) -> AnyStudy:
    data = study.data
    if not len(names) == len(set(names)) == len(data.classes):
        raise DataError(
            say(
                "{flag} must give {count:,} different names, one for each of the model's classes.",
                flag=flag(S.CLASS_ORDER.key),
                count=len(data.classes),
            )
        )
    return replace(study, data=replace(data, key=f"{data.key} as {names}", classes=tuple(names)))
