from urllib.parse import urljoin

import pytest

from logitlab.app.server.routes import goal_of


@pytest.mark.parametrize(
    ("path", "goal"),
    [
        ("learn/boosting", "learn?lesson=boosting"),
        ("learn/boosting/3/?lang=ko", "learn?lesson=boosting&stop=3&lang=ko"),
        ("learn/", "learn"),
        ("boosting/tree/more", "boosting?tab=tree"),
        ("logistic/a&lam=1", "logistic?tab=a%26lam%3D1"),
        ("nowhere/at/all", ""),
    ],
)
def test_a_path_below_a_page_leads_to_it_under_any_prefix(path, goal):
    parts, _, query = path.partition("?")
    found = goal_of(*parts.split("/", 1), query)
    assert urljoin(f"/lab/{path}", found) == f"/lab/{goal}"
