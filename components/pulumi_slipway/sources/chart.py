"""The `chart` source."""

from pulumi_slipway.config.sources import Chart
from pulumi_slipway.sources.model import Context, Rendered


def render(chart: Chart, context: Context) -> Rendered:
    raise NotImplementedError
