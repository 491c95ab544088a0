"""`logitlab report`: its flags derive from the settings, and it runs the pages' own code."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any, NoReturn

from analysis import settings as S
from analysis.pages import PAGES
from analysis.settings.kinds import Choice, Flag, Names, Setting, Settings
from analysis.study import File, Study, study_of, table_of
from data import limits
from data.errors import DataError
from text.lists import listed, quoted

MODELS = [name for name in PAGES if name != "dataset"]
SETTINGS = {
    setting.key: setting
    for page in PAGES.values()
    for setting in page.settings
    if setting not in (S.DATA, S.SIZE, S.NOISE, page.tab)
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DataError(f"{message[0].upper()}{message[1:]}; see logitlab report --help.")


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def _parser() -> _Parser:
    parser = _Parser(
        prog="logitlab report",
        usage="%(prog)s FILE [--target NAME] [options]",
        allow_abbrev=False,
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="A CSV, other delimited text, or an .xlsx workbook."
    )
    parser.add_argument(
        "--model",
        choices=MODELS,
        default=None,
        help="By default logistic for two classes or with --positive, else multiclass.",
    )
    parser.add_argument("--format", choices=["html", "json"], default="html", help="Default: html.")
    parser.add_argument(
        "--output", type=Path, default=None, help="Write to this file instead of standard output."
    )
    parser.add_argument(
        "--tab", help="One more of the page's tabs to include, by its name in links."
    )
    for setting in SETTINGS.values():
        more: dict[str, Any] = {
            "metavar": "|".join(setting.options) if isinstance(setting, Choice) else "VALUE"
        }
        if isinstance(setting, Names):
            more |= {"nargs": "+", "action": "extend"}
        elif isinstance(setting, Flag):
            more = {"action": argparse.BooleanOptionalAction}
        usual = (
            ""
            if setting.default in (None, ())
            else f" Default: {setting.format(setting.default)[0]}."
        )
        parser.add_argument(
            _flag(setting.key), help=(setting.help + usual).replace("%", "%%"), **more
        )
    return parser


def _value(setting: Setting[Any], given: object) -> Any:
    try:
        return setting.parse(given if isinstance(given, list) else [str(given)])
    except ValueError as error:
        raise DataError(
            f"{_flag(setting.key)} must be {error}, not {quoted(str(given))}."
        ) from None


def _study(path: Path, model: str | None, given: dict[str, Any]) -> Study:
    values = {key: _value(SETTINGS[key], text) for key, text in given.items() if key in SETTINGS}
    settings = Settings({S.DATA.key: S.FILE, **values})
    limits.MEGABYTES.check(path.stat().st_size / 1e6, "This file is")
    table = table_of(File(path.name, path.read_bytes()), settings)
    if model is None:
        classes = study_of(PAGES["dataset"], path.name, table, settings).whole.classes
        model = "logistic" if len(classes) == 2 or settings[S.POSITIVE] else "multiclass"
    page = PAGES[model]
    for key in values.keys() - {setting.key for setting in page.settings}:
        owner = next(name for name in MODELS if SETTINGS[key] in PAGES[name].settings)
        raise DataError(f"{_flag(key)} is not a setting of the {model} model; use --model {owner}.")
    if "tab" in given:
        settings = settings.changed({page.tab: _value(page.tab, given["tab"])})
    study = study_of(page, path.name, table, settings)
    offered = {
        S.X: study.whole.feature_names,
        S.Y: study.whole.feature_names,
        S.SHOWN_CLASS: list(study.data.classes),
    }
    for setting, names in offered.items():
        if settings[setting] not in (None, *names):
            raise DataError(f"{_flag(setting.key)} must be one of {listed(names)}.")
    return study


def _written(study: Study, kind: str) -> str:
    # Imported here, so that JSON does not wait for Plotly.
    if kind == "json":
        from sharing.summary import summary_of

        return json.dumps(summary_of(study), ensure_ascii=False, indent=2, allow_nan=False) + "\n"
    from sharing.report import report_html

    return report_html(study)


def report(arguments: list[str]) -> int:
    try:
        given = vars(_parser().parse_args(arguments))
        content = _written(_study(given["file"], given["model"], given), given["format"]).encode(
            errors="replace"
        )
        if given["output"]:
            given["output"].write_bytes(content)
        else:
            sys.stdout.buffer.write(content)
    except DataError as error:
        print(error, file=sys.stderr)
        return 2
    except OSError as error:
        print(
            f"Cannot use {quoted(str(error.filename or 'the output'), 300)}: {error.strerror}.",
            file=sys.stderr,
        )
        return 2
    return 0
