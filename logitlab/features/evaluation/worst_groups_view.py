"""“Where is it worst?”: the groups of rows with clearly more errors, and why they have them."""

from logitlab.features.evaluation.scores_view import held_out_accuracy
from logitlab.features.evaluation.thresholds_view import Models
from logitlab.features.evaluation.worst_groups import (
    FALSE_ALARMS,
    FEWEST_UNITS,
    Condition,
    WorstGroup,
    worst_groups,
)
from logitlab.kit.blocks import Block, Words
from logitlab.kit.model import Model
from logitlab.kit.study import Study
from logitlab.limits.cache import is_cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.splitting import PART_ROWS
from logitlab.text import counts
from logitlab.text.lists import joined, quoted
from logitlab.text.message import NOTHING, Message, say, sentences, strung
from logitlab.text.numbers import percent
from logitlab.text.table import Cell, TextTable

WORST_GROUPS_NOTE = say(
    "To find where the model is worst, each category and range of each predictor is tried, alone"
    " and in pairs. A group is named if it has at least {fewest} rows, and too many errors for"
    " chance (at the {level} level, allowing for all the groups tried). Its expected accuracy is"
    " the mean probability that the model gave its own predictions there.",
    fewest=FEWEST_UNITS,
    level=percent(FALSE_ALARMS),
)


def worst_groups_blocks(study: Study, models: Models) -> list[Block]:
    """The section, for the first of the models."""
    data, model = study.data, models[0].model
    named = say("Where is {model} worst?", model=models[0].title)
    heading = Words(named if len(models) > 1 else say("Where is it worst?"), "heading")
    if study.before_drag and not is_cached(worst_groups, data, model, study.threshold):
        return [heading, Words(say("This updates when you release the slider…"))]
    if not (groups := worst_groups(data, model, study.threshold)):
        return [heading, Words(_why_none(data))]
    header = [say("Group"), say("Rows"), say("Accuracy"), say("Expected accuracy"), say("Why")]
    lines: list[list[Cell]] = [
        [
            _group_name(data, each),
            each.cases,
            percent(each.accuracy),
            percent(each.expected_accuracy),
            _short_cause(data, each),
        ]
        for each in groups
    ]
    return [heading, Words(_finding(study, model, groups[0])), TextTable(header, lines)]


def _why_none(data: Dataset) -> Message:
    rows = PART_ROWS[data.held_out]
    if data.rows_of(data.held_out).units < 2 * FEWEST_UNITS:
        return say("The {rows} are too few to compare groups of them.", rows=rows)
    return say(
        "Among the {rows}, no group defined by one or two predictors has clearly more errors than"
        " the rest.",
        rows=rows,
    )


def _finding(study: Study, model: Model, group: WorstGroup) -> Message:
    """How often the model is right in the group, and why no more often."""
    data = study.data
    finding = say(
        "Where {group} ({count}), accuracy is only {accuracy}, against {overall} on all the"
        " {rows}.",
        group=_group_name(data, group),
        count=counts.rows(group.cases),
        accuracy=percent(group.accuracy),
        overall=held_out_accuracy(study, model),
        rows=PART_ROWS[data.held_out],
    )
    on_purpose = NOTHING
    if group.cause == "biased" and model.reweights_classes:
        on_purpose = say("Weighting the classes in training shifts the probabilities.")
    return sentences(finding, _cause(data, group), on_purpose)


def _group_name(data: Dataset, group: WorstGroup) -> Message:
    return joined(_condition_words(data, each) for each in group.conditions)


def _condition_words(data: Dataset, condition: Condition) -> Message:
    feature, sign = data.features[condition.feature], condition.relation.replace("<=", "≤")
    return strung(" ", [feature.name, sign, feature.describe(condition.value)])


def _rates(data: Dataset, group: WorstGroup) -> dict[str, object]:
    return {
        "label": quoted(data.titles[group.label]),
        "predicted": percent(group.predicted_rate),
        "observed": percent(group.observed_rate),
    }


def _cause(data: Dataset, group: WorstGroup) -> Message:
    if group.cause == "biased":
        return say(
            "The model is biased there: its mean probability of {label} is {predicted}, but the"
            " observed rate is {observed}.",
            **_rates(data, group),
        )
    if group.cause == "overconfident":
        return say(
            "The model is overconfident there: by its own probabilities, it should be right on"
            " {expected} of them.",
            expected=percent(group.expected_accuracy),
        )
    if group.cause == "unclear":
        return say(
            "The model expects to be right on {expected} of them. The rows are too few to tell"
            " whether the gap is a fault of the model or chance.",
            expected=percent(group.expected_accuracy),
        )
    return say(
        "These rows are only harder to call: the model shows no clear bias there, and itself"
        " expects to be right on only {expected} of them.",
        expected=percent(group.expected_accuracy),
    )


def _short_cause(data: Dataset, group: WorstGroup) -> Message:
    if group.cause == "biased":
        return say(
            "Biased: {label} {predicted} predicted, {observed} observed", **_rates(data, group)
        )
    if group.cause == "unclear":
        return say("Too few rows to tell")
    return say("Overconfident") if group.cause == "overconfident" else say("Harder to call")
