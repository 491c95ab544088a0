"""A model that was trained elsewhere, and the settings that a program gave → a Study."""

from collections.abc import Iterator

from logitlab import catalog
from logitlab.api.options import OPTIONS, TRAINED, Spelling, _check_names, in_new_names
from logitlab.errors import DataError
from logitlab.kit import settings as S
from logitlab.kit.files import File
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import AnyStudy
from logitlab.kit.trained_page import TrainedPage
from logitlab.preparing.dataset import Dataset
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import Message, Phrase, say


def trained_page() -> TrainedPage:
    assert catalog.TRAINED, "no feature opens trained models"
    return catalog.TRAINED


def checked_trained_study(
    file: File,
    name: str,
    table: Table | None,
    given: Settings,
    *,
    model: str | None,
    spelling: Spelling,
) -> AnyStudy:
    """A setting that the model would ignore is refused by name."""
    keys = [key for key in given.values if key in OPTIONS and given[OPTIONS[key]] is not None]
    for refusal in _about_training(keys, model, spelling):
        raise DataError(refusal)
    settings = in_new_names(table, given) if table else given
    study = trained_page().open(file, name, table, settings)
    for refusal in _inapplicable(study, keys, spelling):
        raise DataError(refusal)
    _check_names(study, settings, spelling)
    return study


def check_tab(study: AnyStudy, tab: str, spelling: Spelling) -> None:
    """Says what is lacking, if the model has this tab only when it is given more."""
    if study.trained and tab in trained_page().tabs and tab not in study.page.tabs:
        raise DataError(_lacking(quoted(tab), study, spelling))


def _lacking(name: Phrase, study: AnyStudy, spelling: Spelling) -> Message:
    if study.data.has_rows:
        target = spelling.name(S.TARGET.key)
        return say("{name} needs a target; name one with {target}.", name=name, target=target)
    return say("{name} needs data, and the model was given none.", name=name)


def _about_training(keys: list[str], model: str | None, spelling: Spelling) -> Iterator[Message]:
    flags = [
        spelling.name(key)
        for key in keys
        if OPTIONS[key] not in (*trained_page().settings, S.POSITIVE)
    ]
    if model not in (None, trained_page().name):
        flags.append(spelling.model(model or ""))
    for flag in flags:
        yield say(
            "{flag} does not go with {trained}, whose model is already trained; leave it out.",
            flag=flag,
            trained=spelling.name(TRAINED),
        )


def _inapplicable(study: AnyStudy, keys: list[str], spelling: Spelling) -> Iterator[Message]:
    assert study.trained
    data, settings = study.data, study.page.settings
    for key in keys:
        setting, flag = OPTIONS[key], spelling.name(key)
        of_target = setting in (*S.NEEDING_A_TARGET, S.POSITIVE) or setting not in settings
        of_rows = setting in (*study.page.preparing, *S.READING, S.ROW)
        if (of_target and not isinstance(data, Dataset)) or (of_rows and not data.has_rows):
            yield _lacking(flag, study, spelling)
        elif setting is S.FEATURES and not study.trained.by_position:
            yield say("{flag} is not needed, because this model names its columns.", flag=flag)
