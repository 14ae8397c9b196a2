"""Scoring experts against seed questions, and weighting them by it."""
