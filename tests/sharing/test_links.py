import json
import shutil
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from logitlab.catalog import PAGES
from logitlab.errors import DataError
from logitlab.features.evaluation.scores import scores
from logitlab.kit.files import File, sample_file, table_of
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import resolve_settings
from logitlab.sharing.included_data import include, receive
from logitlab.sharing.links import (
    LONGEST_LINK,
    DataReference,
    parameters_of,
    query_of,
    read_link,
    write_link,
)
from logitlab.sharing.packing import to_text
from logitlab.sharing.privacy import link_settings
from logitlab.sharing.shared_table import FORMAT
from tests.helpers import (
    awkward_names,
    csv_of,
    models,
    passengers,
    random_settings,
    study,
    view,
    words,
)

FIXTURES = Path(__file__).with_name("fixtures")


def opened(page, query):
    link = read_link(PAGES[page], parameters_of(query))
    settings = PAGES[page].effective(link.chosen)
    table = (
        receive(link.data)[0]
        if link.data.fingerprint
        else table_of(sample_file(settings), settings)
    )
    settings, misfits = resolve_settings(table, settings)
    assert not link.problems
    assert not misfits
    return PAGES[page].study("data.csv", table, settings)


@given(
    page=st.sampled_from(list(PAGES)),
    seed=st.integers(0, 10**6),
    names=st.lists(st.text(min_size=1), min_size=1, max_size=4, unique=True),
)
def test_every_setting_survives_a_link(page, seed, names):
    chosen = random_settings(page, np.random.default_rng(seed)) | {
        "target": names[0],
        "features": tuple(names),
    }
    settings = Settings(chosen)
    link = read_link(
        PAGES[page], parameters_of(query_of(write_link(PAGES[page], settings, DataReference())))
    )
    assert not link.problems
    assert link.chosen == {each.key: settings[each] for each in PAGES[page].settings}


@pytest.mark.parametrize(
    "bad",
    [
        "max_depth=99",
        "max_depth=2.5",
        "gamma=nan",
        "n_estimators=1e9",
        "tab=nowhere",
        "colour=red",
        "seed=1&seed=2",
        "z=abc",
        "v=7",
    ],
)
def test_a_bad_parameter_is_named_and_the_rest_applies(bad):
    link = read_link(PAGES["boosting"], parameters_of(f"{bad}&reg_lambda=3"))
    assert link.chosen == {"reg_lambda": 3.0}
    assert bad.partition("=")[0] in str(link.problems[0])


def test_names_that_the_data_lacks_are_set_aside():
    settings = Settings({"target": "Survived", "features": ("Age", "Height"), "positive": "Maybe"})
    fitted, misfits = resolve_settings(
        table_of(File("a", csv_of(passengers())), settings), settings
    )
    assert [value for _, value in misfits] == ["Height", "Maybe"]
    assert fitted.values["features"] == ("Age",)


def test_many_features_still_fit_in_a_link():
    names = tuple(f"expression of gene {i}" for i in range(1000))
    link = write_link(PAGES["compare"], Settings({"features": names}), DataReference())
    assert len(query_of(link)) < LONGEST_LINK
    assert read_link(PAGES["compare"], link).chosen["features"] == names


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "way"), [(150, "rows"), (5000, "store")])
def test_included_data_gives_the_same_view_from_only_the_columns_in_use(rows, way, store_folder):
    original = study(
        "boosting",
        csv_of(passengers(rows), "cp949", delimiter=";"),
        features=("Age", "Port"),
        blanks="drop",
        categorical=("PassengerId",),
        tab="tree",
        node=1,
    )
    included = include(original, DataReference("abc"))
    link = write_link(original.page, link_settings(original), included.reference)
    assert way in link
    assert store_folder.exists() == (way == "store")
    assert len(query_of(link)) < LONGEST_LINK
    copy = opened("boosting", query_of(link))
    assert list(copy.table.columns) == ["Age", "Port", "Survived"]
    assert words(view(copy)) == words(view(original))


