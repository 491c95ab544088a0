import pytest

from logitlab.sharing.qr import MOST_BYTES, qr_code_of


def said(url):
    return " ".join(map(str, qr_code_of(url).cautions))


@pytest.mark.parametrize(
    "host", ["localhost:8501", "127.0.0.1", "[::1]:80", "0.0.0.0", "a.localhost"]
)
def test_a_link_to_this_machine_is_said_to_reach_no_phone(host):
    assert "no phone can open it" in said(f"http://{host}/learn")


@pytest.mark.parametrize("host", ["192.168.0.7:8501", "lab.example", "localhost.example"])
def test_any_other_short_link_needs_no_word(host):
    assert not said(url := f"http://{host}/learn?lesson=boosting&stop=3")
    assert qr_code_of(url).picture.startswith("data:image/svg+xml")


@pytest.mark.slow
def test_a_long_link_is_dense_and_then_too_long():
    longest = "https://lab.example/?rows=".ljust(MOST_BYTES, "a")
    assert qr_code_of(longest).picture
    assert "only from nearby" in said(longest)
    assert not qr_code_of(longest + "a").picture
    assert "has 2,954 characters, and a QR code holds at most 2,953" in said(longest + "a")
