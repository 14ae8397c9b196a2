"""What the expert's frame uses of `widgets.expert.reflecting`."""

from shelf_workshop.widgets.expert.reflecting import implications

__all__ = ["implications"]
