"""Runs `helm template`, and reads what it prints."""

import contextlib
import json
import os
import re
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

from pulumi_slipway import tools
from pulumi_slipway.errors import InputError
from pulumi_slipway.kube.objects import Object, Ref, is_built_in_cluster_scoped, mapping, text
from pulumi_slipway.sources.chart.discovery import Discovery
from pulumi_slipway.sources.chart.hooks import is_hook, is_idle, named
from pulumi_slipway.sources.documents import Document, read_documents
from pulumi_slipway.sources.manifests import objects_in
from pulumi_slipway.sources.model import Capabilities, Lookup, Manifest, printed_manifest
from pulumi_slipway.sources.programs import run

_SOURCE = re.compile(rb"^---\n# Source: (.*)\n", re.MULTILINE)
_IN_CRDS = re.compile(r"[^/]+(/charts/[^/]+)*/crds/")
_UNSERVED = re.compile(r'no matches for kind "([A-Z]\w*)" in version "([^"]+)"')
_NOT_OBJECTS = "unable to build kubernetes objects"
_NOT_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class Piece(NamedTuple):
    """What Helm prints for one file."""

    source: str
    printed: bytes


@dataclass(frozen=True)
class Output:
    """One rendering."""

    manifests: Sequence[Manifest]
    crds: Sequence[Object]
    """Those of them that come from a `crds/` folder."""
    printed_crds: Sequence[Piece]


@dataclass(frozen=True)
class Template:
    """All that decides what Helm renders. `replace` gives a variant."""

    folder: Path
    release: str
    namespace: str
    place: str
    values: Mapping[str, Any]
    target: Capabilities
    lookup: Callable[[Lookup], Sequence[Object]] | None = None
    """Without it Helm asks no server, and adds every built-in version that it knows to the target's."""
    readable: Collection[str] = ()
    is_upgrade: bool = False
    checks_values: bool = True
    printed_crds: Sequence[Piece] = ()
    """From an earlier rendering. Helm would take longer to read them than to render all the rest."""
    parsed: dict[tuple[bool, bytes], list[Manifest]] = field(default_factory=dict)
    """Shared between variants, which have most of their text in common."""

    def render(self) -> Output:
        manifests: list[Manifest] = []
        crds: dict[Ref, Object] = {}
        problems: list[str] = []
        parts = _SOURCE.split(self._printed())
        pieces = [*self.printed_crds, *map(Piece, map(bytes.decode, parts[1::2]), parts[2::2])]
        for source, printed in pieces:
            try:
                found = self._manifests(source, printed)
            except InputError as error:
                problems += error.problems
                continue
            for item in found:
                # Subcharts may bring the same CRD, and Helm installs the first.
                if item.ref not in crds:
                    manifests.append(item)
                if _IN_CRDS.match(source):
                    crds.setdefault(item.ref, item.obj)
        if problems:
            raise InputError(problems)
        return Output(manifests, list(crds.values()), [*takewhile(lambda piece: _IN_CRDS.match(piece.source), pieces)])

    def crds_in(self, files: Iterable[bytes]) -> Iterator[Object]:
        for data in files:
            with contextlib.suppress(InputError):  # the rendering says what is wrong, unless the subchart is off
                yield from (item.obj for item in self._manifests("chart/crds/file", data + b"\n"))

    def _manifests(self, source: str, printed: bytes) -> list[Manifest]:
        key = (bool(_IN_CRDS.match(source)), printed.rstrip())
        if key not in self.parsed:
            self.parsed[key] = list(self._read(source, printed))
        return self.parsed[key]

    def _printed(self) -> bytes:
        with tempfile.TemporaryDirectory() as scratch:
            if not self.lookup:
                apis = (f"--api-versions={name}" for name in self.target.api_versions)
                return self._helm([f"--kube-version={self.target.version}", *apis], Path(scratch))
            flags = ["--dry-run=server", "--disable-openapi-validation", "--take-ownership", "--qps=-1"]
            if tools.version_of(tools.helm()).major == 3:
                flags.append("--validate")
            try:
                server = Discovery(self.target, self.readable, self.lookup)
                return server.during(
                    lambda file: self._helm([*flags, f"--kubeconfig={file}"], file.parent), Path(scratch)
                )
            except InputError as error:
                return self._despite(error)

    def _despite(self, error: InputError) -> bytes:
        """Whether a kind will be served in time is for Slipway's checks to say, since an operator may bring it."""
        unserved = {f"{version}/{kind}" for kind, version in _UNSERVED.findall(str(error))}
        if unserved.difference(self.target.api_versions):
            offered = [*self.target.api_versions, *unserved]
            return replace(self, target=replace(self.target, api_versions=offered))._printed()
        if _NOT_OBJECTS in str(error):
            replace(self, lookup=None).render()  # names the template, which Helm does not
        raise error

    def _helm(self, flags: Sequence[str], scratch: Path) -> bytes:
        """None of the user's settings, plugins or clusters has a part in it."""
        env = {name: value for name, value in os.environ.items() if not name.startswith(("HELM_", "KUBE"))}
        env |= dict.fromkeys(("HELM_CONFIG_HOME", "HELM_DATA_HOME", "HELM_CACHE_HOME", "KUBECACHEDIR"), str(scratch))
        env |= {"KUBECONFIG": os.devnull, "GOGC": "400"}
        arguments = ["template", self.release, str(self.folder), f"--namespace={self.namespace}"]
        arguments += [] if self.printed_crds else ["--include-crds"]
        arguments += ["--is-upgrade"] if self.is_upgrade else []
        arguments += [] if self.checks_values else ["--skip-schema-validation"]
        # Through a pipe, so that no secret reaches the disk. Helm reads the JSON as YAML.
        values = json.dumps(self.values, ensure_ascii=False)
        values = _NOT_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", values)
        return run(tools.helm(), [*arguments, "--values=-", *flags], env, values)

    def _read(self, source: str, printed: bytes) -> Iterator[Manifest]:
        file = source.partition("/")[2]
        for document in read_documents(printed, f"the output of {file}", as_helm=True):
            for obj in _items(document.content, file, printed):
                if _IN_CRDS.match(source) and is_hook(obj):
                    del obj["metadata"]["annotations"]["helm.sh/hook"]
                if not is_idle(obj):
                    obj = named(self._in_namespace(obj))
                    for item in objects_in([Document(obj, f"{file}: {Ref.of(obj)}")]):
                        yield printed_manifest(item.obj, self.place)

    def _in_namespace(self, obj: Object) -> Object:
        ref = Ref.of(obj)
        if ref.namespace or is_built_in_cluster_scoped(*ref.group_kind):
            return obj
        return obj | {"metadata": mapping(obj, "metadata") | {"namespace": self.namespace}}


def _items(content: Any, file: str, printed: bytes) -> Iterator[Object]:
    if content == {}:
        return
    if missing := [key for key in ("apiVersion", "kind") if not text(content, key)]:
        is_joined = re.search(rf"#.*\S{missing[0]}:".encode(), printed)
        hint = "; a `{{-` may have joined it to a comment" if is_joined else ""
        raise InputError(f"{file}: a document has no {' and no '.join(missing)}{hint}")
    if content["kind"].endswith("List") and "items" in content:
        for item in content["items"] or ():
            yield from _items(item, file, printed)
    else:
        yield content
