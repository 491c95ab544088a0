"""The analysis as JSON. Released keys keep their names and meanings."""

from collections.abc import Iterable, Iterator
from typing import Any

from core import metrics
from core.ranking import Ranking
from logitlab.errors import DataError
from logitlab.features.compare.differences import Predictions, differences
from logitlab.features.effects.drivers import rank_columns
from logitlab.features.evaluation.evaluation_tab import NEEDS_TWO_CLASSES
from logitlab.features.evaluation.gains_view import fills_capacity, top_shares
from logitlab.features.evaluation.scores import curves, scores
from logitlab.features.evaluation.scores_view import how_scored
from logitlab.features.evaluation.thresholds import (
    EVERY_CASE_TAKEN,
    ThresholdChoice,
    asks_for_value,
    values_at,
    worths_of,
)
from logitlab.features.evaluation.thresholds_view import (
    capacity_sentence,
    choice_cautions,
    choose_threshold,
    judged_ranking,
)
from logitlab.features.evaluation.value_view import sign_caution
from logitlab.features.evaluation.worst_groups import WorstGroup, worst_groups
from logitlab.features.linear.coefficients.cautions import inflations
from logitlab.features.linear.coefficients.cautions_view import cautions
from logitlab.features.linear.coefficients.crude import crude_estimates
from logitlab.features.linear.coefficients.estimates import Coefficient, coefficients, likelihood
from logitlab.features.linear.coefficients.methods_view import NO_TESTS
from logitlab.features.linear.coefficients.term_tests import term_tests
from logitlab.features.linear.design_matrix import LinearOptions
from logitlab.features.linear.estimates_view import model_warnings
from logitlab.features.linear.marginal_effects import MarginalEffect, marginal_effects
from logitlab.features.linear.model import LinearModel, linear_model, usual_method
from logitlab.features.pin.changes import changed_cases, changed_settings, have_same_rows
from logitlab.features.pin.comparison_view import paired_predictions
from logitlab.features.setup.adjustments_view import in_force
from logitlab.features.setup.columns import Role, profile, roles
from logitlab.features.setup.notes_view import notes_of
from logitlab.features.setup.offers_view import offers_of
from logitlab.kit import settings as S
from logitlab.kit.model import Model
from logitlab.kit.page import models_of, warnings_of
from logitlab.kit.page_model import PageModel
from logitlab.kit.pin import is_pinned, pinned_study
from logitlab.kit.study import AnyStudy, Study, additions_of
from logitlab.kit.trained_page import TrainedPage
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.splitting import REFITTED, Part
from logitlab.reading.table import Table
from logitlab.text.message import Message, for_programs

NO_ESTIMATES: dict[str, Any] = {"estimator": None, "separation": [], "coefficients": []}
MEASURE_KEYS = {
    "log loss": "log_loss",
    "Brier score": "brier",
    "ROC area": "auc",
    "accuracy": "accuracy",
}


def _part_key(part: Part) -> str:
    """A part's key in the JSON. Held-out scores are under "test", however they were got."""
    return "test" if part in REFITTED else part


def summary_of(study: AnyStudy) -> dict[str, Any]:
    data, table = study.data, study.table
    if isinstance(study.page, TrainedPage):
        facts, more_notes = study.page.facts(study)
        estimates = NO_ESTIMATES | facts
    else:
        assert isinstance(study, Study)
        estimates, more_notes = _unpenalised(study)
    results: dict[str, Any] = {"scores": {}, "drivers": [], "decisions": {}}
    if isinstance(study, Study):
        models = models_of(study)
        more_notes += [how_scored(study.data), *_decision_notes(study)]
        drivers = rank_columns(study.data, models[0].model).drivers
        results = {
            "scores": {each.json_key: _scores(study, each.model) for each in models},
            "drivers": [data.features[each.feature].name for each in drivers],
            "decisions": {each.json_key: _decision(study, each) for each in models},
        }
    notes = [*notes_of(study), *warnings_of(study), in_force(study.page, study), *more_notes]
    return {
        "rows_read": table.file_rows,
        "rows_used": data.cases(),
        "rows_tested": data.cases(data.test),
        "groups": data.sampling.group_count,
        "validation": _validation(data),
        "target": study.settings[S.TARGET],
        "classes": list(study.whole.classes),
        "columns": {role.name: _column(table, role) for role in roles(table, study.settings)},
        "reading": vars(table.dialect),
        "notes": _written([*offers_of(study), *notes]),
        **estimates,
        **results,
        **({"pinned": _pinned(study)} if is_pinned(study) else {}),
    }


