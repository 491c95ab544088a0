"""A study's one-line summary, and the notes on what was done to its data."""

from collections.abc import Iterable

from logitlab.kit.page import models_of
from logitlab.kit.study import AnyStudy, Study
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.filtering import conditions_of, conditions_text, excerpt_note
from logitlab.preparing.schema import Schema
from logitlab.text import counts
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences


def notes_for(study: AnyStudy, schemas: Iterable[Schema]) -> list[Message]:
    """The notes on the study's data and on these models' columns, each once."""
    learnt = (note for schema in schemas for note in schema.notes)
    return list(dict.fromkeys([*study.data.notes, *learnt]))


def study_summary(study: AnyStudy) -> Message:
    """A line that names the file, the outcome and any conditions, and counts the data."""
    table, chosen = study.table, NOTHING
    if conditions := conditions_of(table):
        chosen = say(
            "Kept from the file's {rows:,} rows: {conditions}.",
            rows=table.file_rows,
            conditions=conditions_text(conditions),
        )
    return sentences(_task_summary(study), chosen, excerpt_note(table))


def _task_summary(study: AnyStudy) -> Message:
    if study.trained:
        return _trained_summary(study, study.trained.file.name)
    assert isinstance(study, Study)
    data = study.data
    if len(data.classes) < len(study.whole.classes):
        classes = say("{positive} against the rest", positive=quoted(data.classes[1]))
    else:
        classes = say("{count} classes", count=len(data.classes))
    values = {
        "file": study.name,
        "target": quoted(data.target),
        "classes": classes,
        "features": counts.features(len(data.features)),
    }
    if len(data.test):
        rows = say(
            "{training:,} training and {test:,} test rows",
            training=data.training_cases,
            test=data.cases(data.test),
        )
    else:
        rows = counts.rows(data.cases())
    if data.sampling.group_column:
        rows = say("{rows} in {groups:,} groups", rows=rows, groups=data.sampling.group_count)
    return say(
        "{file}: predicting {target} ({classes}) from {features}; {rows}.", rows=rows, **values
    )


def _trained_summary(study: AnyStudy, model: str) -> Message:
    data = study.data
    if not data.has_rows:
        return say("{model}, a trained model with no data.", model=model)
    values = {"model": model, "file": study.name, "rows": counts.rows(data.cases())}
    if not isinstance(data, Dataset):
        return say("{model} on {file}: {rows}, with no outcome.", **values)
    return say(
        "{model} on {file}: {rows}, with the outcome {target}.",
        target=quoted(data.target),
        **values,
    )


def notes_of(study: AnyStudy) -> list[Message]:
    """All that was done to the data on its way to the page's models."""
    of_file = study.trained.notes if study.trained else ()
    return [*notes_for(study, [fitted.model.schema for fitted in models_of(study)]), *of_file]
