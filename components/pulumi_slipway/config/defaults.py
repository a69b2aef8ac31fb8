"""Defaults, in seconds, that code without pydantic needs too."""

DEFAULT_TIMEOUT = 600.0
DEFAULT_GRACE_PERIOD = 30.0
