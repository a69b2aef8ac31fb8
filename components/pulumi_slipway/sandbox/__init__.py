"""An embedded cluster: a real control plane on loopback, and a simulated node."""

from pulumi_slipway.sandbox.lifecycle import Sandbox

__all__ = ["Sandbox"]
