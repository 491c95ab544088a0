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
from logitlab.preparing.terms import Bend
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import Message, say, say_count, sentences
from logitlab.text.numbers import number

NO_TESTS: dict[NoTestsReason, Message] = {
    "penalised": say("The features are not tested, because tests do not hold under a penalty."),
    "balanced": say(
        "The features are not tested, because tests do not hold with balanced classes."
    ),
    "separated": say("The features are not tested, because the classes are separated."),
    "too slow": say("Likelihood-ratio tests are not given: the refits would take too long."),
    "not converged": say("Likelihood-ratio tests are not given: a refit did not converge."),
    "no covariance": say("The features are not tested, because there are no standard errors."),
}


def methods_paragraph(study: Study, model: LinearModel, crude: CrudeEstimates) -> Message:
    data = study.data
    return sentences(
        _model_sentence(data, model),
        *sampling_sentences(data),
        *_row_sentences(study),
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
            "Multinomial logistic regression ({estimator}) of {target} on {rows:,} rows; events"
            " are the rows of the class that is set against {reference}.",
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


def _row_sentences(study: Study) -> Iterator[Message]:
    data = study.data
    if len(data.test):
        yield say(
            "The rows held back for testing ({rows:,}) are not included.",
            rows=data.cases(data.test),
        )
    if numbers := study.settings.names(S.WITHOUT_ROWS):
        yield say("Rows left out, by number: {rows}.", rows=joined(numbers, 12))
    if data.edited_rows:
        yield say("Some rows were edited.")


def _blank_sentences(data: Dataset, model: LinearModel) -> Iterator[Message]:
    schema, names = model.schema, data.feature_names
    valued = {place for term in schema.terms if not term.is_blank for place in term.features}
    if filled := [names[place] for place in training_blanks(data) if place in valued]:
        columns = listed(filled, 12)
        if schema.fills and schema.fills.has_predictors:
            yield say(
                "For the adjusted ORs, blanks in {columns} were filled once, by least squares from"
                " the other features and without the target (regression imputation).",
                columns=columns,
            )
        else:
            yield say(
                "For the adjusted ORs, blanks in {columns} were filled with the average.",
                columns=columns,
            )
        yield say("A feature's rows, events and crude OR are from the rows where it was measured.")
    hidden = schema.fill_terms
    blank = [term for term in schema.terms if term.is_blank and term.feature in valued]
    if sloped := dict.fromkeys(names[term.feature] for term in blank if term.name in hidden):
        yield say(
            "Rows with a blank in {columns} have their own intercept and their own slope for the"
            " fill, which are not shown.",
            columns=listed(sloped, 12),
        )
    if marked := [names[term.feature] for term in blank if term.name not in hidden]:
        yield say(
            "Being blank in {columns} goes with the target (score test, 1% level), and so has a"
            " term and a test of its own.",
            columns=listed(marked, 12),
        )


def _ratio_sentences(data: Dataset, model: LinearModel, crude: CrudeEstimates) -> Iterator[Message]:
    yield say(
        "A crude odds ratio (OR) is from that feature alone, and an adjusted one from all features"
        " together; confidence intervals (CI) are Wald's."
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
            "In an interaction, a feature's own adjusted OR holds where the other's terms are 0"
            " (for a category, at its reference level), and a product's is a ratio of ORs."
        )
    if model.schema.floors:
        yield say("The model's logarithms are natural ones, whatever unit an OR is given for.")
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
        yield say("A term is left out if other terms already hold the same information.")


def _test_sentences(data: Dataset, model: LinearModel) -> Iterator[Message]:
    tests = term_tests(data, model)
    if tests.no_tests:
        yield NO_TESTS[tests.no_tests]
        return
    if tests.is_wald:
        yield say(
            "A feature's p is from a Wald test of every term in which it takes part, and the whole"
            " model's from one of all terms."
        )
    else:
        yield say(
            "A feature's p is from a likelihood-ratio (LR) test that drops every term in which it"
            " takes part; the whole model is tested against the intercept alone."
        )
    if not tests.whole:
        yield say("A test is not given where its terms are too many for the number of groups.")
    with_blank = {data.features[term.feature].name for term in model.schema.terms if term.is_blank}
    tested = {*tests.by_name, *tests.too_few_groups, *with_blank}
    if untested := [name for name in data.feature_names if name not in tested]:
        yield say_count(
            "{columns} follows exactly from the other features, and so has no test.",
            "{columns} each follow exactly from the other features, and so have no test.",
            len(untested),
            columns=listed(untested, 12),
        )
    if any(term.addition for term in model.schema.terms):
        yield say("An interaction, square or spline has its own p, which drops only what it adds.")
    if len(data.classes) > 2:
        yield say("Each test covers all the classes at once.")
    if model.separation and tests.is_wald:
        yield say("The tests are of Firth's estimates, and are rough for the separating features.")
    elif model.separation:
        yield say(
            "The tests compare the limits of the plain likelihood, not Firth's, and are rough for"
            " the separating features."
        )
