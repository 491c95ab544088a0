"""A visitor who speaks Streamlit's own protocol: a hundred browsers would measure the browsers."""

import json
import time
from contextlib import asynccontextmanager
from urllib.parse import parse_qs

import aiohttp
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class Client:
    def __init__(self, http, socket, target):
        self.http, self.socket = http, socket
        self.page, _, self.query = target.partition("?")
        self.page_hash, self.sliders, self.alerts, self.known = "", {}, [], {}

    async def run(self, key=None, value=None):
        """The seconds until the page is answered, which must hold a chart and the new value."""
        request = BackMsg()
        asked = request.rerun_script
        asked.page_name, asked.query_string = self.page, self.query
        asked.page_script_hash = self.page_hash
        asked.cached_message_hashes.extend(self.known)
        if key:
            state = asked.widget_states.widgets.add(
                id=_make_trigger_id(self.sliders[key]["id"], "events")
            )
            state.json_trigger_value = json.dumps(
                [{"event": "move", "value": {"value": value, "stamp": 1}}]
            )
        start = time.perf_counter()
        await self.socket.send_bytes(request.SerializeToString())
        assert "data-charts" in await self._answer(), self.alerts
        seconds = time.perf_counter() - start
        assert not key or float(parse_qs(self.query)[key][0]) == value
        return seconds

    async def frame(self, key, value, *, last=False):
        slider = self.sliders[key]
        asked = {"token": slider["token"], "key": slider["key"], "value": value, "last": last}
        async with self.http.post(f"/{slider['route']}", json=asked) as answer:
            frame = await answer.json()
        assert frame.get("wait") or "data-charts" in frame["parts"]["picture"]
        return frame

    def some_value(self, key, random):
        if stops := self.sliders[key].get("stops"):
            return random.choice(stops)
        span = self.sliders[key]["range"]
        steps = round((span["max"] - span["min"]) / span["step"])
        return round(span["min"] + random.randint(0, steps) * span["step"], 6)

    async def _answer(self):
        text = ""
        while True:
            message = ForwardMsg.FromString(await self.socket.receive_bytes())
            if message.HasField("script_finished"):
                return text
            if message.metadata.cacheable and not message.ref_hash:
                self.known[message.hash] = message
            message = self.known[message.ref_hash] if message.ref_hash else message
            element, component = message.delta.new_element, message.delta.new_element.bidi_component
            assert not element.HasField("exception")
            if element.HasField("alert"):
                self.alerts.append(element.alert.body)
            text += component.json
            if component.component_name == "logitlab_slider":
                key = component.id.rpartition("-")[2]
                self.sliders[key] = json.loads(component.json) | {"id": component.id}
            if message.HasField("navigation"):
                self.page_hash = message.navigation.page_script_hash
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string


@asynccontextmanager
async def visiting(address, target, files=()):
    """Yields a connected client, after fetching `files` as a browser with an empty cache would."""
    async with aiohttp.ClientSession(address, auto_decompress=False) as http:
        for path in files:
            async with http.get(path) as answer:
                answer.raise_for_status()
                async for _ in answer.content.iter_any():
                    pass
        # The server closes a connection after five idle seconds. Only a browser would ask again.
        connector = aiohttp.TCPConnector(keepalive_timeout=3)
        async with (
            aiohttp.ClientSession(address, connector=connector) as http,
            http.ws_connect("/_stcore/stream", protocols=["streamlit"], max_msg_size=0) as socket,
        ):
            yield Client(http, socket, target)
