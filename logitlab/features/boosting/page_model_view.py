"""The trees as a PageModel: their exports, and the check against XGBoost in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from core.boosting.xgboost_json import to_xgboost_json
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.script import SAMPLING_CAVEAT, tree_recipe
from logitlab.features.boosting.training import TrainingRun, run_of
from logitlab.features.boosting.xgboost_check import Cause, XGBoostCheck, check_xgboost
from logitlab.kit.controls import Finding
from logitlab.kit.page_model import Download, PageModel, Recipe
from logitlab.kit.study import Study
from logitlab.text import counts
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import number

CAUSES: dict[Cause, Message] = {
    "newer cover": say(
        "A difference is expected: for three or more classes, XGBoost 3.5 and later use the cover"
        " |y − p|, while this page uses 2p(1 − p). Install an earlier XGBoost to compare them."
    ),
    "sampling": say(
        "With sampling a difference is expected: XGBoost draws other random rows and columns."
    ),
    "tie": say("Two splits tie, and XGBoost's 32-bit rounding picks the other."),
    "tie or limit": say(
        "The likely cause is XGBoost's 32-bit rounding, at a tie or where a gain or cover is right"
        " at its limit."
    ),
    "tie in bins": say(
        "The likely cause is a tie between splits that divide the training rows in the same way,"
        " but other rows differently."
    ),
    "rounding": say("The likely cause is XGBoost's 32-bit rounding."),
}


def xgboost_finding(run: TrainingRun) -> Finding:
    check = check_xgboost(run)
    text = sentences(_match_sentence(run, check), *_rounds_kept(run, check), *_differences(check))
    return Finding(check.agrees, text)


def _match_sentence(run: TrainingRun, check: XGBoostCheck) -> Message:
    values = {
        "version": check.version,
        "matching": check.matching,
        "trees": len(run.fit.trees),
        "rows": run.data.cases(),
        "difference": number(check.difference, 2),
    }
    if run.fit.method == "hist":
        return say(
            "XGBoost {version}, given the same bins: {matching:,} of {trees:,} trees match in how"
            " each node divides its rows, and the largest difference in probability over {rows:,}"
            " rows is {difference}.",
            **values,
        )
    return say(
        "XGBoost {version}: {matching:,} of {trees:,} trees match node for node, and the largest"
        " difference in probability over {rows:,} rows is {difference}.",
        **values,
    )


def _rounds_kept(run: TrainingRun, check: XGBoostCheck) -> Iterator[Message]:
    kept = counts.rounds(run.fit.rounds)
    if check.their_rounds != run.fit.rounds:
        yield say(
            "Early stopping keeps {rounds} here and {theirs:,} in XGBoost.",
            rounds=kept,
            theirs=check.their_rounds,
        )
    elif run.fit.params.early_stopping_rounds:
        yield say("Its early stopping also keeps {rounds}.", rounds=kept)


def _differences(check: XGBoostCheck) -> Iterator[Message]:
    if mismatch := check.mismatch:
        yield say(
            "The trees first differ in round {round}, with a total gain of {ours} here and"
            " {theirs} in XGBoost.",
            round=mismatch.round,
            ours=number(mismatch.our_gain, 6),
            theirs=number(mismatch.their_gain, 6),
        )
    if check.cause:
        yield CAUSES[check.cause]
    if check.with_own_bins is not None:
        yield say(
            "Left to choose its own bins, XGBoost gives probabilities that differ from these by up"
            " to {difference}.",
            difference=number(check.with_own_bins, 2),
        )


@dataclass(frozen=True)
class TreesPageModel(PageModel[BoostedModel]):
    run: TrainingRun

    library = "XGBoost"

    @property
    def script_caveat(self) -> Message:
        return SAMPLING_CAVEAT if self.run.samples else NOTHING

    def check(self, study: Study) -> Finding:
        return xgboost_finding(self.run)

    def recipe(self, study: Study, refits: Sequence[BoostedModel]) -> Recipe:
        return tree_recipe(self.run)

    def downloads(self, study: Study) -> list[Download]:
        trees = Download(
            label=say("XGBoost model (JSON)"),
            help=say(
                "For xgboost.Booster. Its inputs are the encoded columns, with an indicator for"
                " each category, not the file's own."
            ),
            file_name="model.json",
            build=partial(to_xgboost_json, self.model.ensemble, self.model.schema.names),
        )
        return [trees]


def fitted_trees(study: Study) -> TreesPageModel:
    run = run_of(study)
    return TreesPageModel("Boosted trees", say("Boosted trees"), run.model, run)


def tree_models(study: Study) -> list[PageModel[Any]]:
    return [fitted_trees(study)]
