"""The `kustomize` source."""

from pulumi_slipway.config.sources import Kustomize
from pulumi_slipway.sources.model import Context, Rendered


def render(kustomize: Kustomize, context: Context) -> Rendered:
    raise NotImplementedError
