"""An operator: its CRDs, workloads, RBAC and webhooks."""

from collections.abc import Mapping
from typing import Any, Unpack

import pulumi

from pulumi_slipway.component import Component, ComponentArgs
from pulumi_slipway.config.models import OperatorSettings


class OperatorArgs(ComponentArgs, total=False):
    olm: str | Mapping[str, Any] | None
    external: bool | Mapping[str, Any] | None


class Operator(Component):
    """Ready when its CRDs are established, its workloads have rolled out and its webhooks answer."""

    _model = OperatorSettings

    def __init__(self, name: str, opts: pulumi.ResourceOptions | None = None, **args: Unpack[OperatorArgs]) -> None:
        super().__init__(name, opts, args)
