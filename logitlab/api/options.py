"""Flags or keywords → a Study, of a fitted or a trained model. What a link forgives is refused."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from logitlab import catalog
from logitlab.catalog import MODEL_PAGES, SETTINGS, usual_page
from logitlab.errors import AmbiguityError, DataError
from logitlab.features.boosting.page import BOOSTING
from logitlab.features.compare.page import COMPARE
from logitlab.features.logistic.page import LOGISTIC
from logitlab.features.one_row.picking import number_of_row
from logitlab.features.pin.pin_view import CANNOT_SHOW
from logitlab.features.scoring.settings import MULTIPLY
from logitlab.features.setup.offers_view import answer_offers, cut_offer, offers_for
from logitlab.features.setup.page import DATASET
from logitlab.kit import settings as S
from logitlab.kit.controls import Offer
from logitlab.kit.files import File, accepted, shaped
from logitlab.kit.model import Model
from logitlab.kit.page import Page, models_of
from logitlab.kit.pin import SomeStudy, is_pinned, pinned_study, resolve_pin
from logitlab.kit.setting_types import Changes, Setting, Settings, UnreadableError
from logitlab.kit.study import AnyStudy, Study, resolve_settings
from logitlab.kit.trained_page import TrainedPage
from logitlab.limits.sizes import check_file_size
from logitlab.preparing.added_terms import splits_of
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.shaping import checked_names
from logitlab.preparing.target import ContinuousTargetError
from logitlab.reading.table import Table
from logitlab.text import languages
from logitlab.text.lists import listed, quoted
from logitlab.text.message import (
    NOTHING,
    SOURCE_LANGUAGE,
    Message,
    Phrase,
    say,
    sentences,
    speaking,
)
from logitlab.visit.choices import renamed

NO_OPTIONS = (S.DATA, S.SIZE, S.NOISE, S.CLICK_CLASS, S.GIVEN)
OPTIONS = {key: each for key, each in SETTINGS.items() if each not in NO_OPTIONS}
TRAINED = "trained"  # the flag and keyword of a model that was trained elsewhere
PINNED = "pinned"  # and of a second one, to compare it with
Texts = Mapping[str, Sequence[str]]  # each setting's values by its key, as a link has them


@dataclass(frozen=True, kw_only=True)
class Spelling:
    """How the caller writes settings: as flags, or as keywords."""

    name: Callable[[str], str]  # from a key
    model: Callable[[str], str]  # from a page's name
    offer: Callable[[Offer], Message]


@dataclass(frozen=True, kw_only=True)
class ModelRequest:
    """The model that the caller asks for: a page's, or a trained one and any to compare it with."""

    spelling: Spelling
    page: str | None = None  # by default, the one that suits the data
    trained: File | None = None
    pinned: File | None = None


def file_at(path: Path) -> File:
    check_file_size(path.stat().st_size)
    return File(path.name, path.read_bytes())


def _suggestion(name: str, among: Iterable[str]) -> Message:
    names = list(among)
    by_case = {each.casefold(): each for each in names}
    if close := get_close_matches(name.casefold(), by_case, n=1, cutoff=0.5):
        return say("Did you mean {close}?", close=quoted(by_case[close[0]]))
    return say("The choices are {names}.", names=listed(names, 12))


def parsed(setting: Setting[Any], texts: Sequence[str], spelling: Spelling) -> Any:
    try:
        return setting.parse(texts)
    except UnreadableError as error:
        raise DataError(
            say(
                "{flag} must be {expected}, not {given}.",
                flag=spelling.name(setting.key),
                expected=error.expected,
                given=listed(texts),
            )
        ) from None


def settings_of(texts: Texts, spelling: Spelling) -> Settings:
    """The settings that the texts give. A row's identifier stays text, for `_with_row_number`."""
    values = {
        key: each[0] if _is_identifier(key, each) else parsed(OPTIONS[key], each, spelling)
        for key, each in texts.items()
    }
    return Settings({S.DATA.key: S.FILE, **values})


