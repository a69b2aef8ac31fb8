"""The CRDs of one API group share a resource, and yet each comes, changes, moves and goes by itself."""

import json
from types import SimpleNamespace

import pytest

from pulumi_slipway.kube import marks
from pulumi_slipway.report.running import report_of
from pulumi_slipway.state.saved import name_in
from tests.sandbox.test_crds import PLAIN
from tests.support.sandbox import apply, get, kubectl
from tests.support.timeline import Timeline, in_order
from tests.support.widgets import crd, namespace, obj

CRDS = "customresourcedefinitions"
NO_DRIFT = ("preview", "--refresh", "--expect-no-changes")
FAILS_AT_THE_END = """
import pulumi
from pulumi_slipway import Platform

def fail(_):
    raise pulumi.RunError("the program fails")

Platform().health.apply(fail)
"""


class Site:
    """A stack whose CRDs are known by their kinds."""

    def __init__(self, stack):
        self.stack = stack
        self.group = f"{stack.name}.test"

    def name(self, kind):
        return f"{kind.lower()}s.{self.group}"

    def crd(self, kind, labels=None, **fields):
        manifest = crd(self.group, kind, status=False)
        manifest["metadata"]["labels"] = labels or {}
        manifest["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"] |= fields
        return manifest

    def instance(self, kind, name, place=""):
        return obj(f"{self.group}/v1", kind, name, place or self.stack.name, spec={})

    def declare(self, *manifests, section="operators", component="op", **others):
        manifests = [self.crd(each) if isinstance(each, str) else each for each in manifests]
        sections = {"systems": {"home": {"manifests": [namespace(self.stack.name)]}, **others}}
        self.stack.configure(**sections, **{section: {component: {"manifests": manifests}}})

    def run(self, command, *flags, **options):
        timeline = Timeline(self.stack.sandbox)
        said = command(*flags, **options).text
        timeline.stop()
        written = {write.name.partition("s.")[0].title() for write in timeline.writes(CRDS, by="pulumi")}
        return SimpleNamespace(said=said, timeline=timeline, written=written, uids=self.uids(), held=self.held())

    def live(self):
        found = get(self.stack.sandbox, "crd")["items"]
        return {each["spec"]["names"]["kind"]: each for each in found if each["spec"]["group"] == self.group}

    def uids(self):
        return {kind: live["metadata"]["uid"] for kind, live in self.live().items()}

    def held(self):
        """The kinds of each resource in the state."""
        found = []
        for each in self.stack.resources():
            if each["type"] in (marks.CRD_SET_TYPE, marks.CRD_TYPE):
                names = each["outputs"].get("members") or [name_in(each["urn"]).rpartition("/")[2]]
                found.append(" ".join(sorted(name.partition("s.")[0].title() for name in names)))
        return sorted(found)

    def urn(self):
        return next(each["urn"] for each in self.stack.resources() if each["type"] == marks.CRD_SET_TYPE)

    def report(self):
        said = self.stack.pulumi("preview", "--json", "--show-sames").text
        digest, _ = json.JSONDecoder().raw_decode(said[said.find("{") :])
        return report_of(digest, self.stack.name, "full", str)


@pytest.fixture(scope="class")
def site(class_stack):
    return Site(class_stack)


@pytest.fixture(scope="class")
def created(site):
    site.declare("Bolt", "Cog", "Gear", site.instance("Gear", "own"))
    site.stack.pulumi("preview", "--save-plan", "plan.json")
    return site.run(site.stack.up, "--plan", "plan.json")


@pytest.fixture(scope="class")
def changed(site, created):
    site.stack.pulumi(*NO_DRIFT)
    site.cog = site.crd("Cog", {"tier": "two"}, colour={"type": "string"})
    site.declare("Bolt", site.cog, "Gear", "Nut", site.instance("Gear", "own"))
    report = site.report()
    return SimpleNamespace(report=report, up=site.run(site.stack.up, preview=True))


