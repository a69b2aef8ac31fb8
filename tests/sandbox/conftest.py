import pytest

from tests.support.sandbox import apply
from tests.support.stack import Stack
from tests.support.widgets import Widgets, install, namespace


@pytest.fixture
def stack(sandbox, tmp_path):
    """A new stack on the worker's sandbox. A test with cluster-scoped objects destroys it, or gives them its name."""
    return Stack(sandbox, tmp_path / "project")


@pytest.fixture
def widgets(stack):
    """The controller of the test's own kind. The stack, or `installed_widgets`, brings its CRD and namespace."""
    controller = Widgets(stack.sandbox, stack.name)
    yield controller
    controller.stop()


@pytest.fixture
def installed_widgets(stack):
    """The same, with the CRD and the namespace in the cluster already."""
    controller = Widgets(stack.sandbox, stack.name)
    apply(stack.sandbox, namespace(stack.name))
    install(stack.sandbox, controller.crd())
    yield controller
    controller.stop()
