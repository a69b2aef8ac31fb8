"""Reads a stack's saved state, through the `pulumi` command."""

import json
import shutil
import subprocess
from pathlib import Path

from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.objects import Object, Ref, entries, mapping, text


def saved_resources(stack: str | None, folder: Path) -> list[Object]:
    """Secrets stay encrypted. Without a stack's name, reads the selected one."""
    command = shutil.which("pulumi")
    if command is None:
        raise SlipwayError("the `pulumi` command is not on PATH")
    done = subprocess.run(
        [command, "stack", "export", "--non-interactive", *(["--stack", stack] if stack else [])],
        cwd=folder,
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    if done.returncode:
        words = done.stderr.decode(errors="replace").strip().removeprefix("error: ")
        raise SlipwayError(f"cannot read the stack's state: {words}")
    return entries(json.loads(done.stdout), "deployment", "resources")


def saved_objects(resources: list[Object]) -> dict[Ref, Object]:
    """Each Kubernetes object that Pulumi would delete, as it last saw it."""
    objects = (r for r in resources if text(r, "type").startswith("kubernetes:") and not r.get("retainOnDelete"))
    return {Ref.of(mapping(resource, "outputs")): mapping(resource, "outputs") for resource in objects}
