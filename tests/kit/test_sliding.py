import pytest

from logitlab.features.linear.settings import LAM
from logitlab.kit import settings as S
from logitlab.kit.controls import typed_changes, usual
from logitlab.kit.setting_types import Settings


@pytest.mark.parametrize(
    ("setting", "text", "value"),
    [(LAM, "0,3", 0.3), (LAM, "0,125", 0.125), (LAM, "1,5", 1.5), (S.SIZE, "1,000", 1000)],
)
def test_a_typed_comma_is_a_decimal_one_unless_it_parts_thousands(setting, text, value):
    assert typed_changes(usual(Settings(), setting), text) == {setting: value}
