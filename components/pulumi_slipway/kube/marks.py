"""What Slipway writes on objects. Clusters keep these, so they cannot change."""

from collections.abc import Mapping
from typing import Any

from pulumi_slipway.kube.objects import Ref, text

STACK = "slipway/stack"
"""Annotation: `project/stack` of the owner."""
STATE = "slipway/state"
"""Annotation: a random ID from the owner's state. It tells namesakes apart, and outlasts a rename."""
RESOURCE = "slipway/resource"
"""Annotation: the end of the object's URN, so that it is found again when it moves in the program.

A CRD's has pulumi-kubernetes' type for it, as in format 1, so that the migration writes nothing to the cluster.
In a set, it has the set's type and its own name.
"""
RETAIN = "slipway/retain"
"""Annotation: the object stays when it leaves the stack, so a teardown must spare it."""
FIXED = "slipway/fixed-fields"
"""Annotation on what holds data: a digest of the fields whose change would replace it."""
DECLARED = "slipway/declared"
"""Annotation: a digest of each declared value that others may write, which shows when the manifest changes it."""
IN_PLACE = "slipway/in-place"
"""Annotation: the fields that Slipway has written itself, because Pulumi would have replaced the object for them."""
ADOPTED = "slipway/adopted"
"""Annotation on a CRD or Namespace that was there before the stack, and so stays after it."""
MADE_FOR = "slipway/made-for"
"""Annotation: `project/stack`, on what a step made outside Pulumi's state, such as a chart's hook."""
MADE_BY = "slipway/made-by"
"""Annotation on a hook's object: the ID of the state. It comes off what outlasts its release."""
ANNOTATIONS = (STACK, STATE, RESOURCE, RETAIN, FIXED, DECLARED, IN_PLACE, ADOPTED, MADE_FOR, MADE_BY)
FIELD_MANAGER = "pulumi-kubernetes-slipway"
COMPONENT = "slipway/component"
"""Label and annotation on events."""
CRD_TYPE = "slipway:index:CustomResourceDefinition"
"""The type of a CRD's own resource."""
CRD_SET_TYPE = "slipway:index:CustomResourceDefinitionSet"
_SET_PREFIX = "crds:"
_MARKED_CRD_TYPE = "kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinition"


def as_marked(urn: str) -> str:
    """A URN, or its end, as in the annotation `RESOURCE`."""
    return urn.replace(f"${CRD_TYPE}::", f"${_MARKED_CRD_TYPE}::")


def as_registered(urn: str) -> str:
    """The reverse of `as_marked`. For a CRD in a set, it is the set's."""
    start, in_set, name = urn.partition(f"${CRD_SET_TYPE}::")
    if not in_set:
        return urn.replace(f"${_MARKED_CRD_TYPE}::", f"${CRD_TYPE}::")
    cluster_key = name.partition("/")[0].rpartition(":")[0]
    return f"{start}{in_set}{set_name(name.rpartition('/')[2].partition('.')[2], cluster_key)}"


def set_name(api_group: str, cluster_key: str = "") -> str:
    """Like an object's, it holds no component."""
    return with_key(f"{_SET_PREFIX}{api_group}", cluster_key)


def key_of_set(name: str) -> str:
    return name.rpartition(_SET_PREFIX)[0].removesuffix(":")


def resource_name(ref: Ref, cluster_key: str = "") -> str:
    """`group/Kind/namespace/name`. It holds no component or API version, so that those can change."""
    # `::` separates the parts of a URN. No Kubernetes name can hold a `%`.
    name = "/".join(filter(None, (ref.group or "core", ref.kind, ref.namespace, ref.name))).replace("::", "%3A%3A")
    return with_key(name, cluster_key)


def with_key(name: str, cluster_key: str) -> str:
    return f"{cluster_key}:{name}" if cluster_key else name


def owner_of(obj: Mapping[str, Any]) -> str:
    """The stack that the object belongs to, or "". A mark that was copied from another object does not count."""
    ref = Ref.of(obj)
    marked = text(obj, "metadata", "annotations", RESOURCE).partition("::")[2].split("/")
    own = resource_name(ref).split("/")
    # A cluster-scoped kind may be named with a namespace, if its scope was not known.
    same = marked[1:] == own[1:] if ref.namespace else (marked[1:2], marked[-1]) == (own[1:2], own[-1])
    return text(obj, "metadata", "annotations", STACK) if same else ""


def is_made_for(obj: Mapping[str, Any], stack: str, state_id: str) -> bool:
    """Whether a step of this stack made the object. Where it has the state's ID, a namesake's does not pass."""
    if made_by := text(obj, "metadata", "annotations", MADE_BY):
        return made_by == state_id
    return text(obj, "metadata", "annotations", MADE_FOR) == stack


def has_users_parent(obj: Mapping[str, Any]) -> bool:
    """Whether its component is the child of a resource of the user's."""
    outermost, separator, _ = text(obj, "metadata", "annotations", RESOURCE).partition("::")[0].partition("$")
    return bool(separator) and not outermost.startswith("slipway:")


def stack_name(project: str, stack: str) -> str:
    """Without the organization, which changes when the state moves to another backend."""
    return f"{project}/{stack}"


def stack_in(urn: str) -> str:
    stack, project = urn.removeprefix("urn:pulumi:").split("::")[:2]
    return stack_name(project, stack)


def state_of(obj: Mapping[str, Any]) -> str | None:
    """The ID of the state that the object belongs to, or None if it has no mark of its own."""
    return text(obj, "metadata", "annotations", STATE) if owner_of(obj) else None
