"""An opened model, for the JSON. What was found again from rows is under `replay` alone."""

from dataclasses import asdict
from typing import Any

from logitlab.features.boosting.model import importance
from logitlab.features.trained.model import Opened, outline_of
from logitlab.features.trained.replay import Replay, replay_of
from logitlab.features.trained.replay_view import replay_words
from logitlab.kit.study import Study
from logitlab.text.message import Message


def trained_summary(study: Study, opened: Opened) -> tuple[dict[str, Any], list[Message]]:
    trained, schema, outline = opened.trained, opened.model.schema, outline_of(opened.trained)
    replay = replay_of(trained, opened.model, study.data) if study.data.has_target else None
    ranked = importance(opened.model, "gain")
    facts = {
        "version": trained.version,
        "objective": trained.objective,
        "rounds_saved": trained.rounds_saved,
        "rounds_used": trained.rounds_used,
        "trees": len(trained.ensemble.trees),
        "leaves": outline.leaves,
        "depth": outline.depth,
        "by_position": opened.by_position,
        "columns": {term.name: schema.features[term.feature].name for term in schema.terms},
        "importance": [
            {"column": schema.features[place].name}
            | {name: float(ranked.totals[name][place]) for name in ("gain", "cover", "count")}
            for place in ranked.order
        ],
        "replay": replay and _replayed(replay),
    }
    return {"trained": facts}, [replay_words(replay)] if replay else []


def _replayed(replay: Replay) -> dict[str, Any]:
    return {
        "training_rows": replay.rows == "training",
        "recovered": replay.recovered and asdict(replay.recovered),
        "costs": replay.costs.tolist(),
    }
