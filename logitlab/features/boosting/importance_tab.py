"""The tabs “Importance” (gain, cover, count and SHAP values) and “Effects”, for trees."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats
from logitlab.errors import DataError
from logitlab.features.boosting.model import BoostedModel, importance, most_important_first
from logitlab.features.boosting.settings import IMPORTANCE
from logitlab.features.boosting.shap import ShapSample, shap_sample
from logitlab.features.boosting.training import trees_of
from logitlab.features.effects.effects_tab import ModelEffects, effects_tab
from logitlab.features.effects.shap import MOST_DRAWN, MOST_SWARMED, Swarm, largest_first
from logitlab.features.effects.shap_figure import swarm_figure, swarm_height, swarm_limits
from logitlab.features.one_row.row_view import explain_row
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, OnlyOffline, Words, method_fold
from logitlab.kit.charts.bars import MOST_ROWS, bar_figure
from logitlab.kit.controls import Control, usual
from logitlab.kit.menus import class_menu
from logitlab.kit.page import Tab
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import Observations
from logitlab.preparing.splitting import PART_ROWS
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say, sentences
from logitlab.text.numbers import number, percent
from logitlab.text.table import Cell, TextTable

MEAN_SHAP = say("Mean |SHAP|")
CLICK_HINT = say("Click a point to have that row explained.")
GAIN_VERSUS_SHAP = say(
    "Gain is how much a predictor's splits improved the fit as the trees grew. Mean |SHAP| is how"
    " far the predictor moves the finished model's predictions. They can rank differently, because"
    " gain favours large effects on a few rows over small effects on many, and counts every split"
    " even where their effects cancel."
)
NOT_CAUSES = say("SHAP values describe the model, not cause and effect.")
NO_BAND = say("Trees have no standard errors, so there are no confidence intervals.")
BALANCED = say(
    "The classes are balanced, so the predicted probabilities differ from the observed rates."
)
TOTALS = {"gain": say("Total gain"), "cover": say("Total cover"), "count": say("Splits")}
CAUTION = say(
    "Importance shows which predictors the trees use. It does not show the direction of an effect,"
    " or its cause."
)
NO_ROWS = say("SHAP values need data, so gain is shown instead. Add a data file to see them.")


def _shap_blocks(study: AnyStudy) -> list[Block]:
    """The tab's SHAP view. The data must have rows, and the model a split."""
    data, model, label = study.data, trees_of(study), study.shown_class
    sample, gains = shap_sample(data, model), importance(model)["gain"]
    swarm = Swarm(sample.rows, sample.values[:, model.output_of(label)])
    means = np.abs(sample.values).mean(axis=(0, 1))  # over the rows, and any classes
    top = largest_first(means)[:MOST_SWARMED]
    names = [data.features[j].name for j in top]
    if model.several_classes:
        size = say("Mean |SHAP|, averaged over the classes")
        scale = say("SHAP value, in the logit of {label}", label=data.titles[label])
    else:
        size = MEAN_SHAP
        scale = say("SHAP value, in log-odds of {label}", label=data.titles[label])
    bars = bar_figure(
        names, means[top].tolist(), size, say("Predictor"), say("Average size of the effect")
    )
    bars.layout["height"] = swarm_height(len(top))
    bees = swarm_figure(data, swarm, top, scale, say("Effect on each row"), swarm_limits(swarm))
    return [
        Words(_shap_lead(names[0], means[top[0]], model.several_classes), "lead"),
        Charts([bars, bees] if len(top) > 1 else [bees], explain_row),
        Words(sentences(*swarm_key(data, top), NOT_CAUSES)),
        Words(CLICK_HINT, "hint"),
        _table(data, means, gains),
        *method_fold(sentences(*sample_words(data, sample)), GAIN_VERSUS_SHAP),
    ]


