"""A stack's settings, and what makes them valid."""
