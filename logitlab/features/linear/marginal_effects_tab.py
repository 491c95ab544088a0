"""What a linear model adds to the tab “Effects”: a band, and average marginal effects."""

from dataclasses import replace

from logitlab.features.effects.effects_tab import ModelEffects, effects_tab
from logitlab.features.linear.coefficients.cautions_view import (
    drop_collinear_button,
    worst_collinearity,
)
from logitlab.features.linear.coefficients.estimates import ordinary_uncertainty
from logitlab.features.linear.estimates_view import brief_warnings
from logitlab.features.linear.marginal_effects import (
    MarginalEffect,
    band_errors,
    fitted_groups,
    marginal_effects,
)
from logitlab.features.linear.model import LinearModel, linear_of
from logitlab.kit.blocks import Block, Folded, Words
from logitlab.kit.study import Study
from logitlab.preparing.feature import Feature
from logitlab.text.lists import listed, quoted
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.table import Cell, TextTable


def _band_note(study: Study) -> Message:
    model = linear_of(study)
    if model.remedy:
        return say("There are no confidence intervals, because the classes are separated.")
    if model.options.lam:
        return say("There are no confidence intervals under a penalty. Set λ to 0 to get them.")
    if model.options.balance:
        return say(
            "There are no confidence intervals, because the classes are balanced. Balancing also"
            " moves the predictions away from the observed rates."
        )
    if ordinary_uncertainty(study.data, model) is None:
        return say("There are no confidence intervals: the terms are too many, or collinear.")
    return say("The band or the error bars are 95% confidence intervals (delta method).")


def _marginal_blocks(study: Study, feature: int) -> list[Block]:
    model = linear_of(study)
    effects = marginal_effects(study.data, model, study.shown_class, feature)
    header = [say("Term"), say("Change"), say("Percentage points")]
    if ordinary_uncertainty(study.data, model):
        header.append(say("Standard error"))
    note = say(
        "For a numeric predictor, this is the average change in probability per unit. For a"
        " category, it is the average difference from the reference category."
    )
    table = TextTable(
        header, [_effect_cells(each, study.data.features[feature]) for each in effects], digits=3
    )
    words = Words(sentences(note, _unfitted_levels_note(model, feature)), "small")
    is_softmax = model.method == "softmax"
    scope = say("These effects are from the softmax model.") if is_softmax else NOTHING
    return [Words(scope), Folded(say("Average marginal effect"), [words, table])]


def _effect_cells(row: MarginalEffect, feature: Feature) -> list[Cell]:
    change = say("per unit")
    if feature.unit or feature.is_date:
        change = say("per {amount}", amount=feature.difference("1"))
    if row.reference is not None:
        change = say("against {level}", level=quoted(row.reference))
    cells: list[Cell] = [row.term, change, 100 * row.estimate]
    return cells if row.std_error is None else [*cells, 100 * row.std_error]


def _unfitted_levels_note(model: LinearModel, feature: int) -> Message:
    if not (grouping := model.schema.groupings.get(feature)):
        return NOTHING
    fitted = {grouping.reference, *fitted_groups(model.schema, feature)}
    if not (unfitted := [name for group, name in enumerate(grouping.names) if group not in fitted]):
        return NOTHING
    return say(
        "Drawn like the reference category, because they are perfectly collinear with other terms:"
        " {levels}.",
        levels=listed(unfitted),
    )


_EFFECTS = ModelEffects[Study](
    model=linear_of,
    errors=band_errors,
    band_note=_band_note,
    more=_marginal_blocks,
    cautions=lambda study: worst_collinearity(study.data, linear_of(study)),
    remedies=lambda study: drop_collinear_button(study, linear_of(study)),
)
LINEAR_EFFECTS_TAB = replace(effects_tab(_EFFECTS), warnings=brief_warnings)
