import re
from xml.etree import ElementTree

import pytest

from logitlab.kit.blocks import Words
from logitlab.kit.html.markup import html_of
from logitlab.kit.html.mathml import mathml
from logitlab.text.formula import added, formula, linear_sum
from logitlab.text.message import say
from logitlab.text.table import TextTable

SHAPES = {"mfrac": "[{} over {}]", "msup": "[{} up {}]", "msub": "[{} down {}]"}


def shape(element):
    parts = list(map(shape, element))
    if element.tag in SHAPES:
        assert len(parts) == 2
        return SHAPES[element.tag].format(*parts)
    return (element.text or "") + "".join(parts)


def lines_of(written):
    return list(map(shape, ElementTree.fromstring(f"<p>{mathml(written)}</p>")))


@pytest.mark.parametrize(
    ("template", "lines"),
    [
        ("h = 1 / (1 + e^(−z))", ["h", "=[1 over 1+[e up −z]]"]),
        ("(Σr)² / (c + λ)", ["[[(Σr) up 2] over c+λ]"]),
        ("1 / m Σ (h − y)·xⱼ", ["[1 over m]Σ(h−y)·[x down j]"]),
        ("2·TP / (2·TP + FP) − 1", ["[2·TP over 2·TP+FP]", "−1"]),
        ("exp(zₖ) / (Σⱼ exp(zⱼ))", ["[exp([z down k]) over [Σ down j]exp([z down j])]"]),
        ("(1 + 1 / 2) / θᵀx", ["[1+[1 over 2] over [θ up T]x]"]),
    ],
)
def test_typed_arithmetic_gets_its_shape(template, lines):
    assert lines_of(formula(template)) == lines


@pytest.mark.parametrize("name", ["a / b", ")", "(", "^", "²", "{x}", "<b>&", "a-b", "+"])
def test_a_users_name_is_never_notation(name):
    assert lines_of(formula("1 / {name}", name=name)) == [f"[1 over {name}]"]


def test_a_long_sum_can_break_before_each_term():
    written = formula("z = {terms}", terms=linear_sum(-3.0, [(1.0, "x"), (-0.25, "Sex=male")]))
    assert str(written) == "z = −3 + 1·x − 0.25·(Sex=male)"
    assert lines_of(written) == ["z", "=−3", "+1·x", "−0.25·(Sex=male)"]
    assert str(added(["−0.5", "0.5", "−1"])) == "−0.5 + 0.5 − 1"


def test_a_formula_is_typeset_in_a_sentence_and_in_a_cell():
    half = formula("1 / 2")
    for block in (Words(say("a < {b}", b=half)), TextTable(["a < "], [[half]])):
        assert re.search("a &lt; .*<mfrac><mn>1</mn><mn>2</mn></mfrac>", html_of([block]))