def _pinned(study: AnyStudy) -> dict[str, Any]:
    """The pinned model's settings where they differ, its scores, and the paired differences."""
    pinned = pinned_study(study, {})
    keys, changed = [each.json_key for each in models_of(study)], changed_settings(pinned, study)
    own_scores, pairs = {}, {}
    if isinstance(pinned, Study):
        own_scores = {each.json_key: _scores(pinned, each.model) for each in models_of(pinned)}
    if have_same_rows(pinned, study):
        pairs = dict(zip(keys, paired_predictions(pinned, study).values(), strict=True))
    return {
        "settings": {each.key: value for each, (value, _) in changed.items()},
        "scores": own_scores,
        "differences": {key: _differences(study.data, *pair) for key, pair in pairs.items()},
    }


def _differences(data: Observations, pinned: Predictions, current: Predictions) -> dict[str, Any]:
    found = differences(data, pinned, current) if isinstance(data, Dataset) else {}
    advantages = {
        MEASURE_KEYS[measure]: {"advantage": each.gain.value, "interval": each.gain.interval}
        for measure, each in found.items()
    }
    return {**advantages, "changed": changed_cases(pinned, current)[0]}


def _validation(data: Observations) -> dict[str, Any]:
    if not isinstance(data, Dataset):
        return dict.fromkeys(("method", "folds", "group", "time"))
    part, time = data.held_out, data.sampling.time_column
    methods = {"folds": "folds", "latest": "latest", "test": "latest" if time else "share"}
    return {
        "method": methods.get(part),
        "folds": len(data.scoring_folds) if part == "folds" else None,
        "group": data.sampling.group_column,
        "time": time,
    }


def _column(table: Table, role: Role) -> dict[str, Any]:
    found = profile(table, role.name, role.kind)
    facts = {"kind": role.kind, "used": role.used, "missing": found.missing}
    return facts | {"mean": found.mean} if role.kind == "number" else facts


def _scores(study: Study, model: Model) -> dict[str, Any]:
    return {
        _part_key(part): {
            "accuracy": score.accuracy.value,
            "log_loss": score.log_loss,
            "brier": score.brier,
            "confusion": score.confusion.tolist(),
        }
        for part, score in scores(study.data, model, study.threshold).items()
    }


def _decision_notes(study: Study) -> Iterator[Message]:
    yield capacity_sentence(study)
    if asks_for_value(study.settings):
        yield sign_caution(study) if len(study.data.classes) == 2 else NEEDS_TWO_CLASSES
    for fitted in models_of(study):
        if chosen := _chosen(study, fitted):
            yield from choice_cautions(study, chosen)


def _chosen(study: Study, fitted: PageModel[Any]) -> ThresholdChoice | Message | None:
    """The threshold chosen on folds; None unless worths or a capacity ask for one."""
    if len(study.data.classes) == 2 and asks_for_value(study.settings):
        return choose_threshold(study, fitted, worths_of(study.settings))
    return choose_threshold(study, fitted, EVERY_CASE_TAKEN) if fills_capacity(study) else None


