"""Workshops on disk."""
