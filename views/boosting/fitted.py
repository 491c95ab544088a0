"""The boosted trees' check and exports."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from analysis.boosting.model import BoostedModel
from analysis.boosting.training import TrainingRun, run_of
from analysis.study import Study
from core.boosting.xgboost_json import to_xgboost_json
from text.message import NOTHING, Message, say
from views.boosting.check import xgboost_finding
from views.boosting.recipe import SAMPLED, tree_recipe
from views.common.script import Recipe
from views.controls import Finding
from views.fitted import Download, Fitted


@dataclass(frozen=True)
class FittedTrees(Fitted[BoostedModel]):
    run: TrainingRun

    library = "XGBoost"

    @property
    def script_caveat(self) -> Message:
        return SAMPLED if self.run.samples else NOTHING

    def check(self, study: Study) -> Finding:
        return xgboost_finding(self.run)

    def recipe(self, study: Study, refits: Sequence[BoostedModel]) -> Recipe:
        return tree_recipe(self.run)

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
