"""Turns what a component names into plain objects."""
