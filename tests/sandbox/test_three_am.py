"""An operator that is already broken, with a webhook that fails closed, must not stand in the way."""

import json
import re
import shutil

import pytest
import yaml

from tests.support.sandbox import REPOSITORY, get, kubectl
from tests.support.stack import Stack
from tests.support.widgets import config_map, deployment, obj

LOG = "cannot log in with hunter2-planted\npanic: unique-log-line"


@pytest.fixture
def stack(own_sandbox, tmp_path):
    stack = Stack(own_sandbox, tmp_path / "project")
    shutil.copytree(REPOSITORY / "stacks" / "noobaa", stack.folder, dirs_exist_ok=True)
    return stack


def declare(stack, *, crashing, app="1", unrelated=("a", "b"), release="1", **settings):
    behaviour = deployment("any", exit_code=1, log=LOG)["spec"]["template"]["metadata"]["annotations"]
    patch = {
        "spec": {
            "strategy": {"type": "Recreate"},
            "template": {"metadata": {"annotations": behaviour if crashing else {}}},
        }
    }
    login = obj("v1", "Secret", "login", stringData={"password": "hunter2-planted"})
    system = yaml.safe_load((stack.folder / "system.yaml").read_text())
    system["metadata"]["labels"] = {"release": app}
    operator = {
        "namespace": "noobaa",
        "manifests": ["operator", login],
        "patches": [{"target": "Deployment", "patch": patch}],
        "gracePeriod": "1s",
    }
    stack.configure(
        operators={"noobaa": operator},
        systems={"storage": {"manifests": [system]}},
        dependents={
            "app": {"manifests": [config_map("app", release=app)], "dependsOn": "storage"},
            "unrelated": {"manifests": [config_map(name, release=release) for name in unrelated]},
        },
        **settings,
    )


def release_of(stack, name):
    return get(stack.sandbox, "configmap", name).get("data", {}).get("release")


def test_a_crash_looping_operator_holds_back_only_what_depends_on_it(stack):
    declare(stack, crashing=False)
    stack.up()
    declare(stack, crashing=True)

    text = stack.up(fails=True).text

    diagnosis = text[text.rindex("noobaa is not ready") :]
    steps = (
        "Deployment/noobaa/noobaa-stand-in is Unhealthy",
        "Pod/noobaa/noobaa-stand-in-",
        "| cannot log in with [secret]",
    )
    assert [diagnosis.index(step) for step in steps] == sorted(diagnosis.index(step) for step in steps)
    assert "Try: kubectl -n noobaa logs noobaa-stand-in-" in diagnosis
    assert "SLIPWAY_IGNORE_HEALTH=noobaa pulumi up" in diagnosis
    stored = stack.state_text() + kubectl(stack.sandbox, "get", "events", "-A", "-o", "json").stdout
    # The annotation that tells the simulated pod what to print is the test's own doing.
    stored = re.sub(r'"sandbox.slipway/log": ?"[^"]*"', "", stored)
    assert "hunter2-planted" not in text + stored and "unique-log-line" not in stored

    # Unrelated work goes through, a deletion too, and the preview does not stumble on the dead webhook.
    declare(stack, crashing=True, app="2", unrelated=("a",), release="2", showLogs=False)
    text = stack.up(preview=True, fails=True).text
    assert (release_of(stack, "a"), release_of(stack, "b"), release_of(stack, "app")) == ("2", None, "1")
    assert "unique-log-line" not in text and "SLIPWAY_IGNORE_HEALTH=noobaa" in text
    assert stack.states() == {
        "noobaa": "Unhealthy",
        "storage": "Progressing",
        "app": "Progressing",
        "unrelated": "Available",
    }
    assert "not applied, because noobaa is not ready" in stack.health()["components"]["app"]["message"]
    status = json.loads(stack.slipway("status", "--json", fails=True).text)
    assert status["state"] == status["components"]["noobaa"]["state"] == "Unhealthy"

    # Its own repair goes through, along with the change that was held.
    declare(stack, crashing=False, app="2", unrelated=("a",), release="2")
    stack.up(preview=True)
    assert release_of(stack, "app") == "2" and stack.health()["state"] == "Available"


def test_the_override_lasts_one_run_and_a_broken_operator_can_be_removed(stack):
    def declare_app(release):
        operator = {
            "manifests": ["operator"],
            "patches": [{"target": "Deployment", "patch": broken}],
            "gracePeriod": "1s",
        }
        app = {"manifests": [config_map("app", release=release)], "dependsOn": "noobaa"}
        stack.configure(operators={"noobaa": operator}, dependents={"app": app})

    broken = {
        "spec": {
            "template": {"metadata": deployment("any", exit_code=1)["spec"]["template"]["metadata"] | {"labels": {}}}
        }
    }
    declare_app("1")
    text = stack.up(SLIPWAY_IGNORE_HEALTH="noobaa").text
    assert "going on although noobaa is" in text and release_of(stack, "app") == "1"
    assert stack.states()["noobaa"] != "Available" and stack.health()["state"] != "Available"

    declare_app("2")
    stack.up(fails=True)
    assert release_of(stack, "app") == "1"

    stack.configure(dependents={"app": {"manifests": [config_map("app", release="2")]}})
    stack.up()
    assert release_of(stack, "app") == "2" and stack.states() == {"app": "Available"}
    assert not get(stack.sandbox, "validatingwebhookconfigurations").get("items")
