"""Reading a model file's bytes into a TrainedFile: its trees, columns, levels and objective."""

import hashlib
import json
from collections.abc import Iterator
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints
from core.boosting.trained import TrainedEnsemble
from logitlab.errors import DataError
from logitlab.features.trained.file.categories import read_categories
from logitlab.features.trained.file.contents import TrainedFile
from logitlab.features.trained.file.document import (
    NOT_A_MODEL,
    DamagedModelError,
    Document,
    damaged_field,
    read_array,
    read_count,
    read_document,
    read_field,
    read_floats,
    read_texts,
    too_many_trees,
)
from logitlab.features.trained.file.pipeline import behind_steps, check_format
from logitlab.features.trained.file.steps import Input, as_missing
from logitlab.features.trained.file.trees import read_trees, refuse_vector_leaves
from logitlab.limits import sizes
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say, sentences

RESIDUAL_COVER_VERSION = [3, 5]  # from which a softmax's cover is |y − p|
NEWEST_TESTED = [3, 5]

TWO_CLASSES = ("binary:logistic", "binary:logitraw", "reg:logistic")
MANY_CLASSES = ("multi:softprob", "multi:softmax")


def read_trained(raw: bytes, *, all_rounds: bool = False) -> TrainedFile:
    """The model in the file. Unless `all_rounds`, it ends at early stopping's best round."""
    document = read_document(raw)
    pipeline = read_field(document, "pipeline", dict) if "pipeline" in document else None
    if pipeline is not None:
        check_format(pipeline)
    saved = _model_in(document if pipeline is None else read_field(document, "classifier", dict))
    version = read_array(saved, "version", whole=True)[:3].tolist()
    try:
        trained = _classifier(saved, version, hashlib.sha256(raw).hexdigest(), all_rounds)
    except DamagedModelError:
        if version[:2] <= NEWEST_TESTED:
            raise
        advice = say("It could not be read; upgrade Logit Lab, or train with an earlier XGBoost.")
        raise DataError(sentences(_newer_version(version), advice)) from None
    if pipeline is not None:
        return behind_steps(trained, pipeline)
    return trained.with_steps([()] * len(trained.inputs))


def _newer_version(version: list[int]) -> Message:
    return say(
        "This model was saved by XGBoost {version}, and {tested} is the newest that Logit Lab has"
        " been tested with.",
        version=".".join(map(str, version)),
        tested=".".join(map(str, NEWEST_TESTED)),
    )


def _classifier(
    document: Document, version: list[int], digest: str, all_rounds: bool
) -> TrainedFile:
    """The model as XGBoost saved it, still without its recodings."""
    learner = read_field(document, "learner", dict)
    shape, objective = (
        read_field(learner, "learner_model_param", dict),
        read_field(learner, "objective", dict),
    )
    booster, model, weights = _booster(read_field(learner, "gradient_booster", dict))
    loss = read_field(objective, "name", str)
    if loss not in TWO_CLASSES + MANY_CLASSES:
        raise DataError(_objective_refusal(loss))
    groups = _logit_count(shape, loss)
    names, types = _columns(learner, shape)
    called = names or [f"f{place}" for place in range(len(types))]
    categories = read_categories(model, types, called, version)
    levels = np.array([len(categories.get(place, ())) for place in range(len(types))])

    documents = read_field(model, "trees", list)
    sizes.TREES.check(len(documents), too_many_trees)
    order = _tree_order(model, len(documents), groups)
    scales, start = _leaf_scales(weights, len(documents)), _first_leaf(shape, loss, groups)
    if groups == 2:  # a softmax of two logits is the sigmoid of their difference
        scales[order[..., 0]] *= -1
        start = start[1:] - start[:1]
    trees = read_trees(documents, scales, levels)
    best = _best_iteration(learner, len(order))
    used = len(order) if all_rounds or best is None else best + 1
    missing = _missing_value(learner)
    steps = () if missing is None else as_missing(missing)
    return TrainedFile(
        key=f"{digest} {used}",
        ensemble=TrainedEnsemble(
            columns=len(types),
            first_leaf=start,
            trees=tuple(trees[index] for index in order[:used].ravel()),
            covers_by_residual=groups > 1 and version >= RESIDUAL_COVER_VERSION,
        ),
        inputs=tuple(Input(place, steps) for place in range(len(types))),
        recodings=(),
        names=tuple(called),
        types=tuple(types),
        categories=categories,
        classes=max(2, groups),
        objective=loss,
        booster=booster,
        version=".".join(map(str, version)),
        scale_pos_weight=_positive_weight(objective),
        best_iteration=best,
        rounds_saved=len(order),
        rounds_used=used,
        steps_per_round=order[0].size // len(start),
        notes=tuple(_notes(version, order, used, booster, missing)),
    )


