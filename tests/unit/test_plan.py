"""Which gates and edges a set of components gets."""

from dataclasses import replace

import pytest

from pulumi_slipway.kube.objects import Ref
from pulumi_slipway.plan import Prerequisites
from pulumi_slipway.sources.model import Step
from tests.support.widgets import config_map, crd, deployment, namespace, obj
from tests.unit.teardown.declared import layout_of

GROUP = "example.test"
HOME = namespace("shop")
DEFINITION = crd(GROUP)
MANAGER = deployment("manager", "shop")
DB = obj(f"{GROUP}/v1", "Widget", "db", "shop", spec={})
SETTINGS = config_map("settings", "shop")
WEB = deployment("web", "shop")
WEB["spec"]["template"]["spec"]["containers"][0]["envFrom"] = [{"configMapRef": {"name": "settings"}}]


def component(*objects, **settings):
    return {"manifests": list(objects), **settings}


def refs(*objects):
    return set(map(Ref.of, objects))


def step(after=(), before=()):
    return Step("helm_hooks", "hooks", "shop", {}, refs(*after), refs(*before))


@pytest.fixture
def shop(tmp_path):
    return layout_of(
        tmp_path,
        operators={"op": component(HOME, DEFINITION, MANAGER, version="1.2.0")},
        systems={"db": component(DB)},
        dependents={"app": component(WEB, SETTINGS, dependsOn="db")},
    )


class TestGatesAndEdges:
    def test_a_custom_resource_waits_for_its_operator_as_a_whole(self, shop):
        needs = shop.needs[Ref.of(DB)]
        assert needs.wholes == {"op"}
        assert needs.ready == set()

    def test_it_also_has_direct_edges_which_order_the_deletes(self, shop):
        assert shop.needs[Ref.of(DB)].exist >= refs(HOME, DEFINITION, MANAGER)

    def test_an_object_that_only_has_to_exist_gets_no_gate(self, shop):
        assert shop.needs[Ref.of(WEB)] == Prerequisites(exist=refs(HOME, SETTINGS))

    def test_a_declared_dependency_covers_the_inferred_ones(self, tmp_path):
        plan = layout_of(
            tmp_path,
            operators={"op": component(HOME, DEFINITION, MANAGER)},
            systems={"db": component(DB, dependsOn="op")},
        )
        assert plan.after["db"] == ["op"]
        assert not plan.needs[Ref.of(DB)].ready
        assert not plan.needs[Ref.of(DB)].wholes

    def test_within_one_component_an_awaited_object_gets_its_own_gate(self, tmp_path):
        needs = layout_of(tmp_path, operators={"op": component(HOME, DEFINITION, DB)}).needs[Ref.of(DB)]
        assert needs.ready == refs(DEFINITION)
        assert needs.wholes == set()

    def test_an_operator_that_needs_its_user_is_not_awaited_as_a_whole(self, tmp_path):
        plan = layout_of(
            tmp_path, operators={"op": component(DEFINITION, MANAGER)}, systems={"db": component(HOME, DB)}
        )
        assert plan.needs[Ref.of(DB)].wholes == set()
        assert plan.needs[Ref.of(DB)].ready == refs(DEFINITION, MANAGER)

    def test_registration_follows_the_edges_and_ends_each_component_after_its_objects(self, shop):
        order = shop.in_order(["op", "db", "app"])
        for ref, needs in shop.needs.items():
            assert all(order.index(before) < order.index(ref) for before in needs.exist)
            assert order.index(ref) < order.index(shop.owner[ref])
        assert order.index("db") < order.index(Ref.of(SETTINGS))

    def test_one_component_is_registered_without_the_objects_of_others(self, shop):
        assert shop.in_order(["db"]) == [Ref.of(DB), "db"]

    def test_crds_and_namespaces_are_what_gets_a_guard(self, shop):
        assert set(shop.containers("op")) == refs(HOME, DEFINITION)
        assert shop.containers("app") == []

    def test_a_gate_knows_the_version_of_the_operator_that_it_judges_for(self, shop):
        assert shop.watchlist("db").operator_versions == {GROUP: "1.2.0"}

    def test_the_gate_of_one_object_does_not_wait_for_the_operators_webhooks(self, shop):
        whole = shop.watchlist("op")
        alone = shop.object_watchlist(Ref.of(MANAGER), whole)
        assert whole.operator
        assert not alone.operator
        assert [subject.ref for subject in alone.subjects] == [Ref.of(MANAGER)]


