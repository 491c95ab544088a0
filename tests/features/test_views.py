import re
from dataclasses import replace

import numpy as np
import pytest

from logitlab.catalog import MODEL_PAGES, PAGES
from logitlab.errors import DataError
from logitlab.features.boosting.training import trees_of
from logitlab.features.evaluation.scores import scores
from logitlab.features.evaluation.settings import EVALUATION
from logitlab.features.lessons.page import EXAMPLES
from logitlab.features.regularization.path import marked_path
from logitlab.kit.blocks import Beside, Charts, Words, charts_in
from logitlab.kit.html.markup import chart_json, html_of
from logitlab.kit.page import warnings_of
from logitlab.kit.plane import MOST_POINTS
from logitlab.kit.samples import SAMPLES
from logitlab.sharing.links import parameters_of, read_link
from tests.helpers import (
    AWKWARD_DATA,
    awkward_names,
    csv_of,
    models,
    passengers,
    random_settings,
    study,
    view,
    words,
)

NO_NUMBER = re.compile(r"\b(nan|inf|None)\b")


def excuse(tab, data, chosen):
    """What this tab may say in place of a picture; None if it must draw."""
    if tab == "geometry" and data == "one feature" and not chosen["noise_columns"]:
        return "needs two predictors that vary"
    few_rows = data == "six rows" or (data == "all categories" and chosen.get("drop_repeats"))
    if tab in ("tree", "walk") and few_rows and chosen.get("subsample", 1) < 1:
        return "Sampling left this tree no rows"
    if tab in ("row", "binary") and chosen.get("row", 0) > 6:
        return "There is no row"
    if tab in ("scores", "curves") and (few_rows or 0 < chosen.get("test_fraction", 0) < 0.25):
        return "Too few rows or groups are held out"
    return None


def figures_of(blocks):
    return [figure for charts in charts_in(blocks) for figure in charts.figures]


def draws_something(figure):
    def finite(values):
        return values is not None and np.isfinite(np.array(values, dtype=float)).any()

    return any(finite(trace.get("z", trace.get("y"))) for trace in figure.data)


@pytest.mark.slow
@pytest.mark.parametrize("page", MODEL_PAGES)
@pytest.mark.parametrize("data", AWKWARD_DATA)
@pytest.mark.parametrize("seed", [1, 2])
def test_random_settings_on_awkward_data(page, data, seed):
    """tests/app/test_pages.py makes a third draw, through the app."""
    rng = np.random.default_rng([seed, list(AWKWARD_DATA).index(data), len(page)])
    chosen = random_settings(page, rng)
    chosen["noise_columns"] = min(chosen.get("noise_columns", 0), 3)
    for tab in PAGES[page].tabs:
        try:
            blocks = view(study(page, AWKWARD_DATA[data], **chosen), tab)
        except DataError as error:
            allowed = excuse(tab, data, chosen)
            if not allowed or allowed not in str(error):
                raise
            continue
        assert not NO_NUMBER.search(words(blocks)), (tab, chosen)
        nothing_to_draw = "No tree has|The trees split only|Ridge sets no coefficient"
        assert figures_of(blocks) or re.match(nothing_to_draw, words(blocks))
        assert all(map(draws_something, figures_of(blocks))), (tab, chosen)


@pytest.mark.slow
@pytest.mark.parametrize("page", MODEL_PAGES)
@pytest.mark.parametrize(
    "chosen",
    [
        {"data": "penguins", "x": "island"},
        {"data": "line", "view": "3d"},
        {"data": "dosage", "walk": "update"},
    ],
    ids=str,
)
def test_every_figure_is_valid_plotly_with_named_axes(page, chosen):
    shown = study(page, **chosen)
    for tab in PAGES[page].tabs.keys() - (
        {"geometry", "scores", "curves"} if chosen["data"] == "dosage" else set()
    ):
        for figure in figures_of(view(shown, tab)):
            layout = figure.to_plotly().layout
            assert all(
                axis.title.text or axis.visible is False for axis in (layout.xaxis, layout.yaxis)
            )


@pytest.mark.parametrize("page", MODEL_PAGES)
def test_each_page_opens_without_a_warning(page):
    assert not warnings_of(study(page))


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_sample_can_be_learnt(sample):
    shown = study("boosting", data=sample)
    found = scores(shown.data, trees_of(shown), 0.5)
    assert found["training"].accuracy.value > 0.8
    assert not warnings_of(study("compare", data=sample))


