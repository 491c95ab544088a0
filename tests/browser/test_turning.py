OVERFLOW = "main => main.scrollHeight - main.clientHeight"


def test_quick_presses_all_count_and_back_retraces_them(visitor):
    page = visitor.page
    page.set_viewport_size({"width": 1280, "height": 720})
    visitor.open("learn?lesson=logistic&stop=3&threshold=0.2&present=1")
    page.evaluate("window.socketDelay = 300")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    page.get_by_text("5 of 21").wait_for()
    for move, stop in ((page.go_back, 4), (page.go_forward, 5), (page.go_back, 4)):
        visitor.settle()
        move()
        page.get_by_text(f"{stop} of 21").wait_for()
    visitor.settle().page.go_back()
    page.get_by_text("h ≥ 0.2").wait_for()


def test_the_longest_solution_fits_a_projector(visitor):
    visitor.page.set_viewport_size({"width": 1280, "height": 720})
    visitor.open("exercises?exercise=boosting&present=1").press("Check").press("Show the solution")
    assert "Similarity of “yes”" in visitor.text
    assert visitor.page.get_by_test_id("stMain").evaluate(OVERFLOW) <= 1
