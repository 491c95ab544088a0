"""How the table for a paper was made, in words that are copied with it."""

import math
from collections.abc import Iterator
from dataclasses import replace

from logitlab.features.linear.coefficients.crude import CrudeEstimates, curved_columns
from logitlab.features.linear.coefficients.term_tests import NoTestsReason, term_tests
from logitlab.features.linear.design_matrix import design_for
from logitlab.features.linear.estimates_view import ESTIMATORS
from logitlab.features.linear.model import LinearModel
from logitlab.kit import settings as S
from logitlab.kit.study import Study
from logitlab.preparing.blanks import training_blanks
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.filtering import kept_note
from logitlab.preparing.terms import Bend
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import NOTHING, Message, say, say_count, sentences
from logitlab.text.numbers import number

NO_TESTS: dict[NoTestsReason, Message] = {
    "penalised": say("The predictors are not tested, because tests are not valid under a penalty."),
    "balanced": say(
        "The predictors are not tested, because tests are not valid with balanced classes."
    ),
    "separated": say("The predictors are not tested, because the classes are separated."),
    "too slow": say("Likelihood-ratio tests are not given: the refits would take too long."),
    "not converged": say("Likelihood-ratio tests are not given: a refit did not converge."),
    "no covariance": say("The predictors are not tested, because there are no standard errors."),
}


def methods_paragraph(study: Study, model: LinearModel, crude: CrudeEstimates) -> Message:
    data = study.data
    return sentences(
        _model_sentence(data, model),
        *sampling_sentences(data),
        *row_sentences(study),
        _test_rows_sentence(data),
        *_blank_sentences(data, model),
        *_ratio_sentences(data, model, crude),
        *_term_sentences(model),
        *_redundancy_sentence(data, model),
        *_test_sentences(data, model),
    )


def _model_sentence(data: Dataset, model: LinearModel) -> Message:
    values = {"estimator": ESTIMATORS[model.estimator], "rows": data.training_cases}
    if len(data.classes) > 2:
        return say(
            "Multinomial logistic regression ({estimator}) of {target} on {rows:,} rows, with"
            " {reference} as the reference category; events are the rows of the class that is"
            " compared with it.",
            target=quoted(data.target),
            reference=quoted(data.titles[data.reference]),
            **values,
        )
    return say(
        "Logistic regression ({estimator}) on {rows:,} rows, with {label} as the event.",
        label=quoted(data.titles[1]),
        **values,
    )


def sampling_sentences(data: Dataset) -> Iterator[Message]:
    """How groups and sampling weights enter the estimates; nothing if there are none."""
    rows, sampling = data.rows(data.train), data.sampling
    if sampling.weights_column is not None:
        yield say(
            "Estimates are weighted by {column}; rows and events are counted without weights.",
            column=quoted(sampling.weights_column),
        )
    if sampling.group_column is not None:
        yield say(
            "The rows form {groups:,} groups by {column}, and any standard errors are"
            " cluster-robust (sandwich).",
            groups=rows.units,
            column=quoted(sampling.group_column),
        )
    elif rows.groups is not None:
        yield say(
            "Copies of a row form {groups:,} groups, and any standard errors are cluster-robust"
            " (sandwich).",
            groups=rows.units,
        )
    elif not rows.is_simple_sample:
        yield say("Any standard errors are robust (sandwich).")


def row_sentences(study: Study) -> Iterator[Message]:
    """Says how the rows in use differ from the file's."""
    data = study.data
    yield kept_note(study.table)
    yield from data.dropping_notes
    if numbers := study.settings.names(S.WITHOUT_ROWS):
        yield say("Rows left out, by number: {rows}.", rows=joined(numbers, 12))
    if data.edited_rows:
        yield say("Some rows were edited.")


def _test_rows_sentence(data: Dataset) -> Message:
    if not len(data.test):
        return NOTHING
    return say(
        "The rows held back for testing ({rows:,}) are not included.", rows=data.cases(data.test)
    )


def imputed_columns(data: Dataset, model: LinearModel) -> list[str]:
    valued = {place for term in model.schema.terms if not term.is_blank for place in term.features}
    return [data.feature_names[place] for place in training_blanks(data) if place in valued]


