"""References of built-in, catalogued and unknown kinds, what produces their targets, and what is missing."""

from typing import Any

import pytest

from pulumi_slipway.order import known
from tests.unit.order.builders import controller, crd, make, order, rule, workload

BROKER = make("post.dev/v1", "PostCluster/shop/main")


def missing(*objects: Any) -> list[tuple[str, str]]:
    return [(str(entry.target), entry.nearest) for entry in order(make("v1", "Namespace/shop"), *objects).plan.missing]


def test_every_catalog_file_is_valid_and_says_something() -> None:
    assert all(entry.rules.model_fields_set for entry in known.catalog())
    assert known.rules_for("noobaa.io", "BucketClass")


def test_a_claim_and_a_service_only_have_to_exist() -> None:
    database = workload("StatefulSet/shop/db", volumes=[{"persistentVolumeClaim": {"claimName": "data"}}])
    database["spec"]["serviceName"] = "db"
    result = order(database, make("v1", "PersistentVolumeClaim/shop/data"), make("v1", "Service/shop/db"))
    assert [(edge.before.kind, edge.needs) for edge in result.plan.edges] == [
        ("PersistentVolumeClaim", "exists"),
        ("Service", "exists"),
    ]


@pytest.mark.parametrize(
    ("spec", "needs"),
    [
        ({"clusterRef": {"name": "main"}}, "ready"),
        ({"postClusterReference": {"name": "main"}}, "ready"),
        ({"clusterName": "main"}, "ready"),
        ({"cluster": "main"}, "ready"),
        ({"source": {"cluster": "main"}}, "exists"),
        ({"clusters": ["main"]}, "exists"),
        ({"targetRef": {"kind": "PostCluster", "name": "main"}}, "exists"),
        ({"serverRef": {"name": "main"}}, "exists"),
        ({"targetRef": {"kind": "PostCluster", "group": "other.org", "name": "main"}}, None),
        ({"clusterRef": {"name": "main", "namespace": "office"}}, None),
        ({"clusterRef": {"name": "other"}}, None),
        ({"branch": "main", "name": "main"}, None),
        ({"selector": {"cluster": "main"}}, None),
        ({"manifest": {"apiVersion": "a/v1", "metadata": {}, "cluster": "main"}}, None),
    ],
)
def test_the_shape_of_a_field_shows_a_reference(spec: Any, needs: str | None) -> None:
    result = order(BROKER, make("post.dev/v1", "Queue/shop/orders", spec=spec))
    assert result.edge("PostCluster/shop/main", "Queue/shop/orders") == needs


def test_a_vague_field_does_not_reach_into_another_project_or_namespace() -> None:
    spec = {"clusterRef": {"name": "main"}}
    others = [make("other.org/v1", "Queue/shop/a", spec=spec), make("post.dev/v1", "Queue/office/b", spec=spec)]
    assert order(BROKER, *others).plan.edges == []


def test_an_operators_own_label_names_a_parent_that_is_not_awaited() -> None:
    result = order(BROKER, make("post.dev/v1", "Queue/shop/orders", {"post.dev/cluster": "main"}))
    assert result.edge("PostCluster/shop/main", "Queue/shop/orders") == "exists"


@pytest.mark.parametrize(
    "spec", [{"passwordSecretRef": {"name": "key"}}, {"tls": {"secretName": "key"}}, {"existingSecret": "key"}]
)
def test_an_unknown_kind_waits_for_the_producer_of_its_secret(spec: Any) -> None:
    result = order(
        make("bitnami.com/v1alpha1", "SealedSecret/shop/key"), make("post.dev/v1", "Queue/shop/q", spec=spec)
    )
    assert result.edge("SealedSecret/shop/key", "Queue/shop/q") == "ready"


@pytest.mark.parametrize(
    ("identity", "spec"),
    [
        ("Login/shop/a", {"writeConnectionSecretToRef": {"name": "mail-login"}}),
        ("Login/shop/a", {"secretName": "mail-login"}),
        ("SyncedSecret/shop/a", {"target": {"name": "mail-login"}}),
        ("SyncedSecret/shop/mail-login", {}),
        ("Login/shop/mail", {}),
    ],
)
def test_a_likely_producer_comes_first_but_is_not_awaited(identity: str, spec: Any) -> None:
    objects = [make("post.dev/v1", identity, spec=spec), workload("Deployment/shop/web", secret="mail-login")]
    assert order(*objects).edge(identity, "Deployment/shop/web") == "exists"
    assert missing(*objects) == []


