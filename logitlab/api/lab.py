"""The Python interface. It runs the pages' own code."""

import os
import warnings
import webbrowser
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from logitlab.api import frames
from logitlab.api.options import (
    AS_KEYWORDS,
    OPTIONS,
    PINNED,
    TRAINED,
    ModelRequest,
    Texts,
    as_text,
    check_among,
    check_tab,
    checked_study,
    file_at,
    in_language,
    in_new_names,
    keyword_texts,
    only_model,
    parsed,
    saying_how_to_answer,
    settings_of,
    trained_page,
    unfit_value,
)
from logitlab.api.saving import AnyTrained, pipeline_file, saved_model
from logitlab.api.serving import address_with
from logitlab.api.view import View
from logitlab.catalog import MODEL_PAGES
from logitlab.export.predictions import scored_frame
from logitlab.export.report import report_html
from logitlab.features.pin.pin_view import with_pin
from logitlab.features.scoring.new_file import table_to_score
from logitlab.features.scoring.new_rows_view import cell_notes, reading_notes
from logitlab.features.scoring.scales import with_factors
from logitlab.features.scoring.scored import scored_by
from logitlab.features.scoring.settings import MULTIPLY
from logitlab.features.setup.notes_view import notes_of, study_summary
from logitlab.features.setup.offers_view import offers_of
from logitlab.features.setup.table_one_tab import table_one
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Words, charts_in
from logitlab.kit.controls import shown_values
from logitlab.kit.files import File, shaped, table_of
from logitlab.kit.page import Tab, warnings_of
from logitlab.kit.setting_types import Refers, Settings
from logitlab.kit.study import AnyStudy, Study
from logitlab.preparing.dataset import Dataset
from logitlab.reading.table import Table
from logitlab.sharing.links import DataReference, query_of, write_link
from logitlab.text import languages
from logitlab.text.message import Message, say
from logitlab.visit.address import unused_values

if TYPE_CHECKING:
    from sklearn.pipeline import Pipeline

Data = pd.DataFrame | str | os.PathLike[str]


def explore(
    data: Data | frames.OtherFrame | None = None,
    target: str | None = None,
    *,
    model: str | None = None,
    trained: "AnyTrained | None" = None,
    pinned: "AnyTrained | None" = None,
    lang: str | None = None,
    **settings: object,
) -> "Lab":
    """Fits a model to a DataFrame or a file; or opens one that is `trained`, with or without data.

    `trained` is an XGBClassifier, a Booster, a Pipeline that ends in one, or the path of its file.
    `pinned` is a second such model, to compare it with.
    `model` is logistic, multiclass, regularization, boosting or compare. Every other setting
    has the name of its link parameter, as in `max_depth=4` or `features=["age", "sex"]`.
    `lang="ko"` gives notes, errors, views and reports in Korean.
    """
    with in_language(lang):
        texts = keyword_texts(
            {S.TARGET.key: target, **settings}, ["model", TRAINED, PINNED, "lang"]
        )
        if model is not None:
            check_among("model", model, MODEL_PAGES)
        data = frames.as_pandas(data)
        frame = data.copy(deep=False) if isinstance(data, pd.DataFrame) else None
        saved = None if trained is None else saved_model(trained, frame)
        if saved and saved.all_rounds:
            texts = {"all_rounds": ["True"], **texts}
        if second := None if pinned is None else saved_model(pinned, frame):
            entries = texts.get(S.PIN.key, ())
            if not any(each.startswith("all_rounds=") for each in entries):
                texts = {**texts, S.PIN.key: [*entries, f"all_rounds={second.all_rounds}"]}
        file = None if data is None and saved else _file(data)
        request = ModelRequest(
            spelling=AS_KEYWORDS,
            page=model,
            trained=saved.file if saved else None,
            pinned=second.file if second else None,
        )
        pipeline = saved.pipeline if saved else None
        inputs = _Inputs(file=file, frame=frame, request=request, pipeline=pipeline, texts=texts)
        study, doubts = inputs.study()
        _warn([*doubts, *offers_of(study, AS_KEYWORDS.offer), *warnings_of(study)])
    return Lab(replace(inputs, request=replace(request, page=study.page.name)), study, lang)


