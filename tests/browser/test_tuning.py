def test_a_cell_sets_the_sliders_and_the_best_one_opens_its_model(visitor):
    visitor.open("boosting?tab=tuning&folds=2&early_stopping_rounds=3").click_chart(1, 1)
    label = visitor.charts[0]["data"][0]["text"][1][1]
    assert (visitor.link["max_depth"], visitor.link["learning_rate"]) == ("2", "0.1")
    assert label.endswith(f"<br>{visitor.link['n_estimators']} rounds")
    best = visitor.page.get_by_role("button", name="Use these").inner_text().split(", ")[-1]
    assert f"Stopped after {best.strip()}, the number asked for." in visitor.press("Use these").text
