"""What a check of the rows leads to: a note, or a refusal with its cause and the way round."""

from collections.abc import Iterable, Iterator

from logitlab.errors import DataError
from logitlab.features.trained.checking.category_codes import Numbering, codes_of
from logitlab.features.trained.checking.flow import GivenRows
from logitlab.features.trained.checking.preparations import Filling, Preparation
from logitlab.features.trained.checking.scales import OtherScale
from logitlab.features.trained.checking.verdict import Verdict
from logitlab.text.lists import listed, quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, say_count, sentences
from logitlab.text.numbers import number

MOST_DETAILED = 2
FILLS: dict[Filling, Phrase] = {"median": say("the median"), "mean": say("the mean"), "zero": "0"}
OVERRULE = say("If the rows are right, turn on “Score the rows as they are” (--as-given).")
SAVE_THE_PIPELINE = say(
    "If a pipeline scaled them, open all of it: logitlab.save_pipeline(pipeline, X,"
    ' "model.json"). Otherwise give the columns in the units of training.'
)


def _columns(rows: GivenRows, terms: Iterable[int]) -> list[str]:
    schema = rows.schema
    return list(dict.fromkeys(schema.features[schema.terms[j].feature].name for j in terms))


def _holding(rows: GivenRows, code: float) -> Message:
    return listed(_columns(rows, rows.holding(code)))


def preparation_notes(rows: GivenRows, found: Preparation) -> Iterator[Message]:
    """Yields the sentences that say how the rows are read, and why."""
    if found.scaled:
        yield say(
            "The model was trained on these rows after scaling {columns} with {scaler}, so that is"
            " done here too. Its thresholds are shown in the data's own units.",
            columns=listed(_columns(rows, found.scaled)),
            scaler=found.scaling,
        )
    if found.filled:
        yield say(
            "The model was trained on these rows with the missing values of {columns} filled with"
            " {fill}, so that is done here too.",
            columns=listed(_columns(rows, found.filled)),
            fill=FILLS[found.filling],
        )
    if found.missing == 0:
        yield say(
            "The trees show that zeros were missing values in training, as in a sparse matrix, so"
            " zeros in {columns} are read that way here too.",
            columns=_holding(rows, 0),
        )
    elif found.missing is not None:
        yield say(
            "The trees show that {code} meant a missing value in training, so in {columns} it is"
            " read that way here too.",
            code=number(found.missing, 9),
            columns=_holding(rows, found.missing),
        )


def drift_or_refusal(rows: GivenRows, verdict: Verdict) -> Message:
    """A note on any drift. Raises DataError if the rows seem not to be prepared as in training."""
    settled = verdict.settled
    code = settled.missing if settled else verdict.suspected_missing
    if verdict.other_scales:
        fault = _scale_fault(rows, verdict.other_scales)
    elif verdict.other_numberings:
        fault = _numbering_fault(rows, verdict.other_numberings)
    elif settled and (settled.scaled or settled.filled):
        fault = say(
            "These are the model's training rows before {columns} were scaled or filled. Open them"
            " as the model's data, and that is done for them.",
            columns=listed(_columns(rows, (*settled.scaled, *settled.filled))),
        )
    elif code == 0:
        fault = say(
            "The model seems to have been trained on a sparse matrix, in which the zeros of"
            " {columns} were missing values. If so, give 0 as a missing-value code (--missing 0).",
            columns=_holding(rows, 0),
        )
    elif code is not None:
        fault = say(
            "The model seems to have taken {code} in {columns} for a missing value. If so, give it"
            " as a missing-value code (--missing {typed:.9g}).",
            code=number(code, 9),
            typed=code,
            columns=_holding(rows, code),
        )
    else:
        return _drift_note(rows, verdict.drifted)
    raise DataError(sentences(say("Nothing was scored."), fault, OVERRULE))


def _numbering_fault(rows: GivenRows, found: dict[int, Numbering]) -> Message:
    term, numbering = next(iter(found.items()))
    return say(
        "The category codes of {columns} seem to differ from those of training, as when"
        " LabelEncoder, factorize or .cat.codes is run again on other rows. For example, the rows"
        " fit the model if {column} is recoded as {changes}. Use the codes of training.",
        columns=listed(_columns(rows, found)),
        column=quoted(_columns(rows, [term])[0]),
        changes=", ".join(f"{old} → {new}" for old, new in numbering.items() if old != new),
    )


def _scale_fault(rows: GivenRows, found: tuple[OtherScale, ...]) -> Message:
    names = _columns(rows, (each.term for each in found))
    lead = say_count(
        "{columns} is not on the scale that the model was trained on.",
        "{columns} are not on the scale that the model was trained on.",
        len(names),
        columns=listed(names),
    )
    details = (
        say(
            "{column} runs from {low} to {high}, but is split from {first} to {last}.",
            column=quoted(_columns(rows, [each.term])[0]),
            low=number(each.values[0]),
            high=number(each.values[1]),
            first=number(each.thresholds[0]),
            last=number(each.thresholds[1]),
        )
        for each in found[:MOST_DETAILED]
    )
    if rows.trained.is_pipeline:
        advice = say("Give the columns as the pipeline takes them, before any of its steps.")
    elif any(each.looks_scaled for each in found):
        advice = SAVE_THE_PIPELINE
    else:
        advice = say(
            "The likely cause is another unit, or a logarithm; convert them as in training."
        )
    return sentences(lead, *details, advice)


def _drift_note(rows: GivenRows, drifted: tuple[int, ...]) -> Message:
    if not drifted:
        return NOTHING
    drift = say(
        "These rows differ from the model's training rows in {columns}, as after drift or in a"
        " subgroup. They are scored as they are, so check the model's accuracy on them.",
        columns=listed(_columns(rows, drifted)),
    )
    if not (coded := [j for j in drifted if codes_of(rows, j)]):
        return drift
    doubt = say(
        "If the numbers in {columns} stand for categories, check that they are those of training.",
        columns=listed(_columns(rows, coded)),
    )
    return sentences(drift, doubt)