def _model_in(document: Document) -> Document:
    """The model's part of the document. A checkpoint has it beside a configuration."""
    model = read_field(document, "Model", dict, document)
    if "learner" not in model:
        raise DataError(NOT_A_MODEL)
    if "generic_param" in read_field(model, "learner", dict):
        raise DataError(
            say(
                "This is a model's configuration, without its trees; save the model with"
                ' model.save_model("model.json").'
            )
        )
    return model


def _booster(saved: Document) -> tuple[Literal["gbtree", "dart"], Document, Floats | None]:
    """The booster's kind, its trees' document, and dart's weight for each tree."""
    name = read_field(saved, "name", str)
    if name == "gblinear":
        raise DataError(
            say(
                'This is a gblinear model, which has no trees; train it with booster="gbtree", or'
                " fit its data on the page for logistic regression."
            )
        )
    if name not in ("gbtree", "dart"):
        raise damaged_field("gradient_booster")
    model = read_field(read_field(saved, "gbtree", dict, saved), "model", dict)
    for holder in (saved, model):
        if "weight_drop" in holder:
            return "dart", model, read_array(holder, "weight_drop")
    if name == "dart":
        raise damaged_field("weight_drop")
    return "gbtree", model, None


def _objective_refusal(objective: str) -> Message:
    if objective.startswith("rank:"):
        return say(
            "This is a ranking model ({objective}), and only classifiers can be opened; train one"
            " with binary:logistic or multi:softprob.",
            objective=quoted(objective),
        )
    if objective.startswith(("reg:", "count:", "survival:")):
        return say(
            "This is a regression model ({objective}), and only classifiers can be opened; cut the"
            " outcome into classes, and train with binary:logistic or multi:softprob.",
            objective=quoted(objective),
        )
    return say(
        "The objective {objective} gives no probabilities; train with binary:logistic or"
        " multi:softprob.",
        objective=quoted(objective),
    )


def _logit_count(shape: Document, objective: str) -> int:
    if read_count(shape, "num_target", "1") > 1:
        raise DataError(
            say("This model predicts several outcomes at once; train one model for each outcome.")
        )
    classes = read_count(shape, "num_class")
    if (classes > 1) != (objective in MANY_CLASSES):
        raise damaged_field("num_class")
    sizes.CLASSES.check(
        classes,
        lambda limit: say("This model has more than the limit of {limit:,} classes.", limit=limit),
    )
    return max(1, classes)


def _columns(learner: Document, shape: Document) -> tuple[list[str], list[str]]:
    """The columns' names, if they have any, and their types."""
    columns = read_count(shape, "num_feature")
    sizes.check_model_columns(columns)
    if not columns:
        raise damaged_field("num_feature")
    names, types = read_texts(learner, "feature_names"), read_texts(learner, "feature_types")
    if names and not len(names) == len(set(names)) == columns:
        raise damaged_field("feature_names")
    if types and len(types) != columns:
        raise damaged_field("feature_types")
    return names, types or [""] * columns


