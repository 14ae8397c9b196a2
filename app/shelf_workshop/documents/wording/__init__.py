"""Findings in words, for the pages and the documents alike."""