class TestWhatIsRetained:
    def test_nothing_by_default(self, shop):
        assert shop.retained([], []) == {}

    def test_a_custom_resource_keeps_its_crd_namespace_and_operator_but_not_its_dependents(self, shop):
        assert shop.retained(["db"], []).keys() == refs(DB, HOME, DEFINITION, MANAGER)

    def test_a_component_keeps_all_that_it_depends_on(self, shop):
        assert shop.retained(["app"], []).keys() == shop.owner.keys()

    def test_an_adopted_namespace_keeps_nothing_else(self, shop):
        assert shop.retained([], refs(HOME)).keys() == refs(HOME)

    def test_a_teardown_leaves_it_out_and_knows_the_operator(self, shop):
        teardown = shop.teardown(["op", "db"], refs(HOME), [])
        assert teardown.objects == refs(DEFINITION, MANAGER, DB)
        assert teardown.operators[GROUP, "Widget"] == refs(MANAGER)


class TestWhatAStepWaitsFor:
    def test_its_namespace_and_what_it_comes_after(self, shop):
        assert shop.before_step(step(after=[WEB])) == Prerequisites(exist=refs(HOME, WEB))

    def test_all_that_the_objects_after_it_wait_for(self, shop):
        assert shop.before_step(step(before=[DB])) == shop.needs[Ref.of(DB)]

    def test_none_of_the_objects_after_it(self, shop):
        assert shop.before_step(step(before=[WEB, SETTINGS])).exist == refs(HOME)

    def test_nothing_that_follows_from_an_object_after_it(self, shop):
        assert shop.before_step(step(after=[WEB], before=[SETTINGS])).exist == refs(HOME)

    def test_nothing_behind_another_step_that_waits_for_it(self, tmp_path):
        other_settings = config_map("other", "shop")
        reader = deployment("reader", "shop")
        reader["spec"]["template"]["spec"]["containers"][0]["envFrom"] = [{"configMapRef": {"name": "other"}}]
        plan = layout_of(tmp_path, systems={"a": component(WEB, other_settings), "b": component(reader, SETTINGS)})
        first = step(before=[WEB, other_settings])
        assert plan.before_step(first).exist == refs(SETTINGS)
        plan.components["b"] = replace(plan.components["b"], steps=[step(before=[reader, SETTINGS])])
        assert plan.before_step(first).exist == set()


class TestWhatAnUpgradeWaitsFor:
    def test_the_operator_of_its_objects(self, shop):
        assert shop.before_hooks("db") == (Prerequisites(wholes={"op"}), set())

    def test_an_operator_in_its_own_namespace_which_goes_ahead_of_the_hooks(self, tmp_path):
        plan = layout_of(
            tmp_path, operators={"op": component(DEFINITION, MANAGER)}, systems={"db": component(HOME, DB)}
        )
        assert plan.before_hooks("db") == (Prerequisites(ready=refs(DEFINITION, MANAGER)), refs(HOME))

    def test_no_component_that_needs_more_of_it(self, tmp_path):
        reader = deployment("manager", "shop")
        reader["spec"]["template"]["spec"]["containers"][0]["envFrom"] = [{"configMapRef": {"name": "settings"}}]
        plan = layout_of(
            tmp_path, operators={"op": component(DEFINITION, reader)}, systems={"db": component(HOME, SETTINGS, DB)}
        )
        assert plan.before_hooks("db")[0] == Prerequisites()


def test_of_objects_that_can_be_made_together_the_large_ones_come_last(tmp_path):
    large = config_map("a-large", "default") | {"data": {"text": "x" * 1000}}
    small = config_map("b-small", "default")
    plan = layout_of(tmp_path, operators={"op": component(large, small, DEFINITION)})
    assert plan.in_order(["op"]) == [*map(Ref.of, (DEFINITION, small, large)), "op"]
