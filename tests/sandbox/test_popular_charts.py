"""Popular charts are installed, left alone, upgraded and destroyed, and the cluster has what Helm renders for it.

No image runs, so only the health of workloads counts. The `helm` program renders against the real API server.
"""

import json
import tarfile
from dataclasses import dataclass, field

import pytest
import yaml

from pulumi_slipway import tools
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import CRD, Ref, mapping
from pulumi_slipway.kube.values import leaves, without_nulls
from pulumi_slipway.sandbox import Sandbox
from pulumi_slipway.sources.chart.hooks import events_of, is_hook, is_kept
from pulumi_slipway.sources.documents import read_documents
from pulumi_slipway.state.saved import SavedState
from tests.support.sandbox import apply, kubectl, run
from tests.support.stack import Stack
from tests.support.timeline import Timeline

JUDGED = {"CustomResourceDefinition", "Deployment", "StatefulSet", "DaemonSet"}
NOTE = {"changed": "yes"}


@dataclass(frozen=True)
class Case:
    change: dict
    namespace: str = "apps"
    values: dict = field(default_factory=dict)
    secrets: tuple = ()
    """What its programs would make, and its pods mount."""
    crds_of: str = ""
    """The chart whose CRDs it needs."""


CHARTS = {
    "argo-cd": Case({"server": {"podAnnotations": NOTE}}, secrets=("argocd-redis",)),
    "bitnami-postgresql": Case({"primary": {"podAnnotations": NOTE}}),
    "bitnami-redis": Case({"master": {"podAnnotations": NOTE}}),
    "cert-manager": Case({"podLabels": NOTE}),
    "cloudnative-pg": Case({"podAnnotations": NOTE}),
    "cnpg-cluster": Case({"cluster": {"instances": 2}}, crds_of="cloudnative-pg"),
    "external-secrets": Case({"podAnnotations": NOTE}),
    "gatekeeper": Case({"podAnnotations": NOTE}),
    "grafana": Case({"podAnnotations": NOTE}),
    "ingress-nginx": Case({"controller": {"podAnnotations": NOTE}}, secrets=("ingress-nginx-admission",)),
    "istio-base": Case({"global": {"imagePullSecrets": ["registry"]}}, "istio-system"),
    "istio-gateway": Case({"podAnnotations": NOTE}),
    "istiod": Case({"podAnnotations": NOTE}, "istio-system", crds_of="istio-base"),
    "keda": Case({"additionalLabels": NOTE}, secrets=("kedaorg-certs",)),
    "kube-prometheus-stack": Case({"grafana": {"podAnnotations": NOTE}}, secrets=("kube-prometheus-stack-admission",)),
    "kubeblocks": Case({"podAnnotations": NOTE}, crds_of="kubeblocks-crds"),
    "kyverno": Case({"cleanupController": {"podAnnotations": NOTE}}),
    "kyverno-policies": Case({"validationFailureAction": "Enforce"}, crds_of="kyverno"),
    "longhorn": Case({"annotations": NOTE}, "longhorn-system"),
    "metallb": Case({"controller": {"podAnnotations": NOTE}}, secrets=("metallb-memberlist",)),
    "metrics-server": Case({"podAnnotations": NOTE}),
    "olm": Case({"olm": {"replicaCount": 2}}),
    "rook-ceph": Case({"annotations": NOTE}, "rook-ceph"),
    "rook-ceph-cluster": Case({"cephClusterSpec": {"mon": {"count": 5}}}, "rook-ceph", crds_of="rook-ceph"),
    "strimzi": Case({"annotations": NOTE}),
    "traefik": Case({"deployment": {"podAnnotations": NOTE}}),
    "traefik-40.2.0": Case({"deployment": {"podAnnotations": NOTE}}),
    "velero": Case({"podAnnotations": NOTE}),
}
IN_CI = ("bitnami-redis", "grafana", "ingress-nginx", "istiod")


class Helm:
    def __init__(self, sandbox, charts, name, namespace):
        self.sandbox = sandbox
        self.archive = charts / f"{name}.tgz"
        self.values_files = [str(file) for file in [charts / "values" / f"{name}.yaml"] if file.exists()]
        self.release = name.replace(".", "-")
        self.namespace = namespace

    def template(self, values, *flags):
        files = [f"--values={file}" for file in (*self.values_files, "-")]
        command = ("template", self.release, self.archive, f"--namespace={self.namespace}", "--include-crds", *files)
        printed = run(self.sandbox, tools.helm(), *command, *flags, stdin=json.dumps(values)).stdout
        documents = [each.content for each in read_documents(printed.encode(), "helm", as_helm=True) if each.content]
        return [item for obj in documents for item in obj.get("items", [obj])]

    def for_the_cluster(self, values, *flags):
        return self.template(values, "--dry-run=server", "--take-ownership", *flags)

    def as_stored(self, objects):
        """What the objects would be if Slipway applied them: without any field that it has set and they lack."""
        flags = ("--server-side", "--dry-run=server", "--force-conflicts", f"--field-manager={marks.FIELD_MANAGER}")
        return self._each(objects, "apply", *flags)

    def live(self, objects):
        return self._each(objects, "get", "--ignore-not-found")

    def _each(self, objects, *command):
        placed = [obj | {"metadata": {**obj["metadata"], "namespace": self._home(obj)}} for obj in objects]
        listing = json.dumps({"apiVersion": "v1", "kind": "List", "items": without_nulls(placed)})
        found = json.loads(kubectl(self.sandbox, *command, "-f", "-", "-o", "json", stdin=listing).stdout or "{}")
        return {Ref.of(obj): obj for obj in found.get("items", [found]) if obj}

    def _home(self, obj):
        return obj["metadata"].get("namespace") or self.namespace


