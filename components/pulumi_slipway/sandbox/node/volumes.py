"""What a pod takes from Secrets and ConfigMaps."""

import base64
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from pulumi_slipway.objects import Object, entries, mapping, text
from pulumi_slipway.sandbox.folder import write_private
from pulumi_slipway.sandbox.node.behaviour import CannotStart
from pulumi_slipway.sandbox.node.host import Host

# Every pod mounts this one, and it trails a new namespace by a moment.
_ROOT_CA = "kube-root-ca.crt"


class Volumes:
    def __init__(self, host: Host, pod: Object, folder: Path) -> None:
        self._host, self._folder = host, folder
        self._namespace = pod["metadata"]["namespace"]
        self._volumes = {volume["name"]: volume for volume in entries(pod, "spec", "volumes")}
        self._written: dict[str, dict[str, bytes]] = {}

    def check(self, container: Object) -> None:
        """Raises CannotStart, in a kubelet's words, while something that the container needs is missing."""
        for name in self._volumes:
            self._files(name)
        references = [(source, "Ref") for source in entries(container, "envFrom")]
        references += [(mapping(variable, "valueFrom"), "KeyRef") for variable in entries(container, "env")]
        for holder, suffix in references:
            for kind in ("secret", "configMap"):
                reference = mapping(holder, kind + suffix)
                if not reference or reference.get("optional"):
                    continue
                name, key = text(reference, "name"), text(reference, "key")
                data = self._data(kind, name)
                if data is None:
                    raise CannotStart(f'{kind.lower()} "{name}" not found')
                if key and key not in data:
                    title = kind[0].upper() + kind[1:]
                    raise CannotStart(f"couldn't find key {key} in {title} {self._namespace}/{name}")

    def read(self, container: Object, path: str) -> bytes | None:
        """The file that the container would see at `path`."""
        for mount in entries(container, "volumeMounts"):
            if PurePosixPath(path).is_relative_to(mount["mountPath"]):
                inside = text(mount, "subPath") / PurePosixPath(path).relative_to(mount["mountPath"])
                if (content := self._files(mount["name"]).get(str(inside))) is not None:
                    return content
        return None

    def mount(self, container: Object, path: str) -> Path | None:
        """A folder that stands for the volume mounted at `path`, which `refresh` keeps in step from now on."""
        for mount in entries(container, "volumeMounts"):
            if PurePosixPath(mount["mountPath"]) == PurePosixPath(path) and mount["name"] in self._volumes:
                self._written.setdefault(mount["name"], {})
                folder: Path = self._folder / mount["name"]
                folder.mkdir(parents=True, exist_ok=True)
                self.refresh()
                return folder
        return None

    def refresh(self) -> None:
        for name, written in self._written.items():
            try:
                files = self._files(name)
            except CannotStart:
                continue  # a kubelet leaves a running pod its last copy
            for path in written.keys() - files.keys():
                (self._folder / name / path).unlink(missing_ok=True)
            for path, content in files.items():
                if written.get(path) != content:
                    write_private(self._folder / name / path, content)
            self._written[name] = files

    def _files(self, volume: str) -> dict[str, bytes]:
        def failure(why: str) -> CannotStart:
            message = f'MountVolume.SetUp failed for volume "{volume}" : {why}'
            return CannotStart(message, "ContainerCreating", "FailedMount")

        files = {}
        for kind, source in _sources(self._volumes.get(volume, {})):
            name = text(source, "secretName") or text(source, "name")
            required = not source.get("optional") and name != _ROOT_CA
            data = self._data(kind, name)
            if data is None and required:
                raise failure(f'{kind.lower()} "{name}" not found')
            data = data or {}
            for item in entries(source, "items") or [{"key": key, "path": key} for key in data]:
                path = PurePosixPath(item["path"])
                if path.is_absolute() or ".." in path.parts or not path.parts:
                    raise failure(f"the path {item['path']} is not inside the volume")
                if item["key"] in data:
                    files[str(path)] = data[item["key"]]
                elif required:
                    raise failure(f"references non-existent {kind.lower()} key: {item['key']}")
        return files

    def _data(self, kind: str, name: str) -> dict[str, bytes] | None:
        informer = self._host.secrets if kind == "secret" else self._host.config_maps
        found = informer.get(self._namespace, name)
        if found is None:
            return None
        encoded = mapping(found, "data" if kind == "secret" else "binaryData")
        plain = {} if kind == "secret" else mapping(found, "data")
        decoded = {key: base64.b64decode(value or "") for key, value in encoded.items()}
        return decoded | {key: value.encode() for key, value in plain.items()}


def _sources(volume: Object) -> Iterator[tuple[str, Object]]:
    for holder in (volume, *entries(volume, "projected", "sources")):
        for kind in ("secret", "configMap"):
            if kind in holder:
                yield kind, holder[kind]
