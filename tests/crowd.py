"""Light clients that speak to the server as a page does, without a browser."""

import asyncio
import time
from urllib.parse import urlsplit

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from app.site import cookie_name


class Client:
    """`drawn` holds the elements of the last run, and `finished` the time at which it ended."""

    def __init__(self, url, token="", address=None, query=""):
        self._base = f"ws://{urlsplit(url).netloc}"
        own = token.partition(".")[0].rpartition("-")[0]
        self.address = own if address is None else address
        self._query = f"seat={self.address}&{query}"
        self._cookie = {"Cookie": f"{cookie_name(self.address)}={token}"}
        self._turn, self._typed, self._tasks = asyncio.Lock(), {}, []
        self.drawn, self.finished, self.runs = [], 0.0, 0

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

    async def run(self, pressed=None):
        async with self._turn:
            message = BackMsg()
            request = message.rerun_script
            request.query_string = self._query
            for widget, value in self._typed.items():
                request.widget_states.widgets.add(id=widget, string_value=value)
            if pressed:
                request.widget_states.widgets.add(id=pressed, trigger_value=True)
            await self._sockets[0].send(message.SerializeToString())
            drawn = []
            while True:
                reply = ForwardMsg.FromString(await asyncio.wait_for(self._sockets[0].recv(), 120))
                if reply.WhichOneof("type") == "script_finished":
                    break
                if reply.delta.HasField("new_element"):
                    drawn.append(reply.delta.new_element)
            self.drawn, self.finished, self.runs = drawn, time.perf_counter(), self.runs + 1
        return self

    @property
    def content(self):
        return b"".join(element.SerializeToString() for element in self.drawn)

    def sees(self, text):
        return text.encode() in self.content

    def _widget(self, kind, label):
        widgets = (getattr(element, kind) for element in self.drawn)
        return next(widget.id for widget in widgets if widget.label.startswith(label))

    async def press(self, label):
        return await self.run(self._widget("button", label))

    async def fill(self, label, value):
        self._typed[self._widget("text_input", label)] = str(value)
        return await self.run()