@pytest.fixture(scope="class")
def edited(site, changed):
    sandbox = site.stack.sandbox
    kubectl(sandbox, "label", "crd", site.name("Cog"), "tier=by-hand", "--overwrite")
    kubectl(sandbox, "delete", "crd", site.name("Nut"))
    drift = site.stack.pulumi(*NO_DRIFT, fails=True).text
    site.cog["metadata"]["labels"]["more"] = "yes"
    site.declare("Bolt", site.cog, "Gear", "Nut", site.instance("Gear", "own"))
    conflict = site.run(site.stack.up, fails=True)
    return SimpleNamespace(drift=drift, conflict=conflict, up=site.run(site.stack.up, "--refresh"), live=site.live())


@pytest.fixture(scope="class")
def dropped(site, edited):
    apply(site.stack.sandbox, site.instance("Gear", "theirs", "default"))
    site.declare("Bolt", site.cog, "Nut")
    refused = site.run(site.stack.up, "--target", site.urn(), "--target-dependents", fails=True)
    kubectl(site.stack.sandbox, "delete", site.name("Gear"), "theirs", "-n", "default")
    report = site.report()
    return SimpleNamespace(refused=refused, report=report, up=site.run(site.stack.up, preview=True))


class TestTheLifeOfASet:
    def test_a_group_has_one_resource(self, created):
        assert created.held == ["Bolt Cog Gear"] and created.uids.keys() == {"Bolt", "Cog", "Gear"}

    def test_only_what_changes_is_applied(self, changed):
        assert changed.up.written == {"Cog", "Nut"} and changed.up.held == ["Bolt Cog Gear Nut"]

    def test_the_preview_and_the_report_name_each_crd_and_field(self, site, changed):
        assert '+ metadata.labels.tier: "two"' in changed.up.said and "replace" not in changed.up.said
        update, create = changed.report.changes
        assert (create.action, create.subject) == ("create", f"CustomResourceDefinition/{site.name('Nut')}")
        assert (update.action, update.component) == ("update", "op") and site.name("Cog") in update.subject
        assert update.fields == ["metadata.labels.tier", "spec.versions"]
        assert update.diff[-1] == '+ spec.versions[0].schema.openAPIV3Schema.properties.colour: {"type": "string"}'

    def test_an_edit_is_drift_and_only_a_refresh_undoes_it(self, edited):
        assert '~ metadata.labels.tier: "by-hand" => "two"' in edited.drift
        assert 'metadata.labels.tier was set by "kubectl-label"' in edited.conflict.said and not edited.conflict.written
        assert edited.live["Cog"]["metadata"]["labels"] == {"tier": "two", "more": "yes"}
        assert edited.up.written == {"Cog", "Nut"}

    def test_a_crd_with_anothers_object_cannot_leave(self, edited, dropped):
        assert "Gear/default/theirs would be deleted" in dropped.refused.said
        assert dropped.refused.uids == edited.up.uids

    def test_one_that_leaves_goes_after_its_objects_and_alone(self, site, edited, dropped):
        timeline = dropped.up.timeline
        assert in_order(timeline.deleted("gears"), timeline.deleted(CRDS)) and dropped.up.written == {"Gear"}
        assert dropped.up.uids == {kind: uid for kind, uid in edited.up.uids.items() if kind != "Gear"}
        assert f"can be deleted: CustomResourceDefinition/{site.name('Gear')}" in dropped.up.said
        assert [(change.step, change.action, change.subject) for change in dropped.report.changes] == [
            (1, "delete", f"Gear/{site.stack.name}/own"),
            (2, "delete", f"CustomResourceDefinition/{site.name('Gear')}"),
        ]

    def test_a_forced_replacement_changes_nothing(self, site, dropped):
        replaced = site.run(site.stack.up, "--replace", site.urn())
        assert "1 replaced" in replaced.said and not replaced.written and replaced.held == ["Bolt Cog Nut"]


