"""Bring Kubernetes operators, and what depends on them, up and down in order."""