def _is_identifier(key: str, texts: Sequence[str]) -> bool:
    """Whether this is `row` with something other than a number, such as A17, 0042 or id=17."""
    return key == S.ROW.key and len(texts) == 1 and not re.fullmatch(r"(?!0\d)-?[\d. ]*", texts[0])


def _with_row_number(table: Table, settings: Settings) -> Settings:
    """The settings with a row's number in place of its identifier."""
    if isinstance(row := settings.values.get(S.ROW.key), str):
        return settings.changed({S.ROW: number_of_row(shaped(table, settings), row)})
    return settings


def checked_study(
    request: ModelRequest, name: str, table: Table | None, given: Settings
) -> AnyStudy:
    """The study of the table called `name`. Only a trained model can be without a table."""
    if request.trained:
        return _trained_study(request, name, table, given)
    if request.pinned:
        names = {key: request.spelling.name(key) for key in (PINNED, TRAINED, S.PIN.key)}
        raise DataError(
            say(
                "{pinned} needs a model to compare with, given by {trained}. To compare settings,"
                " use {pin}.",
                **names,
            )
        )
    assert table
    return _fitted_study(request, name, table, given)


def _fitted_study(request: ModelRequest, name: str, table: Table, given: Settings) -> Study:
    spelling = request.spelling
    settings = _with_row_number(table, in_new_names(table, given))
    with saying_how_to_answer(spelling):
        _check_columns(shaped(table, settings), settings)
        _check_data(name, table, settings, spelling)
    if request.page:
        page = MODEL_PAGES[request.page]
    elif settings[S.POSITIVE] or settings[S.TOGETHER]:
        page = LOGISTIC
    else:
        page = usual_page(DATASET.study(name, table, settings))
    _check_owner(page, [OPTIONS[key] for key in given.values if key in OPTIONS], spelling)
    study = page.study(name, table, settings)
    _check_names(study, settings, spelling)
    return _with_checked_pin(study, spelling)


def _with_checked_pin(study: SomeStudy, spelling: Spelling) -> SomeStudy:
    name, pinnable = spelling.name(S.PIN.key), {each.key: each for each in study.page.pinnable}
    for key, texts in S.PIN.by_key(study.settings).items():
        if (key, texts) != (S.PIN_OWNER, [study.page.name]):
            check_among(name, key, pinnable)
            parsed(pinnable[key], texts, replace(spelling, name=f"{name} {{}}".format))
    study, misfits = resolve_pin(study)
    if misfits:
        raise unfit_value(name, misfits[0][1])
    if is_pinned(study):
        try:
            pinned_study(study, {})
        except DataError as error:
            raise DataError(sentences(CANNOT_SHOW, error.message)) from None
    return study


def unfit_value(name: str, text: str) -> DataError:
    return DataError(
        say("{name} cannot be {given} with this data and model.", name=name, given=quoted(text))
    )


def in_new_names(table: Table, settings: Settings) -> Settings:
    """The settings with renamed columns under their new names, unless another took the old."""
    names = checked_names(table, settings.names(S.RENAME))
    freed = {old: new for old, new in names.items() if old not in names.values()}
    return Settings(renamed(settings.values, freed))


def _check_columns(table: Table, settings: Settings) -> None:
    """Refuses an unknown column inside a value, such as A*B, and suggests the nearest name."""
    names = [name for each in (S.SQUARES, S.LOGS, S.SPLINES) for name in settings.names(each)]
    for text in settings.names(S.INTERACTIONS):
        names += _best_reading(table, splits_of(text))
    for text in settings.names(S.UNITS):
        parts = text.split("=")
        names += _best_reading(table, [["=".join(parts[:end])] for end in range(1, len(parts))])
    if not settings[S.NOISE_COLUMNS]:  # those are features, but no columns
        for name in names:
            table.column(name)


def _best_reading(table: Table, readings: Iterable[Sequence[str]]) -> Sequence[str]:
    """The way to split a value that names most columns, since a name may hold the separator."""
    return max(readings, key=lambda names: len(table.columns.keys() & names), default=())


