"""What stops a run before it changes anything."""

import yaml

from tests.support.sandbox import apply, get, kubectl
from tests.support.stack import Stack
from tests.support.timeline import Timeline
from tests.support.widgets import config_map, namespace, obj


def test_bad_config_and_an_unreachable_cluster_change_nothing_and_show_in_health(stack, tmp_path):
    good = {"manifests": [namespace(stack.name), config_map("a", stack.name)]}
    stack.configure(systems={"db": good})
    stack.up()
    timeline = Timeline(stack.sandbox)

    (stack.folder / "broken.yaml").write_text("apiVersion: v1\nkind: [ConfigMap\nmetadata: {}\n")
    stack.configure(
        systems={"db": {"manifests": ["broken.yaml", "absent.yaml"], "timeuot": "1m", "dependsOn": ["app"]}},
        dependents={"app": {"manifests": [config_map("b"), config_map("b")], "dependsOn": ["db", "cache"]}},
        operator={},
    )
    text = stack.up(fails=True).text
    assert "error: 7 problems" in text
    for expected in (
        f"Pulumi.{stack.name}.yaml:8: slipway:systems.db.timeuot: unknown key; did you mean 'timeout'?",
        "slipway:operator: unknown key; did you mean 'operators'?",
        "broken.yaml:3: invalid YAML",
        "absent.yaml: no such file or folder",
        "no component is named 'cache'",
        "a cycle: ",
        "duplicate object ConfigMap/default/b",
    ):
        assert expected in text
    assert stack.health()["state"] == "Unhealthy" and "timeuot" in stack.health()["components"]["db"]["message"]

    nowhere = yaml.safe_load(stack.sandbox.kubeconfig.read_text())
    nowhere["clusters"][0]["cluster"]["server"] = "https://127.0.0.1:1"
    (tmp_path / "nowhere").write_text(yaml.safe_dump(nowhere))
    stack.configure(systems={"db": good})
    text = stack.up(fails=True, KUBECONFIG=str(tmp_path / "nowhere")).text
    assert "cannot reach the cluster at https://127.0.0.1:1: Connection refused" in text
    assert (stack.health()["reason"], stack.states()["db"]) == ("ClusterUnreachable", "Progressing")
    assert not timeline.writes(by="pulumi")

    assert "PULUMI_K8S_DELETE_UNREACHABLE" in stack.destroy(fails=True, KUBECONFIG=str(tmp_path / "nowhere")).text
    stack.destroy(KUBECONFIG=str(tmp_path / "nowhere"), PULUMI_K8S_DELETE_UNREACHABLE="true")
    assert not stack.resources() and get(stack.sandbox, "configmap", "a", "-n", stack.name)


def test_an_object_that_someone_else_made_is_refused_by_name(stack, tmp_path):
    other = Stack(stack.sandbox, tmp_path / "other")
    apply(stack.sandbox, namespace(stack.name), config_map("by-hand", stack.name))
    invalid = obj("v1", "Service", "web", stack.name, spec={"ports": [{"port": 70000}]})
    other.configure(
        systems={"db": {"manifests": [config_map("theirs", stack.name)]}},
        dependents={"web": {"manifests": [invalid], "dependsOn": ["db"]}},
    )
    other.up(fails=True)
    web = other.health()["components"]["web"]
    assert (web["state"], web["reason"]) == ("Unhealthy", "ApplyFailed") and "must be between 1 and 65535" in web[
        "message"
    ]

    timeline = Timeline(stack.sandbox)
    stack.program(
        f"from pulumi_slipway import System\n"
        f"System('fresh', manifests=[{config_map('fresh', stack.name)}])\n"
        f"System('taken', manifests=[{config_map('by-hand', stack.name)}, {config_map('theirs', stack.name)}])\n"
    )
    text = stack.up(fails=True).text
    assert f"ConfigMap/{stack.name}/by-hand already exists and this stack did not make it" in text
    assert f"ConfigMap/{stack.name}/theirs already exists and belongs to the stack slipway/{other.name}" in text
    assert not timeline.writes(by="pulumi")


def test_a_stack_never_acts_on_another_cluster(stack, own_sandbox):
    objects = [namespace(stack.name), config_map("a", stack.name)]
    stack.configure(systems={"db": {"manifests": objects}})
    stack.up()
    elsewhere, timeline = {"KUBECONFIG": str(own_sandbox.kubeconfig)}, Timeline(own_sandbox)

    assert "is not the one that this stack was made on" in stack.up(fails=True, **elsewhere).text
    assert "is not the stack's" in stack.slipway("status", fails=True, **elsewhere).text
    apply(own_sandbox, *objects)
    assert "is not the one that this stack was made on" in stack.destroy(fails=True, **elsewhere).text
    assert not timeline.writes(by="pulumi")

    # Even with the override, a stranger's object of the same name is not the stack's to delete.
    refused = stack.destroy(fails=True, SLIPWAY_NEW_CLUSTER="1", **elsewhere)
    assert "it is no longer the stack's own" in refused.text and not timeline.writes(by="pulumi")

    kubectl(own_sandbox, "delete", "namespace", stack.name)
    stack.up("--refresh", SLIPWAY_NEW_CLUSTER="1", **elsewhere)
    assert get(own_sandbox, "configmap", "a", "-n", stack.name)
    assert stack.slipway("status", **elsewhere).text.startswith("Available")
