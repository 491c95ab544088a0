"""The models that each page is about."""

from analysis import settings as S
from analysis.boosting.model import BoostedModel, TreeOptions, boosted_model, tree_rows
from analysis.compare.scores import TREES, both_models
from analysis.linear.lessons import axes_model
from analysis.linear.matrix import LinearOptions, design_for
from analysis.linear.model import NOT_CONVERGED, LinearModel, Method, linear_model, usual_method
from analysis.linear.path import Path, model_at, path_of, path_options
from analysis.study import Study
from data.errors import DataError

AnyModel = LinearModel | BoostedModel


def linear_of(study: Study, method: Method | None = None) -> LinearModel:
    return linear_model(
        study.data, LinearOptions.of(study.settings), method or usual_method(study.data)
    )


def trees_of(study: Study) -> BoostedModel:
    return boosted_model(study.data, TreeOptions.of(study.settings))


def marked_path(study: Study) -> tuple[Path, int]:
    path = path_of(study.data, path_options(study.settings))
    return path, path.nearest(study.settings[S.MARKER])


def models_of(study: Study) -> dict[str, AnyModel]:
    match study.page.name:
        case "logistic":
            return {"Logistic regression": linear_of(study)}
        case "multiclass":
            return {
                "Softmax": linear_of(study, "softmax"),
                "One-vs-rest": linear_of(study, "one-vs-rest"),
            }
        case "regularization":
            return {"The model at the λ marker": model_at(study.data, *marked_path(study))}
        case "boosting":
            return {TREES: trees_of(study)}
        case "compare":
            return both_models(
                study.data, LinearOptions.of(study.settings), TreeOptions.of(study.settings)
            )
    return {}


def warnings_of(study: Study, tab: str | None = None) -> list[str]:
    """About the model that `tab` shows; with no tab, about the page's own models."""
    match study.page.name, tab:
        case ("logistic", "sigmoid") | ("multiclass", "calculator"):
            return []
        case "regularization", "geometry" | "both":  # these fit their own, and speak for them
            return []
        case "regularization", _:
            return list(marked_path(study)[0].warnings)
        case "logistic", "odds" if study.settings[S.ODDS_SOURCE] == "typed":
            return []
        case "logistic", "hand":
            return list(axes_model(study)[1].warnings)
        case _, "descent":
            return _descent_warnings(study)
    return list(dict.fromkeys(each for model in _linear_models(study) for each in model.warnings))


def _linear_models(study: Study) -> list[LinearModel]:
    return [model for model in models_of(study).values() if isinstance(model, LinearModel)]


def _descent_warnings(study: Study) -> list[str]:
    """Descent gets no remedy for separation, but its lowest cost comes from the plain fit."""
    failed = any(model.warnings and not model.remedy for model in _linear_models(study))
    return [NOT_CONVERGED] if failed else []


def notes_of(study: Study) -> list[str]:
    """All that was done to the data on its way to the page's models, or else to any model."""
    notes = list(study.data.notes)
    if models := models_of(study):
        notes += [note for model in models.values() for note in model.schema.notes]
    else:
        try:
            notes += design_for(study.data, LinearOptions()).schema.notes
            notes += tree_rows(study.data, TreeOptions.of(study.settings)).schema.notes
        except DataError as error:
            notes.append(str(error))
    return list(dict.fromkeys(notes))
