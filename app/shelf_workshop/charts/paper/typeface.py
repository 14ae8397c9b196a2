"""The figures' font, DejaVu Sans, which comes with Matplotlib, and the width of text in it."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

FIGURE_FAMILY = "DejaVu Sans"
TEXT_TO_PATH, _LOCK = TextToPath(), threading.Lock()


@contextmanager
def figure_font(is_bold: bool) -> Iterator[FontProperties]:
    """Yield the figures' font at one point, while holding the lock on `TEXT_TO_PATH`."""
    # The filters of warnings are global, and two seats may export at once.
    with _LOCK, warnings.catch_warnings():
        # The caption beside the figure holds the same words in any script.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield FontProperties(family=[FIGURE_FAMILY], weight="bold" if is_bold else "normal", size=1)


@lru_cache(4096)
def _between_bars(letter: str, is_bold: bool) -> float:
    """Return the width of a letter with a bar on each side, so that the space around it counts."""
    with figure_font(is_bold) as font:
        return TEXT_TO_PATH.get_text_width_height_descent(f"|{letter}|", font, ismath=False)[0]


@lru_cache(4096)
def figure_ems(line: str, is_bold: bool = False) -> float:
    """Return the width of one line of text in the figures' font."""
    bars = _between_bars("", is_bold)
    return sum(_between_bars(letter, is_bold) - bars for letter in line)
