import numpy as np
import pytest
from sklearn import metrics as theirs

from core import metrics


@pytest.mark.parametrize("classes", [2, 5])
def test_scores_equal_scikit_learns(classes):
    rng = np.random.default_rng(0)
    y, probabilities = rng.integers(classes, size=200), rng.dirichlet(np.ones(classes), 200)
    predicted = metrics.predicted_classes(probabilities)
    confusion = metrics.confusion_matrix(y, predicted, classes)
    assert (confusion == theirs.confusion_matrix(y, predicted)).all()
    assert metrics.accuracy(confusion).value == theirs.accuracy_score(y, predicted)
    assert metrics.log_losses(y, np.log(probabilities)).mean() == pytest.approx(
        theirs.log_loss(y, probabilities)
    )
    assert metrics.brier_scores(y, probabilities).mean() == pytest.approx(
        theirs.brier_score_loss(y, probabilities)
    )
    for name in ("precision", "recall", "f1"):
        ours = [getattr(metrics, name)(confusion, k) for k in range(classes)]
        score = getattr(theirs, f"{name}_score")
        assert [each.value for each in ours] == pytest.approx(score(y, predicted, average=None))
        assert metrics.average(ours) == pytest.approx(score(y, predicted, average="macro"))
        weighted = metrics.average(ours, confusion.sum(axis=1))
        assert weighted == pytest.approx(score(y, predicted, average="weighted"))


def test_precision_is_undefined_when_nothing_is_predicted_positive():
    confusion = np.array([[3, 0], [2, 0]])
    assert metrics.precision(confusion, 1).value is None
    assert metrics.recall(confusion, 1).value == 0