def test_two_readers_of_an_absent_secret_are_unordered() -> None:
    reader = make("post.dev/v1", "Queue/shop/q", spec={"passwordSecretRef": {"name": "key"}})
    assert order(reader, workload("Deployment/shop/web", secret="key")).plan.edges == []


def test_a_kind_without_status_only_has_to_exist() -> None:
    queue = make("post.dev/v1", "Queue/shop/orders", spec={"clusterName": "main"})
    result = order(crd("post.dev", "PostCluster", status=False), BROKER, queue)
    assert result.edge("PostCluster/shop/main", "Queue/shop/orders") == "exists"


def test_objects_that_name_each_other_await_neither() -> None:
    result = order(
        make("post.dev/v1", "Queue/shop/a", spec={"exchangeName": "b"}),
        make("post.dev/v1", "Exchange/shop/b", spec={"queueName": "a"}),
    )
    assert [edge.needs for edge in result.plan.edges] == ["exists"]
    assert any("cycle" in note for note in result.plan.notes)


def test_a_managed_resource_uses_the_default_provider_config_of_its_family() -> None:
    result = order(
        make("s3.aws.upbound.io/v1", "Bucket/logs", spec={"forProvider": {"region": "x"}}),
        make("aws.upbound.io/v1", "ProviderConfig/default"),
        make("gcp.upbound.io/v1", "ProviderConfig/default"),
    )
    assert [(edge.before.group, edge.after.kind) for edge in result.plan.edges] == [("aws.upbound.io", "Bucket")]


def test_a_missing_reference_comes_with_the_nearest_name() -> None:
    web = workload("Deployment/shop/web", secret="api-kyes")
    assert missing(web, make("v1", "Secret/shop/api-keys")) == [("Secret/shop/api-kyes", "api-keys")]
    assert missing(web, make("v1", "Secret/default/api-kyes")) == [("Secret/shop/api-kyes", "default/api-kyes")]
    assert missing(web, make("v1", "Secret/shop/other")) == [("Secret/shop/api-kyes", "")]
    assert missing(make("v1", "Secret/shpo/a"), make("v1", "Secret/shpo/b")) == [("Namespace/shpo", "shop")]


def test_a_missing_cluster_scoped_target_has_no_namespace() -> None:
    queue = make("kueue.x-k8s.io/v1beta2", "LocalQueue/shop/q", spec={"clusterQueue": "all"})
    issued = make(
        "cert-manager.io/v1", "Certificate/shop/c", spec={"issuerRef": {"kind": "ClusterIssuer", "name": "ca"}}
    )
    assert missing(queue, issued) == [("ClusterIssuer/ca", ""), ("ClusterQueue/all", "")]


def test_what_is_optional_or_made_at_run_time_is_not_missing() -> None:
    assert missing(workload("Deployment/shop/web", volumes=[{"configMap": {"name": "x", "optional": True}}])) == []
    assert missing(workload("Deployment/shop/web", serviceAccountName="default")) == []
    assert missing(workload("Deployment/shop/web", secret="x"), *controller("shop/setup", rule("", "secrets"))) == []


def test_a_part_that_names_its_whole_beats_the_whole_that_lists_it() -> None:
    whole = make("post.dev/v1", "PostCluster/shop/main", spec={"agents": ["a"]})
    result = order(whole, make("post.dev/v1", "Agent/shop/a", spec={"clusterRef": {"name": "main"}}))
    assert result.edge("PostCluster/shop/main", "Agent/shop/a") == "exists"


def test_a_storage_class_names_what_is_in_its_provisioners_namespace() -> None:
    classes = [make("noobaa.io/v1alpha1", f"BucketClass/{namespace}/fast") for namespace in ("east", "west")]
    fields = {"provisioner": "west.noobaa.io/obc", "parameters": {"bucketclass": "fast"}}
    result = order(*classes, make("storage.k8s.io/v1", "StorageClass/fast", **fields))
    assert [str(edge.before) for edge in result.plan.edges] == ["BucketClass/west/fast"]


@pytest.mark.parametrize(("key", "needs"), [("inject.post.dev/sidecar", "exists"), ("other.org/sidecar", None)])
def test_a_pod_annotation_in_an_operators_domain_names_its_resource(key: str, needs: str | None) -> None:
    web = workload("Deployment/office/web")
    web["spec"]["template"]["metadata"]["annotations"] = {key: "shop/main"}
    assert order(BROKER, web).edge("PostCluster/shop/main", "Deployment/office/web") == needs
