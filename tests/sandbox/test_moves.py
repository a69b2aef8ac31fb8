"""Moving an object within the program never deletes it."""

import yaml

from tests.support.sandbox import get, kubectl
from tests.support.stack import Stack
from tests.support.timeline import Timeline
from tests.support.widgets import config_map, namespace, obj

WRAPPED = """
import pulumi
from pulumi_slipway import Dependent, Operator

team = pulumi.ComponentResource("acme:index:Team", "team")
opts = pulumi.ResourceOptions(parent=team)
operator = Operator("op", opts, manifests={operator!r}, cluster_key="eu")
Dependent("db", opts, manifests={rest!r}, depends_on=[operator], cluster_key="eu")
"""
OWN_PROVIDER = """
import pulumi
import pulumi_kubernetes as k8s
from pulumi_slipway import System
System("db", pulumi.ResourceOptions(provider=k8s.Provider("mine", **{settings!r})), manifests={objects!r})
"""
PLAIN = """
import pulumi
from pulumi_kubernetes.core.v1 import ConfigMap
ConfigMap("{resource}", metadata={{"name": "plain", "namespace": "{namespace}"}}, data={{"key": "value"}})
"""


def test_renames_moves_and_new_api_versions_delete_nothing(stack, widgets):
    operator = [namespace(stack.name), widgets.crd(versions=("v1", "v2"))]
    secret = obj("v1", "Secret", "password", stack.name, stringData={"value": "first"})
    stack.write("a.yaml", config_map("settings", stack.name), secret)
    stack.configure(
        operators={"op": {"manifests": operator}}, systems={"db": {"manifests": [widgets.widget("db"), "a.yaml"]}}
    )
    stack.up()
    timeline = Timeline(stack.sandbox)
    names = {resource["urn"].split("::")[-1] for resource in stack.resources()}
    assert {f"{widgets.group}/Widget/{stack.name}/db", f"core/Namespace/{stack.name}", "ready:db"} <= names

    # Another component, role, file and API version; and new data, which by default means delete and create.
    stack.write("b.yaml", config_map("settings", stack.name, key="new"), secret | {"stringData": {"value": "second"}})
    rest = [widgets.widget("db", version="v2"), "b.yaml"]
    stack.configure(operators={"renamed": {"manifests": operator}}, dependents={"database": {"manifests": rest}})
    kubectl(stack.sandbox, "annotate", "configmap", "settings", "-n", stack.name, "slipway/stack-", "slipway/resource-")
    assert "kubernetes:" not in "".join(line for line in stack.up(preview=True).text.splitlines() if " delete" in line)
    assert get(stack.sandbox, "configmap", "settings", "-n", stack.name)["data"] == {"key": "new"}

    # Out of the Platform, under a parent of the user's own, and with a cluster key.
    stack.configure()
    stack.program(WRAPPED.format(operator=operator, rest=rest))
    stack.up()
    assert stack.states() == {"eu:op": "Available", "eu:db": "Available"}
    assert not timeline.deleted()

    stack.destroy()
    assert not get(stack.sandbox, "namespace", stack.name)


def test_a_new_address_for_the_same_cluster_does_not_replace_everything(stack):
    def declare(server):
        kubeconfig = yaml.safe_load(stack.sandbox.kubeconfig.read_text())
        kubeconfig["clusters"][0]["cluster"]["server"] += server
        settings = {"kubeconfig": yaml.safe_dump(kubeconfig)}
        stack.program(OWN_PROVIDER.format(settings=settings, objects=[namespace(stack.name)]))

    declare("")
    stack.up()
    timeline = Timeline(stack.sandbox)
    declare("/")
    assert "Pulumi would replace, and thereby delete, every object" in stack.up(fails=True).text

    stack.up()
    assert not timeline.deleted() and not timeline.applied()


def test_a_cluster_that_the_program_replaces_on_purpose_has_a_way_through(stack, own_sandbox):
    objects = [namespace(stack.name), config_map("a", stack.name)]
    for cluster, env in ((stack.sandbox, {}), (own_sandbox, {"SLIPWAY_NEW_CLUSTER": "1"})):
        stack.program(OWN_PROVIDER.format(settings={"kubeconfig": str(cluster.kubeconfig)}, objects=objects))
        assert "without enable_config_map_mutable" in stack.up(**env).text
    assert get(own_sandbox, "configmap", "a", "-n", stack.name) and not get(stack.sandbox, "namespace", stack.name)
    assert stack.health()["state"] == "Available"


def test_control_plain_pulumi_deletes_an_object_whose_resource_is_renamed(sandbox, tmp_path):
    stack = Stack(sandbox, tmp_path / "plain")
    kubectl(sandbox, "create", "namespace", stack.name)
    for resource in ("before", "after"):
        stack.program(PLAIN.format(resource=resource, namespace=stack.name))
        stack.up()
    assert not get(sandbox, "configmap", "plain", "-n", stack.name)
