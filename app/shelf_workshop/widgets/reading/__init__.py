"""Showing an uploaded table, and letting the user correct how it is read."""
