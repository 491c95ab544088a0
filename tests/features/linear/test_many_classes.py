import pytest

from logitlab.catalog import PAGES
from logitlab.kit.blocks import charts_in
from logitlab.kit.controls import Menu
from logitlab.kit.html.tables import tab_separated
from logitlab.kit.page import warnings_of
from logitlab.text.table import PaperTable
from tests.helpers import csv_of, passengers, study, view

SIX_CLASSES = csv_of(passengers(classes="abcdef"))


@pytest.mark.parametrize(("chosen", "charted"), [("a", "b"), ("d", "d")])
def test_the_menu_names_the_charted_class_and_the_copy_has_every_class(chosen, charted):
    shown = study("multiclass", SIX_CLASSES, shown_class=chosen, reference=("Survived=a",))
    blocks, controls = (
        view(shown, "coefficients"),
        PAGES["multiclass"].tabs["coefficients"].controls,
    )
    menu = next(e for e in controls(shown) if isinstance(e, Menu) and e.bound.key == "shown_class")
    assert (menu.bound.value, list(menu.options)) == (charted, list("bcdef"))
    (forest,) = charts_in(blocks)[0].figures
    assert forest.to_plotly().layout.title.text.startswith(f"Survived = {charted} against")
    (table,) = (each for each in blocks if isinstance(each, PaperTable))
    assert all(f"Survived = {name} against" in tab_separated(table) for name in "bcdef")


def test_a_separation_is_explained_only_where_the_fit_itself_is_shown():
    shown = study("multiclass", data="iris", lam=0.0)
    said = {tab: " ".join(map(str, warnings_of(shown, tab))) for tab in shown.page.tabs}
    assert {tab for tab in said if "would be infinite" in said[tab]} == {"surfaces", "coefficients"}
    assert {tab for tab in said if not said[tab]} == {"calculator", "descent"}
    assert said["evaluation"].endswith("See Coefficients.")
