"""Light clients that speak to the server as a page does, without a browser."""

import asyncio
import time
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from shelf_workshop.site import cookie_name


class Client:
    """`finished` is when the last run ended, and `pictured` when its first picture came."""

    def __init__(self, url, token="", address=None, section=""):
        self._base = f"ws://{urlsplit(url).netloc}"
        own = token.partition(".")[0].rpartition("-")[0]
        self.address = own if address is None else address
        self._query, self._section = f"seat={self.address}", section
        self._cookie = {"Cookie": f"{cookie_name(self.address)}={token}"}
        self._turn, self._typed, self._tasks = asyncio.Lock(), {}, []
        self._deltas, self.finished, self.pictured, self.runs = {}, 0.0, None, 0

    async def _connect(self, path, **options):
        return await connect(
            self._base + path,
            additional_headers=self._cookie,
            proxy=None,
            max_size=None,
            compression=None,
            open_timeout=60,
            ping_interval=None,
            **options,
        )

    async def open(self, follow=False):
        self._sockets = [await self._connect("/_stcore/stream", subprotocols=["streamlit"])]
        await self.run()
        if follow:
            self._sockets.append(live := await self._connect(f"/live?seat={self.address}"))
            self._tasks.append(asyncio.create_task(self._follow(live, await live.recv())))
        return self

    async def _follow(self, live, seen):
        async for fingerprint in live:
            if fingerprint != seen:
                seen = fingerprint
                async with self._turn:
                    is_drawn = fingerprint.encode() in self.content
                if not is_drawn:
                    await self.run()

    async def close(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*(socket.close() for socket in self._sockets))

    async def request(self, pressed=None, fragment=""):
        """Ask for a run, and do not wait for it."""
        message = BackMsg()
        request = message.rerun_script
        request.query_string, request.fragment_id = self._query, fragment
        request.page_name = self._section
        for widget, value in self._typed.items():
            request.widget_states.widgets.add(id=widget, string_value=value)
        if pressed:
            request.widget_states.widgets.add(id=pressed, trigger_value=True)
        await self._sockets[0].send(message.SerializeToString())

    async def run(self, pressed=None, fragment=""):
        async with self._turn:
            await self.request(pressed, fragment)
            self._deltas = {
                at: d for at, d in self._deltas.items() if fragment not in ("", d.fragment_id)
            }
            self.pictured = None
            while True:
                reply = ForwardMsg.FromString(await asyncio.wait_for(self._sockets[0].recv(), 120))
                if reply.HasField("script_finished"):
                    if reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                        break
                    self._deltas = {}
                elif kind := reply.delta.new_element.WhichOneof("type"):
                    self._deltas[tuple(reply.metadata.delta_path)] = reply.delta
                    component = reply.delta.new_element.bidi_component.component_name
                    if self.pictured is None and (kind == "plotly_chart" or component == "ranges"):
                        self.pictured = time.perf_counter()
            self.finished, self.runs = time.perf_counter(), self.runs + 1
        return self

    @property
    def content(self):
        return b"".join(delta.SerializeToString() for delta in self._deltas.values())

    def sees(self, text):
        return text.encode() in self.content

    def widget(self, kind, label):
        """Its id, and that of the part of the page that it reruns."""
        widgets = ((getattr(d.new_element, kind), d.fragment_id) for d in self._deltas.values())
        return next((widget.id, part) for widget, part in widgets if widget.label.startswith(label))

    async def press(self, label):
        return await self.run(*self.widget("button", label))

    async def fill(self, label, value, kind="text_input"):
        widget, part = self.widget(kind, label)
        self._typed[widget] = str(value)
        return await self.run(fragment=part)
