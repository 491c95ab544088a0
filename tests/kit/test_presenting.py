from logitlab.kit.blocks import Words, charts_in
from logitlab.visit.scene import parts_of, presented_parts_of
from tests.helpers import words
from tests.visit.browsing import Tab


def presented(page, query=""):
    return presented_parts_of(Tab(page, query).scene)


def test_folded_formulas_come_out_and_prose_stays_in():
    rest = presented("logistic")["rest"]
    assert [block.tone for block in rest] == ["formula"] * 3
    assert words(rest[-1:]).startswith("Boundary: ")
    assert "z = θᵀx = " in words(rest)


def test_a_tree_keeps_the_table_with_the_arithmetic_and_only_its_own_picture():
    parts = presented("boosting", "data=dosage&tab=tree")
    (table,) = parts["rest"]
    assert "Similarity | (Σr)² / (cover + λ)" in words([table])
    assert len(charts_in(parts["picture"])) == 1


def test_one_of_two_models_tables_says_whose_it_is():
    heading, _ = presented("multiclass", "tab=evaluation")["rest"]
    assert str(heading.text) == "Softmax"


def test_a_warning_is_never_hidden():
    scene = Tab("logistic", "data=iris&positive=setosa&lam=0").scene
    warning = parts_of(scene)["rest"][0]
    assert isinstance(warning, Words)
    assert warning.tone == "warning"
    assert warning in presented_parts_of(scene)["rest"]
