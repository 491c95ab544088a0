"""The analysis as JSON. Released keys keep their names and meanings."""

from typing import Any

from analysis.adjustments import adjustments
from analysis.common.columns import profile, roles
from analysis.common.evaluation import scores
from analysis.linear.coefficients import coefficients
from analysis.linear.matrix import LinearOptions
from analysis.linear.model import linear_model, usual_method
from analysis.models import models_of, notes_of, warnings_of
from analysis.study import Study
from data.errors import DataError


def summary_of(study: Study) -> dict[str, Any]:
    data, table = study.data, study.table
    columns: dict[str, dict[str, Any]] = {}
    for role in roles(table, study.settings):
        found = profile(table, role.name, role.kind)
        columns[role.name] = {"kind": role.kind, "used": role.used, "missing": found.missing}
        if role.kind == "number":
            columns[role.name]["mean"] = found.mean
    notes = [*notes_of(study), *warnings_of(study)]
    notes += [f"Also in force: {each.text}." for each in adjustments(study)]
    plain, found_notes = _unpenalised(study)
    return {
        "rows_read": table.rows,
        "rows_used": len(data.y),
        "rows_tested": len(data.test),
        "target": data.target,
        "classes": list(study.whole.classes),
        "columns": columns,
        "reading": vars(table.dialect),
        "notes": list(dict.fromkeys(notes + found_notes)),
        **plain,
        "scores": {
            name: {
                part.lower(): {
                    "accuracy": score.accuracy.value,
                    "log_loss": score.log_loss,
                    "confusion": score.confusion.tolist(),
                }
                for part, score in scores(data, model, study.threshold).items()
                if part in data.parts
            }
            for name, model in models_of(study).items()
        },
    }


def _unpenalised(study: Study) -> tuple[dict[str, Any], list[str]]:
    """Given whichever model is reported, unless only that model can be afforded."""
    data = study.data
    try:
        model = linear_model(data, LinearOptions(), usual_method(data))
    except DataError as error:
        return {"estimator": None, "separation": [], "coefficients": []}, [str(error)]
    rows = [
        {
            "class": data.classes[row.label],
            "term": row.term,
            "estimate": row.estimate,
            "std_error": row.std_error,
        }
        for row in coefficients(data, model).rows
    ]
    return {
        "estimator": model.estimator,
        "separation": list(model.separating),
        "coefficients": rows,
    }, list(model.notes)
