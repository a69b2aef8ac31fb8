"""What uses a system, such as a bucket claim or an application."""

from typing import Unpack

import pulumi

from pulumi_slipway.component import Component, ComponentArgs
from pulumi_slipway.config.models import DependentSettings


class Dependent(Component):
    """Applied once what it needs is ready, and deleted before that goes."""

    _model = DependentSettings

    def __init__(self, name: str, opts: pulumi.ResourceOptions | None = None, **args: Unpack[ComponentArgs]) -> None:
        super().__init__(name, opts, args)