def test_crds_move_together_or_alone_and_none_is_deleted(stack):
    site = Site(stack)
    site.declare("Bolt", "Cog", "Gear")
    first = site.run(stack.up)
    site.declare("Bolt", "Cog", "Gear", section="dependents", component="renamed")
    together = site.run(stack.up)
    assert together.uids == first.uids and "CustomResourceDefinitionSet crds:" in together.said
    assert not [line for line in together.said.splitlines() if "crds:" in line and "delet" in line]

    kept = {"manifests": [site.crd("Gear")], "retain": True}
    site.declare("Bolt", "Cog", section="dependents", component="renamed", other={"manifests": kept["manifests"]})
    halfway = site.run(stack.up, "--target", site.urn(), fails=True)
    assert "left out the new resource for CustomResourceDefinition/gears." in halfway.said
    assert halfway.uids == first.uids and halfway.held == ["Bolt Cog", "Bolt Cog Gear"]

    site.declare("Bolt", "Cog", section="dependents", component="renamed", other=kept)
    alone = site.run(stack.up)
    assert alone.uids == first.uids and alone.held == ["Bolt Cog", "Gear"]
    assert site.run(stack.destroy).uids == {"Gear": first.uids["Gear"]}


def test_a_failed_run_loses_no_crd_and_strands_none(stack):
    site = Site(stack)
    invalid = site.crd("Nut", size={"type": "no-such-type"})
    site.declare("Bolt", "Cog", "Gear", invalid)
    first = site.run(stack.up, fails=True)
    assert first.held == ["Bolt Cog Gear"] and site.name("Nut") in stack.health()["components"]["op"]["message"]

    # The old set stays in the state, waiting for its deletion, while the CRD that it was to take comes back.
    usual = (stack.folder / "__main__.py").read_text()
    stack.program(FAILS_AT_THE_END)
    site.declare("Bolt", "Cog", "Nut")
    assert site.run(stack.up, fails=True).held == ["Bolt Cog Gear", "Bolt Cog Nut"]
    stack.program(usual)
    site.declare("Bolt", "Cog", "Gear", "Nut")
    back = site.run(stack.up)
    assert back.held == ["Bolt Cog Gear Nut"] and first.uids.items() <= back.uids.items()

    stack.program(FAILS_AT_THE_END)
    site.declare("Bolt", "Cog", site.instance("Bolt", "own"))
    assert len(site.run(stack.up, fails=True).held) == 2
    gone = site.run(stack.destroy)
    assert not gone.uids and in_order(gone.timeline.deleted("bolts"), gone.timeline.deleted(CRDS, site.name("Bolt")))


def test_crds_are_adopted_into_a_set_and_go_over_to_plain_pulumi(stack):
    site = Site(stack)
    manifests = [site.crd("Bolt"), site.crd("Cog")]
    for manifest in manifests:
        apply(stack.sandbox, manifest)
    uids = site.uids()
    site.declare(*manifests)
    refused = site.run(stack.up, fails=True)
    assert "adopt" in refused.said and not refused.written

    stack.configure(operators={"op": {"manifests": [*manifests, site.crd("Gear")], "adopt": True}})
    assert site.run(stack.up).held == ["Bolt Cog", "Gear"]
    site.declare("Bolt", "Gear")
    assert uids.items() < site.run(stack.up).uids.items()
    assert site.run(stack.destroy).uids == uids

    stack.program(PLAIN.format(manifest=manifests[0]))
    assert site.run(stack.up).uids == uids
    assert not [key for key in site.live()["Bolt"]["metadata"]["annotations"] if key.startswith("slipway/")]


def test_the_next_up_takes_the_crds_that_a_killed_run_applied(stack):
    site = Site(stack)
    site.declare("Bolt", "Cog")
    first = site.run(stack.up, PULUMI_RETAIN_CHECKPOINTS="true")
    under_way = (json.loads(each)["checkpoint"]["latest"].get("pending_operations") for each in stack.checkpoints())
    step = next(step for step, operations in enumerate(under_way) if marks.CRD_SET_TYPE in str(operations))
    stack.go_back_to(stack.checkpoints()[step])
    assert not site.held()
    again = site.run(stack.up)
    assert again.uids == first.uids and again.held == ["Bolt Cog"]
    assert not site.run(stack.destroy).uids
