from tests.helpers import passengers, workbook


def test_the_sheet_menu_is_in_sight_and_outlasts_a_bad_choice(visitor, tmp_path):
    columns = passengers(60)
    rows = [
        list(columns),
        *([str(cell) for cell in row] for row in zip(*columns.values(), strict=True)),
    ]
    (path := tmp_path / "book.xlsx").write_bytes(
        workbook(cover=[["Report"], ["by Ann"]], data=rows)
    )
    visitor.open("logistic").upload(path)
    assert visitor.page.locator(".st-key-sheet").is_visible()
    assert "one column" in visitor.choose("sheet", "cover").text
    assert "predicting “Survived”" in visitor.choose("sheet", "data").text