def fields(objects):
    """But for what Slipway, Pulumi and the server add."""
    added = ("slipway/", "pulumi.com/", "resourceVersion", "generation", "annotations")
    return {
        (str(ref), *path): value
        for ref, obj in objects.items()
        for path, value in leaves(obj)
        if path[0] != "status" and not (path[0] == "metadata" and str(path[-1]).startswith(added))
    }


def assert_as_helm(stack, helm, timeline, values, event):
    """Gives the fields that it compared."""
    flags = ["--is-upgrade"] if event == "upgrade" else []
    rendered, again = (helm.for_the_cluster(values, *flags) for _ in range(2))
    objects = [obj for obj in rendered if not is_hook(obj)]
    wanted = helm.as_stored(objects)
    in_state = [Ref.of(each["inputs"]) for each in SavedState(stack.resources()).object_resources]
    assert sorted(ref.group_kind for ref in in_state) == sorted(ref.group_kind for ref in wanted)

    expected = fields(wanted)
    second = expected if again == rendered else fields(helm.as_stored([obj for obj in again if not is_hook(obj)]))
    generated = {path for path in expected if expected[path] != second[path]}
    if event == "install":
        # Helm now finds the password that was made up then, and its checksum need not have been of the same one.
        one, other = (dict(leaves(helm.template(values))) for _ in range(2))
        sums = {path[-1] for path in one if "annotations" in path and one[path] != other.get(path)}
        generated |= {path for path in expected if path[-1] in sums}
    actual = fields(helm.live(objects))
    assert generated <= actual.keys()
    paths = (expected.keys() | actual.keys()) - generated
    assert {
        path: (expected.get(path), actual.get(path)) for path in paths if expected.get(path) != actual.get(path)
    } == {}

    hooks = {obj["metadata"]["name"] for obj in rendered if {f"pre-{event}", f"post-{event}"} & {*events_of(obj)}}
    assert hooks <= {write.name for write in timeline.writes()}
    return {path: expected.get(path) for path in paths}


def install_crds(sandbox, charts, name, folder):
    if name == "kubeblocks-crds":
        with tarfile.open(charts / f"{name}.tar.gz") as archive:
            archive.extractall(folder, filter="data")
        kubectl(sandbox, "apply", "--server-side", "-f", folder / "crds")
    else:
        objects = Helm(sandbox, charts, name, "default").template({})
        apply(sandbox, *(obj for obj in objects if Ref.of(obj).group_kind == CRD))


@pytest.fixture
def simulated(tmp_path):
    sandbox = Sandbox(tmp_path / "sandbox")
    (tmp_path / "images.yaml").write_text(yaml.safe_dump([{"image": "*"}]))
    try:
        sandbox.up(tmp_path / "images.yaml")
        yield sandbox
    finally:
        sandbox.down()


def test_every_chart_has_a_case(shared):
    assert {archive.stem for archive in (shared / "charts").glob("*.tgz")} == CHARTS.keys()


@pytest.mark.parametrize(
    "name", [name if name in IN_CI else pytest.param(name, marks=pytest.mark.charts) for name in CHARTS]
)
def test_a_chart_goes_as_with_helm(shared, simulated, tmp_path, name):
    case = CHARTS[name]
    helm = Helm(simulated, shared / "charts", name, case.namespace)
    kubectl(simulated, "create", "namespace", case.namespace)
    if case.crds_of:
        install_crds(simulated, shared / "charts", case.crds_of, tmp_path)
    for secret in case.secrets:
        kubectl(simulated, "create", "secret", "generic", secret, "-n", case.namespace, "--from-literal=auth=any")
    stack = Stack(simulated, tmp_path / "project")

    def up(values, event):
        kinds = {obj["kind"] for obj in helm.template(values) if not is_hook(obj)} - JUDGED
        chart = {"path": str(helm.archive), "valuesFiles": helm.values_files, "values": values}
        ignored = [{"kind": kind, "exists": True} for kind in sorted(kinds)]
        stack.configure(
            systems={helm.release: {"namespace": case.namespace, "chart": chart, "readiness": ignored, "timeout": "1m"}}
        )
        timeline = Timeline(simulated)
        stack.up()
        return assert_as_helm(stack, helm, timeline, values, event)

    installed = up(case.values, "install")
    stack.pulumi("preview", "--refresh", "--expect-no-changes", "--diff")
    assert up(case.values | case.change, "upgrade") != installed

    objects = [obj for obj in helm.template(case.values | case.change) if not is_hook(obj)]
    stack.destroy()
    served = set(kubectl(simulated, "api-versions", check=False).stdout.split())
    left = helm.live([obj for obj in objects if obj["apiVersion"] in served])
    assert [ref for ref, obj in left.items() if not (is_kept(obj) or ref.group_kind == ("", "Namespace"))] == []
    assert {ref.name for ref in left} >= {mapping(obj, "metadata")["name"] for obj in objects if is_kept(obj)}
