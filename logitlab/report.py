"""`logitlab report`: its flags derive from the settings, and it runs the pages' own code."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any, NoReturn

from analysis import settings as S
from analysis.files import File, table_of
from analysis.renaming import renamed
from analysis.settings.kinds import Choice, Flag, Names, Setting, Settings, UnreadableError
from analysis.shaping import accepted, shaped
from analysis.study import Study, fitted_to
from data.errors import DataError
from data.limits import check_file_size
from data.shaping import checked_names
from data.table import Table
from data.target import ContinuousTargetError
from sharing.report import report_html
from sharing.summary import summary_of
from text.lists import listed, quoted
from text.message import NOTHING, say, sentences
from views.dataset.page import DATASET
from views.declaring import Page
from views.linear.pages import LOGISTIC
from views.offers.gathering import offers_for, with_flags
from views.offers.target import cut_offer
from views.pages import MODEL_PAGES, SETTINGS, usual_page

FLAGS = {
    key: each for key, each in SETTINGS.items() if each not in (S.DATA, S.SIZE, S.NOISE, S.PEN)
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DataError(
            say("{fault}; see logitlab report --help.", fault=message[0].upper() + message[1:])
        )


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
        "file",
        metavar="FILE",
        type=Path,
        help="Delimited text, a workbook or Parquet, packed or not.",
    )
    parser.add_argument(
        "--model",
        choices=list(MODEL_PAGES),
        default=None,
        help="By default logistic for two classes, --positive or --together; else multiclass.",
    )
    parser.add_argument("--format", choices=["html", "json"], default="html", help="Default: html.")
    parser.add_argument(
        "--output", type=Path, default=None, help="Write to this file instead of standard output."
    )
    parser.add_argument(
        "--tab", help="One more of the page's tabs to include, by its name in links."
    )
    for setting in FLAGS.values():
        parser.add_argument(_flag(setting.key), help=_help(setting), **_shape(setting))
    return parser


def _help(setting: Setting[Any]) -> str:
    text = str(setting.help)
    if setting.default not in (None, ()):
        text += f" Default: {setting.format(setting.default)[0]}."
    return text.replace("%", "%%")


def _shape(setting: Setting[Any]) -> dict[str, Any]:
    match setting:
        case Flag():
            return {"action": argparse.BooleanOptionalAction}
        case Names():
            return {"metavar": "VALUE", "nargs": "+", "action": "extend"}
        case Choice():
            return {"metavar": "|".join(setting.options)}
    return {"metavar": "VALUE"}


def _value(setting: Setting[Any], given: object) -> Any:
    try:
        return setting.parse(given if isinstance(given, list) else [str(given)])
    except UnreadableError as error:
        raise DataError(
            say(
                "{flag} must be {expected}, not {given}.",
                flag=_flag(setting.key),
                expected=error.expected,
                given=quoted(str(given)),
            )
        ) from None


def _study(path: Path, model: str | None, given: dict[str, Any]) -> Study:
    values = {key: _value(FLAGS[key], text) for key, text in given.items() if key in FLAGS}
    settings = Settings({S.DATA.key: S.FILE, **values})
    check_file_size(path.stat().st_size)
    table = table_of(File(path.name, path.read_bytes()), settings)
    settings = _in_new_names(table, settings)
    _check_data(path.name, table, settings)
    if model:
        page = MODEL_PAGES[model]
    elif settings[S.POSITIVE] or settings[S.TOGETHER]:
        page = LOGISTIC
    else:
        page = usual_page(DATASET.study(path.name, table, settings))
    _check_flags(page, [FLAGS[key] for key in values])
    if "tab" in given:
        settings = settings.changed({page.tab: _value(page.tab, given["tab"])})
    study = page.study(path.name, table, settings)
    _check_names(study, settings)
    return study


def _in_new_names(table: Table, settings: Settings) -> Settings:
    """A flag may also call a renamed column by its old name, unless another now has that."""
    names = checked_names(table, settings.names(S.RENAME))
    freed = {old: new for old, new in names.items() if old not in names.values()}
    return Settings(renamed(settings.values, freed))


def _check_data(name: str, table: Table, settings: Settings) -> None:
    """A refusal names the flags that would mend it."""
    try:
        DATASET.study(name, table, settings)
    except DataError as error:
        fitted, _ = fitted_to(table, settings)
        offers = offers_for(shaped(table, fitted), fitted)
        if isinstance(error, ContinuousTargetError):
            offers.append(cut_offer(NOTHING, fitted, error.cut))
        mending = (
            with_flags(offer)
            for offer in offers
            if accepted(DATASET.study, name, table, settings.changed(offer.changes))
        )
        raise DataError(sentences(error.message, *mending)) from None


def _check_flags(page: Page[Study], given: list[Setting[Any]]) -> None:
    for setting in given:
        if setting not in page.settings:
            owner = next(name for name, other in MODEL_PAGES.items() if setting in other.settings)
            raise DataError(
                say(
                    "{flag} is not a setting of the {model} model; use --model {owner}.",
                    flag=_flag(setting.key),
                    model=page.name,
                    owner=owner,
                )
            )


def _check_names(study: Study, given: Settings) -> None:
    offered = {
        S.X: study.whole.feature_names,
        S.Y: study.whole.feature_names,
        S.SHOWN_CLASS: list(study.data.classes),
    }
    for setting, names in offered.items():
        if given[setting] not in (None, *names):
            raise DataError(
                say("{flag} must be one of {names}.", flag=_flag(setting.key), names=listed(names))
            )


def _written(study: Study, kind: str) -> str:
    if kind == "json":
        return json.dumps(summary_of(study), ensure_ascii=False, indent=2, allow_nan=False) + "\n"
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
        path = quoted(str(error.filename), 300) if error.filename else say("the output")
        print(say("Cannot use {path}: {cause}.", path=path, cause=error.strerror), file=sys.stderr)
        return 2
    return 0
