"""Plays a seed's runs on one stack, and then mends and destroys it."""

import json
import os
import signal
import threading
import time
import traceback
from collections import Counter
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import Ref
from pulumi_slipway.state.saved import SavedState
from tests.faults import draws, invariants, losses, shapes
from tests.faults.command import Command
from tests.faults.draws import INTERRUPTIONS, Run
from tests.faults.invariants import Attempt
from tests.faults.losses import Seen
from tests.faults.others import Corner
from tests.faults.window import Request

_TRY_AGAIN = "run `pulumi up` again"


class Reshape(NamedTuple):
    """Stands in a result where a fault's plan does."""

    seed: int
    length: int = draws.RUNS

    @property
    def runs(self):
        return draws.runs(self.seed)[: self.length]

    def __str__(self):
        return "\n    ".join(["edits", *(f"{number}. {run}" for number, run in enumerate(self.runs, 1))])


class Reshaping:
    """`history` gets the record of each command."""

    def __init__(self, stack, proxy, widgets, other_sandbox, history):
        self._stack = stack
        self._proxy = proxy
        self._widgets = widgets
        self._other_sandbox = other_sandbox
        self._history = history
        self._corner = Corner(stack.sandbox, stack.name)
        self._command = None
        self._is_stopped = False
        self._theirs = []
        self._passing = []
        """Those of them that their owner takes away after this run."""
        self._staying = []
        """And after the next."""
        self._namesakes = []
        self._retained = set()
        """As of the last whole `up` that declared each."""
        self._may_stay = set()
        """What was retained at some time, or was made in a killed run and so may be in no state."""

    def play(self, runs):
        """Yields each problem. Stops at an invalid state, which Pulumi would refuse from then on."""
        self._stack.program(shapes.PROGRAM)
        try:
            for run in runs:
                self._play(run)
                if self._history[-1].attempt.state_error:
                    break
            else:
                yield from (f"completion: {words}" for words in self._finish(runs))
        finally:
            self._corner.remove(self._corner.objects())
            if self._namesakes:
                Corner(self._other_sandbox, self._stack.name).remove(theirs.key for theirs in self._namesakes)

    def stop(self):
        self._is_stopped = True
        if self._command:
            self._command.kill()

    def _play(self, run):
        # A stack with no objects belongs to no cluster.
        if run.cluster and not self._objects_in_state():
            run = replace(run, cluster="")
        self._declare(run)
        if run.aim == "taint" and (urn := self._urn(run.subject)):
            self._stack.pulumi("state", "taint", "--yes", urn, fails=None)
        seen = self._run(run)
        if any(resource.get("taint") for resource in self._stack.resources()):
            self._stack.pulumi("state", "untaint", "--yes", "--all", fails=None)
        if seen.struck and run.trouble == "killed":
            self._may_stay |= {key for key, obj in seen.after.items() if obj != seen.before.get(key)}
            self._stack.pulumi("cancel", "--yes")
            self._run(Run(run.shape, "refresh", flags=["--skip-preview", "--clear-pending-creates"]), drawn=False)
        self._withdraw(self._passing)
        self._passing = self._staying
        self._staying = []

    def _finish(self, runs):
        """The others leave, and the user accepts the loss of all that is no longer declared."""
        self._withdraw(self._theirs)
        shape = deepcopy(next(run.shape for run in reversed(runs) if run.shape.is_whole))
        shape.version = max(run.shape.version for run in runs)
        for part in shape.parts.values():
            part.retain = False
        dropped = [name for name in shapes.Shape().objects if name not in shape.objects]
        mend = Run(shape, release=runs[-1].release, named=dropped, allows_empty=True)
        if self._lacks_objects():
            mend.flags.append("--refresh")
        self._declare(mend)
        seen = self._run(mend, drawn=False)
        if seen.attempt.code and _TRY_AGAIN in seen.attempt.output:
            seen = self._run(mend, drawn=False)
        yield from losses.mended(seen, self._may_stay)
        if seen.attempt.code:
            return
        # A destroy would rightly refuse for these.
        orphans = [shapes.claim_of_store(self._stack.name)] if "store" in dropped else []
        self._corner.remove([*losses.undeclared(seen), *orphans])
        yield from losses.destroyed(self._run(Run(shape, "destroy"), drawn=False))

    def _declare(self, run):
        failing = run.widget if run.trouble == "fails" else ""
        self._stack.configure(**run.shape.config(self._stack.name, str(run.release), failing))
        (self._stack.folder / "own.json").write_text(json.dumps({"own": run.shape.own, "release": str(run.release)}))

    def _run(self, run, *, drawn=True):
        seen = Seen(self._stack.name, run, Attempt(0, 0, 0), self._corner.objects(), {}, drawn=drawn)
        seen.aimed = bool(run.aim and self._urn(run.subject))
        in_state = self._objects_in_state()
        overrides = {"SLIPWAY_ALLOW_DELETE": ",".join(map(str, seen.named))}
        overrides |= {"SLIPWAY_ALLOW_EMPTY": "1"} if run.allows_empty else {}
        words = ["pulumi", run.verb, "--yes", *run.flags, *self._aim(run)]
        with self._switched(seen), self._unwell(seen), _Stage(self._proxy, seen) as stage:
            for arrival in run.arrivals:
                stage.at(arrival.moment, partial(self._arrive, arrival, seen, stage))
            assert not self._is_stopped, "the soak was interrupted"
            stage.command = self._command = Command(self._stack.start(*words, **overrides))
            code, left = stage.command.finish()
            self._command = None
        assert not self._is_stopped, "the soak was interrupted"
        seen.attempt = Attempt(0, 0, code, [], left, stage.command.output, invariants.state_error(self._stack))
        seen.after = self._corner.objects()
        seen.in_state = self._objects_in_state()
        seen.forgotten = in_state - seen.in_state
        seen.theirs = self._theirs
        self._theirs = [theirs for theirs in self._theirs if not losses.harm_to(theirs, seen.after)]
        self._note_retained(seen)
        self._history.append(seen)
        return seen

    def _arrive(self, arrival, seen, stage):
        theirs = self._corner.add(arrival, f"{len(self._history)}-{seen.run.arrivals.index(arrival)}")
        if theirs is None:
            return
        seen.arrived += stage.is_running
        # A field on another person's object is part of that object.
        for host in [host for host in self._theirs if host.key == theirs.key and theirs.field and not host.field]:
            self._theirs[self._theirs.index(host)] = replace(host, obj=theirs.obj)
        self._theirs.append(theirs)
        (self._staying if arrival.stays else self._passing).append(theirs)

    def _withdraw(self, leaving):
        keys = {theirs.key for theirs in leaving if not theirs.field}
        self._corner.remove({theirs.key for theirs in self._theirs if not theirs.field} & keys)
        if keys:
            objects = self._corner.objects()
            self._theirs = [theirs for theirs in self._theirs if theirs.key in objects]

    def _note_retained(self, seen):
        run = seen.run
        declared = set(seen.keys(run.shape.objects))
        kept = {key for part in run.shape.parts.values() if part.retain for key in seen.keys(part.objects)}
        self._retained -= declared - kept
        seen.retained = self._retained | kept
        if run.verb == "up" and not (seen.attempt.code or run.aim):
            self._retained |= kept
        if kept:
            self._may_stay |= declared

    @contextmanager
    def _switched(self, seen):
        """As `kubectl config use-context` does it: the file stays where it is."""
        if not seen.run.cluster:
            yield
            return
        self._other_sandbox.up()
        corner = Corner(self._other_sandbox, self._stack.name)
        self._namesakes = self._namesakes or corner.imitate(seen.before, copies=seen.run.cluster == "copies")
        kubeconfig = Path(self._stack.env["KUBECONFIG"])
        kubeconfig.write_text(self._other_sandbox.kubeconfig.read_text())
        yield
        self._proxy.write_kubeconfig(kubeconfig)
        seen.namesakes = self._namesakes
        seen.elsewhere = corner.objects()

    @contextmanager
    def _unwell(self, seen):
        run = seen.run
        key = run.widget and shapes.key_of(run.widget, self._stack.name)
        was_unwell = run.trouble == "was-unwell" and key in seen.before
        if was_unwell:
            self._widgets.report(run.widget, "stalled")
        yield
        widget = key and self._corner.objects().get(key)
        seen.struck |= was_unwell or (bool(widget) and widget["spec"]["outcome"] == "stalled")
        if was_unwell and widget:
            self._widgets.report(run.widget, widget["spec"]["outcome"])

    def _aim(self, run):
        urn = run.aim not in ("", "taint") and self._urn(run.subject)
        if not urn:
            return []
        return ["--target", urn, run.aim] if run.aim == "--target-dependents" else [run.aim, urn]

    def _urn(self, subject):
        """None if the state has no such resource."""
        sort, _, which = subject.partition(" ")
        resources = sorted(self._stack.resources(), key=lambda resource: resource["urn"])
        if sort in ("gate", "provider"):
            urns = [r["urn"] for r in resources if r["type"].startswith(_TYPES[sort])]
            return urns[int(which) % len(urns)] if urns else None
        ending = f"::{which}" if which else f"/{shapes.key_of(subject, self._stack.name)}"
        urns = (r["urn"] for r in [*resources, *SavedState(resources).object_resources])
        urn = next((urn for urn in urns if urn.replace("//", "/").endswith(ending)), None)
        return marks.as_registered(urn) if urn and marks.CRD_SET_TYPE in urn else urn

    def _objects_in_state(self):
        saved = SavedState(self._stack.resources())
        return {str(Ref.of(saved.object_of(each))) for each in saved.object_resources if each.get("id")}

    def _lacks_objects(self):
        return bool(self._objects_in_state() - set(map(str, self._corner.objects())))


