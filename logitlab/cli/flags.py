"""What the commands share: a flag for each setting, their output, and how they fail."""

import argparse
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from threadpoolctl import threadpool_limits

from logitlab.api.options import (
    OPTIONS,
    PINNED,
    TRAINED,
    ModelRequest,
    Spelling,
    checked_study,
    file_at,
    in_language,
    settings_of,
)
from logitlab.catalog import MODEL_PAGES
from logitlab.errors import DataError
from logitlab.features.setup.offers_view import with_flags
from logitlab.kit.files import table_of
from logitlab.kit.setting_types import Choice, Flag, Names, Setting, Settings
from logitlab.kit.study import AnyStudy
from logitlab.limits.jobs import job
from logitlab.text.languages import LANGUAGES
from logitlab.text.lists import quoted
from logitlab.text.message import SOURCE_LANGUAGE, say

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


def settings_in(given: Mapping[str, Any]) -> Settings:
    texts = {
        key: value if isinstance(value, list) else [str(value)]
        for key, value in given.items()
        if key in OPTIONS
    }
    return settings_of(texts, AS_FLAGS)


def request_in(given: Mapping[str, Any]) -> ModelRequest:
    files = {key: file_at(given[key]) for key in (TRAINED, PINNED) if key in given}
    return ModelRequest(spelling=AS_FLAGS, page=given["model"], **files)


def study_from(path: Path, given: Mapping[str, Any]) -> AnyStudy:
    settings = settings_in(given)
    table = table_of(file_at(path), settings)
    return checked_study(request_in(given), path.name, table, settings)


def run(parser: Parser, arguments: list[str], work: Callable[[dict[str, Any]], bytes]) -> int:
    """Parses the arguments, writes what `work` makes of them, and returns the exit code."""
    try:
        given = vars(parser.parse_args(arguments))
        threadpool_limits(1, "blas")  # as in the server: its idle threads cost more than they gain
        # Results are held, so that no large one is worked out twice.
        with in_language(given["lang"]), job(held=[], waits_for_numba=False):
            _deliver(given, work)
    except DataError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


def _deliver(given: dict[str, Any], work: Callable[[dict[str, Any]], bytes]) -> None:
    try:
        write = given["output"].write_bytes if given["output"] else sys.stdout.buffer.write
        write(work(given))
    except OSError as error:
        path = quoted(str(error.filename), 300) if error.filename else say("the output")
        fault = say("Cannot use {path}: {cause}.", path=path, cause=error.strerror)
        raise DataError(fault) from None
