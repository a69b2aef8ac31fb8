"""How gates wait, fail and hold back what depends on them."""

import json

from tests.support.sandbox import get, wait_until
from tests.support.timeline import Timeline
from tests.support.widgets import config_map, crd, namespace, obj

WITH_AN_APP = """
import pulumi
from pulumi_kubernetes.core.v1 import ConfigMap
from pulumi_slipway import Platform

platform = Platform()
pulumi.export("own", "kept")
after = pulumi.ResourceOptions(depends_on=[platform.components["db"]])
for name, release in {apps!r}.items():
    ConfigMap(name, metadata={{"name": name, "namespace": pulumi.get_stack()}}, data={{"release": release}}, opts=after)
"""


def releases(stack):
    found = get(stack.sandbox, "configmaps", "-n", stack.name)["items"]
    return {item["metadata"]["name"]: item["data"]["release"] for item in found if "release" in item["data"]}


def test_twelve_waiting_components_do_not_delay_a_ready_one_and_ctrl_c_ends_their_waits(stack, installed_widgets):
    widgets = installed_widgets
    systems = {f"slow{n}": {"manifests": [widgets.widget(f"slow{n}", "silent")]} for n in range(12)}
    stack.configure(
        systems={**systems, "quick": {"manifests": [widgets.widget("quick", "silent")]}},
        dependents={"app": {"manifests": [config_map("app", stack.name)], "dependsOn": ["quick"]}},
    )
    with stack.start("pulumi", "up", "--yes", "--skip-preview") as up:
        try:
            wait_until(lambda: len(get(stack.sandbox, "events", "-n", stack.name).get("items", ())) >= 13, "13 waits")
            waiting = Timeline(stack.sandbox)
            widgets.report("quick", "ready")
            wait_until(lambda: get(stack.sandbox, "configmap", "app", "-n", stack.name), "the dependent")
            wait_until(lambda: len(get(stack.sandbox, "events", "-n", stack.name)["items"]) >= 15, "its event")
        finally:
            # The waits have ten minutes left, and this gives up on the process long before.
            text = stack.interrupt(up)
    assert up.returncode != 0 and "Traceback" not in text
    assert "[NoStatus] Widget/" in text
    polls = [r for r in waiting.requests() if r.user_agent == "slipway" and r.resource == "widgets"]
    # One direct read may stand in for a watch that has not yet caught up with a write.
    reads = [request.name for request in polls if request.verb != "watch"]
    assert len(reads) == len(set(reads))
    assert stack.health()["state"] == "Progressing"
    assert {name for name, state in stack.states().items() if state == "Available"} == {"quick", "app"}
    assert not json.loads(stack.state_text())["checkpoint"]["latest"].get("pending_operations")


def test_a_failed_system_holds_an_ordinary_resource_that_depends_on_it(stack, installed_widgets):
    widgets = installed_widgets

    def declare(db, apps, other="silent"):
        stack.configure(systems={"db": {"manifests": [db]}, "other": {"manifests": [widgets.widget("other", other)]}})
        stack.program(WITH_AN_APP.format(apps=apps))

    declare(widgets.widget("db", "stalled", message="size 3 is not allowed"), {"first": "1", "second": "1"})
    # `other` would wait for ten minutes: a final failure ends the run at once.
    failed = stack.up(fails=True)
    assert f"Widget/{stack.name}/db is Unhealthy (InvalidSpec): size 3 is not allowed" in failed.text
    assert f"kubectl -n {stack.name} describe widget.{widgets.group} db" in failed.text
    assert stack.states() == {"db": "Unhealthy", "other": "Progressing"}
    assert "size 3 is not allowed" in stack.health()["message"]
    assert releases(stack) == {}

    declare(widgets.widget("db"), {"first": "1", "second": "1"}, other="ready")
    stack.up()
    assert releases(stack) == {"first": "1", "second": "1"}
    assert stack.outputs()["own"] == "kept" and stack.health()["state"] == "Available"

    for attempt, flags in enumerate(([], ["--continue-on-error"], [])):
        # The last run finds the system broken already, which lets unrelated work go on.
        declare(widgets.widget("db", "stalled", size=min(attempt, 1)), {"first": "2", "third": "1"}, other="ready")
        if attempt == 1:
            widgets.report("db", "ready")
        stack.up(*flags, fails=True)
        assert releases(stack) == {"first": "1", "second": "1"}
        assert stack.states()["db"] == stack.health()["state"] == "Unhealthy"
        assert stack.outputs()["own"] == "kept"


def test_a_timeout_lists_all_that_is_unfinished_and_each_up_looks_again(stack, widgets):
    plain = obj(f"{widgets.group}/v1", "Setting", "plain", stack.name, spec={})
    system = {"manifests": [widgets.widget("a", "silent"), widgets.widget("b", "silent"), plain], "timeout": "2s"}
    operator = {"manifests": [namespace(stack.name), widgets.crd(), crd(widgets.group, "Setting", status=False)]}
    stack.configure(operators={"op": operator}, systems={"db": system | {"gracePeriod": "1s"}})

    timed_out = stack.up(fails=True).text.partition("db is not ready: it timed out after 2s")[2]
    assert f"Widget/{stack.name}/a is Progressing" in timed_out and f"Widget/{stack.name}/b is Progressing" in timed_out
    assert "Setting/" not in timed_out
    assert stack.states() == {"op": "Available", "db": "Progressing"}
    assert "timed out" in stack.health()["message"]

    widgets.report("a", "ready")
    widgets.report("b", "ready")
    stack.up()
    available_since = stack.health()["components"]["db"]["lastTransitionTime"]

    widgets.report("b", "missing", "bucket eu-1 does not exist")
    unchanged = stack.up(fails=True)
    assert "did not recover within 1s" in unchanged.text and "bucket eu-1 does not exist" in unchanged.text
    db = stack.health()["components"]["db"]
    assert (db["state"], db["reason"]) == ("Unhealthy", "BackendNotFound")
    assert db["lastTransitionTime"] > available_since

    widgets.report("b", "ready")
    stack.pulumi("refresh", "--yes", "--skip-preview", "--run-program")
    assert stack.health()["state"] == "Available"


def test_a_failure_that_heals_within_the_grace_period_passes_and_a_stale_status_does_not(stack, installed_widgets):
    widgets = installed_widgets

    def declare(size):
        stack.configure(
            systems={"db": {"manifests": [widgets.widget("db", "silent", size=size)], "gracePeriod": "5m"}},
            dependents={"app": {"manifests": [config_map("app", stack.name, release=size)], "dependsOn": "db"}},
        )

    def events():
        found = get(stack.sandbox, "events", "-n", stack.name, "-l", "slipway/component=db").get("items", [])
        return [event["reason"] for event in sorted(found, key=lambda event: event["metadata"]["name"])]

    declare("1")
    with stack.start("pulumi", "up", "--yes", "--skip-preview") as up:
        wait_until(events)
        widgets.report("db", "missing")
        wait_until(lambda: "Unhealthy" in events())
        widgets.report("db", "ready")
        assert "error" not in up.communicate(timeout=300)[0] and up.returncode == 0

    declare("2")
    with stack.start("pulumi", "up", "--yes", "--skip-preview") as up:
        wait_until(lambda: len(events()) == 4)
        assert releases(stack) == {"app": "1"}, "Ready from the last generation let the dependent through"
        widgets.report("db", "ready")
        up.communicate(timeout=300)
    assert up.returncode == 0 and releases(stack) == {"app": "2"}
    assert events() == ["Progressing", "Unhealthy", "Available", "Progressing", "Available"]
