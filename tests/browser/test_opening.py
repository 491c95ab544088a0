from tests.features.trained.studies import model_file, rows


def test_a_model_opens_from_the_home_page_and_is_asked_for_after_a_reload(visitor, tmp_path):
    model, data = tmp_path / "churn.json", tmp_path / "churn.csv"
    model.write_bytes(model_file("dummies").content)
    rows().drop(columns="tier").to_csv(data, index=False)
    assert "churn.json, a trained model with no data" in visitor.open("").upload(model).text

    visitor.tab("Effects").upload(data)  # which brings more tabs
    assert visitor.link["tab"] == "importance"
    assert "η = 0.2 and λ = 3.5 were recovered" in visitor.tab("The trees").text
    charts = visitor.charts

    visitor.page.reload()
    visitor.page.get_by_text("made the app forget “churn.json”").wait_for()
    assert visitor.upload(model, uploader=1).upload(data).charts == charts
    visitor.unfold("Model: churn.json").press("Close the model")
    assert visitor.slider("max_depth").is_visible()
