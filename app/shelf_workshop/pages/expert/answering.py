"""What the expert's frame uses of `widgets.expert.answering`."""

from shelf_workshop.widgets.expert.answering import fate, in_words

__all__ = ["fate", "in_words"]
