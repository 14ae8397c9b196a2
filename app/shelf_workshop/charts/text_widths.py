"""The width of text in figures, Word tables and slides, in ems: multiples of the font size.

Figures are drawn in DejaVu Sans, which comes with Matplotlib, so their text is measured exactly.
Word and PowerPoint use the reader's own copy of Arial, so theirs is estimated.
"""

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from unicodedata import east_asian_width

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

FIGURE_FAMILY = "DejaVu Sans"
TEXT_TO_PATH, _LOCK = TextToPath(), threading.Lock()

# How much wider Arial is allowed to be in bold.
ARIAL_BOLD = 1.13
# Arial's widths, rounded up into a few classes.
_ARIAL = {
    **dict.fromkeys("ijl'’‘|", 0.24),
    **dict.fromkeys(" \xa0ftI.,:;!/[]", 0.28),
    **dict.fromkeys("r()-“”", 0.34),
    **dict.fromkeys("cksvxyz", 0.51),
    **dict.fromkeys("w&█", 0.75),
    **dict.fromkeys("mM%", 0.89),
    **dict.fromkeys("W@—…\t", 1.0),
}


def _arial_letter(letter: str) -> float:
    if letter in _ARIAL:
        return _ARIAL[letter]
    if east_asian_width(letter) in ("W", "F"):
        return 1
    return 0.73 if letter.isupper() else 0.57


@lru_cache(4096)
def arial_ems(text: str, is_bold: bool = False) -> float:
    """Estimate the width of a text's longest line in Arial, erring on the wide side."""
    widest = max(sum(map(_arial_letter, line)) for line in text.split("\n"))
    return widest * ARIAL_BOLD if is_bold else widest


@contextmanager
def figure_font(is_bold: bool) -> Iterator[FontProperties]:
    """Yield the figures' font at one point, while holding the lock on `TEXT_TO_PATH`."""
    # The filters of warnings are global, and two seats may export at once.
    with _LOCK, warnings.catch_warnings():
        # The caption beside the figure holds the same words in any script.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield FontProperties(family=[FIGURE_FAMILY], weight="bold" if is_bold else "normal", size=1)


@lru_cache(4096)
def _figure_letter(letter: str, is_bold: bool) -> float:
    # A letter is measured between bars, so that the space on either side of it counts.
    with figure_font(is_bold) as font:
        between, bars = (
            TEXT_TO_PATH.get_text_width_height_descent(text, font, ismath=False)[0]
            for text in (f"|{letter}|", "||")
        )
    return between - bars


@lru_cache(4096)
def figure_ems(line: str, is_bold: bool = False) -> float:
    """Return the width of one line of text in the figures' font."""
    return sum(_figure_letter(letter, is_bold) for letter in line)
