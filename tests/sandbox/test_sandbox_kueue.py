"""A real operator runs in the sandbox."""

import yaml

from pulumi_slipway.objects import entries
from tests.support.kueue import queues, write_kueue
from tests.support.sandbox import apply, get, kubectl, wait_until


def test_kueue_serves_webhooks_reports_conditions_and_holds_finalizers(shared, own_sandbox, tmp_path):
    sandbox = own_sandbox
    # With the release's own ConfigMap, so that it is the node that must adapt it.
    release = next((shared / "manifests" / "kueue").glob("*.yaml")).read_bytes()
    config = next(obj for obj in yaml.load_all(release, yaml.CSafeLoader) if obj["kind"] == "ConfigMap")
    objects = yaml.load_all(write_kueue(shared, tmp_path).read_bytes(), yaml.CSafeLoader)
    apply(sandbox, *(config if obj["kind"] == "ConfigMap" else obj for obj in objects))
    flavor, cluster_queue, local_queue = queues()

    def active(subject: str) -> tuple[str, str] | None:
        conditions = entries(get(sandbox, subject), "status", "conditions")
        return next(((c["status"], c["reason"]) for c in conditions if c["type"] == "Active"), None)

    wait_until(lambda: apply(sandbox, cluster_queue, local_queue, check=False).returncode == 0, "the webhooks")
    wait_until(lambda: active("clusterqueue/shared") == ("False", "FlavorNotFound"))
    apply(sandbox, flavor)
    wait_until(lambda: active("localqueue/team") == ("True", "Ready"))

    cluster_queue["spec"]["resourceGroups"][0]["flavors"][0]["resources"][0]["nominalQuota"] = -1
    assert '"vclusterqueue.kb.io" denied the request' in apply(sandbox, cluster_queue, check=False).stderr

    kubectl(sandbox, "delete", "resourceflavor/standard", "--wait=false")
    assert get(sandbox, "resourceflavor/standard")["metadata"]["finalizers"] == ["kueue.x-k8s.io/resource-in-use"]
    kubectl(sandbox, "delete", "localqueue/team", "clusterqueue/shared", "--timeout=120s")
    wait_until(lambda: not get(sandbox, "resourceflavor/standard"))

    kubectl(sandbox, "-n", "kueue-system", "delete", "deployment/kueue-controller-manager")
    wait_until(lambda: not any(name.startswith("pod-") for name in sandbox.pids()), "the process to end")
