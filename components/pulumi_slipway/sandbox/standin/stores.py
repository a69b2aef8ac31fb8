"""The stand-in's controller for BackingStores."""

import re

from pulumi_slipway.objects import Object, dig, entries, mapping, strings, text
from pulumi_slipway.sandbox.standin.world import SECRETS, SYSTEM_NAME, SYSTEMS, World, is_deleting, phase_of

FINALIZER = "noobaa.io/finalizer"
SECTION_OF_TYPE = {
    "aws-s3": "awsS3",
    "azure-blob": "azureBlob",
    "google-cloud-storage": "googleCloudStorage",
    "ibm-cos": "ibmCos",
    "pv-pool": "pvPool",
    "s3-compatible": "s3Compatible",
}
_CREATING_SECONDS = 0.5
_RETRY_SECONDS = 1
_SMALLEST_VOLUME = 16 * 2**30


def reconcile(world: World, store: Object) -> None:
    if is_deleting(store):
        _finalize(world, store)
        return
    world.hold(store, FINALIZER)
    if any(condition.get("reason") == "MissingSystem" for condition in entries(store, "status", "conditions")):
        return  # the incident: nothing ever looks at this store again

    # Read live: whoever saw the system turn Ready may be ahead of this watch.
    if not phase_of(store) and phase_of(world.client.get(SYSTEMS, world.namespace, SYSTEM_NAME)) != "Ready":
        message = f'NooBaa system "{SYSTEM_NAME}" not found or not ready'
        world.set_phase(store, "Rejected", "MissingSystem", message)
    elif problem := _volume_problem(store):
        world.set_phase(store, "Rejected", "BackingStoreValidationError", problem)
    elif secret := _missing_secret(world, store):
        world.set_phase(store, "Verifying", "TemporaryError", f'BackingStore Secret "{secret}" not found')
        world.alarm.ring_in(_RETRY_SECONDS)
    elif phase_of(store) == "Ready" or world.has_lasted(store, str(store["metadata"]["generation"]), _CREATING_SECONDS):
        world.set_phase(store, "Ready", mode={"modeCode": "OPTIMAL"})
    else:
        world.set_phase(store, "Creating", mode={"modeCode": "INITIALIZING"})


def _finalize(world: World, store: Object) -> None:
    name = store["metadata"]["name"]
    if FINALIZER not in strings(store, "metadata", "finalizers"):
        return
    buckets = world.own_buckets() if world.system() else []
    if any(name in text(bucket, "spec", "additionalState", "backingStores").split(",") for bucket in buckets):
        message = f'DeletePoolAPI cannot complete because pool "{name}" has buckets attached'
        world.set_phase(store, "Deleting", "TemporaryError", message)
    else:
        world.release(store, FINALIZER)


def _volume_problem(store: Object) -> str:
    size = dig(store, "spec", "pvPool", "resources", "requests", "storage")
    if size is None or _bytes(str(size)) >= _SMALLEST_VOLUME:
        return ""
    return f"Invalid volume size {size}, minimum volume size is 16Gi"


def _bytes(quantity: str) -> float:
    match = re.fullmatch(r"([0-9]+(?:\.[0-9]*)?(?:[eE][0-9]+)?)(?:([kKMGTPE])(i?))?", quantity)
    if not match:
        return 0
    power = "KMGTPE".index(match[2].upper()) + 1 if match[2] else 0
    return float(match[1]) * (1024.0 if match[3] else 1000.0) ** power


def _missing_secret(world: World, store: Object) -> str:
    secret = mapping(store, "spec", SECTION_OF_TYPE.get(text(store, "spec", "type"), ""), "secret")
    name, namespace = text(secret, "name"), text(secret, "namespace") or world.namespace
    return name if name and phase_of(store) != "Ready" and not world.client.get(SECRETS, namespace, name) else ""
