"""Replaying a study's trained model, and saying what that showed about its rows and settings."""

from core.boosting.replay import Recovered
from logitlab.features.trained.replay import Obstacle, Replay, RowMatch, replay_of
from logitlab.features.trained.trained_trees import trained_of
from logitlab.kit.study import AnyStudy, Study
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import number, percent

NO_ARITHMETIC: dict[Obstacle, Message] = {
    "rows": say("Residuals, similarities and losing splits need the very rows that it grew on."),
    "dart": say(
        "Dart left other trees out at random as it grew each one, so the residuals cannot be found"
        " again."
    ),
    "forest": say(
        "Its trees grew side by side and share each round's step, so their arithmetic is not shown."
    ),
    "two logits": say(
        "It has a logit for each of its two classes, so its arithmetic is not shown; train with"
        " binary:logistic to see it."
    ),
    "few leaves": say("It has too few different leaves to recover η and λ, which are not saved."),
    "capped": say(
        "Its leaves are cut off at one size, as by max_delta_step, so the usual arithmetic does not"
        " give them and is not shown."
    ),
    "other leaves": say(
        "No η, λ and α give its leaves from this target, so no arithmetic is shown. The classes may"
        " be in another order, or it had monotone constraints or a changing learning rate."
    ),
}


SCORE_CAVEATS: dict[RowMatch, Message] = {
    "training": say("The model learnt from these very rows, so new ones may do worse."),
    "part": say(
        "The figures are for these rows. The model may have learnt from some of them, so new ones"
        " may do worse."
    ),
    "other": say(
        "The figures are for these rows. The model's file cannot tell whether it learnt from any"
        " of them."
    ),
}


def replay_words(replay: Replay) -> Message:
    recovered = _recovered(replay.recovered) if replay.recovered else NOTHING
    return sentences(
        _row_match_words(replay),
        recovered,
        NO_ARITHMETIC[replay.obstacle] if replay.obstacle else NOTHING,
    )


def _row_match_words(replay: Replay) -> Message:
    if replay.balanced:
        return say(
            "With weights that balance the classes, these rows give the covers that the model"
            " saved, so they are its training rows."
        )
    if replay.rows == "training":
        return say(
            "These rows give the covers that the model saved, so they are its training rows."
        )
    if replay.rows == "part":
        return say(
            "The model's first round saved {share} of the cover that these rows give, so it may"
            " have grown on a part of them, as after a split or with subsample. Scores and counts"
            " are for these rows.",
            share=percent(replay.cover_ratio),
        )
    return say(
        "These rows do not give the covers that the model saved: it was trained on others, or with"
        " weights or missing values of its own. Scores and counts are for these rows."
    )


def _recovered(recovered: Recovered) -> Message:
    values = {"rate": number(recovered.learning_rate, 7), "lam": number(recovered.reg_lambda, 7)}
    if recovered.reg_alpha:
        return say(
            "The file does not save η, λ or α; η = {rate}, λ = {lam} and α = {alpha} were"
            " recovered, and give every leaf and gain.",
            alpha=number(recovered.reg_alpha, 7),
            **values,
        )
    return say(
        "The file does not save η or λ; η = {rate} and λ = {lam} were recovered, and give every"
        " leaf and gain.",
        **values,
    )


def replay_in(study: Study) -> Replay:
    model = trained_of(study)
    return replay_of(model.contents, model, study.data)


def replay_summary(study: AnyStudy) -> Message:
    if isinstance(study, Study):
        return replay_words(replay_in(study))
    return say(
        "With its training rows and their target, each node also gets its residuals, its"
        " similarity and the splits that lost."
    )


def score_caveat(study: Study) -> Message:
    """The sentence on whether the model may have learnt from the rows that it is scored on."""
    return SCORE_CAVEATS[replay_in(study).rows]
