"""Walks from a failed wait to its root cause."""

from collections.abc import Iterator

from pulumi_slipway.cluster.client import Resource
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.health import judge
from pulumi_slipway.live.cache import View
from pulumi_slipway.live.masking import Masker
from pulumi_slipway.live.survey import Finding
from pulumi_slipway.live.waiting import Progress
from pulumi_slipway.objects import Object, Ref, is_built_in, text

EVENTS = Resource("v1", "Event", "events")
_PODS = Resource("v1", "Pod", "pods")
_IN_DEPTH = 3
_LOG_LINES = 10


def diagnose(view: View, progress: Progress, mask: Masker, *, show_logs: bool) -> list[str]:
    """Lists all that is unfinished, the first few with their trail, and ends with what to try."""
    culprits = {finding.ref for finding in progress.culprits}
    findings = sorted(progress.survey.unfinished, key=lambda finding: finding.ref not in culprits)
    lines = []
    for position, finding in enumerate(findings):
        verdict = finding.verdict
        lines.append(f"  {finding.ref} is {verdict.state} ({mask(verdict.reason)}): {mask(verdict.message)}")
        if position < _IN_DEPTH and finding.obj:
            try:
                for line in _trail(view, finding, mask, show_logs):
                    lines.append(f"    {line}")
            except SlipwayError as error:
                lines.append(f"    (cannot look further: {error})")
    if findings and findings[0].obj:
        lines.append(f"Try: {_next_command(findings[0])}")
    return lines


def _trail(view: View, finding: Finding, mask: Masker, show_logs: bool) -> Iterator[str]:
    said = finding.verdict.message
    steps = [finding.obj, *(view.get(ref) for ref in finding.verdict.trail)]
    for obj in filter(None, steps):
        if obj is not finding.obj:
            verdict = judge(obj, view, view.client.now())
            words = "" if verdict.message in said else f": {mask(verdict.message)}"
            yield f"{Ref.of(obj)} is {verdict.state} ({mask(verdict.reason)}){words}"
            said += verdict.message
        if warning := last_warning(view, obj):
            yield f"warning event on {Ref.of(obj)}: {mask(warning)}"
    pod, container = _root(finding), finding.verdict.container
    if container and show_logs and (log := _log(view, pod, container, mask)):
        yield f"last lines of container {container}:"
        yield from (f"| {line}" for line in log)


def last_warning(view: View, obj: Object) -> str:
    selector = f"involvedObject.uid={text(obj, 'metadata', 'uid')},type=Warning"
    try:
        events, _ = view.client.listing(EVENTS, Ref.of(obj).namespace or "default", fieldSelector=selector)
    except SlipwayError:
        return ""
    newest = max(events, key=event_time, default=None)
    return f"{text(newest, 'reason')}: {text(newest, 'message')}" if newest else ""


def event_time(event: Object) -> str:
    paths = (("series", "lastObservedTime"), ("lastTimestamp",), ("eventTime",), ("metadata", "creationTimestamp"))
    return next(filter(None, (text(event, *path) for path in paths)), "")


def _log(view: View, pod: Ref, container: str, mask: Masker) -> list[str]:
    path = f"{_PODS.path(pod.namespace, pod.name)}/log"
    for previous in ("true", "false"):
        try:
            log = view.client.read_text(path, container=container, previous=previous, tailLines=str(_LOG_LINES))
        except SlipwayError:
            continue
        # Masked before it is cut short, or half a secret would get through.
        if lines := [line[:400] for line in mask(log).splitlines() if line.strip()]:
            return lines
    return []


def _root(finding: Finding) -> Ref:
    return finding.verdict.trail[-1] if finding.verdict.trail else Ref.of(finding.obj or {})


def _next_command(finding: Finding) -> str:
    ref = _root(finding)
    kubectl = f"kubectl -n {ref.namespace}" if ref.namespace else "kubectl"
    if finding.verdict.container:
        return f"{kubectl} logs {ref.name} -c {finding.verdict.container} --previous"
    return f"{kubectl} describe {ref.kind.lower()}{'' if is_built_in(ref.group) else f'.{ref.group}'} {ref.name}"
