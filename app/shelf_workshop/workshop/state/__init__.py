"""The state of a workshop, its parts, and the fold that builds it from the log."""
