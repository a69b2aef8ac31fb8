"""Runs `pulumi preview` for one stack."""

import json
import os
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path

from pulumi_slipway.errors import InputError, SlipwayError
from pulumi_slipway.kube.marks import CRD_TYPE
from pulumi_slipway.kube.masking import Masker
from pulumi_slipway.kube.objects import Object, entries, text
from pulumi_slipway.overrides import READ_ONLY
from pulumi_slipway.pulumi_cli import failure, run_pulumi
from pulumi_slipway.report.crd_sets import one_by_one
from pulumi_slipway.report.diagnostics import crd_changes, sort_out
from pulumi_slipway.report.model import Mode, Report
from pulumi_slipway.report.sequence import in_order
from pulumi_slipway.report.steps import changes_in, skips_dry_run
from pulumi_slipway.report.values import Mask

_CREDENTIALS = ("GITHUB_TOKEN", "PULUMI_ACCESS_TOKEN", "PULUMI_CONFIG_PASSPHRASE")
_NOT_FOR_PULUMI = ("GITHUB_TOKEN", "PULUMI_ENABLE_STREAMING_JSON_PREVIEW")
# pulumi-kubernetes takes a Forbidden dry run for a pass, and says nothing.
_NEED_WRITE_RIGHTS = (
    "the API server's dry run of each change: schemas, admission webhooks, policies and field conflicts",
    "whether webhooks answer, which a dry run proves",
)


def pulumi(arguments: list[str], folder: Path, env: Mapping[str, str]) -> subprocess.CompletedProcess[str]:
    return run_pulumi(arguments, folder, {name: value for name, value in env.items() if name not in _NOT_FOR_PULUMI})


def preview(
    stack: str, root: Path, mode: Mode, env: Mapping[str, str], *flags: str, secrets: Iterable[str] | None = None
) -> Report:
    """Values are shown only if `secrets` is given: the config's, which a program may have used unmarked."""
    env = {**env, READ_ONLY: "1" if mode == "read-only" else ""}
    # Unchanged resources carry the order between changed ones.
    done = pulumi(["preview", "--json", "--show-sames", f"--stack={stack}", *flags], root, env)
    try:
        digest, _ = json.JSONDecoder().raw_decode(done.stdout[done.stdout.find("{") :])
    except ValueError:
        raise failure(done) from None
    report = report_of(digest, stack, mode, None if secrets is None else Masker([*secrets, *_credentials()]))
    if done.returncode:
        report.outcome = "refused"
        report.refusals = report.refusals or [without_credentials(str(failure(done)))]
    return report


def report_of(digest: Object, stack: str, mode: Mode, mask: Mask | None = None) -> Report:
    steps, diagnostics = one_by_one(entries(digest, "steps"), entries(digest, "diagnostics"))
    changed = changes_in(steps, mask)
    logged = sort_out(diagnostics, steps)
    for step, change in changed:
        if mask and change.action == "update" and text(step, "newState", "type") == CRD_TYPE:
            change.diff += map(mask, crd_changes(diagnostics, step["urn"]))
    changes, picture = in_order(steps, changed)
    skipped = list(_NEED_WRITE_RIGHTS) if mode == "read-only" else []
    if not skipped and (untried := sum(skips_dry_run(step) for step, _ in changed)):
        skipped.append(f"the API server's dry run of {untried:,} of the changes, which need what is not there yet")
    return Report(
        stack=stack,
        mode=mode,
        outcome="refused" if logged.refusals else "passed",
        refusals=[without_credentials(words) for words in logged.refusals],
        changes=changes,
        picture=picture,
        warnings=[without_credentials(words) for words in logged.warnings],
        skipped=[*skipped, *map(without_credentials, logged.skipped)],
    )


def not_run(stack: str, mode: Mode, error: SlipwayError) -> Report:
    bad_input = isinstance(error, InputError)
    refusals = [without_credentials(str(error))]
    return Report(stack=stack, mode=mode, outcome="bad input" if bad_input else "not run", refusals=refusals)


def without_credentials(words: str) -> str:
    """A CI system masks these in its logs, but not in a comment."""
    return Masker(_credentials())(words)


def _credentials() -> list[str]:
    return [os.environ.get(name, "") for name in _CREDENTIALS]
