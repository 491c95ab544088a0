"""A chart whose numbers alone have changed is patched, and not drawn again by Plotly."""

from contextlib import contextmanager

import pytest

DRAWN = """() => [...document.querySelectorAll('image, .trace :is(path, text)')]
    .map(it => ['d', 'transform', 'y', 'data-unformatted'].map(name => it.getAttribute(name))
        + it.href?.baseVal + it.style.stroke + it.style.fill)
    .sort()"""
COUNT_REDRAWS = """() => {
    const react = window.react ??= Plotly.react;
    window.redraws = 0;
    Plotly.react = (...given) => (redraws++, react(...given));
}"""
# The event is the one after which a change of theme loads the figures again.
DRAW_AFRESH = """() => document.querySelectorAll('.lab-charts').forEach(host => {
    host.querySelectorAll('.js-plotly-plot').forEach(plot => Plotly.purge(plot));
    host.charts.panels.replaceChildren();
    host.dispatchEvent(new Event('transitionend'));
})"""


@contextmanager
def patching(visitor):
    """Asserts that the block patches the charts into what Plotly would draw from nothing."""
    page = visitor.page
    before = page.evaluate(DRAWN)
    page.evaluate(COUNT_REDRAWS)
    yield
    patched = page.evaluate(DRAWN)
    assert page.evaluate("redraws") == 0
    page.evaluate(DRAW_AFRESH)
    assert before != patched == visitor.settle().page.evaluate(DRAWN)


@pytest.mark.parametrize(("page", "steps"), [("boosting", -1), ("compare", 1)])
def test_the_depth_patches_the_regions(visitor, page, steps):
    with patching(visitor.open(page)):
        visitor.nudge("max_depth", steps)


def test_the_penalty_patches_the_boundary_in_place_and_keeps_its_zoom(visitor):
    with patching(visitor.open("logistic")):
        visitor.nudge("lam", 25)
    plot = visitor.page.locator(".js-plotly-plot")
    plot.hover()
    plot.get_by_role("button", name="Zoom in").click()
    zoomed = plot.evaluate("plot => (plot.marked = true, plot._fullLayout.xaxis.range)")
    before = visitor.charts
    assert zoomed != before[0]["layout"]["xaxis"]["range"]
    assert visitor.nudge("lam", 5).charts != before
    assert plot.evaluate("plot => [plot.marked, plot._fullLayout.xaxis.range]") == [True, zoomed]


def test_a_click_on_patched_regions_chooses_a_place(visitor):
    visitor.open("multiclass").nudge("lam").click_chart(-3.5, 1.9)
    assert "A typical row (medians and most common categories), changed to x₁ = −3." in visitor.text
    with patching(visitor):
        visitor.nudge("lam", 2)


def test_the_paths_and_their_marker_are_patched_and_a_click_chooses_a_lambda(visitor):
    visitor.open("regularization?l1_ratio=0.95")
    for key, steps in (("l1_ratio", -1), ("marker", 3)):
        with patching(visitor):
            visitor.nudge(key, steps)
    assert float(visitor.click_chart(0.1, 0).link["marker"]) == pytest.approx(0.1, rel=0.1)
