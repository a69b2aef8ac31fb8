"""Turns the graph into Pulumi resources. `plugin/` runs in its own process, and serves the gates."""
