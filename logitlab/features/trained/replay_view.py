"""Replaying a study's trained model, and saying what that showed about its rows and settings."""

from core.boosting.replay import Recovered
from logitlab.features.trained.replay import Obstacle, Replay, replay_of
from logitlab.features.trained.trained_trees import trained_of
from logitlab.kit.model import RowMatch
from logitlab.kit.study import AnyStudy, Study
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import number, percent

NO_ARITHMETIC: dict[Obstacle, Message] = {
    "rows": say(
        "Residuals, similarities and candidate splits can be shown only with its exact training"
        " data."
    ),
    "dart": say("Dart drops trees at random in training, so the residuals cannot be recomputed."),
    "forest": say(
        "The model grew several trees side by side in each round, so their calculation is not"
        " shown."
    ),
    "two logits": say(
        "The model has a logit for each of its two classes, so its calculation is not shown; train"
        " with binary:logistic to see it."
    ),
    "few leaves": say(
        "The calculation is not shown: η and λ are not saved, and there are too few different"
        " leaves to recover them."
    ),
    "capped": say(
        "The calculation is not shown: the leaves are capped, as by max_delta_step, so the usual"
        " formula does not give them."
    ),
    "other leaves": say(
        "The calculation is not shown: no η, λ and α reproduce the leaves from this outcome. The"
        " classes may have been defined or ordered differently in training, or the model had"
        " monotone constraints or a changing learning rate."
    ),
}


SCORE_CAVEATS: dict[RowMatch, Message] = {
    "training": say("The model was trained on these rows, so it may do worse on new data."),
    "part": say(
        "The model may have been trained on some of these rows, so it may do worse on new data."
    ),
    "other": say(
        "The model's file does not say whether it was trained on any of these rows. If so, it may"
        " do worse on new data."
    ),
}


def replay_words(replay: Replay) -> Message:
    return sentences(
        _row_match_words(replay),
        _recovered_words(replay.recovered) if replay.recovered else NOTHING,
        NO_ARITHMETIC[replay.obstacle] if replay.obstacle else NOTHING,
    )


def _row_match_words(replay: Replay) -> Message:
    if replay.balanced:
        return say("This is the data that the model was trained on, with balanced class weights.")
    if replay.rows == "training":
        return say("This is the data that the model was trained on.")
    if replay.rows == "part":
        return say(
            "The model may have been trained on about {share} of this data, as after a train-test"
            " split or with subsample.",
            share=percent(replay.cover_ratio),
        )
    return say(
        "This does not look like the data that the model was trained on, unless it used other"
        " weights, missing values or a base_margin."
    )


def _recovered_words(recovered: Recovered) -> Message:
    values = {"rate": number(recovered.learning_rate), "lam": number(recovered.reg_lambda)}
    if recovered.reg_alpha:
        return say(
            "The settings η = {rate}, λ = {lam} and α = {alpha} were recovered from it, and"
            " reproduce every leaf and gain.",
            alpha=number(recovered.reg_alpha),
            **values,
        )
    return say(
        "The settings η = {rate} and λ = {lam} were recovered from it, and reproduce every leaf"
        " and gain.",
        **values,
    )


def replay_in(study: Study) -> Replay:
    model = trained_of(study)
    return replay_of(model.contents, model, study.data)


def replay_summary(study: AnyStudy) -> Message:
    if isinstance(study, Study):
        return replay_words(replay_in(study))
    return say(
        "Add the model's training data, with its outcome, to see each node's residuals, similarity"
        " and candidate splits."
    )


def score_caveat(study: Study) -> Message:
    """The sentence on whether the model may have learnt from the rows that it is scored on."""
    return SCORE_CAVEATS[replay_in(study).rows]
