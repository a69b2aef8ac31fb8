"""Programs built from Go modules, which Go checks against its checksum database."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.sandbox.progress import say
from pulumi_slipway.sandbox.tools.conda import CondaPackage
from pulumi_slipway.sandbox.tools.tool import Tool

GO = Tool("go", "1.26.3", ["go/bin/go"], fallback=[CondaPackage("go-nocgo==1.26.3", ["go"])])
# Pulumi needs a newer Go than that one, which therefore fetches it as a module.
_TOOLCHAIN = "go1.26.8"
_REPORT_SECONDS = 30

_PROVIDER_MODULE = "github.com/pulumi/pulumi-kubernetes/provider/v4"
_PROVIDER_MAIN = f"""package main

import (
	_ "embed"

	"{_PROVIDER_MODULE}/pkg/provider"
	"{_PROVIDER_MODULE}/pkg/version"
)

//go:embed schema.json
var schema []byte

func main() {{
	provider.Serve("kubernetes", version.Version, schema, nil)
}}
"""


@dataclass(frozen=True)
class GoProgram:
    """Built as a tool of a throwaway module, since `go install` refuses modules with `replace` lines."""

    package: str
    version: str
    version_variable: str = ""

    def fetch(self, destination: Path, scratch: Path) -> None:
        name = self.package.rpartition("/")[2]
        module = _Module(scratch, name)
        module.go("get", "-tool", f"{self.package}@{self.version}")
        stamp = f" -X {self.version_variable}={self.version}" if self.version_variable else ""
        module.go("build", "-trimpath", "-ldflags", f"-s -w{stamp}", "-o", str(destination / name), self.package)


@dataclass(frozen=True)
class KubernetesProvider:
    """The provider's own main package needs generated files that its module lacks, so this supplies one."""

    module_version: str
    version: str

    def fetch(self, destination: Path, scratch: Path) -> None:
        name = "pulumi-resource-kubernetes"
        module = _Module(scratch, name)
        source = json.loads(module.go("mod", "download", "-json", f"{_PROVIDER_MODULE}@{self.module_version}"))["Dir"]
        shutil.copyfile(Path(source, "cmd", name, "schema.json"), scratch / "schema.json")
        (scratch / "main.go").write_text(_PROVIDER_MAIN)
        module.go("get", f"{_PROVIDER_MODULE}/pkg/provider@{self.module_version}")
        flags = f"-s -w -X {_PROVIDER_MODULE}/pkg/version.Version={self.version}"
        module.go("build", "-mod=mod", "-trimpath", "-ldflags", flags, "-o", str(destination / name), ".")


class _Module:
    def __init__(self, folder: Path, name: str) -> None:
        self._go = GO.install() / "go/bin/go"
        self._folder, self._name = folder, name
        self._started = time.monotonic()
        unwanted = ("GOROOT", "GOOS", "GOARCH")
        self._env = {key: value for key, value in os.environ.items() if key not in unwanted}
        self._env |= {"CGO_ENABLED": "0", "GOTOOLCHAIN": _TOOLCHAIN, "GOWORK": "off", "GOFLAGS": "-buildvcs=false"}
        say(f"  building {name} with Go, which takes several minutes the first time")
        self.go("mod", "init", f"slipway.build/{name}")

    def go(self, *arguments: str) -> str:
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            command = [str(self._go), *arguments]
            with subprocess.Popen(command, cwd=self._folder, env=self._env, stdout=output, stderr=errors) as process:
                while process.poll() is None:
                    try:
                        process.wait(_REPORT_SECONDS)
                    except subprocess.TimeoutExpired:
                        say(f"  {self._name}: go {arguments[0]}, {time.monotonic() - self._started:.0f} s so far")
            output.seek(0)
            errors.seek(0)
            if process.returncode:
                last_lines = "\n".join((errors.read() + output.read()).splitlines()[-12:])
                raise SlipwayError(f"`go {arguments[0]}` failed for {self._name}:\n{last_lines}")
            return output.read()
