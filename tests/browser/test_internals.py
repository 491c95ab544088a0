"""The scripts, under a Streamlit that has given up the attributes that they read."""

WITHOUT_TEST_ATTRIBUTES = """{
    const {setAttribute} = Element.prototype;
    Element.prototype.setAttribute = function (name, value) {
        if (!/^data-(test|stale)/.test(name)) setAttribute.call(this, name, value);
    };
}"""


def test_a_page_is_drawn_and_answers_without_streamlits_test_attributes(visit, address):
    visitor = visit(address)
    page = visitor.page
    page.add_init_script(WITHOUT_TEST_ATTRIBUTES)
    page.goto(f"{address}/learn?lesson=logistic&stop=5&present=1")
    page.locator(".js-plotly-plot").first.wait_for(state="attached")
    assert not page.locator("[data-testid], [data-test-script-state]").count()
    page.wait_for_function("() => sessionStorage.getItem('logitlab token')")
    page.locator(".st-key-body[data-controls]").wait_for(state="attached")
    page.keyboard.press("PageDown")
    page.wait_for_url("**stop=6**")
