"""A Pulumi project in a temporary folder, run through the real `pulumi` command."""

import json
import os
import re
import signal
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from pulumi_slipway.kube.objects import Object
from pulumi_slipway.sandbox import Sandbox
from pulumi_slipway.state.packing import PACKED, unpack
from tests.support.sandbox import REPOSITORY


class Ran(NamedTuple):
    code: int
    text: str
    """Standard output and standard error together."""


def _unpacked(values: Object) -> Object:
    return unpack(values) if isinstance(values.get(PACKED), str) else values


class Stack:
    """Runs the repository's own `__main__.py`, unless `program` gives another."""

    def __init__(self, sandbox: Sandbox, folder: Path, name: str = "", **env: str) -> None:
        self.sandbox, self.folder = sandbox, folder
        self.name = name or f"t{uuid.uuid4().hex[:8]}"
        """Unique, so it also serves as the name of a test's namespace."""
        self.env = os.environ | sandbox.env() | env
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # each run starts Python twice
        folder.mkdir(parents=True, exist_ok=True)
        project = {
            "name": "slipway",
            "runtime": {"name": "python", "options": {"virtualenv": sys.prefix}},
            "plugins": {"providers": [{"name": "slipway", "path": str(Path(sys.prefix) / "bin")}]},
        }
        (folder / "Pulumi.yaml").write_text(yaml.safe_dump(project))
        self.program((REPOSITORY / "__main__.py").read_text())
        self.pulumi("stack", "init", self.name)
        self.config_file = folder / f"Pulumi.{self.name}.yaml"
        self._salt = yaml.safe_load(self.config_file.read_text())

    def program(self, source: str) -> None:
        self._uses_slipway = "pulumi_slipway" in source
        (self.folder / "__main__.py").write_text(source)

    def configure(self, other: dict[str, Any] | None = None, **slipway: Any) -> None:
        """Replaces the config: `configure(operators={...}, systems={...})`."""
        config = {f"slipway:{key}": value for key, value in slipway.items()} | (other or {})
        self.config_file.write_text(yaml.dump({**self._salt, "config": config}, Dumper=_NoAliases, sort_keys=False))

    def write(self, name: str, *objects: Object) -> str:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.dump_all(objects, Dumper=_NoAliases, sort_keys=False))
        return name

    def start(self, *command: str, **env: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.env | {"PULUMI_STACK": self.name} | env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def interrupt(self, process: subprocess.Popen[str]) -> str:
        """One Ctrl-C, which a terminal sends to the whole process group. Returns all that the command printed."""
        os.killpg(process.pid, signal.SIGINT)
        try:
            return process.communicate(timeout=90)[0]
        finally:
            process.kill()

    def run(self, *command: str, fails: bool | None = False, **env: str) -> Ran:
        """Asserts that the command fails, or that it does not; None accepts both."""
        with self.start(*command, **env) as process:
            try:
                ran = Ran(0, process.communicate(timeout=400)[0])._replace(code=process.returncode)
            finally:
                process.kill()
        assert "Traceback" not in ran.text or not self._uses_slipway, ran.text
        assert fails is None or bool(ran.code) == fails, f"{command} exited with {ran.code}:\n{ran.text}"
        return ran

    def pulumi(self, *arguments: str, fails: bool | None = False, **env: str) -> Ran:
        return self.run("pulumi", *arguments, fails=fails, **env)

    def slipway(self, *arguments: str, fails: bool | None = False, **env: str) -> Ran:
        return self.run("slipway", *arguments, fails=fails, **env)

    def up(self, *flags: str, fails: bool | None = False, preview: bool = False, **env: str) -> Ran:
        """Skips the preview unless asked, because it doubles the time."""
        return self.pulumi("up", "--yes", *([] if preview else ["--skip-preview"]), *flags, fails=fails, **env)

    def destroy(self, *flags: str, fails: bool | None = False, **env: str) -> Ran:
        return self.pulumi("destroy", "--yes", "--skip-preview", *flags, fails=fails, **env)

    def state_text(self) -> str:
        """The checkpoint, with what is packed in it spelt out, so that a search for a secret covers that too."""
        stored = self._state_file.read_text()
        return json.dumps(json.loads(stored, object_hook=_unpacked), ensure_ascii=False)

    def checkpoints(self) -> list[str]:
        """Each one that a run with PULUMI_RETAIN_CHECKPOINTS wrote, in order."""
        files = sorted(self._state_file.parent.glob(f"{self._state_file.name}.[0-9]*"))
        return [file.read_text() for file in files if file.suffix != ".attrs"]

    def go_back_to(self, checkpoint: str) -> None:
        self._state_file.write_text(checkpoint)

    @property
    def _state_file(self) -> Path:
        backend = Path(self.env["PULUMI_BACKEND_URL"].removeprefix("file://"))
        return backend / ".pulumi" / "stacks" / "slipway" / f"{self.name}.json"

    def resources(self) -> list[Object]:
        return json.loads(self.state_text())["checkpoint"].get("latest", {}).get("resources", [])

    def outputs(self) -> dict[str, Any]:
        return next((r.get("outputs", {}) for r in self.resources() if r["type"] == "pulumi:pulumi:Stack"), {})

    def health(self) -> dict[str, Any]:
        return self.outputs()["health"]

    def states(self) -> dict[str, str]:
        return {name: entry["state"] for name, entry in self.health()["components"].items()}


def changes(ran: Ran) -> dict[str, int]:
    """The counts under the last `Resources:`, such as {"created": 3, "unchanged": 1}."""
    summary = ran.text.rpartition("Resources:")[2]
    return {word: int(count) for count, word in re.findall(r"(\d+) (?:to )?([a-z]+)", summary) if word != "changes"}


class _NoAliases(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True