def save_pipeline(
    pipeline: "Pipeline",
    X: Any,
    path: str | os.PathLike[str],
    *,
    classes: Iterable[object] = (),
) -> Path:
    """Writes a fitted scikit-learn Pipeline that ends in an XGBClassifier as JSON, with no pickle.

    `X` is some rows as the pipeline takes them. They are not saved: their dtypes say how it rounds.
    `classes` names the classes in the model's order, as a LabelEncoder's `classes_` does.
    """
    file = pipeline_file(pipeline, pd.DataFrame(frames.as_pandas(X)), list(classes))
    trained_page().check(file)
    Path(path).write_bytes(file.content)
    return Path(path)


@dataclass(frozen=True, kw_only=True)
class _Inputs:
    """What `explore` was given, from which a study can be made again with other settings."""

    file: File | None  # only a trained model can be without
    frame: pd.DataFrame | None
    request: ModelRequest
    pipeline: "Pipeline | None"  # if the trained model was saved from one
    texts: Texts

    @property
    def settings(self) -> Settings:
        given = settings_of(self.texts, AS_KEYWORDS)
        return given if self.frame is None else Settings({**frames.READING.values, **given.values})

    def study(self) -> tuple[AnyStudy, list[Message]]:
        """The study, and any doubts about the dtypes of the columns that it uses."""
        settings, doubts = self.settings, dict[str, Message]()
        if self.file is None:
            return checked_study(self.request, "", None, settings), []
        if self.request.trained:  # the model says what each column is
            table = trained_page().read_table(self.request.trained, self.file, settings)
            return checked_study(self.request, self.file.name, table, settings), []
        table = table_of(self.file, settings)
        if self.frame is not None:
            settings = in_new_names(table, settings)
            settings, doubts = frames.settings_from_dtypes(
                self.frame, shaped(table, settings), settings
            )
        study = checked_study(self.request, self.file.name, table, settings)
        return study, [doubts[column] for column in doubts if column in study.columns_in_use]