@pytest.mark.slow
@pytest.mark.parametrize("page", MODEL_PAGES)
def test_users_text_never_becomes_markup(page):
    shown = study(page, csv_of(awkward_names()), target="**결과**", x="<b>x</b>", y="%{y}")
    for tab in PAGES[page].tabs:
        for block in view(shown, tab):
            if isinstance(block, Charts):
                text = chart_json(block).encode().decode("unicode_escape")
            elif isinstance(block, Beside):
                text = html_of([block]).replace("\\u003c", "<").replace("\\u003e", ">")
            else:
                text = html_of(getattr(block, "blocks", [block]))
            assert not re.search(r"<b>x<|<u>|<i>p", text), tab


def small_print_in_sight(blocks):
    for block in blocks:
        if isinstance(block, Beside):
            yield from small_print_in_sight([each for column in block.columns for each in column])
        elif isinstance(block, Words) and block.tone in ("small", "hint") and block.text:
            yield str(block.text)


@pytest.mark.slow
@pytest.mark.parametrize("page", MODEL_PAGES)
@pytest.mark.parametrize("classes", [None, "ab", "abc"], ids=["sample", "two", "three"])
def test_a_tab_has_at_most_one_line_of_small_print(page, classes):
    shown = study(page, classes and csv_of(passengers(120, classes)), n_estimators=3)
    too_much = {}
    for name, tab in PAGES[page].tabs.items():
        switch = EVALUATION if EVALUATION in tab.settings else tab.part
        for part in switch.options if switch else [None]:
            settings = shown.settings.changed({switch: part} if switch else {})
            lines = list(small_print_in_sight(view(replace(shown, settings=settings), name)))
            if len(lines) > 1 or len("".join(lines)) > 150:
                too_much[name, part] = lines
    assert not too_much


def test_points_are_a_bounded_sample_and_the_page_says_so():
    shown = study("logistic", csv_of(passengers(3000)))
    assert MOST_POINTS - 5 < len(shown.plane.rows) <= MOST_POINTS
    assert "A stratified sample" in words(view(shown))


@pytest.mark.slow
def test_fifty_classes_are_usable():
    content = csv_of(passengers(1000, [f"class {k}" for k in range(50)]))
    shown = study("multiclass", content, target="Survived", lam=0.01, iterations=10)
    assert all(len(figures_of(view(shown, tab))) <= 10 for tab in PAGES["multiclass"].tabs)
    points = [
        t.marker
        for t in figures_of(view(shown))[0].to_plotly().data
        if (t.name or "").startswith("class ")
    ]
    assert len({(marker.color, min(marker.symbol) % 100) for marker in points}) == 50


def opened(name, **changes):
    example = next(each for each in EXAMPLES if each.name == name)
    link = read_link(PAGES[example.page], parameters_of(example.query))
    assert not link.problems
    return study(example.page, **link.chosen | changes)


@pytest.mark.parametrize(
    ("name", "changes", "claim"),
    [
        ("boundary", {}, "Boundary: 1·x₁ + 1·x₂ = 3."),
        ("diverging", {}, "Diverged"),
        ("diverging", {"standardise": True}, "Converged"),
        ("odds", {}, "a rise of 9.83 percentage points"),
        ("odds", {"start": 0.9}, "a rise of 5.24 percentage points"),
        ("noise", {}, "It keeps no noise column"),
        ("noise", {"marker": 1e-4}, "It keeps every noise column"),
        ("dosage", {"walk": "gain"}, "“dosage < 15”, with a gain of 1.333."),
        ("spared", {}, "dosage < 5 | 2.667 | 0.6667 | kept"),
        ("spared", {}, "a split further down stays: “dosage < 15”"),
        ("spared", {"gamma": 3.0}, "removes every split of this tree"),
    ],
)
def test_each_example_shows_what_its_sentence_claims(name, changes, claim):
    assert claim in words(view(opened(name, **changes)))


def test_in_its_example_one_vs_rest_misses_more_flowers():
    shown = opened("disagreement")
    softmax, one_vs_rest = (scores(shown.data, model, 0.5) for model in models(shown))
    assert all(
        one_vs_rest[part].accuracy.value < softmax[part].accuracy.value for part in shown.data.parts
    )
    assert "they disagree" in chart_json(view(shown)[1])


def test_in_its_example_lasso_keeps_real_features():
    path, marker = marked_path(opened("noise"))
    assert path.in_use(marker).sum() >= 2
