"""Objects in, graph out: what must exist or be ready before what, and why. Needs no cluster."""

from pulumi_slipway.order.inference import infer
from pulumi_slipway.order.model import Edge, Group, Missing, Needs, Plan, Role

__all__ = ["Edge", "Group", "Missing", "Needs", "Plan", "Role", "infer"]
