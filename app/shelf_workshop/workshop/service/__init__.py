"""The entry points: an open workshop, and the store of all of them."""
