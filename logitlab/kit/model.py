"""What surfaces, scores and exports ask of a model; and its refits and held-out predictions."""

from collections.abc import Callable, Sequence
from typing import Literal, Protocol

import numpy as np

from core import progress
from core.arrays import Floats, Ints
from core.progress import Task
from logitlab.kit.files import File
from logitlab.limits import jobs
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset, Fold, Observations
from logitlab.preparing.fit_schema import NothingVariesError
from logitlab.preparing.schema import Schema
from logitlab.preparing.splitting import REFITTED, Part
from logitlab.text.message import Message, say

AGREEMENT = 1e-5  # the largest difference in probability that counts as none

# Whether a trained model learnt from the given rows. With "part", it may have from some of them.
RowMatch = Literal["training", "part", "other"]


Means = Callable[[int, Floats], Floats]  # a feature and its points → (points, classes)


class Model(Protocol):
    """A fitted classifier. `values` are as its schema reads them; results are (rows, classes)."""

    @property
    def key(self) -> str: ...

    @property
    def schema(self) -> Schema: ...

    def probabilities(self, values: Floats, rows: Ints | None = None) -> Floats: ...

    def log_probabilities(self, values: Floats, rows: Ints | None = None) -> Floats: ...

    def refit(self, data: Dataset) -> "Model":
        """The same kind of model with the same settings, learnt from other training rows."""

    def fit_seconds(self, data: Dataset) -> float:
        """Roughly how long a fit to these training rows takes."""

    def cuts(self, held: Floats, moving: tuple[int, ...]) -> dict[int, Floats]:
        """For each moving number along which it is a step function, its steps: weightiest first.

        The features that do not move have their values in `held`.
        """

    def partial_dependence(self, values: Floats, shares: Floats) -> Means:
        """The probabilities, averaged over these rows, with one feature set to chosen points."""

    def contributions(
        self, values: Floats, weights: Floats, features: list[int]
    ) -> tuple[Floats | None, Floats]:
        """What each feature adds to the logits: by itself, and with others.

        Each is (outputs, rows, features). A model that cannot part the two gives None and the sum.
        """

    def shap_values(self, data: Observations, values: Floats) -> Floats:
        """SHAP values, (rows, outputs, features + 1), base last. `data` has the training rows."""

    @property
    def reweights_classes(self) -> bool:
        """Whether a setting weighed its classes in training, which shifts its probabilities."""

    @property
    def steps_per_row(self) -> int:
        """How many trees, or the like, a prediction goes through."""


class TrainedModel(Model, Protocol):
    """A model that was trained elsewhere, matched to a study's columns."""

    @property
    def file(self) -> File: ...

    @property
    def notes(self) -> Sequence[Message]:
        """What was noticed in its file."""

    @property
    def empty_row(self) -> Floats:
        """The row that values are typed into when there is no data."""

    @property
    def by_position(self) -> bool:
        """Whether its columns were matched by their order, for want of names."""

    @property
    def own_codes(self) -> Sequence[str]:
        """The missing-value codes that it applies to its inputs, and so no table must."""

    def check_rows(self, values: Floats) -> Message:
        """A note if new rows have drifted. Raises DataError if they are not as it means them."""


@cached
def fold_models(data: Dataset, model: Model) -> list[Model | None]:
    """The model refitted for each of `data.scoring_folds`; None where no feature varies."""
    folds = data.scoring_folds
    jobs.check_duration(
        len(folds) * model.fit_seconds(data),
        say("Fitting the model {folds} times", folds=len(folds)),
        say("use fewer folds, a test share or a smaller model"),
    )

    def refit(fold: Fold) -> Model | None:
        with jobs.job(held=[]):  # a visitor has no further use for a fold's matrices
            try:
                return model.refit(fold.fitting)
            except NothingVariesError:
                return None

    # On less, the threads would mostly wait for each other to release the interpreter.
    large = len(data.train) * len(model.schema.terms) > 20_000
    return progress.in_threads(refit, folds, Task.CROSS_VALIDATING, worthwhile=large)


@cached
def log_predictions(data: Dataset, model: Model, part: Part) -> Floats:
    """A part's log probabilities, (rows, classes), in the order of `data.rows_of(part)`."""
    if part not in REFITTED:
        return model.log_probabilities(data.values, data.parts[part])
    refits = zip(data.scoring_folds, fold_models(data, model), strict=True)
    return np.concatenate([_fold_predictions(fold, refit) for fold, refit in refits])


def _fold_predictions(fold: Fold, refit: Model | None) -> Floats:
    if refit is None:
        return np.tile(np.log(fold.fitting.class_shares), (len(fold.held.y), 1))
    return refit.log_probabilities(fold.fitting.values, fold.held.places)


def predictions(data: Dataset, model: Model, part: Part) -> Floats:
    return np.asarray(np.exp(log_predictions(data, model, part)))
