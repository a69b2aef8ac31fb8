"""The `kustomize` source."""

import os

from pulumi_slipway.config.sources import Kustomize
from pulumi_slipway.errors import InputError
from pulumi_slipway.sources.model import Context, Rendered
from pulumi_slipway.sources.renderer import renderer
from pulumi_slipway.sources.reporting import manifests_from, reported

_FILES = ("kustomization.yaml", "kustomization.yml", "Kustomization")


def render(kustomize: Kustomize, context: Context) -> Rendered:
    with reported(context):
        folder = (context.root / os.path.expanduser(kustomize.path)).absolute()  # noqa: PTH111 (never raises)
        folder = folder.parent if folder.name in _FILES and folder.is_file() else folder
        # The provider would take a missing folder for the address of a Git repository.
        if not folder.is_dir():
            raise InputError(f"{kustomize.path}: no such folder (paths start from {context.root})")
        if not any((folder / name).is_file() for name in _FILES):
            raise InputError(f"{kustomize.path} has no kustomization.yaml; plain files go under `manifests`")
        objects = renderer().invoke("kubernetes:kustomize:directory", directory=str(folder))
        if not objects:
            # Taking this for "no objects" would delete whatever it held before.
            raise InputError(f"{kustomize.path} renders no Kubernetes objects")
        return Rendered(manifests_from(objects, context))
