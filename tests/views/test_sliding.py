import pytest

from analysis import settings as S
from analysis.settings.kinds import Settings
from views.controls import usual
from views.sliding import typed_changes


@pytest.mark.parametrize(
    ("setting", "text", "value"),
    [(S.LAM, "0,3", 0.3), (S.LAM, "0,125", 0.125), (S.LAM, "1,5", 1.5), (S.SIZE, "1,000", 1000)],
)
def test_a_typed_comma_is_a_decimal_one_unless_it_parts_thousands(setting, text, value):
    assert typed_changes(usual(Settings(), setting), text) == {setting: value}
