"""The names of exported files, which must tell apart an appraisal's many curves."""

import re
from collections.abc import Iterable

from shelf_workshop.workshop.questions.quantities import Quantity

# Subgroups often differ only in a sign.
_SIGNS = {
    "<=": "up to",
    "≤": "up to",
    ">=": "from",
    "≥": "from",
    "<": "under",
    ">": "over",
    "+": "plus",
}
# Leaves room for the rest of the name, and for a folder, within Windows' limit on a path.
_LONGEST = 120


def slug(name: str) -> str:
    """Return a name as lower-case words joined by hyphens, for use in a file name.

    Signs such as < and + are spelt out, and a long name is truncated.
    """
    for sign, word in _SIGNS.items():
        name = name.replace(sign, f" {word} ")
    return "-".join(re.findall(r"\w+", name.lower())).encode()[:_LONGEST].decode(errors="ignore")


def _named(quantity: Quantity) -> str:
    """Return the slug of a quantity's name, adding any endpoint, arm or subgroup that it omits."""
    survival = quantity.survival
    if survival is None or survival.endpoint is None or quantity.name in survival.usual_names:
        return slug(quantity.name)
    parts = (survival.endpoint.name, survival.arm, survival.subgroup)
    missing = (part for part in parts if slug(part) not in slug(quantity.name))
    return slug(" ".join([quantity.name, *missing]))


def quantity_slug(quantity: Quantity, among: Iterable[Quantity]) -> str:
    """Return a file-name slug for a quantity that tells it apart from the others in `among`.

    It has the name, endpoint, arm and subgroup, and also the id if those are not enough.
    """
    name = _named(quantity)
    is_shared = any(other.id != quantity.id and _named(other) == name for other in among)
    return f"{name}-{quantity.id}" if is_shared else name
