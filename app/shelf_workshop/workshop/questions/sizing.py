"""A trial to be sized from the elicited priors."""

from elicitation_core.model import Id, Label, Model


class Sizing(Model):
    id: Id = ""
    name: Label