def _decision(study: Study, fitted: PageModel[Any]) -> dict[str, Any]:
    data, part, ranked = study.data, study.data.held_out, judged_ranking(study, fitted.model)
    only = study.shown_class if len(data.classes) > 2 else None
    line = next(iter(curves(data, fitted.model, part, only)), None)
    return {
        "class": data.classes[study.shown_class],
        "part": _part_key(part),
        "auc": line and line.auc,
        "auc_interval": line and line.auc_interval,
        "calibration_slope": line and line.calibration.slope and line.calibration.slope.value,
        "calibration_intercept": line and line.calibration.intercept.value,
        "gains": _gains(study, ranked) if ranked.has_both_classes else [],
        "current": _at(study, ranked, study.threshold) if len(data.classes) == 2 else None,
        "best": _best(study, ranked, _chosen(study, fitted)),
        "worst_groups": [
            _group(data, each) for each in worst_groups(data, fitted.model, study.threshold)
        ],
    }


def _group(data: Dataset, group: WorstGroup) -> dict[str, Any]:
    conditions = [
        {
            "column": data.features[each.feature].name,
            "relation": each.relation,
            "value": data.features[each.feature].written(each.value),
        }
        for each in group.conditions
    ]
    return {
        "conditions": conditions,
        "rows": group.cases,
        "accuracy": group.accuracy,
        "expected_accuracy": group.expected_accuracy,
        "cause": group.cause,
    }


def _gains(study: Study, ranked: Ranking) -> list[dict[str, float]]:
    shares = top_shares(study, ranked)
    return [
        {"taken": share, "found": gain, "lift": gain / share}
        for share, gain in zip(shares.tolist(), ranked.gains(shares).tolist(), strict=True)
    ]


def _at(study: Study, ranked: Ranking, threshold: float) -> dict[str, Any]:
    confusion, settings = ranked.confusion_at(threshold), study.settings
    value = float(values_at(ranked, threshold, settings)) if asks_for_value(settings) else None
    return {
        "threshold": threshold,
        "taken": ranked.share_at(threshold),
        "found": metrics.recall(confusion, 1).value,
        "specificity": metrics.specificity(confusion, 1).value,
        "value": value,
    }


def _best(
    study: Study, ranked: Ranking, chosen: ThresholdChoice | Message | None
) -> dict[str, Any] | None:
    if not isinstance(chosen, ThresholdChoice) or (threshold := chosen.best.threshold) is None:
        return None
    return {
        **_at(study, ranked, threshold),
        "take": chosen.best.take,
        "folds": _at(study, chosen.ranked, threshold),
    }


def _unpenalised(study: Study) -> tuple[dict[str, Any], list[Message]]:
    """An unpenalised fit's estimates and notes, whichever model is reported, if it can be made."""
    data = study.data
    try:
        model = linear_model(
            data, LinearOptions(additions=additions_of(study.settings)), usual_method(data)
        )
    except DataError as error:
        return dict(NO_ESTIMATES), [error.message]
    estimates = {
        "estimator": model.estimator,
        "separation": list(model.separating),
        "coefficients": _estimates(data, coefficients(data, model).rows),
    }
    notes = [*model.schema.notes, *model_warnings(model), *cautions(data, model)]
    if len(data.classes) > 2:
        return estimates, notes
    if reason := term_tests(data, model).no_tests:
        notes.append(NO_TESTS[reason])
    return estimates | _inference(data, model), notes


def _inference(data: Dataset, model: LinearModel) -> dict[str, Any]:
    return {
        "deviance": likelihood(data, model).deviance,
        "tests": [
            {"term": name, "df": test.df, "statistic": test.statistic, "p": test.p}
            for name, test in term_tests(data, model).by_name.items()
        ],
        "vif": [{"term": each.column, "value": each.value} for each in inflations(data, model)],
        "crude": _estimates(data, crude_estimates(data, model.options).rows),
        "marginal_effects": _estimates(data, marginal_effects(data, model)),
    }


def _estimates(data: Dataset, rows: Iterable[Coefficient | MarginalEffect]) -> list[dict[str, Any]]:
    return [
        {
            "class": data.classes[row.label],
            "term": row.term,
            "estimate": row.estimate,
            "std_error": row.std_error,
        }
        for row in rows
    ]


def _written(notes: Iterable[Message]) -> list[str]:
    with for_programs():
        return list(dict.fromkeys(str(note) for note in notes if note))
