"""The Logistic, Softmax and Regularization pages."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from analysis import settings as S
from analysis.linear.marker import marked_path
from analysis.linear.model import linear_of
from analysis.linear.path import model_at, study_path
from analysis.study import Study
from text.message import Message, say
from views.common.controls import cross_check
from views.common.evaluation import SCORING, evaluation_tab
from views.common.rows import ONE_ROW, row_picker
from views.declaring import Page, Tab, nothing
from views.fitted import Fitted
from views.linear.by_hand import by_hand, by_hand_warnings, theta_controls
from views.linear.coefficients import (
    coefficient_controls,
    logistic_coefficients,
    multiclass_coefficients,
)
from views.linear.cost import cost
from views.linear.descent import (
    descent_controls,
    logistic_descent,
    multiclass_descent,
    step_sliders,
)
from views.linear.estimates import NOT_CONVERGED, model_warnings
from views.linear.fitted import FittedLinear
from views.linear.levels import one_feature
from views.linear.logistic import model_controls, model_view
from views.linear.marker import path_sliders
from views.linear.multiclass import binary_controls, binary_models, point_controls, surfaces
from views.linear.odds import findings, odds, odds_controls
from views.linear.penalty import penalty_sliders
from views.linear.regularization import (
    at_marker,
    lasso_and_ridge,
    marker_controls,
    order_of_entry,
    path_controls,
    path_warnings,
    paths,
)
from views.linear.sigmoid import sigmoid_controls, why_a_sigmoid
from views.linear.softmax import calculator, logit_box
from views.linear.validation import fold_controls, take_to_model_page, validation
from views.linear.what_if import what_if
from views.linear.why_zeros import budget_controls, why_zeros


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
    failed = any(not (each.model.converged or each.model.remedy) for each in models(study))
    return [NOT_CONVERGED] if failed else []


def _odds_warnings(study: Study) -> Iterable[Message]:
    return [] if study.settings[S.ODDS_SOURCE] == "typed" else model_warnings(linear_of(study))


LOGISTIC = Page[Study](
    name="logistic",
    label=say("Logistic"),
    title=say("Logistic regression"),
    sample="line",
    classes="against the rest",
    models=_logistic,
    model_settings=(*S.LINEAR, *SCORING),
    folded_settings=(S.BALANCE, S.THRESHOLD),
    sliders=penalty_sliders,
    findings=findings,
    tabs={
        "model": Tab(
            label=say("Model"),
            view=model_view,
            controls=model_controls,
            actions=partial(cross_check, _logistic),
            settings=(S.VIEW,),
            place_in_report=3,
        ),
        "coefficients": Tab(
            label=say("Coefficients"),
            view=logistic_coefficients,
            controls=coefficient_controls,
            settings=(S.PER,),
            ignores=(S.THRESHOLD,),
            place_in_report=1,
        ),
        "odds": Tab(
            label=say("Odds"),
            view=odds,
            controls=odds_controls,
            settings=(S.ODDS_SOURCE, S.TERM, S.COEFFICIENT, S.ODDS_STEP, S.START),
            ignores=(S.THRESHOLD,),
            warnings=_odds_warnings,
            place_in_report=2,
        ),
        "row": Tab(label=say("What if"), view=what_if, controls=row_picker, settings=ONE_ROW),
        "evaluation": evaluation_tab(_logistic),
        "sigmoid": Tab(
            label=say("Why a sigmoid"),
            view=why_a_sigmoid,
            controls=sigmoid_controls,
            settings=(S.ALONG, S.LEVELS, S.OUTLIER),
            ignores=SCORING,
            warnings=nothing,
        ),
        "hand": Tab(
            label=say("θ by hand"),
            view=by_hand,
            controls=theta_controls,
            settings=(*S.THETAS, S.LEVELS),
            ignores=(S.BALANCE,),
            warnings=by_hand_warnings,
        ),
        "cost": Tab(
            label=say("Cost"),
            view=cost,
            controls=one_feature,
            settings=(S.ALONG, S.LEVELS),
            ignores=(S.THRESHOLD,),
        ),
        "descent": Tab(
            label=say("Descent"),
            view=logistic_descent,
            controls=descent_controls,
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
    sliders=penalty_sliders,
    tabs={
        "surfaces": Tab(
            label=say("Side by side"),
            view=surfaces,
            controls=point_controls,
            actions=partial(cross_check, _both_methods),
            settings=ONE_ROW,
            place_in_report=1,
        ),
        "binary": Tab(
            label=say("The binary models"),
            view=binary_models,
            controls=binary_controls,
            settings=(S.SHOWN_CLASS,),
            ignores=(S.THRESHOLD,),
        ),
        "calculator": Tab(
            label=say("Softmax calculator"),
            view=calculator,
            controls=logit_box,
            settings=(S.LOGITS,),
            ignores=(*S.PREPARING, *S.LINEAR, *SCORING),
            warnings=nothing,
        ),
        "descent": Tab(
            label=say("Descent"),
            view=multiclass_descent,
            controls=step_sliders,
            settings=(S.RATE, S.ITERATIONS),
            ignores=(S.THRESHOLD,),
            warnings=partial(_descent_warnings, _both_methods),
        ),
        "coefficients": Tab(
            label=say("Coefficients"),
            view=multiclass_coefficients,
            controls=coefficient_controls,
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
    sliders=path_sliders,
    warnings=lambda study: path_warnings(study_path(study)),
    tabs={
        "path": Tab(
            label=say("Path"),
            view=paths,
            controls=path_controls,
            actions=partial(cross_check, _at_the_marker),
            settings=ALONG_THE_PATH,
            place_in_report=1,
        ),
        "model": Tab(
            label=say("At this λ"),
            view=at_marker,
            controls=marker_controls,
            settings=ALONG_THE_PATH,
            place_in_report=2,
        ),
        "both": Tab(
            label=say("Lasso and ridge"),
            view=lasso_and_ridge,
            controls=path_controls,
            settings=ALONG_THE_PATH,
            ignores=(S.THRESHOLD,),
            warnings=nothing,
        ),
        "order": Tab(
            label=say("Order of entry"),
            view=order_of_entry,
            controls=path_controls,
            settings=ALONG_THE_PATH,
            ignores=(S.THRESHOLD,),
            place_in_report=3,
        ),
        "validation": Tab(
            label=say("Cross-validation"),
            view=validation,
            controls=fold_controls,
            actions=take_to_model_page,
            settings=(S.SCALE, S.FOLDS),
            ignores=(S.THRESHOLD,),
        ),
        "geometry": Tab(
            label=say("Why zeros"),
            view=why_zeros,
            controls=budget_controls,
            settings=(S.PARTNER, S.BUDGET, S.LEVELS),
            ignores=SCORING,
            warnings=nothing,
        ),
        "evaluation": evaluation_tab(_at_the_marker),
    },
)
