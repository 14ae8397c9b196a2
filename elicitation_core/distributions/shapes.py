"""`Array` has moved to `elicitation_core.arrays`."""

from elicitation_core.arrays import Array

__all__ = ["Array"]
