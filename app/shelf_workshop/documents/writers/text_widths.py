"""The width of text in Word tables, slides and forms, in ems: multiples of the font size.

These use the reader's own copy of Arial, so it is estimated.
"""

from functools import lru_cache
from unicodedata import east_asian_width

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
