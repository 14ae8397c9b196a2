"""Quantities that are related, and what their distributions imply together."""
