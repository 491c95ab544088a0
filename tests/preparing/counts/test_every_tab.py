"""Every tab of every model page shows a counted table as it shows its cases written out."""

import re

import numpy as np
import pytest

from logitlab.catalog import MODEL_PAGES
from logitlab.export.summary import summary_of
from logitlab.features.boosting.settings import WALK
from logitlab.features.setup.notes_view import study_summary
from logitlab.kit.blocks import Beside, Folded, charts_in
from logitlab.kit.page import warnings_of
from logitlab.preparing import splitting
from logitlab.text.table import TextTable
from tests.helpers import study, view, words
from tests.preparing.counts.tables import PAIRS

QUICK = {"n_estimators": 3, "max_depth": 2, "iterations": 15, "folds": 2, "outlier": 1.0, "row": 0}
PLAIN = {"test_fraction": 0.0, **QUICK}
ADJUSTED = PLAIN | {"balance": True, "lam": 0.02, "mix": 0.5, "degree": 2, "tree_method": "hist"}
SCENES = [
    *(
        (page, "three classes" if page == "multiclass" else "two classes", PLAIN)
        for page in MODEL_PAGES
    ),
    ("logistic", "trials", ADJUSTED),
    ("boosting", "trials", ADJUSTED),
    ("logistic", "separated", PLAIN),
    ("multiclass", "three separated", PLAIN),
]
# Where single rows are listed, those of a counted table are fewer, and carry a weight w.
OF_SINGLE_ROWS = re.compile(
    r" ?A larger point stands for more rows\.| ?A stratified sample of [^.]*\."
    r"|(?<=Σ )w·|(?<=r = )w·|[()]|w is the (row.s count|weight of)[^.]*\. ?"
    r"|(?<=Likelihood L \|).*\||(?<=Log-likelihood \| log L).*\|"
    r"|\nThe table shows the first \d+ rows; the CSV has all\."
)
FIGURE = re.compile(r"[−-]?\d[\d,]*\.?\d*(?:e[−+-]?\d+)?")


@pytest.fixture(autouse=True)
def folds_dealt_in_turn(monkeypatch):
    """So that both tables have the same cases in each fold."""

    def of_rows(y, folds, seed):
        return np.arange(len(y)) % folds

    def of_cases(y, counts, folds, seed):
        rows = np.arange(len(y)).repeat(counts)
        return [np.bincount(rows[k::folds], minlength=len(y)) for k in range(folds)]

    monkeypatch.setattr(splitting, "_dealt_units", of_rows)
    monkeypatch.setattr(splitting, "_dealt_cases", of_cases)


def both(page, name, chosen):
    """The cases that are written out are independent, though they look like copies."""
    table, counting, cases = PAIRS[name]
    counted = study(page, table, **chosen, **counting)
    return counted, study(page, cases, **chosen, target=counted.data.target, group="none")


def without_row_tables(blocks):
    for block in blocks:
        if isinstance(block, Folded):
            yield from without_row_tables(block.blocks)
        elif isinstance(block, Beside):
            yield from without_row_tables([each for column in block.columns for each in column])
        elif not isinstance(block, TextTable) or str(block.header[0]) != "Row":
            yield block


def assert_same_text(ours, theirs):
    ours, theirs = (re.sub(r"\n\s*", "\n", OF_SINGLE_ROWS.sub("", text)) for text in (ours, theirs))
    assert FIGURE.sub("#", ours).splitlines() == FIGURE.sub("#", theirs).splitlines()
    for line, other in zip(ours.splitlines(), theirs.splitlines(), strict=True):
        assert figures_in(line) == pytest.approx(figures_in(other), rel=1e-5, abs=1e-6), line


def figures_in(text):
    return [float(each.replace("−", "-").replace(",", "")) for each in FIGURE.findall(text)]


def drawn(blocks):
    """What the charts draw, apart from single rows."""
    for figure in (figure for charts in charts_in(blocks) for figure in charts.figures):
        traces = figure.data
        if any("Row %{customdata}<" in each.get("hovertemplate", "") for each in traces):
            continue  # the residuals, row by row
        for trace in traces:
            if (
                "Row " not in trace.get("hovertemplate", "")
                and trace.get("name") != "misclassified"
            ):
                yield from (
                    (f"{trace.get('name')} {key}", as_array(trace[key]))
                    for key in ("x", "y", "z", "text")
                    if key in trace
                )


def as_array(values):
    return np.ravel(values)


def assert_same_view(counted, written_out, tab):
    ours, theirs = view(counted, tab), view(written_out, tab)
    assert_same_text(*(words(list(without_row_tables(each))) for each in (ours, theirs)))
    assert_same_text(
        *(str(list(map(str, warnings_of(each, tab)))) for each in (counted, written_out))
    )
    for (name, mine), (_, other) in zip(drawn(ours), drawn(theirs), strict=True):
        if mine.dtype.kind in "fiu":
            np.testing.assert_allclose(mine, other, rtol=1e-4, atol=1e-4, err_msg=name)
        else:
            assert mine.tolist() == other.tolist(), name


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "name", "chosen", "tab"),
    [
        pytest.param(page, name, chosen, tab, id=f"{page}-{name}-{tab}")
        for page, name, chosen in SCENES
        for tab in MODEL_PAGES[page].tabs
    ],
)
def test_a_tab_shows_the_cases(page, name, chosen, tab):
    assert_same_view(*both(page, name, chosen), tab)


@pytest.mark.parametrize("step", WALK.options)
def test_each_step_of_the_walk_shows_the_cases(step):
    assert_same_view(*both("boosting", "three classes", PLAIN | {"walk": step, "round": 2}), "walk")


@pytest.mark.parametrize("part", ["classes", "reading", "logit"])
def test_each_part_of_the_sigmoid_shows_the_cases(part):
    chosen = PLAIN | {"sigmoid_part": part}
    ours, theirs = (view(each, "sigmoid") for each in both("logistic", "two classes", chosen))
    assert_same_text(words(ours), words(theirs))


@pytest.mark.parametrize("evaluation", ["gains", "value"])
@pytest.mark.parametrize(
    ("page", "name", "tab"),
    [("logistic", "two classes", "evaluation"), ("compare", "trials", "scores")],
)
def test_gains_and_value_show_the_cases(page, name, tab, evaluation):
    chosen = PLAIN | {"evaluation": evaluation, "worth_tp": 3.0, "capacity": 45}
    assert_same_view(*both(page, name, chosen), tab)


@pytest.mark.slow
@pytest.mark.parametrize("name", PAIRS)
def test_the_summaries_count_the_cases(name):
    counted, written_out = both("compare", name, PLAIN)
    assert_same_text(str(study_summary(counted)), str(study_summary(written_out)))
    keys = (
        "rows_used",
        "rows_tested",
        "classes",
        "estimator",
        "separation",
        "coefficients",
        "scores",
        "decisions",
    )
    assert_same_text(
        *(str([summary_of(each)[key] for key in keys]) for each in (counted, written_out))
    )
