"""Verdicts: pure functions of an object, its relatives and the time."""

from pulumi_slipway.health.judging import judge
from pulumi_slipway.health.rules import Rule
from pulumi_slipway.health.snapshot import Snapshot
from pulumi_slipway.health.verdict import Relatives, State, Verdict

__all__ = ["Relatives", "Rule", "Snapshot", "State", "Verdict", "judge"]
