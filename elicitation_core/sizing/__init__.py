"""The size of a future trial."""
