"""Fixtures for every test: isolation from the machine's own settings, and the sandbox."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from pulumi_slipway.sandbox import Sandbox

pytest.register_assert_rewrite("tests.support")

from tests.support.servers import Server  # noqa: E402

_NO_PROXY = ("no_proxy", "NO_PROXY")


@pytest.fixture(scope="session", autouse=True)
def _isolated_from_the_machine(tmp_path_factory: pytest.TempPathFactory) -> Iterator[None]:
    """No test, nor anything that it starts, sees the user's cluster, Pulumi login or sandbox."""
    private = tmp_path_factory.mktemp("isolation")
    (private / "pulumi-state").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("PULUMI_", "KUBE", "SLIPWAY_", "HELM_")):
                patch.delenv(name)
        # Set, not unset: without them the tools fall back to the home folder.
        patch.setenv("KUBECONFIG", str(private / "no-kubeconfig"))
        patch.setenv("KUBECACHEDIR", str(private / "kubectl-cache"))
        patch.setenv("PULUMI_HOME", str(private / "pulumi-home"))
        patch.setenv("PULUMI_BACKEND_URL", f"file://{private / 'pulumi-state'}")
        patch.setenv("PULUMI_SKIP_UPDATE_CHECK", "true")
        patch.setenv("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true")
        patch.setenv("SLIPWAY_SANDBOX_DIR", str(private / "no-sandbox"))
        patch.setenv("SLIPWAY_NO_DOWNLOAD", "1")
        patch.setenv("GOGC", "400")  # Go programs otherwise spend much of a short life collecting garbage
        for name in _NO_PROXY:
            patch.setenv(name, ",".join(filter(None, ("127.0.0.1", os.environ.get(name)))))
        yield


@pytest.fixture(scope="session")
def sandbox(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Sandbox]:
    """One for each worker. A test removes whatever cluster-scoped objects it made."""
    sandbox = Sandbox(tmp_path_factory.mktemp("sandbox"))
    try:
        sandbox.up()
        yield sandbox
    finally:
        sandbox.down()


@pytest.fixture
def own_sandbox(tmp_path: Path) -> Iterator[Sandbox]:
    """A new one, for a test that kills it or strands objects in it."""
    sandbox = Sandbox(tmp_path / "sandbox")
    try:
        sandbox.up()
        yield sandbox
    finally:
        sandbox.down()


@pytest.fixture
def server() -> Iterator[Server]:
    with Server() as server:
        yield server


@pytest.fixture(scope="session")
def shared() -> Path:
    """Third-party manifests and cases, which are kept beside the checkout and not in it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "manifests").is_dir():
        pytest.skip("needs third-party manifests in ../shared, beside the checkout")
    return folder
