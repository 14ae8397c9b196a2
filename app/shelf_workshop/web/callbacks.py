"""Lets every click and typed value reach its callback.

Streamlit abandons a run as soon as the same tab asks for another, even among the callbacks, and
the input that they had not yet handled is gone. It has no setting against this, so two of its
methods are wrapped, and pyproject.toml holds it to one minor release.
"""

from contextvars import ContextVar
from typing import Any

from streamlit.runtime.scriptrunner_utils.script_requests import ScriptRequests
from streamlit.runtime.state.safe_session_state import SafeSessionState

_IN_CALLBACKS = ContextVar("in_callbacks", default=False)


def never_interrupt() -> None:
    call_back, give_way = (
        SafeSessionState.on_script_will_rerun,
        ScriptRequests.on_scriptrunner_yield,
    )

    def call_back_in_full(*arguments: Any, **options: Any) -> None:
        before = _IN_CALLBACKS.set(True)
        try:
            call_back(*arguments, **options)
        finally:
            _IN_CALLBACKS.reset(before)

    SafeSessionState.on_script_will_rerun = call_back_in_full  # type: ignore[method-assign]
    ScriptRequests.on_scriptrunner_yield = (  # type: ignore[method-assign]
        lambda self: None if _IN_CALLBACKS.get() else give_way(self)
    )
