import re

import numpy as np
import pandas as pd
import pytest

from logitlab.features.trained.page import TRAINED_PAGE
from logitlab.kit.files import File
from logitlab.kit.setting_types import Settings
from tests.features.trained.helpers import classifier, saved, table_of
from tests.features.trained.studies import tab_of
from tests.helpers import words


@pytest.mark.parametrize(("tab", "target"), [("row", None), ("tree", None), ("tree", "y")])
def test_every_shortened_rule_has_its_other_levels_written_out(tab, target):
    rng = np.random.default_rng(0)
    jobs = rng.integers(24, size=900)
    frame = pd.DataFrame({"job": pd.Categorical([f"job{k}" for k in jobs])})
    y = (rng.random(900) < jobs / 24).astype(int)
    model = classifier(frame, y, max_depth=2)
    settings = Settings({"data": "file", "target": target})
    shown = TRAINED_PAGE.open(
        File("m.json", saved(model)), "a.csv", table_of(frame.assign(y=y)), settings
    )
    text = words(tab_of(shown, tab))
    shortened = r"job is one of job\d+, job\d+, job\d+ and \d+ more"
    whole = dict(re.findall(rf"(?m)^({shortened}): (.*)$", text))
    assert set(re.findall(shortened, text)) <= set(whole)
    root = model.get_booster().trees_to_dataframe().Category[0]
    named = [set(re.findall(r"job\d+", f"{rule} {rest}")) for rule, rest in whole.items()]
    assert set(frame.job.cat.categories[list(map(int, root))]) in named
