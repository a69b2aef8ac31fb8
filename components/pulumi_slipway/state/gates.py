"""The inputs and outputs of each kind of gate. They are in users' state, so within a format they only gain fields."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from pulumi_slipway.errors import InputError
from pulumi_slipway.kube.objects import Ref
from pulumi_slipway.order import Role
from pulumi_slipway.sources.model import Installed, Revision
from pulumi_slipway.state.stored import StoredRef, StoredTeardown, StoredWatchlist
from pulumi_slipway.teardown.model import Teardown

PACKAGE = "slipway"
GATE_TYPE = "slipway:index:Gate"
FORMAT = 2
Secrets = Annotated[list[str] | None, BeforeValidator(lambda value: value if isinstance(value, list) else None)]
"""None also in an exported state, where they are encrypted."""
FINGERPRINT = "plannedObjects"
"""An input that only an update plan compares."""
BULKY = ("components", "kept", "teardown", "watch")
"""The inputs that list objects, and are stored packed."""


class Phase(StrEnum):
    """The kind of a gate."""

    START = "start"
    READY = "ready"
    GUARD = "guard"
    STEP = "step"
    HOOKS = "hooks"
    VALUES = "memory"


def check_format(inputs: Mapping[str, Any]) -> None:
    if inputs.get("format", FORMAT) > FORMAT:
        raise InputError(f"this stack's state is in format {inputs['format']:g}, from a newer Slipway: upgrade it")


class Stored(BaseModel):
    """Keys are in camelCase, and None is left out."""

    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True, frozen=True, defer_build=True)

    def to_plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)


class GateInputs(Stored):
    """What every gate is given. A field that the program fills from an Output has a default."""

    format: int = FORMAT
    phase: Phase
    state: str = ""
    """The ID of the state, which the stack's objects are marked with."""


class GateOutputs(Stored):
    """What every gate records."""

    secret_fields: ClassVar[tuple[str, ...]] = ()
    cluster_id: str = ""


class ComponentRecord(Stored):
    """A component in the first gate's inventory."""

    role: Role
    after: list[str] = []
    watch: StoredWatchlist
    release: Installed | None = None
    revision: Revision | None = None
    version: str | None = None


class StartInputs(GateInputs):
    """The gate before everything, which records the cluster and the inventory."""

    phase: Phase = Phase.START
    cluster_key: str = ""
    components: dict[str, ComponentRecord]
    teardown: StoredTeardown = Teardown()
    kept: dict[str, list[str]] | None = None
    """The objects that outlast the stack, by reason."""
    secrets: Secrets = None
    """Those of the stack's config."""

    @property
    def inventory(self) -> set[Ref]:
        """All objects, whether they go with the stack or not."""
        return {subject.ref for component in self.components.values() for subject in component.watch.subjects}

    @property
    def kept_refs(self) -> frozenset[Ref]:
        return frozenset(Ref.parse(stored) for listed in (self.kept or {}).values() for stored in listed)

    @property
    def versions(self) -> dict[str, str]:
        return {name: component.version for name, component in self.components.items() if component.version}


class CrdSafeguards(Stored):
    """The CRDs that a transform retained or protected in format 1. It may go by their type, which has changed."""

    retained: list[str] = []
    protected: list[str] = []


class StartOutputs(GateOutputs):
    """What the first gate remembers of earlier runs."""

    secret_fields = ("formerSecrets",)
    former_secrets: Secrets = None
    """What the config's secrets were. A pod or a status may go on quoting them."""
    route: str = ""
    """Digests of the provider's settings and of the address that they lead to."""
    rerouted: str = ""
    """Set if this run found both changed."""
    recorded_versions: dict[str, str] = {}
    releases: dict[str, Installed] = {}
    """Those of the components that have left."""
    leaving: StoredTeardown = Teardown()
    """What has left the program, for as long as it is in the cluster."""
    unretained: frozenset[StoredRef] = frozenset()
    """Those of them that were to be retained, and that no run reached to record it."""
    crd_safeguards: CrdSafeguards | None = None
    """None in format 1."""


class GuardInputs(GateInputs):
    """A gate after what others may depend on. Its deletion checks that nobody does."""

    phase: Phase = Phase.GUARD
    teardown: StoredTeardown | None = None
    awaits_finalizers: bool | None = Field(default=None, validation_alias="drain", serialization_alias="drain")
    """Its deletion also waits until nothing that is being deleted needs the operator."""
    timeout: float | None = None
    versions: dict[str, str] | None = None
    """In the last gate: those at which the whole stack was ready."""


class ReadyInputs(GuardInputs):
    """A gate that passes when its objects are ready, and guards them when it is deleted."""

    phase: Phase = Phase.READY
    component: str
    watch: str | StoredWatchlist = Field(union_mode="left_to_right")
    """Text while Pulumi does not know it."""
    uids: dict[StoredRef, str] | None = None
    """Of its Secrets, whose metadata is encrypted in the state."""
    version: str | None = None


class ReadyOutputs(GateOutputs):
    """What a ready gate has seen in any run."""

    passed: bool | None = None
    available: str | None = None
    """The last version at which the component was Available."""


class WorkInputs(GateInputs):
    """What the gates that change the cluster have in common."""

    component: str = ""
    timeout: float
    grace_period: float
    show_logs: bool


class StepInputs(WorkInputs):
    """A gate that does a source's own work, such as a chart's hooks."""

    phase: Phase = Phase.STEP
    action: str
    spec: str = ""
    subjects: str = ""
    """Changes when an object that the step works on is made anew, as after a refresh found it gone."""
    adopted: bool | None = None
    """This run adopts objects of the step."""


class StepOutputs(GateOutputs):
    """What a step leaves for the next run."""

    unfinished: bool | None = None
    """Its first run failed. It is in the state only so that what it made is removed."""


class HooksInputs(WorkInputs):
    """A gate that runs a component's hooks before, or after, its upgrade."""

    phase: Phase = Phase.HOOKS
    event: str
    namespace: str
    revision: str = ""
    hooks: str = ""
    version: str | None = None


class HooksOutputs(GateOutputs):
    """Saved after a failure too, so that only what failed runs again."""

    secret_fields = ("revision", "upgrade", "done")
    revision: str = ""
    """The last one that is done with."""
    upgrade: str = ""
    """The revision of the hooks after the upgrade, which `UpgradeCount` writes."""
    done: list[str] = []
    """Digests of the hooks that have run for a revision that is not done with."""


class ValuesInputs(GateInputs):
    """A gate that keeps the first of the values that are generated anew in each run."""

    phase: Phase = Phase.VALUES
    fields: list[str]
    fresh: dict[str, str] = {}
    patterns: dict[str, str] | None = None
    """What each fresh value is made of."""
    is_revised: bool | None = None


class ValuesOutputs(GateOutputs):
    """The values to use."""

    secret_fields = ("values",)
    values: dict[str, str] = {}
