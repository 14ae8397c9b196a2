"""The private parts of Streamlit, Starlette and Plotly that we rely on are still as we expect."""

import inspect
import pkgutil
import re
from pathlib import Path

import plotly
import streamlit

SOURCE = Path(__file__).parents[2] / "app" / "shelf_workshop"
MODULE = "streamlit_internals.py"
RUNNER = "streamlit.runtime.scriptrunner.script_runner:ScriptRunner"
UTILITIES = "streamlit.runtime.scriptrunner_utils"
PAGES = "streamlit.runtime.pages_manager:PagesManager"
# Each private part, and what its source must contain for our use of it to work.
PARTS = {
    RUNNER: ["_session_state.on_script_will_rerun(", "_requests.on_scriptrunner_yield()"],
    "streamlit.runtime.state.safe_session_state:SafeSessionState.on_script_will_rerun": [],
    f"{UTILITIES}.script_requests:ScriptRequests.on_scriptrunner_yield": [],
    f"{UTILITIES}.script_run_context:get_script_run_ctx": [],
    f"{UTILITIES}.script_run_context:ScriptRunContext": ["pages_manager:", "run_with_active_hash("],
    PAGES: ["def main_script_hash(", "def intended_page_name(", "def intended_page_script_hash("],
    f"{PAGES}.set_script_intent": ["self, page_script_hash: PageHash, page_name: PageName"],
    "streamlit:Page": ["def _script_hash(", "run_with_active_hash(self._script_hash)"],
    "streamlit.runtime.uploaded_file_manager:UploadedFile": ["self.file_id"],
    "streamlit.web.bootstrap:load_config_options": ["flag_options: dict"],
    "streamlit.web.server.starlette.starlette_app": ["_RESERVED_ROUTE_PREFIXES: "],
    "starlette.formparsers:MultiPartParser": ["max_size=self.spool_max_size"],
    "plotly.tools:return_figure_from_figure_or_data": [".to_dict()"],
}
# history.js and pages.js rely on how the browser's side of Streamlit uses the history.
HISTORY = ["popstate", "window.history.pushState"]
ELEMENT = re.compile(
    r"\bst[A-Z][A-Za-z]+|st-key-|data-test-[a-z-]+|(?<=testid=.)[A-Za-z]+|(?<=-state=.)[A-Za-z_]+"
)


def our_files():
    files = (path for path in SOURCE.rglob("*") if path.suffix in (".py", ".js", ".css"))
    return {path: path.read_text(encoding="utf-8") for path in files}


def changed_in_python():
    for name, fragments in PARTS.items():
        try:
            source = inspect.getsource(pkgutil.resolve_name(name))
        except (ImportError, AttributeError):
            yield f"{name} has gone"
        else:
            yield from (f"{name} has no `{each}`" for each in fragments if each not in source)


def changed_in_the_browser():
    scripts = (Path(streamlit.__file__).parent / "static").rglob("*.js")
    bundle = b"".join(script.read_bytes() for script in scripts)
    used = {name: path.name for path, text in our_files().items() for name in ELEMENT.findall(text)}
    for name, file in (used | dict.fromkeys(HISTORY, "history.js")).items():
        if not re.search(re.escape(name.encode()) + rb"(?![A-Za-z])", bundle):
            yield f"{file} uses `{name}`, which Streamlit's scripts no longer have"


def test_the_private_parts_that_we_use_have_not_changed():
    changes = [*changed_in_python(), *changed_in_the_browser()]
    assert not changes, (
        f"With Streamlit {streamlit.__version__} and Plotly {plotly.__version__}, {MODULE} or a "
        "style sheet needs mending, and then the browser tests need running:\n" + "\n".join(changes)
    )


def test_only_one_module_uses_them():
    for path, text in our_files().items():
        imports = re.findall(r"^\s*(?:from streamlit\b|import streamlit\.).*", text, re.MULTILINE)
        found = ELEMENT.findall(text) if path.suffix == ".js" else imports
        assert path.name == MODULE or not found, f"Move {found} from {path.name} to {MODULE}."
