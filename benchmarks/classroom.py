"""Thirty visitors moving sliders on one server, and the server's memory over 100 more moves.

They speak Streamlit's own protocol, since thirty browsers would measure the browsers. Each has data
of its own size, and every answer has to name that size and the value just sent.
"""

import asyncio
import json
import random
import time
from urllib.parse import parse_qs
from urllib.request import urlopen

import numpy as np
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.measuring import megabytes
from tests.browser.driving import app_server

VISITORS, SECONDS, PAUSE = 30, 120, (2, 6)
FRAMES = 4  # in one drag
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
    def __init__(self, address, socket, number):
        self.address, self.socket = address, socket
        self.page = list(SLIDERS)[number % len(SLIDERS)]
        self.rows, self.random = 200 + 20 * number, random.Random(number)
        self.query = f"{OPENING[self.page]}&size={self.rows}"
        self.slider_id, self.slider, self.page_hash = None, None, ""

    async def move(self):
        """Drags through a few values and lets go. The seconds for each frame, then the release.

        As in a browser, the frames end when the server says so. Those not drawn are NaN.
        """
        values, times = [self._value() for _ in range(FRAMES)], [np.nan] * FRAMES
        for place, value in enumerate(values):
            start = time.perf_counter()
            frame = await asyncio.to_thread(self._frame, value)
            if frame["parts"]:
                times[place] = time.perf_counter() - start
            if frame["slow"]:
                break
        times.append(await self.run(values[-1]))
        assert float(parse_qs(self.query)[SLIDERS[self.page]][0]) == values[-1]
        return times

    def _value(self):
        if stops := self.slider.get("stops"):
            return self.random.choice(stops[1:])
        return round(self.random.uniform(0.01, self.slider["range"]["max"]), 3)

    def _frame(self, value):
        body = json.dumps(
            {"token": self.slider["token"], "key": self.slider["key"], "value": value}
        )
        with urlopen(f"{self.address}/{self.slider['route']}", body.encode()) as answer:
            frame = json.load(answer)
        assert frame["slow"] or "data-charts" in frame["parts"]["picture"]
        return frame

    async def run(self, value=None):
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        request.rerun_script.page_script_hash = self.page_hash
        if value is not None:
            state = request.rerun_script.widget_states.widgets.add(
                id=_make_trigger_id(self.slider_id, "events")
            )
            state.json_trigger_value = json.dumps(
                [{"event": "move", "value": {"value": value, "stamp": 1}}]
            )
        start = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        text = await self._answer()
        assert "data-charts" in text
        assert f"{self.rows * 3 // 4} training and {self.rows // 4} test rows" in text
        return time.perf_counter() - start

    async def _answer(self):
        text = ""
        while not (message := ForwardMsg.FromString(await self.socket.recv())).HasField(
            "script_finished"
        ):
            element = message.delta.new_element
            assert not element.HasField("exception")
            assert element.alert.format != element.alert.ERROR
            component = element.bidi_component
            text += element.html.body + component.json
            if component.id.endswith(f"-{SLIDERS[self.page]}"):
                self.slider_id, self.slider = component.id, json.loads(component.json)
            if message.HasField("navigation"):
                self.page_hash = message.navigation.page_script_hash
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
        return text


async def attend(address, number, keep_going, pause):
    async with connect(
        address.replace("http", "ws") + "/_stcore/stream",
        subprotocols=["streamlit"],
        max_size=None,
        proxy=None,
    ) as socket:
        student, times = Student(address, socket, number), []
        await asyncio.sleep(student.random.uniform(0, pause[1]))
        await student.run()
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
        moves = asyncio.run(
            together(address, range(VISITORS), lambda _: time.monotonic() < end, PAUSE)
        )
        print(f"{len(moves)} drags with no error, {megabytes(server):.0f} MB")
        print(f"{np.isfinite(moves[:, :-1]).mean():.0%} of the frames were drawn")
        for name, times in (("A frame", moves[:, :-1]), ("The release", moves[:, -1])):
            median, slow = 1e3 * np.nanquantile(times, [0.5, 0.95])
            print(f"{name}: median {median:.0f} ms, 95th percentile {slow:.0f} ms")
        memory = []

        def sampling(times):
            if len(times) % 25 == 0 and (not memory or len(times) > memory[-1][0]):
                memory.append((len(times), megabytes(server)))
            return len(times) < 100

        asyncio.run(together(address, range(32, 36), sampling, (0, 0)))
        print(
            "Four visitors, after so many moves each:",
            ", ".join(f"{moves}: {size:.0f} MB" for moves, size in memory),
        )


if __name__ == "__main__":
    main()
