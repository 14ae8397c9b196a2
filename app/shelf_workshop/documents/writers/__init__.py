"""Writes a described document, or a table, in each file format."""
