PICTURE_IS_IN_SIGHT = """() => {
    const {top, bottom, right} = document.querySelector('.js-plotly-plot').getBoundingClientRect();
    return top > 0 && bottom <= innerHeight && right <= innerWidth;
}"""


def test_a_lesson_is_taken_beside_an_upload_and_leaves_it_alone(visitor, saved):
    page = visitor.open("boosting").upload(saved()).type("max_depth", "5").page

    def follow(name):
        page.get_by_role("link", name=name).click()
        return visitor.settle()

    before = visitor.link
    visitor.go("Learn")
    follow("5. The split with most gain")
    assert "gain of 1.333" in visitor.text
    follow("Next →").drag("max_depth", 0)
    page.get_by_text("that gives 1 split.").wait_for()  # before it is let go
    page.mouse.up()
    link = visitor.settle().link
    assert link == {"v": "1", "lesson": "boosting", "stop": "6", "max_depth": "1"}
    for width, height in ((390, 844), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        assert visitor.settle().page.evaluate(PICTURE_IS_IN_SIGHT)

    assert visitor.go("XGBoost").link == before
    page.go_back()
    assert visitor.settle().link == link
    follow("Open in the lab")
    assert {"data": "dosage", "walk": "growth", "max_depth": "1"}.items() <= visitor.link.items()
    assert visitor.choose("data", "people.csv").link["max_depth"] == "5"
