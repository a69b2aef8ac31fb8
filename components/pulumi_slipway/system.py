"""What an operator runs, such as a database cluster."""

from typing import Unpack

import pulumi

from pulumi_slipway.component import Component, ComponentArgs
from pulumi_slipway.config.models import SystemSettings


class System(Component):
    """Applied once its operator is ready, and ready when the operator says so for its current generation."""

    _model = SystemSettings

    def __init__(self, name: str, opts: pulumi.ResourceOptions | None = None, **args: Unpack[ComponentArgs]) -> None:
        super().__init__(name, opts, args)
