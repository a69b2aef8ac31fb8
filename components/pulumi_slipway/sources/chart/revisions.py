"""Decides whether a release is being installed, upgraded or left as it is, and renders it so."""

import contextlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from pulumi_slipway.config.sources import Chart
from pulumi_slipway.errors import InputError
from pulumi_slipway.kube.objects import CRD, NAMESPACE, Object, Ref, is_built_in, text
from pulumi_slipway.kube.secrets import as_stored
from pulumi_slipway.kube.values import FieldPath, leaves, value_at
from pulumi_slipway.sources.chart.contents import Contents
from pulumi_slipway.sources.chart.generated import may_generate, with_generated
from pulumi_slipway.sources.chart.hooks import installing_note, is_hook, is_kept
from pulumi_slipway.sources.chart.lookups import Lookups, stored
from pulumi_slipway.sources.chart.template import Template
from pulumi_slipway.sources.model import Capabilities, Context, Lookup, Manifest, Revision
from pulumi_slipway.sources.placement import api_versions_of

# Helm's own default may be older than a chart accepts.
_VERSION_WITHOUT_A_CLUSTER = "1.34.0"
_LOOKUP = re.compile(rb"\blookup\s+[\"`$.(\\]|\|\s*lookup\b")
_RELEASE_STATE = re.compile(rb"\bIs(Upgrade|Install)\b")
_API_VERSION = re.compile(rb"[\"`]([a-z0-9-]+(?:\.[a-z0-9-]+)+/v\d\w*(?:/[A-Z]\w*)?)\\?[\"`]")
_ANY_API_VERSION = re.compile(rb"\.APIVersions\b(?!\.Has\s+\\?[\"`])")
_CHART_LABEL = ("metadata", "labels", "helm.sh/chart")


@dataclass(frozen=True)
class Rendering:
    """A release's objects and hooks, and how they came about."""

    manifests: Sequence[Manifest]
    crds: Sequence[Object]
    revision: Revision
    template: Template
    lookups: Lookups


