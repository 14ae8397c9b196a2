"""What the expert's frame uses of `steps.agree.responding`."""

from shelf_workshop.steps.agree.responding import unsent

__all__ = ["unsent"]