@contextmanager
def saying_how_to_answer(spelling: Spelling, prefix: str = "") -> Iterator[None]:
    """Adds the flags or keywords that settle it to a question about how a column is read."""
    try:
        yield
    except AmbiguityError as question:
        setting: Setting[Any] = MULTIPLY if question.key == MULTIPLY.key else OPTIONS[question.key]
        offers = answer_offers(question, replace(setting, key=prefix + setting.key))
        raise DataError(sentences(question.message, *map(spelling.offer, offers))) from None


def _check_data(name: str, table: Table, settings: Settings, spelling: Spelling) -> None:
    """Refuses data that gives no study, and names the settings that would mend it."""
    try:
        DATASET.study(name, table, settings)
    except AmbiguityError:
        raise
    except DataError as error:
        fitted, _ = resolve_settings(table, settings)
        offers = offers_for(shaped(table, fitted), fitted)
        if isinstance(error, ContinuousTargetError):
            offers.append(cut_offer(NOTHING, fitted, error.cut))
        mending = (
            spelling.offer(offer)
            for offer in offers
            if accepted(DATASET.study, name, table, settings.changed(offer.changes))
        )
        raise DataError(sentences(error.message, *mending)) from None


def _check_owner(page: Page[Study], given: list[Setting[Any]], spelling: Spelling) -> None:
    for setting in given:
        owners = [name for name, other in MODEL_PAGES.items() if setting in other.settings]
        if not owners:
            raise DataError(
                say(
                    "{flag} is a setting of a model that is already trained; give one with"
                    " {trained}.",
                    flag=spelling.name(setting.key),
                    trained=spelling.name(TRAINED),
                )
            )
        if setting not in page.settings:
            raise DataError(
                say(
                    "{flag} is not a setting of the {model} model; use {owner}.",
                    flag=spelling.name(setting.key),
                    model=page.name,
                    owner=spelling.model(owners[0]),
                )
            )


def _check_names(study: AnyStudy, given: Settings, spelling: Spelling) -> None:
    offered = dict.fromkeys((S.X, S.Y, S.EFFECT, S.EFFECT_BY), study.whole.feature_names)
    offered[S.SHOWN_CLASS] = list(study.data.classes)
    given = given.changed({S.SHOWN_CLASS: study.settings[S.SHOWN_CLASS]})  # a code is now its label
    for setting, names in offered.items():
        if (name := given[setting]) is not None:
            check_among(spelling.name(setting.key), name, names)


@contextmanager
def in_language(lang: str | None) -> Iterator[None]:
    """Draws messages in this language inside the block, and any error that leaves it."""
    lang = lang or SOURCE_LANGUAGE
    check_among(languages.KEY, lang, languages.LANGUAGES)
    with speaking(languages.translations(lang)):
        try:
            yield
        except DataError as error:
            error.args = (str(error.message),)  # it is read after the language has been left
            raise


def check_among(setting: str, name: str, names: Collection[str]) -> None:
    if name not in names:
        fault = say("{flag} cannot be {given}.", flag=setting, given=quoted(name))
        raise DataError(sentences(fault, _suggestion(name, names)))


def only_model(study: AnyStudy, spelling: Spelling) -> Model:
    """The model to predict with: the page's first, which with many classes is softmax."""
    if study.page.name == COMPARE.name:
        raise DataError(
            say(
                "Comparing fits several models; to predict, choose one, such as {example}.",
                example=spelling.model(BOOSTING.name),
            )
        )
    model: Model = models_of(study)[0].model
    return model


def trained_page() -> TrainedPage:
    assert catalog.TRAINED, "no feature opens trained models"
    return catalog.TRAINED


def _trained_study(
    request: ModelRequest, name: str, table: Table | None, given: Settings
) -> AnyStudy:
    """A trained model's study. A setting that the model would ignore is refused by name."""
    file, spelling = request.trained, request.spelling
    assert file
    keys = [key for key in given.values if key in OPTIONS and given[OPTIONS[key]] is not None]
    _check_nothing_trains(keys, request.page, spelling)
    settings = _with_row_number(table, in_new_names(table, given)) if table else given
    study = trained_page().open(file, name, table, settings)
    _check_applicable(study, keys, spelling)
    _check_names(study, settings, spelling)
    pinned = request.pinned or (file if settings[S.PIN] else None)
    return _with_checked_pin(replace(study, pinned_file=pinned), spelling)


