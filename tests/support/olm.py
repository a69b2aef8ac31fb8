"""A stand-in for the Operator Lifecycle Manager: a thread that works OLM's real CRDs from a small catalog."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pulumi_slipway.cluster.client import ApiError, Client
from pulumi_slipway.cluster.connection import Target
from pulumi_slipway.cluster.informer import Informer
from pulumi_slipway.objects import Object, text
from pulumi_slipway.sandbox import Sandbox
from tests.support.olm_api import CSVS, DEPLOYMENTS, GROUPS, NAMESPACES, PLANS, SUBSCRIPTIONS, Api, name_of, owner
from tests.support.olm_catalog import API, Release
from tests.support.olm_csvs import reconcile_csv, reconcile_group
from tests.support.sandbox import kubectl


@contextmanager
def stand_in_olm(sandbox: Sandbox, shared: Path, catalog: Sequence[Release]) -> Iterator["StandInOlm"]:
    crds = shared / "manifests" / "olm"
    kubectl(sandbox, "create", "-f", crds)
    kubectl(sandbox, "wait", "--for=condition=Established", "--timeout=120s", "-f", crds)
    olm = StandInOlm(Client(Target(str(sandbox.kubeconfig))), catalog)
    try:
        yield olm
    finally:
        olm.stop()


class StandInOlm:
    def __init__(self, client: Client, catalog: Sequence[Release]) -> None:
        self.api = Api(client)
        self.paused = threading.Lock()
        """Hold it to keep the stand-in from acting."""
        self._releases = {release.name: release for release in catalog}
        self._changed, self._stopped = threading.Event(), threading.Event()
        self._errors: list[ApiError] = []
        watched = (SUBSCRIPTIONS, PLANS, CSVS, GROUPS, DEPLOYMENTS, NAMESPACES)
        self._informers = [Informer(client, kind, "", self._changed.set, metadata_only=True) for kind in watched]
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        self._changed.set()
        self._thread.join()
        for informer in self._informers:
            informer.stop()
        assert not self._errors, f"the stand-in OLM was refused: {self._errors[0]}"

    def _run(self) -> None:
        while self._changed.wait() and not self._stopped.is_set():
            self._changed.clear()
            found = {text(obj, "metadata", "namespace") for each in self._informers[:4] for obj in each.objects()}
            for namespace in sorted(found):
                try:
                    with self.paused:
                        self._reconcile(namespace)
                except ApiError as error:
                    if error.code not in (404, 409) and "being terminated" not in str(error):
                        self._errors.append(error)
                    self._stopped.wait(0.1)
                    self._changed.set()

    def _reconcile(self, namespace: str) -> None:
        groups = self.api.all(GROUPS, namespace)
        for group in groups:
            reconcile_group(self.api, group)
        csvs = self.api.csvs(namespace)
        for csv in csvs:
            reconcile_csv(self.api, csv, groups, csvs)
        for plan in self.api.all(PLANS, namespace):
            if plan["spec"]["approved"] and text(plan, "status", "phase") != "Complete" and len(groups) == 1:
                self._execute(plan)
        self._resolve(namespace)

    def _resolve(self, namespace: str) -> None:
        """As in OLM, one plan holds all that can move in the namespace, and one manual Subscription makes it manual."""
        subscriptions, present = self.api.all(SUBSCRIPTIONS, namespace), set(map(name_of, self.api.csvs(namespace)))
        moves = []
        for subscription in subscriptions:
            self._follow(subscription, present)
            if release := self._next(subscription, present):
                moves.append((subscription, release))
        if all(text(subscription, "status", "currentCSV") == release.name for subscription, release in moves):
            return
        provided = {s["spec"]["name"] for s in subscriptions} | {name.partition(".v")[0] for name in present}
        missing = {package for _, release in moves for package in release.requires} - provided
        plan = self._plan(subscriptions, [release for _, release in moves], list(map(self._head, sorted(missing))))
        waiting = [{"type": "InstallPlanPending", "status": "True", "reason": "RequiresApproval"}]
        for subscription, release in moves:
            self.api.set_status(
                subscription,
                currentCSV=release.name,
                state="UpgradePending",
                installPlanRef={"name": name_of(plan), "namespace": namespace},
                conditions=[] if plan["spec"]["approved"] else waiting,
            )

    def _follow(self, subscription: Object, present: set[str]) -> None:
        plan = text(subscription, "metadata", "annotations", "olm.generated-by")
        if plan and not text(subscription, "status", "currentCSV"):
            starting = subscription["spec"]["startingCSV"]
            self.api.set_status(
                subscription, currentCSV=starting, state="UpgradePending", installPlanRef={"name": plan}
            )
        # This says only that the CSV exists, even if it has failed.
        if (current := text(subscription, "status", "currentCSV")) in present:
            self.api.set_status(subscription, installedCSV=current, state="AtLatestKnown", conditions=[])

    def _next(self, subscription: Object, present: set[str]) -> Release | None:
        package, starting = subscription["spec"]["name"], text(subscription, "spec", "startingCSV")
        if installed := self._releases.get(text(subscription, "status", "installedCSV")):
            later = (r for r in self._releases.values() if (r.package, r.replaces) == (package, installed.version))
            return next(later, None)
        first = self._releases.get(starting) if starting else self._head(package)
        if first is None:
            problem = f"no operators found with name {starting or package} in the stand-in's catalog"
        elif any(name.startswith(f"{package}.v") for name in present):
            problem = f"a clusterserviceversion of {package} exists and is not referenced by a subscription"
        else:
            return first
        failed = {"type": "ResolutionFailed", "status": "True", "reason": "ConstraintsNotSatisfiable"}
        self.api.set_status(subscription, conditions=[failed | {"message": problem}])
        return None

    def _head(self, package: str) -> Release | None:
        return next((release for release in reversed(self._releases.values()) if release.package == package), None)

    def _plan(self, subscriptions: list[Object], releases: list[Release], dependencies: list[Release]) -> Object:
        manual = any(text(each, "spec", "installPlanApproval") == "Manual" for each in subscriptions)
        namespace, owners = subscriptions[0]["metadata"]["namespace"], list(map(owner, subscriptions))
        plan = self.api.create(
            {
                "apiVersion": API,
                "kind": "InstallPlan",
                "metadata": {"generateName": "install-", "namespace": namespace, "ownerReferences": owners},
                "spec": {
                    "approval": "Manual" if manual else "Automatic",
                    "approved": not manual,
                    "clusterServiceVersionNames": [release.name for release in releases + dependencies],
                },
            }
        )
        steps = [_step(release, "ClusterServiceVersion", release.name) for release in releases + dependencies]
        steps += [_step(release, "Subscription", f"{release.package}-stable-stand-in-olm") for release in dependencies]
        phase = "RequiresApproval" if manual else "Installing"
        self.api.set_status(plan, phase=phase, catalogSources=["stand-in"], plan=steps)
        return plan

    def _execute(self, plan: Object) -> None:
        namespace = plan["metadata"]["namespace"]
        for step in plan["status"]["plan"]:
            release = self._releases[step["resolving"]]
            if step["resource"]["kind"] == "ClusterServiceVersion":
                for obj in (*release.crds, release.csv(namespace)):
                    self.api.create(obj)
                continue
            made = {"name": step["resource"]["name"], "annotations": {"olm.generated-by": name_of(plan)}}
            spec = {"name": release.package, "source": "stand-in", "sourceNamespace": "olm"}
            spec |= {"startingCSV": release.name, "installPlanApproval": "Automatic"}
            metadata = made | {"namespace": namespace}
            self.api.create({"apiVersion": API, "kind": "Subscription", "metadata": metadata, "spec": spec})
        self.api.set_status(plan, phase="Complete")


def _step(release: Release, kind: str, name: str) -> Object:
    """As for a bundle that came as an image: a reference to where it was unpacked stands for the manifest."""
    manifest = json.dumps({"kind": "ConfigMap", "name": "unpacked", "properties": release.properties})
    resource = {"group": "operators.coreos.com", "version": "v1alpha1", "kind": kind, "name": name}
    resource |= {"sourceName": "stand-in", "sourceNamespace": "olm", "manifest": manifest}
    return {"resolving": release.name, "resource": resource, "status": "Unknown"}