def _blank_sentences(data: Dataset, model: LinearModel) -> Iterator[Message]:
    schema, names = model.schema, data.feature_names
    if filled := imputed_columns(data, model):
        columns = listed(filled, 12)
        if schema.fills and schema.fills.has_predictors:
            yield say(
                "For the adjusted ORs, missing values in {columns} were imputed once, by linear"
                " regression on the other predictors and without the outcome (single regression"
                " imputation).",
                columns=columns,
            )
        else:
            yield say(
                "For the adjusted ORs, missing values in {columns} were imputed with the average.",
                columns=columns,
            )
        yield say(
            "A predictor's rows, events and crude OR are from the rows where it is not missing."
        )
    hidden = schema.fill_terms
    blank = [term for term in schema.terms if term.is_blank and names[term.feature] in filled]
    if sloped := dict.fromkeys(names[term.feature] for term in blank if term.name in hidden):
        yield say(
            "Rows with a missing value in {columns} have their own intercept and their own slope"
            " for the imputed value, which are not shown.",
            columns=listed(sloped, 12),
        )
    if marked := [names[term.feature] for term in blank if term.name not in hidden]:
        yield say(
            "Missing values in {columns} are related to the outcome (score test, 1% level), so a"
            " missing indicator was added and tested separately.",
            columns=listed(marked, 12),
        )


def _ratio_sentences(data: Dataset, model: LinearModel, crude: CrudeEstimates) -> Iterator[Message]:
    yield say(
        "Crude odds ratios (OR) are from each predictor alone, and adjusted ORs from all"
        " predictors together, with Wald confidence intervals (CI)."
    )
    if model.options.lam:
        yield say(
            "Adjusted ORs are shrunk by the penalty (λ = {lam}) and have no valid intervals; crude"
            " ORs are not penalised.",
            lam=number(model.options.lam),
        )
    if model.options.balance:
        yield say(
            "Adjusted ORs weight the classes equally and have no valid intervals; crude ORs and"
            " counts are not balanced."
        )
    if crude.separating and len(data.classes) == 2:
        yield say(
            "Any crude ORs of {columns} are Firth's, because of separation.",
            columns=listed(crude.separating, 12),
        )
    elif crude.separating:
        yield say(
            "Because of separation, there are no crude ORs of {columns}.",
            columns=listed(crude.separating, 12),
        )


def _term_sentences(model: LinearModel) -> Iterator[Message]:
    terms = model.schema.terms
    if any(term.addition and len(term.features) > 1 for term in terms):
        yield say(
            "In an interaction, a predictor's adjusted OR depends on the other predictor. It holds"
            " at the value that is stated (for a number, its median), or else where the other's"
            " terms are 0. The interaction's OR is a ratio of ORs."
        )
    if model.schema.floors:
        yield say("Log-transformed predictors use the natural logarithm.")
    bends = (factor for term in terms for factor in term.factors if isinstance(factor, Bend))
    for place, knots in {bend.feature: bend.knots for bend in bends}.items():
        yield say(
            "The restricted cubic spline has its knots where {column} is {knots}.",
            column=quoted(model.schema.features[place].name),
            knots=joined(number(math.exp(k) if place in model.schema.floors else k) for k in knots),
        )
    if curved := curved_columns(model.schema):
        yield say(
            "The terms of {columns} act together, so none of their ORs is an effect on its own.",
            columns=listed(curved, 12),
        )


def _redundancy_sentence(data: Dataset, model: LinearModel) -> Iterator[Message]:
    """A sentence if the model has fewer terms than a penalised fit, which keeps them all."""
    every = design_for(data, replace(model.options, lam=1.0)).schema.terms
    if len(every) > len(model.schema.terms):
        yield say("Terms that are perfectly collinear with others were left out.")


def _test_sentences(data: Dataset, model: LinearModel) -> Iterator[Message]:
    tests = term_tests(data, model)
    if tests.no_tests:
        yield NO_TESTS[tests.no_tests]
        return
    if tests.is_wald:
        yield say(
            "A predictor's p is from a Wald test of every term that contains it, and the whole"
            " model's from a Wald test of all terms."
        )
    else:
        yield say(
            "A predictor's p is from a likelihood-ratio (LR) test that drops every term that"
            " contains it; the whole model is tested against the intercept alone."
        )
    if not tests.whole:
        yield say("Tests with too many terms for the number of groups are not given.")
    with_blank = {data.features[term.feature].name for term in model.schema.terms if term.is_blank}
    tested = {*tests.by_name, *tests.too_few_groups, *with_blank}
    if untested := [name for name in data.feature_names if name not in tested]:
        yield say_count(
            "{columns} is perfectly collinear with the other predictors, and so has no test.",
            "{columns} are perfectly collinear with the other predictors, and so have no test.",
            len(untested),
            columns=listed(untested, 12),
        )
    if any(term.addition for term in model.schema.terms):
        yield say("The p of an interaction, square or spline tests only the terms that it adds.")
    if len(data.classes) > 2:
        yield say("Each test covers all the classes at once.")
    if model.separation and tests.is_wald:
        yield say(
            "The tests use Firth's estimates, and are only approximate for the predictors that"
            " cause the separation."
        )
    elif model.separation:
        yield say(
            "The tests use the ordinary likelihood, not Firth's, and are only approximate for the"
            " predictors that cause the separation."
        )
