"""The resource for one CRD. pulumi-kubernetes would store each three times, and Pulumi writes that at every step."""

import json
import time
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pulumi_slipway.checks.applies import Apply
from pulumi_slipway.checks.replacement import is_named
from pulumi_slipway.cluster.client import ApiError, Resource
from pulumi_slipway.config.defaults import DEFAULT_TIMEOUT
from pulumi_slipway.drift import schemas
from pulumi_slipway.drift.keeping import take_over_fields
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.managed_fields import field_manager
from pulumi_slipway.kube.objects import CRD, Object, Ref, dig, text
from pulumi_slipway.kube.values import values_in, with_entry
from pulumi_slipway.state.crds import (
    VERSIONS,
    CrdRecord,
    Declared,
    Field,
    is_format_1,
    normalized,
    only_migrates,
    versions_digest,
)
from pulumi_slipway.state.wire import UNKNOWN, holds_secret, reveal, secret, with_secrets_of
from pulumi_slipway.teardown.wording import allowing

if TYPE_CHECKING:
    from pulumi_slipway.plugin.session import Session

_CRDS = Resource(f"{CRD[0]}/v1", CRD[1], "customresourcedefinitions", namespaced=False)
_STRATEGY = ("spec", "conversion", "strategy")
_LONGEST_PAUSE_SECONDS = 0.5