def check_tab(study: AnyStudy, tab: str, spelling: Spelling) -> None:
    """Refuses a tab that needs more data than the trained model was given."""
    if study.trained and tab in trained_page().tabs and tab not in study.page.tabs:
        raise DataError(_lacking(quoted(tab), study, spelling))


def _lacking(name: Phrase, study: AnyStudy, spelling: Spelling) -> Message:
    if study.data.has_rows:
        target = spelling.name(S.TARGET.key)
        return say("{name} needs an outcome; name one with {target}.", name=name, target=target)
    return say("{name} needs data, and the model was given none.", name=name)


def _check_nothing_trains(keys: list[str], page: str | None, spelling: Spelling) -> None:
    """Refuses the settings of training, and any other page than a trained model's."""
    allowed = (*trained_page().settings, S.POSITIVE)
    flags = [spelling.name(key) for key in keys if OPTIONS[key] not in allowed]
    if page and page != trained_page().name:
        flags.append(spelling.model(page))
    if flags:
        raise DataError(
            say(
                "{flag} cannot be used with {trained}, whose model is already trained; leave it"
                " out.",
                flag=flags[0],
                trained=spelling.name(TRAINED),
            )
        )


def _check_applicable(study: AnyStudy, keys: list[str], spelling: Spelling) -> None:
    assert study.trained
    data, settings = study.data, study.page.settings
    for key in keys:
        setting, flag = OPTIONS[key], spelling.name(key)
        of_target = setting in (*S.NEEDING_A_TARGET, S.POSITIVE) or setting not in settings
        of_rows = setting in (*study.page.preparing, *S.READING, S.ROW)
        of_rows &= setting is not S.MISSING_CODES  # they also serve the rows that it will score
        if (of_target and not isinstance(data, Dataset)) or (of_rows and not data.has_rows):
            raise DataError(_lacking(flag, study, spelling))
        if setting is S.FEATURES and not study.trained.by_position:
            raise DataError(
                say("{flag} is not needed, because this model names its columns.", flag=flag)
            )


def keyword_texts(
    keywords: Mapping[str, object], others: Iterable[str] = (), among: Collection[str] = OPTIONS
) -> Texts:
    """Python keywords as a link's texts. A misspelt one may have meant one of `others`."""
    for key in keywords:
        if key not in among:
            fault = say("There is no setting {name}.", name=quoted(key))
            raise TypeError(str(sentences(fault, _suggestion(key, [*others, *among]))))
    texts = {key: list(_texts(value)) or [""] for key, value in keywords.items()}
    if isinstance(pin := keywords.get(S.PIN.key), Mapping):  # in which an empty list counts too
        texts[S.PIN.key] = list(_texts(keyword_texts(pin, [S.PIN_OWNER], among)))
    return texts


def _texts(value: object) -> Iterator[str]:
    """A keyword's value as texts. A dictionary gives COLUMN=VALUE, and a pair in a list A*B."""
    if isinstance(value, Mapping):
        for column, each in value.items():
            yield from (f"{column}={text}" for text in _texts(each))
    elif isinstance(value, Iterable) and not isinstance(value, str):
        yield from ("*".join(_texts(each)) for each in value)
    elif value is not None:
        yield as_text(value)


def as_text(value: object) -> str:
    """The value as a table has it, where 1.0 is written 1."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _with_keywords(offer: Offer) -> Message:
    if not offer.changes:
        return offer.finding
    advice = say("{action}: pass {keywords}.", action=offer.label, keywords=_call(offer.changes))
    return sentences(offer.finding, advice)


def _call(changes: Changes) -> str:
    return ", ".join(
        f"{setting.key}={list(value) if isinstance(value, tuple) else value!r}"
        for setting, value in changes.items()
        if value not in (None, ())
    )


AS_KEYWORDS = Spelling(name=str, model="model={!r}".format, offer=_with_keywords)
