"""What the commands share: a flag for each setting, their output, and how they fail."""

import argparse
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from logitlab.api.options import (
    OPTIONS,
    Spelling,
    Texts,
    checked_study,
    checked_trained_study,
    file_at,
    needs_trained,
    settings_of,
)
from logitlab.catalog import MODEL_PAGES
from logitlab.errors import DataError
from logitlab.features.setup.offers_view import with_flags
from logitlab.kit.files import table_of
from logitlab.kit.setting_types import Choice, Flag, Names, Setting
from logitlab.kit.study import AnyStudy
from logitlab.limits.jobs import job
from logitlab.text.languages import LANGUAGES, translations
from logitlab.text.lists import quoted
from logitlab.text.message import SOURCE_LANGUAGE, say, speaking

TABLE_HELP = "Delimited text, a workbook, Parquet or JSON records, packed or not."
TRAINED_HELP = (
    "An XGBoost model (JSON or UBJSON) or a saved pipeline, to use in place of fitting one."
)


def flag(key: str) -> str:
    return "--" + key.replace("_", "-")


AS_FLAGS = Spelling(name=flag, model="--model {}".format, offer=with_flags)


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, usage: str) -> None:
        super().__init__(
            prog=f"logitlab {command}",
            usage=f"%(prog)s {usage}",
            allow_abbrev=False,
            argument_default=argparse.SUPPRESS,
        )
        self.add_argument(
            "--model",
            choices=list(MODEL_PAGES),
            default=None,
            help="By default logistic for two classes, --positive or --together; else multiclass.",
        )
        self.add_argument(
            "--output", type=Path, default=None, help="Write to this file, not to standard output."
        )
        self.add_argument(
            "--lang",
            choices=LANGUAGES,
            default=SOURCE_LANGUAGE,
            help="Of the report, notes and errors. Columns and JSON keys stay. Default: en.",
        )

    def add_settings(self, settings: Mapping[str, Setting[Any]]) -> None:
        for key, setting in settings.items():
            self.add_like(key, setting, _help(setting))

    def add_like(self, key: str, setting: Setting[Any], help: str) -> None:
        self.add_argument(flag(key), help=help, **_shape(setting))

    def error(self, message: str) -> NoReturn:
        fault = message[0].upper() + message[1:]
        raise DataError(say("{fault}; see {command} --help.", fault=fault, command=self.prog))


def _help(setting: Setting[Any]) -> str:
    text = str(setting.help)
    if any(setting.format(setting.default)):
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


def texts_of(given: Mapping[str, Any]) -> Texts:
    return {
        key: value if isinstance(value, list) else [str(value)]
        for key, value in given.items()
        if key in OPTIONS
    }


def study_from(path: Path, given: Mapping[str, Any]) -> AnyStudy:
    settings = settings_of(texts_of(given), AS_FLAGS)
    table = table_of(file_at(path), settings)
    if "trained" in given:
        return checked_trained_study(
            file_at(given["trained"]),
            path.name,
            table,
            settings,
            model=given["model"],
            spelling=AS_FLAGS,
            pinned=file_at(given["pinned"]) if "pinned" in given else None,
        )
    if "pinned" in given:
        raise needs_trained(AS_FLAGS)
    return checked_study(path.name, table, settings, model=given["model"], spelling=AS_FLAGS)


def run(parser: Parser, arguments: list[str], work: Callable[[dict[str, Any]], bytes]) -> int:
    """Parses the arguments, writes what `work` makes of them, and returns the exit code."""
    try:
        given = vars(parser.parse_args(arguments))
    except DataError as error:
        print(error, file=sys.stderr)
        return 2
    with speaking(translations(given["lang"])):
        return _deliver(given, work)


def _deliver(given: dict[str, Any], work: Callable[[dict[str, Any]], bytes]) -> int:
    try:
        # Results are held, so that no large one is worked out twice.
        with job(held=[], waits_for_numba=False):
            content = work(given)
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
