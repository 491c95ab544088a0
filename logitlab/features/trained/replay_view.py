"""What replaying an opened model on rows showed, and why its nodes are as they are."""

from collections.abc import Iterator

from core.boosting.growing import MIN_GAIN
from core.boosting.replay import Recovered
from logitlab.features.boosting.tree.growth import GrownTree
from logitlab.features.boosting.tree.rules_view import rounded_against, rule_words, split_words
from logitlab.features.boosting.tree.splits import SplitReport, Tried
from logitlab.features.trained.replay import Misfit, Replay
from logitlab.text import counts
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import number, percent

NO_ARITHMETIC: dict[Misfit, Message] = {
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


def replay_words(replay: Replay) -> Message:
    found = _recovered(replay.recovered) if replay.recovered else NOTHING
    return sentences(
        rows_words(replay), found, NO_ARITHMETIC[replay.misfit] if replay.misfit else NOTHING
    )


def rows_words(replay: Replay) -> Message:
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


def _recovered(found: Recovered) -> Message:
    values = {"rate": number(found.learning_rate, 7), "lam": number(found.reg_lambda, 7)}
    if found.reg_alpha:
        return say(
            "The file does not save η, λ or α; η = {rate}, λ = {lam} and α = {alpha} were"
            " recovered, and give every leaf and gain.",
            alpha=number(found.reg_alpha, 7),
            **values,
        )
    return say(
        "The file does not save η or λ; η = {rate} and λ = {lam} were recovered, and give every"
        " leaf and gain.",
        **values,
    )


def replayed_reasons(tree: GrownTree, node: int, report: SplitReport) -> list[Message]:
    """The first can stand alone. The file has no γ, depth limit or minimum cover to cite."""
    found = list(_split(tree, node, report) if node in tree.rules else _leaf(tree, node, report))
    best, rival = report.best_ruled_out, report.passed_over or report.winner
    if best and best.gain > (rival.gain if rival else MIN_GAIN):
        found.append(
            say(
                "“{rule}” would gain {gain}, but leaves one side a cover of {cover}, less than any"
                " node of the model has.",
                cover=rounded_against(best.smaller_cover, tree.params.min_child_weight),
                **_named(tree, best),
            )
        )
    return found


def _named(tree: GrownTree, tried: Tried) -> dict[str, Message | str]:
    return {"rule": rule_words(tree.schema, tried.rule), "gain": number(tried.gain)}


def _split(tree: GrownTree, node: int, report: SplitReport) -> Iterator[Message]:
    own = {"rule": split_words(tree, node), "gain": number(tree.nodes["gain"][node])}
    if report.passed_over:
        yield say("The model split on “{rule}”, gaining {gain}.", **own)
        yield say(
            "Recomputed, “{rule}” would gain {gain}. Column sampling, other bins or a constraint"
            " can keep a candidate from XGBoost, and the file does not say which did.",
            **_named(tree, report.passed_over),
        )
        return
    rivals = counts.candidates(report.tried - report.ruled_out)
    if report.ruled_out:
        yield say(
            "Of {candidates} with enough cover, “{rule}” gains most: {gain}.",
            candidates=rivals,
            **own,
        )
    else:
        yield say("Of {candidates}, “{rule}” gains most: {gain}.", candidates=rivals, **own)
    if report.tied:
        yield say("It ties with another.")


def _leaf(tree: GrownTree, node: int, report: SplitReport) -> Iterator[Message]:
    depth, best = int(tree.nodes["depth"][node]), report.passed_over
    if depth == tree.params.max_depth:
        yield say(
            "It is a leaf at depth {depth}, and no tree of the model goes deeper.", depth=depth
        )
        if best:
            yield say("Recomputed, “{rule}” would gain {gain} here.", **_named(tree, best))
    elif best:
        yield say(
            "It is a leaf, though “{rule}” would gain {gain}, as recomputed.", **_named(tree, best)
        )
        yield say(
            "γ, a limit on leaves, column sampling or other bins can stop a split, and the file"
            " does not say which did."
        )
    elif report.best_ruled_out and report.best_ruled_out.gain > MIN_GAIN:
        yield say("It is a leaf, and every split that gains anything leaves one side little cover.")
    else:
        yield say(
            "There is nothing to gain: no split sorts its residuals better than leaving them"
            " together."
        )
