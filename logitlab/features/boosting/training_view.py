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
from logitlab.text.formula import Formula, chained, formula
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import number


def stop_reason_with_remarks(run: TrainingRun) -> Message:
    return sentences(*_ending(run), *_remarks(run))


def early_stop_reason(run: TrainingRun) -> Message:
    """Why the model has fewer rounds than were asked for; nothing if it has them all."""
    is_early = run.fit.rounds < run.options.params.n_estimators
    return sentences(*_ending(run)) if is_early else NOTHING


def _ending(run: TrainingRun) -> Iterator[Message]:
    fit, params = run.fit, run.options.params
    grown, kept = counts.rounds(fit.rounds_grown), counts.rounds(fit.rounds)
    if fit.stop == "early stopping":
        yield say(
            "Stopped early and kept {rounds}: the validation log loss did not improve in the next"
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
            "Early stopping kept {rounds}, where the validation log loss was lowest.", rounds=kept
        )


def _remarks(run: TrainingRun) -> Iterator[Message]:
    grown = run.grown
    if grown.watched.cases:
        yield say(
            "For early stopping, the trees are grown on {growing:,} training rows and validated on"
            " the other {watched:,}. Training scores count both.",
            growing=grown.cases,
            watched=grown.watched.cases,
        )
    elif run.options.params.early_stopping_rounds:
        yield say("There are too few rows to set any aside for early stopping.")
    if not run.model.splits_kept:
        yield say("No tree has a split; the tab “The trees” says why.")


def training_formulas(run: TrainingRun) -> list[Words]:
    params = run.fit.params
    gain = formula(
        "{gain} = {left} + {right} − {parent}",
        gain=say("gain"),
        left=say("left"),
        right=say("right"),
        parent=say("parent similarity"),
    )
    formulas = (
        _prediction(run.fit),
        say("residual {formula}", formula=residual_formula(run)),
        formula("{cover} = {sum}", cover=COVER, sum=cover_formula(run)),
        *_similarity(params),
        gain,
    )
    return [*(Words(each, "formula") for each in formulas), Words(weight_meaning(run))]


def _prediction(fit: BoostingFit) -> Message:
    rate, trees = fit.params.learning_rate, counts.trees(fit.rounds)
    if fit.outputs == 1:
        return formula(
            "{p} = σ({first} + {rate:g} × ({outputs}))",
            p=say("probability"),
            first=number(fit.first_leaf[0]),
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


def residual_formula(run: TrainingRun) -> Formula:
    return formula("r = w·(y − p)" if run.weighted else "r = y − p")


def weight_meaning(run: TrainingRun) -> Message:
    if run.weighs_rows:
        return say("w is the row's count or sampling weight, times any weight of its class.")
    return say("w is the weight of the row's class.") if run.weighted else NOTHING


def _similarity(params: BoostingParams) -> Iterator[Message]:
    if params.reg_alpha:
        yield say("T = Σr moved {alpha:g} towards 0", alpha=params.reg_alpha)
    lam = formula("{lam:g}", lam=params.reg_lambda)
    yield chained("=", [say("similarity"), similarity_formula(params, lam)])
    yield chained("=", [say("output"), output_formula(params, lam)])


def pruning_total(run: TrainingRun) -> Message:
    gamma, grown, kept = run.fit.params.gamma, run.model.splits_grown, run.model.splits_kept
    if not gamma or not grown:
        return NOTHING
    if kept == grown:
        return say("γ = {gamma:g} removes no split from any tree.", gamma=gamma)
    if not kept:
        return say("γ = {gamma:g} removes every split of every tree.", gamma=gamma)
    return say(
        "Over all the trees, γ = {gamma:g} removes {removed:,} of {grown:,} splits.",
        gamma=gamma,
        removed=grown - kept,
        grown=grown,
    )