class Lab:
    """A model, with its data and settings. `explore` makes one, and nothing changes it."""

    def __init__(self, inputs: _Inputs, study: AnyStudy, lang: str | None) -> None:
        self._inputs, self._study, self._page = inputs, study, study.page
        self._lang = lang

    def __repr__(self) -> str:
        with in_language(self._lang):
            notes = (f"- {note}" for note in notes_of(self._study))
            return "\n".join([f"{self._page.title}. {study_summary(self._study)}", *notes])

    def predict(
        self, new: Data | frames.OtherFrame, *, contributions: bool = False, **reading: object
    ) -> pd.DataFrame:
        """The new rows with `predicted` and `P(class)`, and with `contributions`, `shap(column)`.

        `reading` says how a file is written, as in `encoding="cp949"`, if the guess is wrong.
        `multiply={"rate": 100}` mends a column that is on another scale than in training.
        """
        with in_language(self._lang), saying_how_to_answer(AS_KEYWORDS):
            keys = [each.key for each in (*S.READING, MULTIPLY)]
            texts = dict(keyword_texts(reading, ["contributions"], among=keys))
            factors = parsed(MULTIPLY, texts.pop(MULTIPLY.key, []), AS_KEYWORDS)
            how = settings_of(texts, AS_KEYWORDS)
            new = frames.as_pandas(new)
            if isinstance(new, pd.DataFrame):
                how = frames.READING.changed({S.DATE_ORDER: how[S.DATE_ORDER]})
            lab = self._rounding_like(new) if isinstance(new, pd.DataFrame) else self
            study, table = lab._to_score(_file(new), how, factors)
            model = only_model(study, AS_KEYWORDS)
            scored = scored_frame(study, model, table, contributions=contributions)
            matching = () if study is lab._study else model.schema.notes
            of_cells = cell_notes(study, model, scored_by(study, model, table).rows)
            _warn([*reading_notes(study, table), *matching, *of_cells])
        own, added = scored.iloc[:, : len(table.columns)], scored.iloc[:, len(table.columns) :]
        if isinstance(new, pd.DataFrame):
            own, added = new, added.set_axis(new.index)
        predicted = added.columns[0]
        added[predicted] = added[predicted].map(self._labels())
        return pd.concat([own, added], axis=1)

    def _rounding_like(self, rows: pd.DataFrame) -> "Lab":
        """The lab for rows of these dtypes. A pipeline's scalers round float32 in another way."""
        pipeline, request = self._inputs.pipeline, self._inputs.request
        if pipeline is None or (file := pipeline_file(pipeline, rows)) == request.trained:
            return self
        inputs = replace(self._inputs, request=replace(request, trained=file))
        return Lab(inputs, inputs.study()[0], self._lang)

    def _to_score(
        self, file: File, how: Settings, factors: tuple[str, ...]
    ) -> tuple[AnyStudy, Table]:
        """The study to score with, and the file's table. A model without data is matched to it."""
        study = self._study
        if study.trained is None or study.data.has_rows:
            return study, with_factors(table_to_score(study, file, how), factors)
        table = with_factors(trained_page().read_table(study.trained.file, file, how), factors)
        return checked_study(self._inputs.request, file.name, table, self._inputs.settings), table

    def _labels(self) -> dict[str, object]:
        """Each class as the target's own value, so that `predicted == target` works."""
        data, frame = self._study.data, self._inputs.frame
        values: Iterable[object] = []
        if frame is not None and isinstance(data, Dataset):
            values = frames.series_of(frame, self._study.table, data.target).dropna().unique()
        elif all(name.removeprefix("-").isdecimal() for name in data.classes):
            values = map(int, data.classes)
        by_name = {as_text(value): value for value in values}
        if not by_name.keys() >= set(data.classes):
            return {name: name for name in data.classes}
        return by_name

    def view(self, tab: str | None = None, *, lang: str | None = None, **settings: object) -> View:
        """One of the page's tabs, by its name in links, or `table1`. Settings apply to it alone."""
        with in_language(lang or self._lang):
            name = tab or self._page.tab.default
            check_tab(self._study, name, AS_KEYWORDS)
            if name == "table1":  # the Data page's, which describes the rows of any model
                if isinstance(study := self._changed(settings, ["tab", "lang"]), Study):
                    return View(say("Table 1"), [table_one(study)])
            check_among(S.TAB.key, name, self._page.tabs)
            shown, study = self._page.tabs[name], self._changed(settings, ["tab", "lang"])
            study = replace(study, settings=study.settings.changed({self._page.tab: name}))
            blocks = with_pin(study, name, shown.view(study))
            _check_shown(study, shown, blocks, asked={*self._inputs.texts, *settings})
            cautions = [Words(each, "warning") for each in warnings_of(study, name)]
            return View(shown.label, [*blocks, *cautions])

    def report(
        self, path: str | os.PathLike[str], *, lang: str | None = None, **settings: object
    ) -> Path:
        """Writes one HTML file that opens offline. `title` and `note` go on its first page."""
        with in_language(lang or self._lang):
            text = report_html(self._changed(settings, ["lang"]), AS_KEYWORDS.offer)
        Path(path).write_bytes(text.encode(errors="replace"))
        return Path(path)

    def open(self) -> str:
        """Opens the app on 127.0.0.1 and returns its address. It runs until Python exits."""
        file, page = self._inputs.file, self._page
        files = (file, self._inputs.request.trained, self._study.pinned_file)
        data, *models = (DataReference(each.fingerprint) if each else None for each in files)
        settings = self._study.settings.changed({} if file else {S.DATA: page.sample})
        link = write_link(page, settings, data or DataReference(), *models)
        link |= {languages.KEY: [self._lang]} if self._lang else {}
        address = f"{address_with(filter(None, files))}/{page.name}?{query_of(link)}"
        webbrowser.open(address)
        return address

    def _changed(self, settings: dict[str, Any], others: Iterable[str] = ()) -> AnyStudy:
        texts = {**self._inputs.texts, **keyword_texts(settings, others)}
        return replace(self._inputs, texts=texts).study()[0]


def _check_shown(study: AnyStudy, tab: Tab[AnyStudy], blocks: list[Block], asked: set[str]) -> None:
    """Refuses what the page would replace, such as round 40 of 30 trees."""
    drawn = shown_values([*tab.controls(study), *tab.actions(study)])
    drawn |= {each.player.setting: each.player.current for each in charts_in(blocks) if each.player}
    values = {key: study.settings[OPTIONS[key]] for key in asked}
    for setting, text in unused_values(values, [], drawn):
        if setting.refers in (Refers.COLUMN, Refers.TERM):
            check_among(setting.key, text, study.data.feature_names)
        raise unfit_value(setting.key, text)


def _file(data: Data | None) -> File:
    if isinstance(data, pd.DataFrame):
        return frames.file_of(data)
    if not isinstance(data, str | os.PathLike):
        library = type(data).__module__.partition(".")[0]
        kind = f"{library}.{type(data).__name__}".removeprefix("builtins.")
        fault = say("Give a pandas or polars DataFrame or a path, not {kind}.", kind=kind)
        raise TypeError(str(fault))
    return file_at(Path(data).expanduser())


def _warn(messages: Iterable[Message]) -> None:
    for message in messages:
        warnings.warn(str(message), stacklevel=3)
