"""Brings up the components in this stack's config, and exports their health."""

import pulumi

from pulumi_slipway import Platform

platform = Platform()
pulumi.export("health", platform.health)
