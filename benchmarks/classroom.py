"""Thirty visitors moving sliders on one server, and the server's memory over 500 more moves.

They speak Streamlit's own protocol, since thirty browsers would measure the browsers. Each has data
of its own size, and every answer has to name that size and the value just sent.
"""

import asyncio
import random
import time
from urllib.parse import parse_qs

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.measuring import megabytes
from tests.browser.driving import app_server

VISITORS, SECONDS, PAUSE = 30, 120, (2, 6)
SLIDERS = {
    "logistic": "lam",
    "multiclass": "lam",
    "regularization": "l1_ratio",
    "boosting": "reg_lambda",
}
OPENING = {
    "logistic": "data=line",
    "multiclass": "data=blobs",
    "regularization": "data=moons&degree=3",
    "boosting": "data=moons",
}


class Student:
    def __init__(self, socket, number):
        self.socket, self.page = socket, list(SLIDERS)[number % len(SLIDERS)]
        self.rows, self.random = 200 + 20 * number, random.Random(number)
        self.query = f"{OPENING[self.page]}&size={self.rows}"
        self.slider = None

    async def move(self):
        """The seconds until the run has finished. The first call only opens the page."""
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        value = None
        if slider := self.slider:
            state = request.rerun_script.widget_states.widgets.add(id=slider.id)
            if slider.options:
                state.string_array_value.data.append(
                    value := self.random.choice(slider.options[1:])
                )
            else:
                value = round(self.random.uniform(max(slider.min, 0.01), slider.max), 3)
                state.double_array_value.data.append(value)
        start = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        text, charts = await self._answer()
        seconds = time.perf_counter() - start
        assert charts
        assert f"{self.rows * 3 // 4} training and {self.rows // 4} test rows" in text
        assert value is None or float(parse_qs(self.query)[SLIDERS[self.page]][0]) == float(value)
        return seconds

    async def _answer(self):
        text, charts = "", 0
        while not (message := ForwardMsg.FromString(await self.socket.recv())).HasField(
            "script_finished"
        ):
            element = message.delta.new_element
            assert not element.HasField("exception")
            assert element.alert.format != element.alert.ERROR
            text += element.html.body
            charts += element.HasField("bidi_component")
            if element.slider.id.endswith(f"-{SLIDERS[self.page]}"):
                self.slider = element.slider
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
        return text, charts


async def attend(address, number, keep_going, pause):
    async with connect(
        address.replace("http", "ws") + "/_stcore/stream",
        subprotocols=["streamlit"],
        max_size=None,
        proxy=None,
    ) as socket:
        student, times = Student(socket, number), []
        await asyncio.sleep(student.random.uniform(0, pause[1]))
        await student.move()
        while keep_going(times):
            await asyncio.sleep(student.random.uniform(*pause))
            times.append(await student.move())
        return times


async def together(address, numbers, keep_going, pause):
    return np.concatenate(
        await asyncio.gather(*(attend(address, n, keep_going, pause) for n in numbers))
    )


def main():
    with app_server() as (address, server):
        asyncio.run(together(address, range(4), lambda times: len(times) < 2, (1, 2)))
        end = time.monotonic() + SECONDS
        times = asyncio.run(
            together(address, range(VISITORS), lambda _: time.monotonic() < end, PAUSE)
        )
        median, slow = 1e3 * np.quantile(times, [0.5, 0.95])
        print(
            f"{len(times)} moves with no error: median {median:.0f} ms, 95th percentile {slow:.0f}"
            f" ms, {megabytes(server):.0f} MB"
        )
        memory = []

        def sampling(times):
            if len(times) % 100 == 0 and (not memory or len(times) > memory[-1][0]):
                memory.append((len(times), megabytes(server)))
            return len(times) < 500

        asyncio.run(together(address, range(32, 36), sampling, (0, 0)))
        print(
            "Four visitors, after so many moves each:",
            ", ".join(f"{moves}: {size:.0f} MB" for moves, size in memory),
        )


if __name__ == "__main__":
    main()
