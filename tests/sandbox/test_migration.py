"""From format 1, in which pulumi-kubernetes applied CRDs, to format 2. No CRD is written, let alone deleted."""

import json
from types import SimpleNamespace

import pytest
import yaml

from tests.sandbox.test_promises import install_the_release
from tests.support.sandbox import apply, get, kubectl
from tests.support.timeline import Timeline
from tests.support.widgets import crd, deployment, namespace

CRDS = "customresourcedefinitions"
OLD_TYPE = "kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinition"
NEW_TYPE = "slipway:index:CustomResourceDefinition"
# A common safeguard, which goes by the old type.
PROGRAM = f"""
import pulumi
from pulumi_slipway import Platform

def retain(args):
    if args.type_ == {OLD_TYPE!r} and "/gizmos." in args.name:
        options = pulumi.ResourceOptions.merge(args.opts, pulumi.ResourceOptions(retain_on_delete=True))
        return pulumi.ResourceTransformationResult(args.props, options)

pulumi.runtime.register_stack_transformation(retain)
pulumi.export("health", Platform().health)
"""


class Site:
    """A stack that the last release made."""

    def __init__(self, stack, widgets, release):
        self.stack = stack
        self.widgets = widgets
        self.names = [f"{plural}.{widgets.group}" for plural in ("widgets", "gizmos")]
        self._release = release

    def declare(self, section="operators", broken=False, **labels):
        gizmos = crd(self.widgets.group, "Gizmo")
        gizmos["metadata"]["labels"] = {"owner": "nobody-yet", **labels}
        sections = {"systems": {"db": {"manifests": [self.widgets.widget("db")]}}}
        sections[section] = {"op": {"manifests": [namespace(self.stack.name), self.widgets.crd(), gizmos]}}
        if broken:
            workload = deployment("op", self.stack.name, start_delay="1h")
            sections[section]["op"] |= {"manifests": [*sections[section]["op"]["manifests"], workload], "timeout": "2s"}
            sections["systems"]["db"]["dependsOn"] = ["op"]
        self.stack.configure(**sections)

    def with_the_release(self, command, **options):
        file = self.stack.folder / "Pulumi.yaml"
        own = file.read_text()
        project = yaml.safe_load(own)
        project["runtime"]["options"]["virtualenv"] = str(self._release)
        project["plugins"]["providers"][0]["path"] = str(self._release / "bin")
        file.write_text(yaml.safe_dump(project))
        try:
            return command(**options)
        finally:
            file.write_text(own)

    def uids(self):
        subjects = [*(("crd", name) for name in self.names), (self.names[0], "db", "-n", self.stack.name)]
        return [get(self.stack.sandbox, *subject)["metadata"]["uid"] for subject in subjects]

    def urn_of(self, plural):
        [urn] = (r["urn"] for r in self.stack.resources() if f"/CustomResourceDefinition/{plural}." in r["urn"])
        return urn

    def retained(self):
        return [each["urn"] for each in self.stack.resources() if each.get("retainOnDelete")]

    def is_migrated(self):
        crds = [each for each in self.stack.resources() if each["type"] in (OLD_TYPE, NEW_TYPE)]
        return [each["type"] for each in crds] == [NEW_TYPE] * 2 and "openAPIV3Schema" not in json.dumps(crds)


def progress(checkpoint):
    """How many CRDs have migrated, and how many are under way."""
    latest = json.loads(checkpoint)["checkpoint"]["latest"]
    under_way = [operation["resource"] for operation in latest.get("pending_operations", ())]
    return tuple(sum(each["type"] == NEW_TYPE for each in part) for part in (latest["resources"], under_way))


