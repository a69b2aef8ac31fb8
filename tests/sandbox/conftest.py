import pytest

from tests.support.stack import Stack


@pytest.fixture
def stack(sandbox, tmp_path):
    """A new stack on the worker's sandbox. A test with cluster-scoped objects destroys it, or gives them its name."""
    return Stack(sandbox, tmp_path / "project")