def _tree_order(model: Document, trees: int, groups: int) -> Ints:
    """(rounds, parallel trees, groups): each tree's place in the file."""
    shape = read_field(model, "gbtree_model_param", dict)
    if read_count(shape, "num_trees") != trees:
        raise damaged_field("num_trees")
    if not trees:
        raise DataError(say("This model has no trees; train it for at least one round."))
    refuse_vector_leaves(model["trees"][0])
    parallel = read_count(shape, "num_parallel_tree", "1")
    if not parallel or trees % (parallel * groups):
        raise damaged_field("num_parallel_tree")
    order = np.arange(trees).reshape(-1, groups, parallel)
    if not np.array_equal(
        read_array(model, "tree_info", whole=True), order.ravel() // parallel % groups
    ):
        raise damaged_field("tree_info")
    return order.transpose(0, 2, 1)


def _leaf_scales(weights: Floats | None, trees: int) -> Floats:
    if weights is None:
        return np.ones(trees)
    if len(weights) != trees or not ((weights >= 0) & (weights < 1e30)).all():
        raise damaged_field("weight_drop")
    return weights.astype(np.float32).astype(np.float64)


def _first_leaf(shape: Document, objective: str, groups: int) -> Floats:
    """The base score as logits, in float32 and by the same steps as XGBoost."""
    score = np.array(read_floats(shape, "base_score"), dtype=np.float32)
    if len(score) not in (1, groups):
        raise damaged_field("base_score")
    if groups == 1 and objective != "binary:logitraw":
        if not 1e-30 < score[0] < 1:
            raise damaged_field("base_score")
        score = -np.log(1 / score - 1, dtype=np.float64).astype(np.float32)
    return np.broadcast_to(score, groups) + np.zeros(groups)


def _best_iteration(learner: Document, rounds: int) -> int | None:
    attributes = read_field(learner, "attributes", dict, {})
    if "best_iteration" not in attributes:
        return None
    return min(read_count(attributes, "best_iteration"), rounds - 1)


def _missing_value(learner: Document) -> float | None:
    """XGBClassifier's `missing`, which it saved with its other parameters until 2.0."""
    text = read_field(read_field(learner, "attributes", dict, {}), "scikit_learn", str, "{}")
    try:
        missing = json.loads(text).get("missing")
    except (ValueError, RecursionError, AttributeError):
        raise damaged_field("scikit_learn") from None
    return float(missing) if isinstance(missing, int | float) and abs(missing) < 3e38 else None


def _positive_weight(objective: Document) -> float:
    weight = read_floats(
        read_field(objective, "reg_loss_param", dict, {}), "scale_pos_weight", "1"
    )[0]
    if weight <= 0:
        raise damaged_field("scale_pos_weight")
    return weight


def _notes(
    version: list[int], order: Ints, used: int, booster: str, missing: float | None
) -> Iterator[Message]:
    rounds, parallel, groups = order.shape
    if version[:2] > NEWEST_TESTED:
        advice = say("Compare a few of its probabilities with XGBoost's own.")
        yield sentences(_newer_version(version), advice)
    if used < rounds:
        yield say(
            "Early stopping found round {used:,} of {saved:,} best, so the model ends there, as in"
            " XGBClassifier; Booster.predict would use every round.",
            used=used,
            saved=rounds,
        )
    if parallel > 1:
        yield say(
            "The model grew {parallel:,} trees side by side in each round (num_parallel_tree); here"
            " each is shown as a round of its own.",
            parallel=parallel,
        )
    if groups == 2:
        yield say(
            "The model has trees for each of its two classes. They are shown in turn, with the"
            " signs of the first class's leaves reversed."
        )
    if missing is not None:
        yield say("The model treats {value:g} as missing, in every column.", value=missing)
    if booster == "dart":
        yield say("This is a dart model; each tree's leaves are shown times that tree's weight.")
