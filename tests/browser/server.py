"""The test server, able to tell a tab when it has dealt with all that the tab has asked.

Streamlit's own messages cannot tell: it merges some requests, drops others, and does not say
which of them a run is for. So here it answers a heartbeat only once the tab has no run left.
"""

import asyncio
import runpy
import sys
from functools import partial

from tests import server

Server = partial(server.Server, program=(sys.executable, "-m", "tests.browser.server"))


def _answer_heartbeats_when_idle():
    from streamlit.runtime import forward_msg_queue
    from streamlit.runtime.app_session import AppSession

    answer = AppSession._handle_app_heartbeat_request

    def answer_when_idle(session):
        if session._scriptrunner is None:
            answer(session)
        else:
            asyncio.get_running_loop().call_later(0.01, answer_when_idle, session)

    AppSession._handle_app_heartbeat_request = answer_when_idle
    # A new run would otherwise throw away an answer that has yet to be sent.
    forward_msg_queue._LIFECYCLE_MSG_TYPES |= {"heartbeat_ack"}


if __name__ == "__main__":
    _answer_heartbeats_when_idle()
    runpy.run_path(server.__file__, run_name="__main__")
