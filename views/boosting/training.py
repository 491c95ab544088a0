"""A training run in words: why it stopped, and its formulas."""

from collections.abc import Iterator

from analysis.boosting.training import TrainingRun
from core.boosting.model import BoostingFit
from core.boosting.params import BoostingParams
from text import counts
from text.message import Message, say, sentences
from text.numbers import exact
from views.blocks import Words
from views.boosting.node import cover_formula


def why_stopped(run: TrainingRun) -> Message:
    return sentences(*_ending(run), *_remarks(run))


def _ending(run: TrainingRun) -> Iterator[Message]:
    fit, params = run.fit, run.options.params
    grown, kept = counts.rounds(fit.rounds_grown), counts.rounds(fit.rounds)
    if fit.stop == "early stopping":
        yield say(
            "Stopped early and kept {rounds}: the validation cost did not improve in the next"
            " {patience}.",
            rounds=kept,
            patience=params.early_stopping_rounds,
        )
        return
    if fit.stop == "small residuals":
        yield say(
            "Stopped after {rounds}: every residual y − p is smaller than {threshold:g}.",
            rounds=grown,
            threshold=params.residual_threshold,
        )
    else:
        yield say("Stopped after {rounds}, the number asked for.", rounds=grown)
    if fit.rounds < fit.rounds_grown:
        yield say(
            "Early stopping kept {rounds}, where the validation cost was lowest.", rounds=kept
        )


def _remarks(run: TrainingRun) -> Iterator[Message]:
    grown = run.grown
    if len(grown.watched):
        yield say(
            "The trees grow on {growing:,} of the training rows and are validated on the other"
            " {watched:,}; training scores count both.",
            growing=len(grown.rows),
            watched=len(grown.watched),
        )
    elif run.options.params.early_stopping_rounds:
        yield say("There are too few rows to set any aside for early stopping.")
    if not run.model.splits_kept:
        yield say("No tree has a split; the tab “The trees” says why.")


def training_formulas(run: TrainingRun) -> list[Words]:
    gamma = run.fit.params.gamma
    if run.fit.method == "exact":
        gain = say(
            "gain = left + right − parent similarity, and a split with only leaves below it goes"
            " if gain < {gamma:g}",
            gamma=gamma,
        )
        search = say("Splits come from the exact search.")
    else:
        gain = say(
            "gain = left + right − parent similarity, and a split goes if gain < {gamma:g}",
            gamma=gamma,
        )
        search = say("Splits come from the histogram search.")
    formulas = (_prediction(run.fit), _residual(run), _similarity(run.fit.params), gain)
    return [*(Words(formula, "formula") for formula in formulas), Words(search)]


def _prediction(fit: BoostingFit) -> Message:
    values = {"rate": fit.params.learning_rate, "trees": counts.trees(fit.rounds)}
    if fit.outputs == 1:
        return say(
            "probability = σ({first} + {rate:g} × (the outputs of {trees}))",
            first=exact(fit.first_leaf[0]),
            **values,
        )
    return say(
        "each class's logit = its first leaf + {rate:g} × (the outputs of its {trees}); softmax"
        " gives the probabilities",
        **values,
    )


def _residual(run: TrainingRun) -> Message:
    cover = cover_formula(run)
    if run.weighs_rows:
        return say("residual r = w·(y − p);  cover = {cover};  w is the row's weight", cover=cover)
    if run.weighted:
        return say(
            "residual r = w·(y − p);  cover = {cover};  w is the weight of the row's class",
            cover=cover,
        )
    return say("residual r = y − p;  cover = {cover}", cover=cover)


def _similarity(params: BoostingParams) -> Message:
    if params.reg_alpha:
        return say(
            "T = Σr moved {alpha:g} towards 0;  similarity = T² / (cover + {lam:g});  output = T /"
            " (cover + {lam:g})",
            alpha=params.reg_alpha,
            lam=params.reg_lambda,
        )
    return say(
        "similarity = (Σr)² / (cover + {lam:g});  output = Σr / (cover + {lam:g})",
        lam=params.reg_lambda,
    )