_TYPES = {"gate": "slipway:index:Gate", "provider": "pulumi:providers:"}


class _Stage:
    """Logs one command's calls, and holds one of them for each thing that is to happen. That includes its trouble."""

    def __init__(self, proxy, seen):
        self.command = None
        self._proxy = proxy
        self._seen = seen
        self._lock = threading.Lock()
        self._counts = Counter()
        self._due = []
        self._failures = []

    @property
    def is_running(self):
        return bool(self.command) and self.command.is_running()

    def __enter__(self):
        run = self._seen.run
        self._proxy.before.append(self._before)
        self._proxy.after.append(self._after)
        if run.trouble in INTERRUPTIONS:
            self.at(run.moment, self._interrupt)
        return self

    def __exit__(self, *_):
        """What is still due happens now, and so before the next run."""
        self._proxy.before.clear()
        self._proxy.after.clear()
        with self._lock:
            for _moment, action in self._due:
                action()
            self._due.clear()
        assert not self._failures, self._failures[0]

    def at(self, moment, action):
        if moment.call == "start":
            action()
        else:
            self._due.append((moment, action))

    def _before(self, call):
        request = Request.of(call, 0)
        is_write = bool(request) and request.is_providers_write
        # Every call waits while something arrives, so a look is either before it or after it.
        with self._lock:
            if is_write or (call.by_slipway and request):
                self._reach("write" if is_write else "look")
            if request:
                self._seen.requests.append(request._replace(at=time.monotonic()))
            refused = {"apply-refused": "PATCH", "delete-refused": "DELETE"}.get(self._seen.run.trouble)
            if is_write and call.method == refused and not self._seen.struck:
                self._seen.struck = True
                return 403
        return None

    def _after(self, call):
        """A kill here leaves a write that took effect, and of which Pulumi never learns."""
        request = Request.of(call, 0)
        if request and request.is_providers_write:
            with self._lock:
                self._reach("reply")

    def _reach(self, call):
        self._counts[call] += 1
        for due in [due for due in self._due if due[0] == (call, self._counts[call])]:
            self._due.remove(due)
            try:
                due[1]()
            except Exception:  # the proxy would swallow it
                self._failures.append(traceback.format_exc())

    def _interrupt(self):
        if not self.is_running:
            return
        self._seen.struck = True
        if self._seen.run.trouble == "killed":
            self.command.kill()
        else:
            os.killpg(self.command.pid, signal.SIGINT)
