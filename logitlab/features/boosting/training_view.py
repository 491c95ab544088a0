"""A training run in words: why it stopped, its formulas, and how much γ pruned."""

from collections.abc import Iterator

from core.boosting.model import BoostingFit
from core.boosting.params import BoostingParams
from logitlab.features.boosting.training import TrainingRun
from logitlab.features.boosting.tree.node_view import (
    COVER,
    cover_formula,
    output_formula,
    similarity_formula,
)
from logitlab.kit.blocks import Words
from logitlab.text import counts
from logitlab.text.formula import chained, formula
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import exact


def stop_reason_with_remarks(run: TrainingRun) -> Message:
    return sentences(stop_reason(run), *_remarks(run))


def stop_reason(run: TrainingRun) -> Message:
    return sentences(*_ending(run))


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
    if grown.watched.cases:
        yield say(
            "The trees grow on {growing:,} of the training rows and are validated on the other"
            " {watched:,}; training scores count both.",
            growing=grown.cases,
            watched=grown.watched.cases,
        )
    elif run.options.params.early_stopping_rounds:
        yield say("There are too few rows to set any aside for early stopping.")
    if not run.model.splits_kept:
        yield say("No tree has a split; the tab “The trees” says why.")


def training_formulas(run: TrainingRun) -> list[Words]:
    params = run.fit.params
    if run.fit.method == "exact":
        search = say(
            "Splits come from the exact search, and a split with only leaves below it goes if gain"
            " < {gamma:g}.",
            gamma=params.gamma,
        )
    else:
        search = say(
            "Splits come from the histogram search, and a split goes if gain < {gamma:g}.",
            gamma=params.gamma,
        )
    gain = formula(
        "{gain} = {left} + {right} − {parent}",
        gain=say("gain"),
        left=say("left"),
        right=say("right"),
        parent=say("parent similarity"),
    )
    formulas = (
        _prediction(run.fit),
        _residual(run),
        formula("{cover} = {sum}", cover=COVER, sum=cover_formula(run)),
        *_similarity(params),
        gain,
    )
    return [*(Words(each, "formula") for each in formulas), Words(search)]


def _prediction(fit: BoostingFit) -> Message:
    rate, trees = fit.params.learning_rate, counts.trees(fit.rounds)
    if fit.outputs == 1:
        return formula(
            "{p} = σ({first} + {rate:g} × ({outputs}))",
            p=say("probability"),
            first=exact(fit.first_leaf[0]),
            rate=rate,
            outputs=say("the outputs of {trees}", trees=trees),
        )
    logit = formula(
        "{logit} = {first} + {rate:g} × ({outputs})",
        logit=say("each class's logit"),
        first=say("its first leaf"),
        rate=rate,
        outputs=say("the outputs of its {trees}", trees=trees),
    )
    return say("{formula}; softmax gives the probabilities", formula=logit)


def _residual(run: TrainingRun) -> Message:
    weighted = formula("r = w·(y − p)")
    if run.weighs_rows:
        return say(
            "residual {formula}, where w is the row's count or sampling weight, times any weight of"
            " its class",
            formula=weighted,
        )
    if run.weighted:
        return say("residual {formula}, where w is the weight of the row's class", formula=weighted)
    return say("residual {formula}", formula=formula("r = y − p"))


def _similarity(params: BoostingParams) -> Iterator[Message]:
    if params.reg_alpha:
        yield say("T = Σr moved {alpha:g} towards 0", alpha=params.reg_alpha)
    lam = formula("{lam:g}", lam=params.reg_lambda)
    yield chained("=", [say("similarity"), similarity_formula(params, lam)])
    yield chained("=", [say("output"), output_formula(params, lam)])


def pruning_total(run: TrainingRun) -> Message:
    if not run.fit.params.gamma:
        return NOTHING
    grown = run.model.splits_grown
    return say(
        "Over all {trees}, γ = {gamma:g} removes {removed:,} of the {grown:,} splits that were"
        " grown.",
        trees=counts.trees(len(run.fit.trees)),
        gamma=run.fit.params.gamma,
        removed=grown - run.model.splits_kept,
        grown=grown,
    )
