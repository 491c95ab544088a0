"""The tabs “Importance” (gain, cover, count and SHAP values) and “Effects”, for trees."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats
from logitlab.errors import DataError
from logitlab.features.boosting.model import BoostedModel, Importance, importance
from logitlab.features.boosting.settings import IMPORTANCE
from logitlab.features.boosting.shap import Reversal, ShapSample, clearest_reversal, shap_sample
from logitlab.features.boosting.training import trees_of
from logitlab.features.effects.effects_tab import ModelEffects, effects_tab
from logitlab.features.effects.shap import MOST_DRAWN, MOST_SWARMED, largest_first
from logitlab.features.effects.shap_figure import swarm_figure, swarm_height, swarm_limits
from logitlab.features.one_row.row_view import explain_row
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, OnlyOffline, Words
from logitlab.kit.charts.bars import MOST_ROWS, bar_figure
from logitlab.kit.controls import Control, usual
from logitlab.kit.menus import class_menu
from logitlab.kit.page import Tab
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import Observations
from logitlab.text import counts
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say, sentences
from logitlab.text.numbers import number, percent
from logitlab.text.table import Cell, TextTable

MEAN_SHAP = say("Mean |SHAP|")
CLICK_HINT = say("Click a point to have that row explained.")
GAIN_VERSUS_SHAP = say(
    "Gain adds up how much a feature's splits improved the fit while the trees grew. Mean |SHAP| is"
    " how far it moves the finished model's predictions."
)
NOT_CAUSES = say("SHAP values describe the model, and do not say what causes what.")


NO_BAND = say("Trees have no standard errors, so there are no intervals.")
BALANCED = say("Balancing the classes moves the model away from the observed rates.")


TOTALS = {"gain": say("Total gain"), "cover": say("Total cover"), "count": say("Splits")}
CAUTION = say(
    "Importance says what the trees used, not in which direction, and not what causes what."
)
NO_ROWS = say("SHAP values need rows, so this is the gain. Add a data file to see them.")


def _shap_blocks(study: AnyStudy) -> list[Block]:
    """The tab's SHAP view. The data must have rows, and the model a split."""
    data, model, label = study.data, trees_of(study), study.shown_class
    sample, used = shap_sample(data, model), importance(model, "gain")
    means, swarm = sample.sizes.mean(axis=0), sample.of_output(model.output_of(label))
    order = largest_first(means)
    top = order[:MOST_SWARMED]
    names = [data.features[j].name for j in top]
    if model.several_classes:
        size = say("Mean |SHAP|, averaged over the classes")
        scale = say("SHAP value, in the logit of {label}", label=data.titles[label])
    else:
        size = MEAN_SHAP
        scale = say("SHAP value, in log-odds of {label}", label=data.titles[label])
    bars = bar_figure(names, means[top].tolist(), size, say("Feature"), say("How far, on average"))
    bars.layout.height = swarm_height(len(top))
    bees = swarm_figure(data, swarm, top, scale, say("Which way, row by row"), swarm_limits(swarm))
    return [
        Words(_shap_lead(names[0], means[top[0]], model.several_classes), "lead"),
        Charts([bars, bees], explain_row),
        Words(sentences(*swarm_key(data, top))),
        Words(CLICK_HINT, "hint"),
        Words(sentences(GAIN_VERSUS_SHAP, *_comparison_with_gain(data, sample, used))),
        _table(data, means, used.totals["gain"]),
        Words(sentences(*sample_words(data, sample), NOT_CAUSES), "small"),
    ]


def swarm_key(data: Observations, drawn: list[int]) -> Iterator[Message]:
    yield say(
        "Each point is a row, placed by how far that feature moves its prediction from the average."
    )
    are_categories = [bool(data.features[j].levels) for j in drawn]
    if not all(are_categories):
        yield say("A number's colour says whether it is low or high among the rows drawn.")
    if any(are_categories):
        yield say("Arrows name a category's common levels that push furthest each way.")


def _shap_lead(name: str, mean: float, several_classes: bool) -> Message:
    if not mean:
        return say("No feature moves the predictions of these rows.")
    values = {"feature": quoted(name), "mean": number(mean, 3)}
    if several_classes:
        return say(
            "{feature} moves the predictions most: on average by {mean} in a class's logit.",
            **values,
        )
    return say(
        "{feature} moves the predictions most: on average by {mean} in log-odds.",
        **values,
    )


def _comparison_with_gain(
    data: Observations, sample: ShapSample, used: Importance
) -> Iterator[Message]:
    gains, splits = used.totals["gain"], used.totals["count"]
    if not gains.any():
        yield say("This model records no gain, so there is no ranking to compare.")
    elif np.count_nonzero(splits) == 1:
        only = quoted(data.features[int(splits.argmax())].name)
        yield say("The trees split on nothing but {feature}, so the two agree.", feature=only)
    elif reversal := clearest_reversal(sample, gains, splits):
        pair = {
            "first": quoted(data.features[reversal.by_shap].name),
            "second": quoted(data.features[reversal.by_gain].name),
        }
        yield say(
            "Where they disagree most, SHAP puts {first} above {second}, and gain does the"
            " opposite.",
            **pair,
        )
        yield _reversal_reason(reversal, splits, **pair)
    else:
        yield say("Here they agree: no two features come in opposite orders.")


