import pytest

from hdarepro.storage import inert


@pytest.mark.parametrize(
    "label", ["-1", "+1", "+", "-", "+++", "+/-", "-ve", "-1e-3", "-80°C", "+5 mg", "=", "a=b", -1]
)
def test_what_computes_nothing_keeps_its_spelling(label):
    assert inert(label) == label


@pytest.mark.parametrize(
    "text",
    ["=A1", "=x", "@SUM(1)", "-2+3", "+1-1", "-A1", "+ cd4", "-x|y!z", "+f(1)", "\t=1", "-1e-3+1"],
)
def test_a_formula_gets_an_apostrophe(text):
    assert inert(text) == f"'{text}"
