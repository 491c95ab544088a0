"""Reading the columns that say how the rows were sampled: groups, times and weights."""

import numpy as np

from data.choices import Choices
from data.counting import Cases
from data.sampling import Sampling
from data.table import Table


def sampling_of(table: Table, choices: Choices, cases: Cases) -> Sampling:
    group, time, weights = (
        name and table.column(name) for name in (choices.group, choices.time, choices.weights)
    )
    values = weights.numbers.values[cases.rows] if weights else None
    return Sampling(
        groups=group.labels.codes[cases.rows].astype(np.intp) if group else None,
        group_column=group.name if group else None,
        times=time.numbers.values[cases.rows] if time else None,
        time_column=time.name if time else None,
        weights=None if values is None else values / np.average(values, weights=cases.counts),
        weights_column=weights.name if weights else None,
    )
