import time
from concurrent.futures import ThreadPoolExecutor

from ui import turns


def test_runs_begin_in_the_order_of_their_arrival(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_SECONDS", 60)
    first, order = turns.wait_for_turn(), []

    def run(number):
        turn = turns.wait_for_turn()
        order.append(number)
        turns.end(turn)

    with ThreadPoolExecutor(5) as pool:
        for number in range(5):
            pool.submit(run, number)
            while len(turns.queue) < number + 2 and not order:
                time.sleep(0.001)
        order.append("first")
        turns.end(first)
    assert (order, turns.queue) == (["first", 0, 1, 2, 3, 4], [])


def test_a_run_that_never_ends_holds_up_nobody_for_long():
    stuck, later = turns.wait_for_turn(), turns.wait_for_turn()
    assert turns.queue == [stuck, later]
    for turn in (later, stuck, stuck):
        turns.end(turn)
    assert not turns.queue
