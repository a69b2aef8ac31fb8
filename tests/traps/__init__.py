"""The ways in which plain Pulumi loses data, each with Slipway's remedy and the test that needs it."""

from typing import NamedTuple


class Trap(NamedTuple):
    harm: str
    test: str
    """Under tests/sandbox, as `file::start of the test's name`."""
    undo: dict[str, tuple[str, str]]
    """For a source file, the remedy's code and what takes its place."""


TRAPS = [
    Trap(
        "An object whose URN changes is deleted",
        "test_moves.py::test_renames_moves",
        {"program/registration.py": ("aliases_of(draft.urn, live, batch.has_history)", "[]")},
    ),
    Trap(
        "A failed first `up` leaves no last gate",
        "test_teardown.py::test_a_stack_whose_first_up_failed",
        {
            "plugin/guard_gate.py": (
                "teardown = was.teardown or Teardown()",
                'teardown = was.teardown if "::end" in gate.urn else Teardown()',
            ),
            "plugin/whole_run.py": ("len(last_gates) < len(first_gates)", "False"),
        },
    ),
    Trap(
        "No gate is deleted in a preview, or when its component stays",
        "test_teardown.py::test_a_preview_refuses_to_remove_the_operator",
        {"program/cluster_run.py": ("self._dropped |= record.leaving", "pass")},
    ),
    Trap(
        "A gate that stays orders no deletes",
        "test_teardown.py::test_objects_that_leave_components",
        {"program/registration.py": ("await self._program.unless_stopped(self._components[name].objects)", "[]")},
    ),
    Trap(
        "Objects behind an unknown value are deleted",
        "test_library.py::test_status_and_what_the_operator_made",
        {
            "components.py": ("if known is None and not pulumi.runtime.is_dry_run():", "if False:"),
            "program/ready_gate.py": ('{"watch": pulumi.UNKNOWN}', '{"watch": {"timeout": 1}}'),
            "program/run.py": ("sdk.before_deletions(self._before_deletions)", "pass"),
        },
    ),
    Trap(
        "A switched context sends deletes to another cluster",
        "test_refusals.py::test_a_stack_never_acts_on_another_cluster",
        {"checks/cluster.py": ("not identity.differ(recorded, found)", "True")},
    ),
    Trap(
        "A changed kubeconfig replaces everything",
        "test_moves.py::test_a_new_address",
        {"checks/cluster.py": ("not context.record.rerouted", "True")},
    ),
    Trap(
        "New data deletes a ConfigMap",
        "test_moves.py::test_renames_moves",
        {"program/providers.py": ('"enableConfigMapMutable": "true"', '"enableConfigMapMutable": "false"')},
    ),
    Trap(
        "A new storage class replaces a claim",
        "test_teardown.py::test_a_new_storage_class",
        {"checks/replacement.py": ('live.fixed_fields in ("", fixed_digest(obj))', "True")},
    ),
    Trap(
        "A chart's hooks are applied as objects",
        "test_chart.py::test_an_install_runs_only_its_own_hooks",
        {
            "sources/chart/hooks.py": (
                'return "helm.sh/hook" in mapping(obj, "metadata", "annotations")',
                "return False",
            )
        },
    ),
    Trap(
        "A chart's passwords change at each run",
        "test_chart.py::test_an_unchanged_up_applies_no_new_password",
        {"program/generated_values.py": ("for path in manifest.generated:", "for path in ():")},
    ),
    Trap(
        "An object that exists is silently taken over",
        "test_refusals.py::test_an_object_that_someone_else_made",
        {"checks/ownership.py": ("if not live.exists or", "if True or")},
    ),
    Trap(
        "An adopted CRD or Namespace is deleted",
        "test_adoption.py::test_from_kubectl",
        {"checks/inspection.py": ("return adopted and", "return False and")},
    ),
    Trap(
        "An adopted Secret leaks through kubectl's annotation",
        "test_adoption.py::test_from_kubectl",
        {
            "adoption/takeover.py": ("(*_RELEASE, LAST_APPLIED)", "_RELEASE"),
            "program/objects.py": ('[*secrets, "metadata"]', "secrets"),
        },
    ),
]
