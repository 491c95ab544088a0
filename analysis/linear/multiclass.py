"""The arithmetic of softmax and of one-vs-rest, for one point."""

import math
import re
from collections.abc import Sequence

import numpy as np
from scipy.special import log_expit, logsumexp

from analysis.cache import cached
from analysis.common.surface import Plane
from analysis.linear.model import LinearModel
from core.arrays import Floats
from core.linear.losses import sigmoid, softmax
from data import limits
from data.errors import DataError
from text.counts import counted
from text.lists import listed, quoted
from text.numbers import number, percent
from text.table import Cell, TextTable

TIED = 1e-12  # logits this close differ only by rounding


def read_logits(text: str) -> Floats:
    logits = []
    for word in filter(None, re.split(r"[,;\s]+", text.replace("−", "-"))):
        try:
            logits.append(float(word))
        except ValueError:
            logits.append(math.nan)
        if not abs(logits[-1]) <= 1e6:
            raise DataError(f"{quoted(word)} is not a number between -1,000,000 and 1,000,000.")
    if len(logits) < 2:
        raise DataError("Type at least two logits, such as 2, 1, 0.1.")
    limits.CLASSES.check(len(logits), "That is")
    return np.array(logits)


def softmax_arithmetic(
    classes: Sequence[str], logits: Floats, label: int | None
) -> tuple[TextTable, str]:
    shifted = np.abs(logits).max() > 300
    exponentials, p = np.exp(logits - shifted * logits.max()), softmax(logits)
    header = ["Class", "Logit z", "exp(z − max z)" if shifted else "exp z", "Probability"]
    rows: list[list[Cell]] = [
        [name, logits[k], exponentials[k], p[k]] for k, name in enumerate(classes)
    ]
    rows.append(["Sum", "", exponentials.sum(), p.sum()])
    sentence = _winner(classes, logits, p)
    if label is not None:
        header.append("One-hot y")
        for k, row in enumerate(rows):
            row.append(int(k in (label, len(classes))))
        loss = float(logsumexp(logits) - logits[label])
        if p[label]:
            sentence += f" Cross-entropy = −Σ y·log p = −log {number(p[label])} = {number(loss)}."
        else:  # too small for a float
            sentence += f" Cross-entropy = {number(loss)}."
    return TextTable(header, rows), sentence


def one_vs_rest_arithmetic(
    classes: Sequence[str], logits: Floats, label: int | None
) -> tuple[TextTable, str]:
    raw, p = sigmoid(logits), softmax(log_expit(logits))
    rows: list[list[Cell]] = [[name, logits[k], raw[k], p[k]] for k, name in enumerate(classes)]
    rows.append(["Sum", "", raw.sum(), p.sum()])
    claims = int((raw >= 0.5).sum())
    sentence = (
        f"{_winner(classes, logits, p)} The point is claimed, with a score of 0.5 or more, by"
        f" {counted(claims, 'model') if claims else 'no model'}."
    )
    if label is not None:
        loss = float(logsumexp(log_expit(logits)) - log_expit(logits[label]))
        sentence += f" Cross-entropy = {number(loss)}."
    return TextTable(["Class", "Logit z", "Raw score σ(z)", "Normalised"], rows), sentence


def _winner(classes: Sequence[str], logits: Floats, p: Floats) -> str:
    leaders = [classes[k] for k in np.flatnonzero(logits >= logits.max() - TIED).tolist()]
    if len(leaders) > 1:
        return f"{listed(leaders)} tie with {percent(float(p.max()))} each."
    return f"{quoted(leaders[0])} wins with {percent(float(p.max()))}."


@cached
def raw_surface(plane: Plane, model: LinearModel) -> Floats:
    """Each binary model's own score over the plane."""
    return sigmoid(model.logits(plane.grid())).T.reshape(*plane.shape, -1)
