"""Lays out a figure as plain shapes, in points from its top left-hand corner.

Matplotlib's own axes and layout would take ten times as long.
"""
