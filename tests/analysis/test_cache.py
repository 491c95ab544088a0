import numpy as np

from analysis import cache
from analysis.files import File


def test_results_are_bounded_in_bytes_unless_a_visit_holds_them():
    made = []

    @cache.cached
    def megabytes(name, count):
        made.append(name)
        return np.zeros(count * 125_000)

    with cache.holding(held := []):
        megabytes("held", 100)
    megabytes("first", 30)
    for name in range(10):
        megabytes(name, 30)
    made.clear()
    for name, count in ((9, 30), ("held", 100), ("first", 30)):
        megabytes(name, count)
    assert made == ["first"]
    assert held[0].size > 100e6


def test_one_changed_byte_is_another_file():
    middle = cache.cached(lambda file: file.content[500_000])
    content = bytearray(10**6)
    assert middle(File("a", bytes(content))) == 0
    content[500_000] = 7
    assert middle(File("a", bytes(content))) == 7
