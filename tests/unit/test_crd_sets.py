"""Which CRDs share a resource, and which of them a set applies and deletes."""

import json

import pytest

from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import CRD, Ref
from pulumi_slipway.plugin.crd_sets import Change, CrdSets
from pulumi_slipway.program.crd_sets import sets_among
from pulumi_slipway.state.crd_sets import SetOutputs, member_urn
from pulumi_slipway.state.saved import SavedState
from tests.support.widgets import crd
from tests.unit.test_crds import MARKS, Cluster, stored

BOLTS = "bolts.a.test"
COGS = "cogs.a.test"
URN = f"urn:pulumi:dev::p::slipway:index:Operator${marks.CRD_SET_TYPE}::crds:a.test"


def inputs_of(kind, **labels):
    manifest = crd("a.test", kind)
    manifest["metadata"] |= {"annotations": dict(MARKS), "labels": labels}
    versions = json.dumps(manifest["spec"].pop("versions"))
    return manifest | {"versions": versions, "format": 2}


class Run(Cluster):
    """One run on a cluster with several CRDs. `state` has the resources that it starts from."""

    def __init__(self, live=None, state=(), declared=(), retained=(), refuses=()):
        super().__init__()
        self.by_name = dict(live or {})
        self.refuses = refuses
        self.session.crds = self.crds
        self.session.mask = str
        self.session.state_before_deletions_of = lambda *_: SavedState(list(state))
        self.sets = CrdSets(self.session)
        self.sets.note_program(declared, retained)

    def get(self, resource, namespace, name, **_):
        return self.by_name.get(name)

    def find(self, ref, **_):
        return self.by_name.get(ref.name)

    def apply(self, path, obj, manager, *, dry_run):
        name = obj["metadata"]["name"]
        if name in self.refuses:
            raise SlipwayError("it is invalid")
        self.applied.append(name)
        self.by_name[name] = stored(obj, uid=name)
        return self.by_name[name]

    def delete(self, obj, **_):
        del self.by_name[obj["metadata"]["name"]]

    def checked(self, *members):
        return self.sets.check({"crds": {each["metadata"]["name"]: each for each in members}})


class Installed:
    """After a first run with Bolt and Cog."""

    def __init__(self):
        run = Run()
        self.inputs = run.checked(inputs_of("Bolt"), inputs_of("Cog"))
        self.outputs, _ = run.sets.apply(SetOutputs(), self.inputs, preview=False)
        self.live = run.by_name

    def resource(self, set_id, *names, **options):
        outputs = SetOutputs(members={name: self.outputs.members[name] for name in names})
        return {"urn": URN, "type": marks.CRD_SET_TYPE, "id": set_id, "outputs": outputs.packed(), **options}

    def left_by_deletion(self, *, latest=(), older=(), **program):
        run = Run(self.live, [*latest, self.resource("old", BOLTS, COGS), *older], **program)
        run.sets.delete(URN, "old", self.outputs, 1)
        return set(run.by_name)


@pytest.fixture
def installed():
    return Installed()


def test_each_group_has_one_set_of_the_most_crds_that_are_treated_alike():
    places = {"a.x.test": 1, "b.x.test": 2, "c.x.test": 2, "d.x.test": 1, "e.x.test": 2}
    places |= {"a.sub.x.test": 2, "a.taken.test": 1, "b.taken.test": 1, "a.apart.test": 1, "b.apart.test": 2}
    sets = sets_among((Ref(*CRD, "", name) for name in places), lambda ref: places[ref.name], {"taken.test"})
    assert [[ref.name for ref in members] for members in sets] == [["b.x.test", "c.x.test", "e.x.test"]]


@pytest.mark.parametrize("cluster_key", ["", "east"])
def test_a_members_mark_leads_back_to_its_set(cluster_key):
    urn = URN.replace("crds:a.test", marks.set_name("a.test", cluster_key))
    assert marks.as_registered(member_urn(urn, BOLTS)) == urn != member_urn(urn, BOLTS)


def test_a_diff_tells_what_happens_to_each_crd(installed):
    run = Run(installed.live)
    new = run.checked(inputs_of("Bolt", tier="two"), inputs_of("Nut"))
    changes = run.sets.changes(URN, installed.inputs, installed.outputs, new)
    assert changes == {BOLTS: Change.DIFFERS, COGS: Change.LEAVES, "nuts.a.test": Change.JOINS}


def test_only_what_differs_is_applied_and_a_failure_keeps_the_old_record(installed):
    run = Run(installed.live, refuses=[BOLTS, "gears.a.test"])
    new = run.checked(inputs_of("Bolt", tier="two"), inputs_of("Cog"), inputs_of("Gear"), inputs_of("Nut"))
    outputs, failures = run.sets.apply(installed.outputs, new, preview=False)
    assert run.applied == ["nuts.a.test"] and len(failures) == 2
    assert outputs.members.keys() == {BOLTS, COGS, "nuts.a.test"}
    assert run.sets.changes(URN, new, outputs, new) == {BOLTS: Change.DIFFERS, "gears.a.test": Change.JOINS}


def test_a_destroy_deletes_every_member(installed):
    assert installed.left_by_deletion() == set()


def test_a_replaced_set_deletes_only_what_left(installed):
    assert installed.left_by_deletion(latest=[installed.resource("new", BOLTS)], declared=[BOLTS]) == {BOLTS}


def test_a_crd_that_is_now_retained_stays(installed):
    assert installed.left_by_deletion(declared=[COGS], retained=[COGS]) == {COGS}


def test_a_crd_that_two_sets_hold_is_left_to_the_latest(installed):
    other = installed.resource("other", BOLTS)
    assert installed.left_by_deletion(latest=[other]) == {BOLTS}
    assert installed.left_by_deletion(older=[other]) == set()
    assert installed.left_by_deletion(older=[other | {"retainOnDelete": True}]) == {BOLTS}


def test_nothing_is_deleted_while_a_declared_crd_has_no_new_resource(installed):
    run = Run(installed.live, [installed.resource("old", BOLTS, COGS)], declared=[COGS])
    with pytest.raises(SlipwayError, match=f"left out the new resource for CustomResourceDefinition/{COGS}"):
        run.sets.delete(URN, "old", installed.outputs, 1)
    assert run.by_name.keys() == {BOLTS, COGS}
