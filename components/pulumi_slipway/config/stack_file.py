"""Finds a stack's config file, to say on which line a setting stands and which values are secret."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from pulumi_slipway.errors import InputError

NAMESPACE = "slipway"
PREFIX = f"{NAMESPACE}:"
KeyPath = Sequence[str | int]


def project_root(folder: Path) -> Path | None:
    """The nearest folder, from this one up, that has a Pulumi project file."""
    candidates = (folder, *folder.parents)
    return next((f for f in candidates if (f / "Pulumi.yaml").is_file() or (f / "Pulumi.yml").is_file()), None)


@dataclass(frozen=True)
class StackFile:
    name: str
    project: str
    config: yaml.Node | None

    @classmethod
    def find(cls, root: Path, stack: str) -> "StackFile | None":
        for suffix in ("yaml", "yml"):
            project = _compose(root / f"Pulumi.{suffix}", root)
            folder = getattr(_child(project, "stackConfigDir"), "value", "")
            name = Path(folder) / f"Pulumi.{stack.rpartition('/')[2]}.{suffix}"
            if project and (root / name).is_file():
                config = _child(_compose(root / name, root), "config")
                return cls(str(name), getattr(_child(project, "name"), "value", ""), config)
        return None

    def line(self, path: KeyPath) -> int | None:
        """The line of the deepest part of `path` that the file has."""
        node, line = self.config, None
        for depth, step in enumerate(path):
            names = [step] if depth else [f"{PREFIX}{step}", step]
            found = next(((key, value) for name, key, value in _children(node) if name in names), None)
            if found is None:
                break
            line, node = found[0].start_mark.line + 1, found[1]
        return line

    def values(self, namespace: str) -> dict[str, Any]:
        """One namespace's settings. Pulumi alone can decrypt a secret, so it stays `{secure: ...}`."""
        found = {}
        for name, _, node in _children(self.config):
            prefix, _, key = str(name).rpartition(":")
            if (prefix or self.project) == namespace:
                found[key] = _value(node)
        return found


def secure_values(written: Any, decrypted: Any) -> Iterator[str]:
    """The values in `decrypted` that stand where `written` has `{secure: ...}`."""
    if isinstance(written, dict) and set(written) == {"secure"}:
        yield str(decrypted)
    elif isinstance(written, dict) and isinstance(decrypted, dict):
        for key in written.keys() & decrypted.keys():
            yield from secure_values(written[key], decrypted[key])
    elif isinstance(written, list) and isinstance(decrypted, list):
        for pair in zip(written, decrypted, strict=False):
            yield from secure_values(*pair)


def with_placeholders(written: Any) -> Any:
    """For reading a config without Pulumi, where no secret's value is known or needed."""
    if isinstance(written, dict):
        return "secret" if set(written) == {"secure"} else {k: with_placeholders(v) for k, v in written.items()}
    return [with_placeholders(item) for item in written] if isinstance(written, list) else written


def _compose(path: Path, root: Path) -> yaml.Node | None:
    try:
        node: yaml.Node | None = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    except OSError:
        return None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path.relative_to(root)}:{mark.line + 1 if mark else 1}"
        raise InputError(f"{place}: invalid YAML: {getattr(error, 'problem', 'not text')}") from None
    return node


def _children(node: yaml.Node | None) -> Iterator[tuple[str | int, yaml.Node, yaml.Node]]:
    if isinstance(node, yaml.MappingNode):
        yield from ((key.value, key, value) for key, value in node.value)
    elif isinstance(node, yaml.SequenceNode):
        yield from ((index, item, item) for index, item in enumerate(node.value))


def _child(node: yaml.Node | None, name: str) -> yaml.Node | None:
    return next((value for key, _, value in _children(node) if key == name), None)


class _AsPulumiReads(yaml.constructor.SafeConstructor):
    """Keeps a version such as 1.10, a date and the word `on` as they were written."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        kind = node.tag.rpartition(":")[2]
        if kind in ("float", "timestamp", "value") or (kind == "bool" and node.value.lower() not in ("true", "false")):
            return node.value
        return super().construct_object(node, deep)


def _value(node: yaml.Node) -> Any:
    try:
        return _AsPulumiReads().construct_object(node, deep=True)
    except yaml.YAMLError as error:
        raise InputError(f"line {node.start_mark.line + 1}: invalid YAML: {getattr(error, 'problem', '')}") from None
