"""The hook that runs just before Pulumi applies an object, in previews too."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

import pulumi

from pulumi_slipway.checks.applies import Apply
from pulumi_slipway.config.declarations import Declaration
from pulumi_slipway.drift.conflicts import Conflict, describe
from pulumi_slipway.drift.ignoring import left_to_pulumi, with_live_values
from pulumi_slipway.drift.readers import SOURCES
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.masking import Masker
from pulumi_slipway.kube.secrets import as_stored
from pulumi_slipway.kube.values import as_json, as_sent
from pulumi_slipway.program.component_run import ComponentRun
from pulumi_slipway.program.inputs import resolved
from pulumi_slipway.program.restarts import Restarts
from pulumi_slipway.program.secrecy import learn_secrets
from pulumi_slipway.protocol import ApplyReview, BeforeApply


class BeforeApplyHook:
    """The same hook for all of a cluster's objects. Pulumi writes a checkpoint for each one whose hooks change."""

    def __init__(self, cluster_key: str, restarts: Restarts) -> None:
        self._restarts = restarts
        self._by_name: dict[str, tuple[Sequence[Apply], ComponentRun, Declaration]] = {}
        options = pulumi.ResourceHookOptions(on_dry_run=True)
        self._hook = pulumi.ResourceHook(marks.with_key("slipway-fields", cluster_key), self._run, options)

    def hook_for(
        self, name: str, applies: Sequence[Apply], component: ComponentRun, declaration: Declaration
    ) -> pulumi.ResourceHook:
        """`name` is the resource's without its cluster key. Only a set of CRDs has several applies."""
        self._by_name[marks.with_key(name, component.providers.cluster_key)] = applies, component, declaration
        return self._hook

    async def _run(self, args: pulumi.ResourceHookArgs) -> None:
        applies, component, declaration = self._by_name[args.name]
        if args.type != marks.CRD_SET_TYPE:  # the engine has only digests of its CRDs, so the plugin fills those in
            applies = [await _as_pulumi_has_it(applies[0], args, component.program.mask)]
        checks = (self._check(apply, component, declaration) for apply in applies)
        if refusals := list(filter(None, await asyncio.gather(*checks))):
            raise SlipwayError("\n".join(refusals))

    async def _check(self, apply: Apply, component: ComponentRun, declaration: Declaration) -> str:
        """Returns the refusal, if any."""
        program = component.program
        secrets = program.mask.secrets if apply.may_hold_secret else frozenset()
        review = await component.providers.call(BeforeApply(apply, program.stack_id, secrets)) or ApplyReview()
        if refusal := review.refusal:
            words = describe(apply.ref, refusal, declaration) if isinstance(refusal, Conflict) else refusal
            await component.report_failed_apply(str(apply.ref), program.mask(words))
            return program.mask(words)
        if apply.ref.group_kind in SOURCES:
            ignored = left_to_pulumi(apply.ref, apply.ignored) if review.live else []
            wanted = with_live_values(as_stored(apply.wanted), review.live, ignored)
            self._restarts.before_apply(wanted, apply.last_applied, review.live)
        return ""


async def _as_pulumi_has_it(planned: Apply, args: pulumi.ResourceHookArgs, mask: Masker) -> Apply:
    await learn_secrets(dict(args.old_inputs or {}), mask)  # the cluster goes on quoting them for a while
    return replace(
        planned,
        wanted=as_sent(as_json(await resolved(args.new_inputs))),
        last_applied=as_json(await resolved(args.old_inputs)) or {},
        saved=as_json(await resolved(args.old_outputs)) or None,
    )