def test_consent_does_not_stretch_to_more_columns():
    content = csv_of(awkward_names())
    included = include(study("logistic", content, features=("$a$", "%{y}")), DataReference())
    fewer, more = study("logistic", content, features=("$a$",)), study("logistic", content)
    assert included.reference_for(fewer.table, fewer.columns_in_use, fewer.data.feature_names)
    assert not included.reference_for(more.table, more.columns_in_use, more.data.feature_names)


def packed(*lines):
    return to_text(zlib.compress("\n".join(map(json.dumps, lines)).encode()))


HEAD, COLUMN = {"format": 1, "lenient": True}, {"name": "a", "mark": "point", "cells": ["1", "2"]}
SECOND = HEAD | {"format": 2, "beyond_chance": False}
OTHER = COLUMN | {"name": "b"}


@pytest.mark.parametrize(
    ("reference", "cause"),
    [
        (DataReference(inline=packed(HEAD, COLUMN, OTHER)[:-9]), "damaged"),
        (DataReference(inline="한글"), "damaged"),
        (DataReference(inline=packed(HEAD, COLUMN, OTHER | {"cells": ["1"]})), "damaged"),
        (DataReference(inline=packed(HEAD, COLUMN, OTHER | {"cells": [1, None]})), "damaged"),
        (DataReference(inline=packed([], 3)), "damaged"),
        (
            DataReference(inline=packed(HEAD, COLUMN, OTHER | {"cells": ["1", "2" * 3_000_000]})),
            "damaged",
        ),
        (DataReference(inline=packed(HEAD | {"format": FORMAT + 1})), "newer version"),
        (DataReference(inline=packed(HEAD | {"format": 2}, COLUMN, OTHER)), "damaged"),
        (DataReference(inline=packed(SECOND | {"repeats": [2]}, COLUMN, OTHER)), "damaged"),
        (DataReference(stored="0" * 32), "no longer in the store"),
    ],
    ids=range(10),
)
def test_missing_data_says_why(reference, cause):
    assert receive(DataReference(inline=packed(HEAD, COLUMN, OTHER)))[0].rows == 2
    with pytest.raises(DataError, match=cause):
        receive(reference)


def with_the_first_releases_fills(shown):
    """The fixtures' linear models were fitted to medians and commonest levels."""
    data, values = shown.data, shown.data.values.copy()
    for feature, column in zip(data.features, values.T, strict=True):
        known = column[data.train][~np.isnan(column[data.train])]
        usual = np.bincount(known.astype(int)).argmax() if feature.levels else np.median(known)
        column[np.isnan(column)] = usual
    return replace(shown, data=replace(data, key=f"{data.key} filled", values=values))


@pytest.mark.slow
@pytest.mark.parametrize(
    "kept",
    json.loads((FIXTURES / "links-1.json").read_text(encoding="utf-8")),
    ids=lambda kept: kept["name"],
)
def test_first_version_links_open_as_they_did(kept, store_folder):
    """These fixtures are never remade: a later format gets files of its own."""
    shutil.copytree(FIXTURES / "store-1", store_folder)
    shown = opened(kept["page"], kept["query"])
    assert len(shown.data.y) == kept["rows"]
    then = shown if kept["page"] == "boosting" else with_the_first_releases_fills(shown)
    losses = [scores(then.data, model, 0.5)["training"].log_loss for model in models(then)]
    assert losses == pytest.approx(kept["training_losses"], abs=1e-6)
    assert view(shown)


@pytest.mark.parametrize(
    ("query", "amount"),
    [
        ("", "1,000"),
        ("&per=unit", "1"),
        ("&per=round", "1,000"),
        ("&units=body+mass+(g)%3D500", "500"),
    ],
)
def test_a_link_gives_odds_ratios_in_the_units_that_it_names(query, amount):
    shown = opened("logistic", f"data=penguins&tab=coefficients{query}")
    assert f"body mass (g), per {amount} |" in words(view(shown))
