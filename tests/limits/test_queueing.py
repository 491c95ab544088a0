import time
from concurrent.futures import ThreadPoolExecutor

from logitlab.limits import queueing


def test_runs_begin_in_the_order_of_their_arrival(monkeypatch):
    monkeypatch.setattr(queueing, "LONGEST_SECONDS", 60)
    first, order = queueing.wait_for_turn(), []

    def run(number):
        turn = queueing.wait_for_turn()
        order.append(number)
        queueing.end(turn)

    with ThreadPoolExecutor(5) as pool:
        for number in range(5):
            pool.submit(run, number)
            while len(queueing.queue) < number + 2 and not order:
                time.sleep(0.001)
        order.append("first")
        queueing.end(first)
    assert (order, queueing.queue) == (["first", 0, 1, 2, 3, 4], [])


def test_a_run_that_never_ends_holds_up_nobody_for_long():
    stuck, later = queueing.wait_for_turn(), queueing.wait_for_turn()
    assert queueing.queue == [stuck, later]
    for turn in (later, stuck, stuck):
        queueing.end(turn)
    assert not queueing.queue
