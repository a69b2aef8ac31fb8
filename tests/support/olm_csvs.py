"""How the stand-in OLM runs a ClusterServiceVersion: install modes, the Deployment and its RBAC, copies, clean-up."""

from pulumi_slipway.cluster.client import Resource
from pulumi_slipway.objects import Object, dig, entries, strings, text
from tests.support.olm_api import CSVS, NAMESPACES, Api, name_of, owner

CLEANUP = "operators.coreos.com/csv-cleanup"
_RBAC = "rbac.authorization.k8s.io"
_CLUSTER_RBAC = [Resource(f"{_RBAC}/v1", k, f"{k.lower()}s", False) for k in ("ClusterRoleBinding", "ClusterRole")]


def reconcile_group(api: Api, group: Object) -> None:
    api.set_status(group, namespaces=strings(group, "spec", "targetNamespaces") or [""])


def reconcile_csv(api: Api, csv: Object, groups: list[Object], neighbours: list[Object]) -> None:
    finalizers = strings(csv, "metadata", "finalizers")
    if dig(csv, "metadata", "deletionTimestamp"):
        if CLEANUP in finalizers:
            _clean_up(api, csv)
            api.patch(csv, {"metadata": {"finalizers": [name for name in finalizers if name != CLEANUP]}})
        return
    if CLEANUP not in finalizers:
        api.patch(csv, {"metadata": {"finalizers": [*finalizers, CLEANUP]}})
    if successor := next((each for each in neighbours if text(each, "spec", "replaces") == name_of(csv)), None):
        api.set_status(
            csv, phase="Replacing", reason="BeingReplaced", message=f"being replaced by {name_of(successor)}"
        )
        if text(successor, "status", "phase") == "Succeeded":
            api.delete(csv)
        return
    if len(groups) != 1:
        reason = "TooManyOperatorGroups" if groups else "NoOperatorGroup"
        api.set_status(
            csv, phase="Failed", reason=reason, message=f"csv in namespace with {len(groups)} operatorgroups"
        )
        return
    targets = groups[0]["status"]["namespaces"]
    if dig(csv, "metadata", "annotations", "olm.targetNamespaces") != ",".join(targets):
        api.patch(csv, {"metadata": {"annotations": {"olm.targetNamespaces": ",".join(targets)}}})
    if problem := _unsupported(csv, targets):
        api.set_status(csv, phase="Failed", reason="UnsupportedOperatorGroup", message=problem)
    elif text(csv, "status", "phase") == "Succeeded" or _install(api, csv):
        api.set_status(csv, phase="Succeeded", reason="InstallSucceeded", message="the stand-in OLM installed it")
        _copy(api, csv, targets)
    else:
        api.set_status(csv, phase="Installing", reason="InstallWaiting", message="waiting for its deployment")


def _unsupported(csv: Object, targets: list[str]) -> str:
    if targets == [""]:
        mode, watched = "AllNamespaces", "all namespaces"
    elif targets == [csv["metadata"]["namespace"]]:
        mode, watched = "OwnNamespace", "own namespace"
    else:
        mode, watched = "MultiNamespace" if targets[1:] else "SingleNamespace", f"{len(targets)} namespaces"
    supported = {"type": mode, "supported": True} in csv["spec"]["installModes"]
    return "" if supported else f"{mode} InstallModeType not supported, cannot configure to watch {watched}"


def _install(api: Api, csv: Object) -> bool:
    """Whether its Deployments are available. The CSV owns what is namespaced, and only labels the rest."""
    namespace, strategy = csv["metadata"]["namespace"], csv["spec"]["install"]["spec"]
    owned = {"namespace": namespace, "labels": _labels(csv), "ownerReferences": [owner(csv)]}
    for rights in entries(strategy, "clusterPermissions"):
        account, role = rights["serviceAccountName"], f"{name_of(csv)}-{namespace}"
        rbac = {"apiVersion": f"{_RBAC}/v1", "metadata": {"name": role, "labels": _labels(csv)}}
        api.apply({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": owned | {"name": account}})
        api.apply(rbac | {"kind": "ClusterRole", "rules": rights["rules"]})
        binding = {
            "roleRef": {"apiGroup": _RBAC, "kind": "ClusterRole", "name": role},
            "subjects": [{"kind": "ServiceAccount", "name": account, "namespace": namespace}],
        }
        api.apply(rbac | {"kind": "ClusterRoleBinding"} | binding)
    deployment = {"apiVersion": "apps/v1", "kind": "Deployment"}
    live = [
        api.apply(deployment | {"metadata": owned | {"name": each["name"]}, "spec": each["spec"]})
        for each in strategy["deployments"]
    ]
    return all(dig(each, "status", "availableReplicas") for each in live)


def _copy(api: Api, csv: Object, targets: list[str]) -> None:
    home = csv["metadata"]["namespace"]
    if targets == [home]:
        return
    living = {name_of(each) for each in api.all(NAMESPACES, fieldSelector="status.phase=Active")}
    done = {home, *(copy["metadata"]["namespace"] for copy in _copies(api, csv))}
    for namespace in (living if targets == [""] else living & set(targets)) - done:
        metadata = {"name": name_of(csv), "namespace": namespace, "labels": {"olm.copiedFrom": home}}
        api.create({"apiVersion": csv["apiVersion"], "kind": csv["kind"], "metadata": metadata, "spec": csv["spec"]})


def _copies(api: Api, csv: Object) -> list[Object]:
    copied = f"olm.copiedFrom={csv['metadata']['namespace']}"
    return api.all(CSVS, labelSelector=copied, fieldSelector=f"metadata.name={name_of(csv)}")


def _clean_up(api: Api, csv: Object) -> None:
    selector = ",".join(f"{key}={value}" for key, value in _labels(csv).items())
    for obj in _copies(api, csv) + [each for kind in _CLUSTER_RBAC for each in api.all(kind, labelSelector=selector)]:
        api.delete(obj)


def _labels(csv: Object) -> dict[str, str]:
    return {
        "olm.owner": name_of(csv),
        "olm.owner.kind": csv["kind"],
        "olm.owner.namespace": csv["metadata"]["namespace"],
    }