class Renderer:
    """Renders one release."""

    def __init__(self, chart: Chart, contents: Contents, template: Template, settings: str, context: Context) -> None:
        """`template` has no target yet. `settings` is the digest for a `Revision`."""
        self._chart = chart
        self._contents = contents
        self._template = template
        self._settings = settings
        self._context = context
        self._read = cache(context.lookup)
        self._capabilities = cache(context.capabilities)
        self._generates = may_generate(contents, template.values)
        self._text = contents.template_text + repr(template.values).encode()
        self._named_apis = {name.decode() for name in _API_VERSION.findall(self._text)}
        self._reads_cluster = bool(_LOOKUP.search(self._text))
        self._apis_in_files = set(api_versions_of(template.crds_in(contents.crd_files())))
        self.lookups: list[Lookups] = []

    def render(self) -> Rendering:
        if not self._depends_on_its_past():
            return self._new()
        revisions = self._context.history().revisions
        key = f"{self._template.namespace}/{self._template.release}"
        last = revisions.get(key)
        if last is None:
            return self._without_a_record(was_applied=key in revisions)
        is_same = last.settings == self._settings
        if is_same and not last.is_upgrade:
            return self._again(last)
        if not self._is_installed(map(Ref.parse, last.objects)):
            return self._new()
        return self._again(last) if is_same else self.upgraded()

    def is_outdated(self) -> bool:
        """Whether the stack has since gained a kind that the chart may ask for, or changed what it has looked up."""
        if self._chart.api_versions is None:
            added = set(self._context.capabilities().api_versions).difference(self._capabilities().api_versions)
            versions = {name.rpartition("/")[0] for name in added}
            if self._named_apis & (added | versions) or (added and _ANY_API_VERSION.search(self._text)):
                return True
        return any(self._context.lookup(each) != self._read(each) for lookups in self.lookups for each in lookups.asked)

    def upgraded(self) -> Rendering:
        return self._new(is_upgrade=True, is_revised=True)

    def has_other_secrets(self, rendering: Rendering, manifests: Sequence[Manifest]) -> bool:
        """Whether a release that is still as it was installed now has other secret values, which no digest covers."""
        if rendering.revision.is_revised or not self._depends_on_its_past():
            return False
        objects = [item for item in manifests if item.secret and not is_hook(item.obj) and self._live(item.ref)]
        changed = any(set(map(_as_stored, item.secret)).intersection(self._unlike_live(item)) for item in objects)
        return changed and self._is_installed(item.ref for item in manifests)

    def _depends_on_its_past(self) -> bool:
        files = (data for name, data in self._contents.every_file() if not name.startswith("crds/"))
        may_ask_for_own_crds = self._named_apis and any(b"CustomResourceDefinition" in data for data in files)
        return bool(self._generates or self._reads_cluster or may_ask_for_own_crds or _RELEASE_STATE.search(self._text))

    def _without_a_record(self, *, was_applied: bool) -> Rendering:
        """A release that is in the cluster all the same is rendered in the way that changes it least."""
        if was_applied:
            blind = self._again(Revision(self._settings, is_blind=True))
            objects = [item for item in blind.manifests if not is_hook(item.obj)]
            if self._is_installed(item.ref for item in objects):
                is_same = not any(self._live(item.ref) and _CHART_LABEL in self._unlike_live(item) for item in objects)
                return blind if is_same else self.upgraded()
        new = self._new()
        if not self._is_installed(item.ref for item in new.manifests if not is_hook(item.obj)):
            return new
        candidates = []
        with contextlib.suppress(InputError):
            candidates.append(self._new(is_upgrade=True))
        with contextlib.suppress(InputError):
            candidates.append(self._again(replace(new.revision, seen={})))
        return min([*candidates, new], key=self._distance)

    def _new(self, *, is_upgrade: bool = False, is_revised: bool = False) -> Rendering:
        rendering = self._render(Revision(self._settings, is_upgrade, is_revised), Lookups(self._read))
        own_apis = set(api_versions_of(item.obj for item in rendering.manifests)) & self._named_apis
        revision = replace(
            rendering.revision,
            seen=rendering.lookups.seen(rendering.revision.objects),
            unseen_apis=sorted(own_apis.difference(rendering.template.target.api_versions)),
        )
        return replace(rendering, revision=revision)

    def _again(self, revision: Revision) -> Rendering:
        return self._render(revision, Lookups(self._read, revision))

    def _render(self, revision: Revision, lookups: Lookups) -> Rendering:
        self.lookups.append(lookups)
        template = self._for_target(revision, lookups)
        # Helm installs `crds/` before it renders. Only a rendering shows which subcharts are on.
        output = _offering(template, self._apis_in_files).render()
        brought = set(api_versions_of(output.crds))
        template = _offering(template, brought)
        if self._apis_in_files.difference(template.target.api_versions):
            output = template.render()
        manifests = output.manifests
        if self._generates:
            # A file that was saved from Helm's output hides where `crds/` ends.
            is_clear = not any(b"# Source:" in data for data in self._contents.crd_files())
            again = replace(template, printed_crds=output.printed_crds) if is_clear else template
            manifests = with_generated(manifests, again, self._contents, self._settings)
        names = (item.ref for item in manifests if ("metadata", "name") not in item.generated)
        revision = replace(revision, objects=sorted(set(map(stored, names))))
        return Rendering(manifests, output.crds, revision, template, lookups)

    def _for_target(self, revision: Revision, lookups: Lookups) -> Template:
        chart = self._chart
        is_stated = chart.api_versions is not None and not self._reads_cluster
        cluster = Capabilities() if is_stated and chart.kube_version else self._capabilities()
        offered = [
            name
            for name in cluster.api_versions
            if not any(name == unseen or name.startswith(f"{unseen}/") for unseen in revision.unseen_apis)
        ]
        if chart.api_versions is not None:
            built_in = [name for name in offered if name.startswith("v1") or is_built_in(name.partition("/")[0])]
            offered = [*chart.api_versions, *([] if is_stated else built_in)]
        return replace(
            self._template,
            target=Capabilities(chart.kube_version or cluster.version or _VERSION_WITHOUT_A_CLUSTER, offered),
            lookup=lookups if cluster.version and not is_stated else None,
            readable=cluster.api_versions,
            is_upgrade=revision.is_upgrade,
        )

    def _is_installed(self, refs: Iterable[Ref]) -> bool:
        """CRDs, Namespaces, hooks and kept objects may be all that is left of an earlier install."""
        objects = (self._live(ref) for ref in refs if ref.group_kind not in (CRD, NAMESPACE) and self._may_exist(ref))
        exists = any(obj and not is_hook(obj) and not is_kept(obj) for obj in objects)
        note = Ref("", "ConfigMap", self._template.namespace, installing_note(self._template.release))
        return exists and not self._live(note)

    def _distance(self, rendering: Rendering) -> int:
        objects = (item for item in rendering.manifests if not is_hook(item.obj) and item.ref.group_kind != CRD)
        return sum(len(self._unlike_live(item)) for item in objects)

    def _unlike_live(self, item: Manifest) -> list[FieldPath]:
        live = self._live(item.ref, text(item.obj, "apiVersion"))
        generated = set(map(_as_stored, item.generated))
        wanted = ((path, value) for path, value in leaves(as_stored(item.obj)) if path not in generated)
        return [path for path, value in wanted if value and value_at(live, path) != value]

    def _may_exist(self, ref: Ref) -> bool:
        """Spares a first install a request for each object."""
        if not is_built_in(ref.group):  # it is rendered with a namespace, even if it has none
            served = self._capabilities().api_versions
            return not served or any(name.startswith(f"{ref.group}/") for name in served)
        try:
            namespaces = ref.namespace and self._read(Lookup("v1", "Namespace", "", ref.namespace))
        except InputError:
            return True
        return not ref.namespace or any(text(obj, "metadata", "uid") for obj in namespaces)

    def _live(self, ref: Ref, api_version: str = "") -> Object | None:
        try:
            found = self._read(Lookup(api_version or f"{ref.group}/", ref.kind, ref.namespace, ref.name))
        except InputError:
            return None  # the checks name the right that is missing
        return next((obj for obj in found if text(obj, "metadata", "uid")), None)


def _offering(template: Template, api_versions: Iterable[str]) -> Template:
    offered = sorted({*template.target.api_versions, *api_versions})
    return replace(template, target=replace(template.target, api_versions=offered))


def _as_stored(path: FieldPath) -> FieldPath:
    return ("data", *path[1:]) if path[0] == "stringData" else path