def swarm_key(data: Observations, drawn: list[int]) -> Iterator[Message]:
    yield say(
        "Each point is a row. To the right of 0, the predictor raises that row's prediction; to"
        " the left, it lowers it."
    )
    are_categories = [bool(data.features[j].levels) for j in drawn]
    if not all(are_categories):
        yield say("Colour shows whether the predictor's value is low or high.")
    if any(are_categories):
        yield say("Arrows name the common categories that lower and raise it most.")


def _shap_lead(name: str, mean: float, several_classes: bool) -> Message:
    if not mean:
        return say("No predictor moves the predictions of these rows.")
    values = {"feature": quoted(name), "mean": number(mean, 3)}
    if several_classes:
        return say(
            "{feature} moves the predictions most: on average by {mean} in a class's logit.",
            **values,
        )
    return say("{feature} moves the predictions most: on average by {mean} in log-odds.", **values)


def _table(data: Observations, means: Floats, gains: Floats) -> TextTable:
    def rank(sizes: Floats, place: int) -> Cell:
        return int((sizes > sizes[place] * (1 + 1e-5)).sum()) + 1 if sizes[place] else ""

    def share(place: int) -> Cell:
        return percent(gains[place] / gains.sum()) if gains.any() else ""

    header = [say("Predictor"), MEAN_SHAP, say("Rank by SHAP"), say("Share of the gain")]
    return TextTable(
        [*header, say("Rank by gain")],
        [
            [data.features[j].name, float(means[j]), rank(means, j), share(j), rank(gains, j)]
            for j in largest_first(means)
        ],
    )


def sample_words(data: Observations, sample: ShapSample) -> Iterator[Message]:
    """Sentences on which rows and predictors the SHAP charts cover."""
    rows = PART_ROWS["training" if data.is_for_training else "all"]
    if sample.is_whole:
        yield say("These are the SHAP values of all the {rows}.", rows=rows)
    else:
        yield say(
            "These are the SHAP values of a sample of {sample:,} of the {count:,} {rows}.",
            sample=len(sample.rows),
            count=data.training_cases,
            rows=rows,
        )
    if len(sample.rows) > MOST_DRAWN:
        yield say("{drawn} of them are drawn.", drawn=MOST_DRAWN)
    if len(data.features) > MOST_SWARMED:
        yield say("The charts show the top {most} predictors.", most=MOST_SWARMED)
    if any(feature.levels for feature in data.features):
        yield say("The values of a predictor's categories are added together.")


def importance_blocks(model: BoostedModel, by: str) -> list[Block]:
    order = most_important_first(model, by)
    names = [model.schema.features[j].name for j in order]
    totals = {name: values[order].tolist() for name, values in importance(model).items()}
    lines = zip(names, totals["gain"], totals["cover"], map(int, totals["count"]), strict=True)
    table = TextTable([say("Predictor"), *TOTALS.values()], list(lines))
    used = np.flatnonzero(totals["count"])
    if not len(used):
        return [Words(say("No tree has a split."), "lead")]
    if len(used) == 1:
        only = say("The trees split only on {feature}.", feature=quoted(names[used[0]]))
        return [Words(only, "lead"), table]
    bars = bar_figure(names[:MOST_ROWS], totals[by][:MOST_ROWS], TOTALS[by], say("Predictor"))
    lead = _importance_lead(names[0], totals[by], by)
    return [Words(lead, "lead"), Charts([bars]), Words(CAUTION), table]


def _importance_lead(name: str, totals: list[float], by: str) -> Message:
    if not any(totals):
        return say("This model records no gain.")
    values = {"feature": quoted(name), "share": percent(max(totals) / sum(totals), 0)}
    return {
        "gain": say(
            "Splits on {feature} give {share} of the total gain, which measures how much the"
            " splits improve the fit.",
            **values,
        ),
        "cover": say(
            "{feature} has {share} of the cover, which is how much data passes through the splits.",
            **values,
        ),
        "count": say("{feature} is used in {share} of the splits.", **values),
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
