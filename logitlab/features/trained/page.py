"""The XGBoost page with a trained model, and that model's exports."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any, NoReturn

from logitlab.errors import DataError
from logitlab.features.boosting.importance_tab import IMPORTANCE_TAB, TREE_EFFECTS_TAB
from logitlab.features.boosting.model import importance, most_important_first
from logitlab.features.boosting.row_tab import TREE_ROW_TAB
from logitlab.features.boosting.settings import NODE, ROUND, SPLIT_FEATURE, STAGE
from logitlab.features.evaluation.evaluation_tab import EVALUATION_TAB
from logitlab.features.pin.two_models_tab import TWO_MODELS_TAB
from logitlab.features.scoring.predictions_tab import predictions_tab
from logitlab.features.trained.file.document import looks_like_model
from logitlab.features.trained.matching_view import matching_controls, trained_offers
from logitlab.features.trained.replay import Replay
from logitlab.features.trained.replay_view import replay_in, replay_words, score_caveat
from logitlab.features.trained.settings import ALL_ROUNDS, AS_GIVEN, MATCHING
from logitlab.features.trained.size import summary_of
from logitlab.features.trained.trained_model_tab import (
    MODEL_TAB,
    ROUNDS_TAB,
    missing_data_note,
    size_sentence,
)
from logitlab.features.trained.trained_study import table_for, trained_study
from logitlab.features.trained.trained_tree_tab import TREE_TAB
from logitlab.features.trained.trained_trees import TrainedTrees, contents_of, trained_of
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Words
from logitlab.kit.page import EFFECTS, EVALUATION, HOW_IT_WORKS, MODEL, PREDICT, under
from logitlab.kit.page_model import Download, PageModel
from logitlab.kit.study import AnyStudy, Study
from logitlab.kit.trained_page import TrainedPage
from logitlab.text.message import Message, say

CANNOT_REFIT = say(
    "There is no script or library check for a trained model, because its file does not say how it"
    " was trained."
)


class TrainedPageModel(PageModel[TrainedTrees]):
    library = "XGBoost"

    @property
    def warnings(self) -> Iterable[Message]:
        return self.model.warnings

    @property
    def script_caveat(self) -> Message:
        return CANNOT_REFIT

    def check(self, study: Study) -> NoReturn:
        raise DataError(CANNOT_REFIT)

    def recipe(self, study: Study, refits: Sequence[TrainedTrees]) -> NoReturn:
        raise DataError(CANNOT_REFIT)

    def downloads(self, study: Study) -> list[Download]:
        return []


def _models(study: AnyStudy) -> list[PageModel[Any]]:
    return [TrainedPageModel("Opened model", say("The trained model"), trained_of(study))]


def _replay_json(replay: Replay) -> dict[str, Any]:
    return {
        "training_rows": replay.rows == "training",
        "recovered": replay.recovered and asdict(replay.recovered),
        "costs": replay.costs.tolist(),
    }


def _evaluation(study: Study) -> list[Block]:
    lead, picture, *rest = EVALUATION_TAB.view(study)
    return [lead, picture, Words(score_caveat(study)), *rest]


def _facts(study: AnyStudy) -> tuple[dict[str, Any], list[Message]]:
    model = trained_of(study)
    trained, schema, outline = model.contents, model.schema, summary_of(model.contents)
    replay = replay_in(study) if isinstance(study, Study) else None
    totals = importance(model)
    facts = {
        "version": trained.version,
        "objective": trained.objective,
        "rounds_saved": trained.rounds_saved,
        "rounds_used": trained.rounds_used,
        "trees": len(trained.ensemble.trees),
        "leaves": outline.leaves,
        "depth": outline.depth,
        "pipeline": trained.is_pipeline,
        "by_position": model.by_position,
        "columns": {term.name: schema.features[term.feature].name for term in schema.terms},
        "importance": [
            {"column": schema.features[place].name}
            | {name: float(totals[name][place]) for name in ("gain", "cover", "count")}
            for place in most_important_first(model)
        ],
        "replay": replay and _replay_json(replay),
    }
    return {"trained": facts}, [replay_words(replay)] if replay else []


TRAINED_PAGE: TrainedPage = TrainedPage(
    name="boosting",
    label=say("XGBoost"),
    title=say("XGBoost"),
    sample="moons",
    models=_models,
    recognises=looks_like_model,
    check=lambda model: contents_of(model, False),
    read_table=table_for,
    open=lambda *given: trained_study(TRAINED_PAGE, *given),
    data_controls=matching_controls,
    offers=trained_offers,
    facts=_facts,
    description=lambda study: (size_sentence(trained_of(study)), missing_data_note(study.data)),
    provenance=lambda study: (replay_in(study).rows, score_caveat(study)),
    model_settings=(S.THRESHOLD, ALL_ROUNDS, AS_GIVEN),
    folded_settings=(S.THRESHOLD, ALL_ROUNDS, AS_GIVEN),
    preparing=MATCHING,
    of_one_model=(
        S.GIVEN,
        S.CLASS_ORDER,
        S.TYPED,
        ALL_ROUNDS,
        AS_GIVEN,
        ROUND,
        NODE,
        SPLIT_FEATURE,
        STAGE,
    ),
    tabs={
        **under(MODEL, model=MODEL_TAB, two_models=TWO_MODELS_TAB),
        **under(EFFECTS, effects=TREE_EFFECTS_TAB, importance=IMPORTANCE_TAB),
        "tree": TREE_TAB,
        **under(PREDICT, predictions=predictions_tab(_models), row=TREE_ROW_TAB),
        **under(EVALUATION, evaluation=replace(EVALUATION_TAB, view=_evaluation)),
        **under(HOW_IT_WORKS, rounds=ROUNDS_TAB),
    },
)