@pytest.fixture(scope="class")
def site(class_stack, class_widgets, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    install_the_release(folder / "venv", folder / "release.tar.gz")
    site = Site(class_stack, class_widgets, folder / "venv")
    class_stack.program(PROGRAM)
    site.declare()
    site.with_the_release(class_stack.up)
    site.declare(later="yes")  # pulumi-kubernetes holds what an update adds in another way
    site.with_the_release(class_stack.up)
    # As an injector replaces a placeholder. An apply would now be a conflict.
    kubectl(class_stack.sandbox, "label", "crd", site.names[1], "owner=someone", "--overwrite", "--field-manager=robot")
    site.format_1 = class_stack.state_text()
    site.first_uids = site.uids()
    return site


@pytest.fixture(scope="class")
def migrated(site):
    timeline = Timeline(site.stack.sandbox)
    said = site.stack.up("--parallel=1", preview=True, PULUMI_RETAIN_CHECKPOINTS="true").text
    steps = {progress(checkpoint): checkpoint for checkpoint in site.stack.checkpoints()}
    return SimpleNamespace(said=said, timeline=timeline.stop(), state=site.stack.state_text(), steps=steps)


class TestFromFormat1:
    def test_one_up_migrates_and_writes_no_crd(self, site, migrated):
        site.stack.go_back_to(migrated.state)
        assert site.is_migrated() and site.uids() == site.first_uids
        assert not migrated.timeline.writes(CRDS) and not migrated.timeline.deleted()
        assert site.retained() == [site.urn_of("gizmos")]
        assert "replace" not in migrated.said and "delete" not in migrated.said

    def test_an_edit_from_before_is_still_found(self, site, migrated):
        site.stack.go_back_to(migrated.state)
        said = site.stack.pulumi("preview", "--refresh", fails=True).text
        assert 'metadata.labels.owner was set by "robot"' in said

    def test_the_last_release_refuses_the_new_format(self, site, migrated):
        site.stack.go_back_to(migrated.state)
        for command in (site.stack.up, site.stack.destroy):
            assert "from a newer Slipway: upgrade it" in site.with_the_release(command, fails=True).text
        assert site.uids() == site.first_uids

    def test_a_kill_at_any_step_leaves_a_state_that_the_next_up_finishes(self, site, migrated):
        """A kill leaves the last checkpoint, and the migration leaves nothing else."""
        assert {(0, 0), (0, 1), (1, 1), (2, 0)} <= migrated.steps.keys()
        timeline = Timeline(site.stack.sandbox)
        for checkpoint in migrated.steps.values():
            site.stack.go_back_to(checkpoint)
            site.stack.up()
            assert site.is_migrated() and site.retained() == [site.urn_of("gizmos")]
        assert not timeline.writes(CRDS) and not timeline.deleted()

    def test_a_refresh_or_a_targeted_up_leaves_it_to_a_whole_up(self, site, migrated):
        kubectl(site.stack.sandbox, "label", "crd", site.names[1], "owner=nobody-yet", "--overwrite")
        site.stack.go_back_to(site.format_1)
        timeline = Timeline(site.stack.sandbox)
        site.stack.pulumi("refresh", "--yes", "--skip-preview", "--run-program")
        site.stack.up("--exclude", "**::ready:db", "--exclude-dependents")
        assert NEW_TYPE not in site.stack.state_text()
        site.stack.up("--refresh", "--run-program")
        assert site.is_migrated() and not timeline.writes(CRDS) and not timeline.deleted()
        assert site.retained() == [site.urn_of("gizmos")]

    def test_a_component_that_is_not_ready_does_no_harm(self, site, migrated):
        site.stack.go_back_to(site.format_1)
        site.declare(broken=True, later="yes")
        timeline = Timeline(site.stack.sandbox)
        assert "integrity" not in site.stack.up(fails=True).text
        assert site.is_migrated() and not timeline.deleted()
        site.declare(later="yes")
        site.stack.up()
        assert site.uids() == site.first_uids

    def test_a_replacement_is_refused_as_before(self, site, migrated):
        site.stack.go_back_to(site.format_1)
        site.stack.pulumi("state", "taint", "--yes", site.urn_of("widgets"))
        assert "Pulumi would replace CustomResourceDefinition/widgets." in site.stack.up(fails=True).text
        assert site.uids() == site.first_uids

    def test_a_crd_can_move_and_change_in_the_same_up(self, site, migrated):
        site.stack.go_back_to(site.format_1)
        site.declare("dependents", tier="two")
        site.stack.up()
        assert site.is_migrated() and site.uids() == site.first_uids
        assert get(site.stack.sandbox, "crd", site.names[1])["metadata"]["labels"] == {
            "owner": "nobody-yet",
            "tier": "two",
        }

    def test_a_destroy_in_the_middle_is_guarded_and_keeps_what_was_retained(self, site, migrated):
        stack = site.stack
        site.stack.go_back_to(migrated.steps[1, 1])
        theirs = site.widgets.widget("theirs")
        theirs["metadata"]["namespace"] = "default"
        apply(stack.sandbox, theirs)
        assert "Widget/default/theirs would be deleted" in stack.destroy(fails=True).text
        assert site.uids() == site.first_uids

        kubectl(stack.sandbox, "delete", site.names[0], "theirs", "-n", "default")
        stack.destroy()
        assert [bool(get(stack.sandbox, "crd", name)) for name in site.names] == [False, True]

    def test_a_destroy_that_runs_the_program_keeps_what_was_retained(self, site, migrated):
        site.stack.go_back_to(site.format_1)
        site.declare(later="yes")
        site.stack.destroy("--run-program")
        assert get(site.stack.sandbox, "crd", site.names[1])["metadata"]["uid"] == site.first_uids[1]
