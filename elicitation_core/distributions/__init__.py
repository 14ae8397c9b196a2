"""Judgements, the distributions fitted to them, and pools."""
