"""The boosted trees' check and exports."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from analysis.boosting.library import (
    ROOM_FOR_OUR_BINS,
    bin_numbers,
    our_bins,
    xgboost_arguments,
)
from analysis.boosting.model import BoostedModel
from analysis.boosting.training import TrainingRun, run_of
from analysis.effects.averages import Averager, tree_averager
from analysis.study import Study
from core.boosting.xgboost_json import to_xgboost_json
from text.message import NOTHING, Message, say, sentences
from views.boosting.check import xgboost_finding
from views.common.script import call_text, split_lines, weights_text
from views.controls import Finding
from views.fitted import Download, Fitted, Recipe

JSON_ROUTE = say(
    "For the very same trees, put the XGBoost model (JSON) from Export beside the script, and set"
    " MODEL_FILE in the script to its name."
)


@dataclass(frozen=True)
class FittedTrees(Fitted[BoostedModel]):
    run: TrainingRun

    library = "XGBoost"

    @property
    def script_caveat(self) -> Message:
        if not self.run.samples:
            return NOTHING
        why = say(
            "The script will not give the app's probabilities, because XGBoost samples other rows"
            " and columns."
        )
        return sentences(why, JSON_ROUTE)

    def averager(self, study: Study) -> Averager:
        return tree_averager(self.model)

    def check(self, study: Study) -> Finding:
        return xgboost_finding(self.run)

    def recipe(self, study: Study) -> Recipe:
        return Recipe(
            lines=list(_boosted(study, self.run)),
            prediction=[_prediction(self.run)],
            helpers=(bin_numbers,),
            constants=[
                'MODEL_FILE = None  # "model.json", from Export, loads the app\'s own trees'
            ],
            if_different=self.script_caveat or sentences(self._likely_causes, JSON_ROUTE),
        )

    @property
    def _likely_causes(self) -> Message:
        if self.model.several_classes:
            return say(
                "These are not the app's probabilities: the file has changed, XGBoost's rounding"
                " broke a tie the other way, or it is version 3.5 or later, which has another cover"
                " for three or more classes."
            )
        return say(
            "These are not the app's probabilities: the file has changed, or XGBoost's rounding"
            " broke a tie the other way."
        )

    def downloads(self, study: Study) -> list[Download]:
        trees = Download(
            label=say("XGBoost model (JSON)"),
            help=say("xgboost.Booster loads it. It takes the model's columns, not the file's."),
            file_name="model.json",
            build=partial(to_xgboost_json, self.model.ensemble, self.model.schema.names),
        )
        return [trees]


def fitted_trees(study: Study) -> FittedTrees:
    run = run_of(study)
    return FittedTrees("Boosted trees", say("Boosted trees"), run.model, run)


def tree_models(study: Study) -> list[Fitted[Any]]:
    return [fitted_trees(study)]


def _boosted(study: Study, run: TrainingRun) -> Iterator[str]:
    data, grown = study.data, run.grown
    arguments, columns, rows, more = xgboost_arguments(run), "X", "train", ""
    if grown.watched.cases:
        yield "# Early stopping watches some of the training rows, and the trees grow on the rest."
        rows = "growing"
        yield "growing = train"
        yield from split_lines(study, data.y[data.train], rows, "watched", grown.watched.cases)
    if grown.watched.cases and run.weighs_rows:
        yield "train = np.append(train, watched)"
        more += ", sample_weight_eval_set=[counts[watched]]"
    if run.fit.method == "hist":
        yield "# XGBoost would choose other bins, so it is given the app's. For each column:"
        yield "# the direction in which it is scanned, and the edges."
        yield "BINS = ["
        for direction, edges in our_bins(grown):
            yield f"    ({direction}, [{', '.join(map(str, edges))}]),"
        yield "]"
        yield "binned = bin_numbers(X, BINS)"
        arguments["max_bin"], columns = ROOM_FOR_OUR_BINS, "binned"
    if grown.watched.cases:
        more += f", eval_set=[({columns}[watched], y[watched])], verbose=False"
    if weights := weights_text(study, rows, balanced=run.fit.params.balance_classes):
        more += f", sample_weight={weights}"
    yield f"model = {call_text('XGBClassifier', arguments)}"
    yield "if MODEL_FILE:"
    yield "    model.load_model(MODEL_FILE)"
    yield "else:"
    yield f"    model.fit({columns}[{rows}], y[{rows}]{more})"


def _prediction(run: TrainingRun) -> str:
    if run.fit.method == "hist":
        return "return model.predict_proba(X if MODEL_FILE else bin_numbers(X, BINS))"
    return "return model.predict_proba(X)"
