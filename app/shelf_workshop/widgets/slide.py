"""The shared screen as a slide, which fills a display of any size and never scrolls.

Text takes the height that it needs, and charts share what is left. A step's `screen` method
gives no sizes, and the same code stacks the parts on an expert's page:

    text.say("One sentence above the charts.")
    for side, (key, content) in zip(room.sides(3, 2, 2), charts.items(), strict=True):
        with side:
            room.chart(content, key)
            text.say(content.summary, style="quiet")

A slide has room for about eight full lines of text and a row of two charts, or of three if their
axis titles and legend entries have up to about 30 characters. If the text would leave the charts
too little height, `slide.js` makes all the lettering smaller. That is a last resort, so shorten a
list that can be of any length (see `screenful`). `Tab.fills_the_display` in the browser tests
checks a slide, and finds any label that is cut off.
"""

from pathlib import Path

import streamlit as st

from shelf_workshop.streamlit_internals import with_selectors
from shelf_workshop.widgets import navigation, text

_STYLE = (Path(__file__).parent / "slide.css").read_text(encoding="utf-8")
_SCRIPT = with_selectors((Path(__file__).parent / "slide.js").read_text(encoding="utf-8"))
# The characters in a line of the title, and the least share of its size that it may have.
_TITLE_WIDTH, _SMALLEST_TITLE = 82, 0.78


def begin(title: str) -> None:
    """Lay the page out as a slide, in which a title of this length stays on one line if it can."""
    size = max(_SMALLEST_TITLE, min(1, _TITLE_WIDTH / len(title)))
    text.begin_page("Shared screen", wide=True, style=f"{_STYLE}html {{ --title: {size:.2f}; }}")
    st.components.v2.component("slide", js=_SCRIPT)(
        key="slide", data={"scale": scale()}, on_scale_change=navigation.stay
    )


def scale() -> float:
    """Return the size of the slide's lettering, as a multiple of its usual size at 1280x720."""
    reported = st.session_state.get("slide", {}).get("scale")
    return reported if isinstance(reported, int | float) and 0.1 <= reported <= 20 else 1
