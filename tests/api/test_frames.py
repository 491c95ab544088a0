"""Columns and frames of unusual types."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from logitlab import explore

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
LEVELS = np.arange(60) % 2
PLAIN = pd.DataFrame({"x": np.sin(np.arange(60)), "odd": LEVELS, "y": np.arange(60) % 5 // 3})


def in_arrow(cell, kind=None):
    return pd.arrays.ArrowExtensionArray(pa.array([cell(int(level)) for level in LEVELS], kind))


ODD = {
    "list": in_arrow(lambda level: [level, 7]),
    "struct": in_arrow(lambda level: {"a": level}),
    "map": in_arrow(lambda level: [("a", level)], pa.map_(pa.string(), pa.int8())),
    "string view": in_arrow("ab".__getitem__, pa.string_view()),
    "long double": LEVELS.astype(np.longdouble),
    "big-endian": LEVELS.astype(">i4"),
    "surrogate": pd.Series([f"caf\udce9 {level}" for level in LEVELS], dtype=object),
}


def probabilities(frame):
    return explore(frame, "y").predict(frame)["P(1)"].tolist()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ODD)
def test_two_values_of_any_type_give_the_model_of_0_and_1(kind):
    assert probabilities(PLAIN.assign(odd=ODD[kind])) == pytest.approx(probabilities(PLAIN))


def test_another_librarys_frame_is_taken():
    """An Arrow table converts itself as a polars DataFrame does."""
    assert probabilities(pa.table(PLAIN)) == probabilities(PLAIN)


def test_a_frame_that_cannot_be_taken_is_named_with_its_library():
    frame = type("DataFrame", (), {"__module__": "dask.dataframe"})()
    with pytest.raises(TypeError, match=r"not dask\.DataFrame"):
        explore(frame, "y")
