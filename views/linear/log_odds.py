"""The estimates in log-odds, and the fit's likelihood, as tables."""

from collections.abc import Iterator

from analysis.linear.coefficients import Coefficient, Coefficients, likelihood
from analysis.linear.model import LinearModel
from data.dataset import Dataset
from figures.linear.names import step_text
from text.message import Message, Phrase, as_figure, say, sentences
from text.numbers import fixed, ratio
from text.table import Cell, TextTable
from views.blocks import Folded, Words
from views.linear.estimates import ESTIMATORS
from views.linear.methods import sampling_sentences


def log_odds_fold(data: Dataset, model: LinearModel, found: Coefficients) -> Folded:
    scope = Words(sentences(*_scope(data, model)), "small")
    tables = _coefficient_table(data, found), _fit_table(data, model)
    return Folded(say("Estimates in log-odds, and the fit"), [*tables, scope])


def _scope(data: Dataset, model: LinearModel) -> Iterator[Message]:
    estimator = ESTIMATORS[model.estimator]
    yield say(
        "Estimates ({estimator}) are log-odds in the file's units, from the {rows:,} training"
        " rows.",
        estimator=estimator,
        rows=data.training_cases,
    )
    if not data.rows(data.train).is_simple_sample:
        yield from sampling_sentences(data)
        yield say(
            "The likelihood and the deviances treat the rows as independent, so they describe the"
            " fit but cannot test it."
        )
    if len(data.test):
        yield say("To fit on the test rows too, set the test share to 0.")


def _coefficient_table(data: Dataset, found: Coefficients) -> TextTable:
    header: list[Phrase] = [say("Term"), say("Estimate")]
    if found.no_errors:
        header += [say("Odds ratio"), say("For")]
    else:
        header += [say("Std. error"), "z", "p", say("Odds ratio"), say("95% interval"), say("For")]
    if len(found.labels) == 1:
        return TextTable(header, [_cells(row) for row in found.rows])
    return TextTable(
        [say("Class"), *header], [[data.classes[row.label], *_cells(row)] for row in found.rows]
    )


def _cells(row: Coefficient) -> list[Cell]:
    cells: list[Cell] = [say("intercept") if row.is_intercept else row.term, row.estimate]
    if row.p is not None:
        cells += [row.std_error, row.z, "< 0.0001" if row.p < 1e-4 else f"{row.p:.4f}"]
    odds: list[Cell] = [ratio(row.log_ratio)]
    if row.log_interval:
        low, high = map(ratio, row.log_interval)
        odds.append(as_figure(say("{low} to {high}", low=low, high=high)))
    odds.append(
        step_text(row) if row.reference is None else say("against {level}", level=row.reference)
    )
    return cells + (["" for _ in odds] if row.is_intercept else odds)


def _fit_table(data: Dataset, model: LinearModel) -> TextTable:
    fit = likelihood(data, model)
    # AIC counts every coefficient as free, which under a penalty they are not.
    aic: Cell = fit.aic
    if model.options.lam:
        aic = say("not defined under a penalty")
    elif model.options.balance:  # nor is this the highest likelihood, which AIC assumes
        aic = say("not defined with balancing")
    elif not data.rows(data.train).is_simple_sample:
        aic = say("not defined with groups or weights")
    header = [
        say("Training rows"),
        say("Log-likelihood"),
        say("Deviance"),
        say("Null deviance"),
        say("AIC"),
        say("McFadden's pseudo-R²"),
    ]
    row: list[Cell] = [
        data.training_cases,
        fit.log_likelihood,
        fit.deviance,
        fit.null_deviance,
        aic,
        fixed(fit.pseudo_r2, 4),
    ]
    return TextTable(header, [row], digits=6)