def _reversal_reason(
    reversal: Reversal, splits: Floats, first: Message, second: Message
) -> Message:
    if reversal.evidence == "close in SHAP":
        return say("But they are so close in SHAP that another sample of rows could swap them.")
    if reversal.evidence == "cover":
        return say(
            "Gain weighs rows by their cover, so a move counts for less where the model is already"
            " sure. With moves squared and weighed in that way, {second} comes first here too.",
            second=second,
        )
    if reversal.evidence == "close in gain":
        return say("But their gains differ by less than a tenth, so the rankings nearly agree.")
    if reversal.evidence == "squares":
        return say(
            "Gain grows with the square of a move, so it favours a few large moves over many small"
            " ones, and those of {second} are the more uneven: their root mean square is {larger},"
            " against {smaller}.",
            second=second,
            larger=number(reversal.roots[1], 3),
            smaller=number(reversal.roots[0], 3),
        )
    if reversal.evidence == "splits":
        return say(
            "{second} has {splits} and {first} has {fewer:,}. Every split adds to the gain, while"
            " in a prediction the steps of different splits can cancel.",
            first=first,
            second=second,
            splits=counts.splits(int(splits[reversal.by_gain])),
            fewer=int(splits[reversal.by_shap]),
        )
    return say(
        "Gain gives each split the whole improvement at that point of the growth, while SHAP shares"
        " what a leaf does among all the features on the way to it."
    )


def _table(data: Observations, means: Floats, gains: Floats) -> TextTable:
    def rank(sizes: Floats, place: int) -> Cell:
        return int((sizes > sizes[place] * (1 + 1e-5)).sum()) + 1 if sizes[place] else ""

    def share(place: int) -> Cell:
        return percent(gains[place] / gains.sum()) if gains.any() else ""

    header = [say("Feature"), MEAN_SHAP, say("Rank by SHAP"), say("Share of the gain")]
    return TextTable(
        [*header, say("Rank by gain")],
        [
            [data.features[j].name, float(means[j]), rank(means, j), share(j), rank(gains, j)]
            for j in largest_first(means)
        ],
    )


def sample_words(data: Observations, sample: ShapSample) -> Iterator[Message]:
    sizes = {"sample": len(sample.rows), "rows": data.training_cases}
    if not data.is_for_training and sample.is_whole:
        yield say("These are the SHAP values of all the file's rows in use.")
    elif not data.is_for_training:
        yield say("These are the SHAP values of a sample of {sample:,} of {rows:,} rows.", **sizes)
    elif sample.is_whole:
        yield say("These are the SHAP values of all the training rows.")
    else:
        yield say(
            "These are the SHAP values of a sample of {sample:,} of the {rows:,} training rows.",
            **sizes,
        )
    if len(sample.rows) > MOST_DRAWN:
        yield say("{drawn} of them are drawn.", drawn=MOST_DRAWN)
    if len(data.features) > MOST_SWARMED:
        yield say("The charts show the first {most} features.", most=MOST_SWARMED)
    if any(feature.levels for feature in data.features):
        yield say("A category's levels are summed back to its column.")


def importance_blocks(model: BoostedModel, by: str) -> list[Block]:
    ranking = importance(model, by)
    names = [model.schema.features[j].name for j in ranking.order]
    totals = {name: values[ranking.order].tolist() for name, values in ranking.totals.items()}
    bars = bar_figure(names[:MOST_ROWS], totals[by][:MOST_ROWS], TOTALS[by], say("Feature"))
    lines = zip(names, totals["gain"], totals["cover"], map(int, totals["count"]), strict=True)
    return [
        Words(_importance_lead(names[0], ranking.leading_share, by), "lead"),
        Charts([bars]),
        Words(CAUTION),
        TextTable([say("Feature"), *TOTALS.values()], list(lines)),
        Words(say("A category's levels are summed back to its column."), "small"),
    ]


def _importance_lead(name: str, share: float | None, by: str) -> Message:
    if share is None:
        return say("No tree has a split.")
    values = {"feature": quoted(name), "share": percent(share, 0)}
    return {
        "gain": say("{feature} has {share} of the gain.", **values),
        "cover": say("{feature} has {share} of the cover.", **values),
        "count": say("{feature} has {share} of the count.", **values),
    }[by]


def _view(study: AnyStudy) -> list[Block]:
    model, by = trees_of(study), study.settings[IMPORTANCE]
    has_shap = study.data.has_rows and model.splits_kept
    if by == "shap" and has_shap:
        return [*_shap_blocks(study), OnlyOffline(lambda: importance_blocks(model, "gain"))]
    blocks = importance_blocks(model, "gain" if by == "shap" else by)
    if has_shap:
        return [*blocks, OnlyOffline(lambda: _shap_for_report(study))]
    if by == "shap" and not study.data.has_rows:
        blocks.insert(2, Words(NO_ROWS, "warning"))
    return blocks


def _shap_for_report(study: AnyStudy) -> list[Block]:
    """The SHAP view, or a warning in its place if it is too much work."""
    try:
        return _shap_blocks(study)
    except DataError as error:
        return [Words(error.message, "warning")]


def _controls(study: AnyStudy) -> Iterator[Control]:
    yield usual(study.settings, IMPORTANCE)
    if study.settings[IMPORTANCE] == "shap" and study.data.has_rows:
        yield from class_menu(study)


def _band_note(study: AnyStudy) -> Message:
    return sentences(NO_BAND, BALANCED) if study.settings[S.BALANCE] else NO_BAND


TREE_EFFECTS_TAB = effects_tab(ModelEffects[AnyStudy](model=trees_of, band_note=_band_note))
IMPORTANCE_TAB = Tab[AnyStudy](
    label=say("Importance"),
    view=_view,
    needs="model",
    controls=_controls,
    settings=(IMPORTANCE, S.SHOWN_CLASS),
    ignores=(S.THRESHOLD,),
    place_in_report=3,
)