class Crds:
    """One cluster's CRDs, for one run. `was` and `new` are a resource's old and new inputs."""

    def __init__(self, session: "Session") -> None:
        self._session = session
        self._versions: dict[str, Any] = {}
        """Of each CRD that this run declares, by its name."""
        self.applied: set[str] = set()
        """The names of those that this run has given to a resource."""

    def check(self, news: Object) -> Object:
        """The engine stores what this returns. `news` still has its secrets marked, and `versions` as JSON."""
        new = reveal(news)
        written = new.pop("versions", "null")
        declared = Declared.of(new)
        if written == UNKNOWN:
            self._versions[declared.name] = digest = UNKNOWN
        else:
            self._versions[declared.name] = normalized(json.loads(written))
            digest = versions_digest(self._versions[declared.name], declared.ignored)
        is_spec_known = new.get("spec") != UNKNOWN
        inputs = with_entry(declared.outline, VERSIONS, digest) if is_spec_known else declared.outline
        inputs |= {key: new[key] for key in ("format", "ignored") if key in new}
        if new.get("status") == UNKNOWN:
            inputs["status"] = UNKNOWN  # skips the dry run
        if holds_secret(news.get("versions")):
            news = news | {"spec": secret(None)}
        checked: Object = with_secrets_of(news, inputs)
        return checked

    def changed_fields(self, was: Object, outputs: Object, new: Object) -> list[Field]:
        changed = Declared.of(new).changes_from(Declared.of(was))
        if is_format_1(was) != is_format_1(new):
            changed.append(("format",))
        cluster_id = text(outputs, "clusterId")
        return changed or ([("clusterId",)] if self._session.cluster_to_record(cluster_id) != cluster_id else [])

    def changes_in_versions(self, new: Declared) -> list[schemas.Difference]:
        """Only for display. Empty if this run has no manifest, as in a refresh, or may not read the CRD."""
        declared = self._versions.get(new.name)
        try:
            live = isinstance(declared, list) and self._session.client.get(_CRDS, "", new.name)
        except ApiError:
            return []
        return list(schemas.differences(dig(live, *VERSIONS), declared, VERSIONS)) if live else []

    def in_full(self, apply: Apply, live: Object) -> Apply:
        """For the checks before an apply, which compare manifests with the live object."""
        return replace(
            apply,
            wanted=self._manifest(Declared.of(apply.wanted)),
            last_applied=Declared.of(apply.last_applied).outline if apply.last_applied else {},
            saved=None if apply.saved is None else CrdRecord.saved(apply.saved).seen_of(live),
        )

    def apply(self, was: Object, outputs: Object, new: Object, *, preview: bool) -> CrdRecord | None:
        """Creates the CRD if `was` is empty, else updates it. A preview that cannot tell returns the old record."""
        declared = Declared.of(new)
        recorded = CrdRecord.saved(outputs) if was else None
        was_in = recorded.cluster_id if recorded else ""
        if not preview:
            self._refuse_another_cluster(was_in)
        carried = {"cluster_id": self._session.cluster_to_record(was_in)}
        if recorded and only_migrates(was, new) and self._is_there(recorded):
            return recorded.model_copy(update=carried)
        if preview and UNKNOWN in values_in(new):
            return recorded
        try:
            live = self._send(declared, Declared.of(was) if was else None, preview=preview)
        except ApiError as error:
            # As in pulumi-kubernetes: whoever may only read can still preview.
            if preview and (error.code == 403 or "does not support dry run" in str(error)):
                return recorded
            raise SlipwayError(self._session.mask(str(error))) from None
        self.applied.add(declared.name)
        return CrdRecord.of(live, declared.ignored).model_copy(update=carried)

    def read(self, inputs: Object, outputs: Object) -> tuple[Object, CrdRecord] | None:
        """The inputs as they are in the cluster, and the new outputs. None if the CRD is gone."""
        declared = Declared.of(inputs)
        recorded = CrdRecord.saved(outputs)
        self._refuse_another_cluster(recorded.cluster_id)
        live = self._session.client.get(_CRDS, "", declared.name)
        if live is None:
            return None
        found = declared.as_in(live, recorded)
        if is_format_1(inputs):
            is_as_applied = dig(found, *VERSIONS) == dig(declared.outline, *VERSIONS)
            found = with_entry(found, VERSIONS, dig(inputs if is_as_applied else live, *VERSIONS))
        carried = {"cluster_id": self._session.cluster_to_record(recorded.cluster_id), "applied": recorded.applied}
        return inputs | found, CrdRecord.of(live).model_copy(update=carried)

    def delete(self, urn: str, was: Object, outputs: Object, timeout: float) -> None:
        """The gates have reviewed what it holds. This makes sure that it is the CRD that they reviewed."""
        recorded = CrdRecord.saved(outputs)
        self._refuse_another_cluster(recorded.cluster_id)
        ref = Ref(*CRD, "", recorded.metadata["name"])
        live = self._session.client.get(_CRDS, "", ref.name, metadata_only=True)
        if live is None:
            return
        is_same = text(live, "metadata", "uid") == recorded.metadata["uid"]
        if ref.name in self._versions and not (is_same and is_named(ref)):
            return  # the program still declares it, under another URN
        if not is_named(ref):
            remedy = f"To delete it all the same, this once: {allowing([ref])}"
            if text(live, "metadata", "annotations", marks.RETAIN):
                self._session.log("warning", urn, f"{ref} stays in the cluster, because it was to be retained")
                return
            if not is_same and marks.state_of(live) != text(was, "metadata", "annotations", marks.STATE):
                raise SlipwayError(f"{ref} is no longer the stack's own. `pulumi state delete` forgets it. {remedy}")
        self._session.client.delete(live, propagationPolicy="Background")
        self._await_gone(live, timeout or DEFAULT_TIMEOUT)

    def _manifest(self, declared: Declared) -> Object:
        versions = self._versions[declared.name]
        manifest: Object = declared.outline if versions == UNKNOWN else with_entry(declared.outline, VERSIONS, versions)
        return manifest

    def _send(self, declared: Declared, was: Declared | None, *, preview: bool) -> Object:
        client = self._session.client
        manifest = self._manifest(declared)
        manager = field_manager(manifest)
        live = client.get(_CRDS, "", declared.name) if was and _ends_conversion(was.outline, manifest) else None
        if live and text(live, *_STRATEGY) == "Webhook":
            # An apply would leave the `caBundle` that an injector holds, and the API server would then refuse it.
            spec = manifest["spec"] | {"conversion": {"strategy": "None", "webhook": None}}
            live = client.patch(live, {"spec": spec}, fieldManager=manager, **({"dryRun": "All"} if preview else {}))
            if preview:
                return live
        if was and not preview:
            take_over_fields(client, Ref(*CRD, "", declared.name), manager, field_manager(was.outline))
        resource = replace(_CRDS, api_version=text(manifest, "apiVersion"))
        return client.apply(resource.path("", declared.name), manifest, manager, dry_run=preview)

    def _is_there(self, recorded: CrdRecord) -> bool:
        """Format 1 did not record the cluster, which may be a new one."""
        live = self._session.client.get(_CRDS, "", recorded.metadata["name"], metadata_only=True)
        return live is not None

    def _refuse_another_cluster(self, recorded: str) -> None:
        if words := self._session.other_cluster(recorded):
            raise SlipwayError(words)

    def _await_gone(self, crd: Object, timeout: float) -> None:
        ref = Ref.of(crd)
        deadline = time.monotonic() + timeout
        pause = 0.05
        while True:
            if self._session.cancelled.wait(pause):
                raise SlipwayError("interrupted")
            live = self._session.client.get(_CRDS, "", ref.name, metadata_only=True)
            if text(live, "metadata", "uid") != text(crd, "metadata", "uid"):
                return
            if time.monotonic() > deadline:
                raise SlipwayError(f"{ref} is still being deleted after {timeout:g}s")
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)


def _ends_conversion(was: Object, new: Object) -> bool:
    strategy = text(new, *_STRATEGY)
    return strategy == "None" or (not strategy and text(was, *_STRATEGY) == "Webhook")
