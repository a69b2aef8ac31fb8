"""Bring Kubernetes operators, and what depends on them, up and down in order.

The four classes here are the whole public Python interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pulumi_slipway.dependent import Dependent
    from pulumi_slipway.operator import Operator
    from pulumi_slipway.platform import Platform
    from pulumi_slipway.system import System

__all__ = ["Dependent", "Operator", "Platform", "System"]


def __getattr__(name: str) -> Any:
    # On first use, so that the command line starts without loading Pulumi's SDK.
    if name in __all__:
        return getattr(import_module(f"{__name__}.{name.lower()}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
