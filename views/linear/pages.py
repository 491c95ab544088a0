"""The Logistic, Softmax and Regularization pages."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from analysis import settings as S
from analysis.linear.lessons import axes_model
from analysis.linear.model import NOT_CONVERGED, linear_of
from analysis.linear.path import marked_path, model_at
from analysis.study import Study
from text.message import Message, say
from views.common.controls import cross_check
from views.common.evaluation import SCORING, evaluation_tab
from views.common.rows import ONE_ROW, row_picker
from views.declaring import Page, Tab, nothing
from views.fitted import Fitted
from views.linear import coefficients, controls, lessons, logistic, multiclass, regularization
from views.linear.fitted import FittedLinear


def _logistic(study: Study) -> list[Fitted[Any]]:
    return [FittedLinear("Logistic regression", say("Logistic regression"), linear_of(study))]


def _both_methods(study: Study) -> list[Fitted[Any]]:
    return [
        FittedLinear("Softmax", say("Softmax"), linear_of(study, "softmax")),
        FittedLinear("One-vs-rest", say("One-vs-rest"), linear_of(study, "one-vs-rest")),
    ]


def _at_the_marker(study: Study) -> list[Fitted[Any]]:
    model = model_at(study.data, *marked_path(study))
    return [FittedLinear("The model at the λ marker", say("The model at the λ marker"), model)]


def _descent_warnings(models: Callable[[Study], list[Fitted[Any]]], study: Study) -> list[Message]:
    """Descent gets no remedy for separation, but its lowest cost comes from the plain fit."""
    failed = any(each.model.warnings and not each.model.remedy for each in models(study))
    return [NOT_CONVERGED] if failed else []


def _odds_warnings(study: Study) -> Iterable[Message]:
    return [] if study.settings[S.ODDS_SOURCE] == "typed" else linear_of(study).warnings


LOGISTIC = Page[Study](
    name="logistic",
    label=say("Logistic"),
    title=say("Logistic regression"),
    sample="line",
    classes="against the rest",
    models=_logistic,
    model_settings=(*S.LINEAR, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD),
    sliders=controls.penalty_sliders,
    findings=logistic.findings,
    tabs={
        "model": Tab(
            label=say("Model"),
            view=logistic.model,
            controls=controls.model,
            actions=partial(cross_check, _logistic),
            settings=(S.VIEW,),
            place_in_report=3,
        ),
        "coefficients": Tab(
            label=say("Coefficients"),
            view=coefficients.logistic_coefficients,
            controls=controls.coefficients,
            settings=(S.PER,),
            ignores=(S.THRESHOLD,),
            place_in_report=1,
        ),
        "odds": Tab(
            label=say("Odds"),
            view=logistic.odds,
            controls=controls.odds,
            settings=(S.ODDS_SOURCE, S.TERM, S.COEFFICIENT, S.ODDS_STEP, S.START),
            ignores=(S.THRESHOLD,),
            warnings=_odds_warnings,
            place_in_report=2,
        ),
        "row": Tab(
            label=say("What if"), view=logistic.what_if, controls=row_picker, settings=ONE_ROW
        ),
        "evaluation": evaluation_tab(_logistic),
        "sigmoid": Tab(
            label=say("Why a sigmoid"),
            view=lessons.why_a_sigmoid,
            controls=controls.outlier,
            settings=(S.ALONG, S.LEVELS, S.OUTLIER),
            ignores=SCORING,
            warnings=nothing,
        ),
        "hand": Tab(
            label=say("θ by hand"),
            view=lessons.by_hand,
            controls=controls.thetas,
            settings=(*S.THETAS, S.LEVELS),
            ignores=(S.BALANCE,),
            warnings=lambda study: axes_model(study)[1].warnings,
        ),
        "cost": Tab(
            label=say("Cost"),
            view=lessons.cost,
            controls=controls.one_feature,
            settings=(S.ALONG, S.LEVELS),
            ignores=(S.THRESHOLD,),
        ),
        "descent": Tab(
            label=say("Descent"),
            view=lessons.descent,
            controls=controls.descent,
            settings=(S.RATE, S.ITERATIONS, S.STEP),
            warnings=partial(_descent_warnings, _logistic),
        ),
    },
)

MULTICLASS = Page[Study](
    name="multiclass",
    label=say("Softmax"),
    title=say("Softmax and one-vs-rest"),
    sample="blobs",
    fewest_classes=3,
    models=_both_methods,
    model_settings=(*S.LINEAR, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD),
    sliders=controls.penalty_sliders,
    tabs={
        "surfaces": Tab(
            label=say("Side by side"),
            view=multiclass.surfaces,
            controls=controls.point,
            actions=partial(cross_check, _both_methods),
            settings=ONE_ROW,
            place_in_report=1,
        ),
        "binary": Tab(
            label=say("The binary models"),
            view=multiclass.binary_models,
            controls=controls.binary_models,
            settings=(S.SHOWN_CLASS,),
            ignores=(S.THRESHOLD,),
        ),
        "calculator": Tab(
            label=say("Softmax calculator"),
            view=multiclass.calculator,
            controls=controls.logits,
            settings=(S.LOGITS,),
            ignores=(*S.PREPARING, *S.LINEAR, *SCORING),
            warnings=nothing,
        ),
        "descent": Tab(
            label=say("Descent"),
            view=multiclass.descent,
            controls=controls.steps,
            settings=(S.RATE, S.ITERATIONS),
            ignores=(S.THRESHOLD,),
            warnings=partial(_descent_warnings, _both_methods),
        ),
        "coefficients": Tab(
            label=say("Coefficients"),
            view=coefficients.multiclass_coefficients,
            controls=controls.coefficients,
            settings=(S.PER, S.SHOWN_CLASS),
            ignores=(S.THRESHOLD,),
            place_in_report=2,
        ),
        "evaluation": evaluation_tab(_both_methods),
    },
)

ALONG_THE_PATH = (S.SCALE, S.SHOWN_CLASS)
REGULARIZATION = Page[Study](
    name="regularization",
    label=say("Regularization"),
    title=say("Regularization paths"),
    sample="breast_cancer",
    models=_at_the_marker,
    model_settings=(S.L1_RATIO, S.MARKER, S.DEGREE, S.NOISE_COLUMNS, S.STANDARDISE, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD),
    sliders=controls.path_sliders,
    warnings=lambda study: marked_path(study)[0].warnings,
    tabs={
        "path": Tab(
            label=say("Path"),
            view=regularization.paths,
            controls=controls.path,
            actions=partial(cross_check, _at_the_marker),
            settings=ALONG_THE_PATH,
            place_in_report=1,
        ),
        "model": Tab(
            label=say("At this λ"),
            view=regularization.at_marker,
            controls=controls.at_marker,
            settings=ALONG_THE_PATH,
            place_in_report=2,
        ),
        "both": Tab(
            label=say("Lasso and ridge"),
            view=regularization.lasso_and_ridge,
            controls=controls.path,
            settings=ALONG_THE_PATH,
            ignores=(S.THRESHOLD,),
            warnings=nothing,
        ),
        "order": Tab(
            label=say("Order of entry"),
            view=regularization.entry_order,
            controls=controls.path,
            settings=ALONG_THE_PATH,
            ignores=(S.THRESHOLD,),
            place_in_report=3,
        ),
        "validation": Tab(
            label=say("Cross-validation"),
            view=regularization.validation,
            controls=controls.folds,
            actions=controls.take_to_model_page,
            settings=(S.SCALE, S.FOLDS),
            ignores=(S.THRESHOLD,),
        ),
        "geometry": Tab(
            label=say("Why zeros"),
            view=regularization.why_zeros,
            controls=controls.budget,
            settings=(S.PARTNER, S.BUDGET, S.LEVELS),
            ignores=SCORING,
            warnings=nothing,
        ),
        "evaluation": evaluation_tab(_at_the_marker),
    },
)
