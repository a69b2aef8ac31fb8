"""Which live objects came from which."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache

from pulumi_slipway.cluster.client import ApiError, Client
from pulumi_slipway.objects import Object, Ref, entries, mapping, text
from pulumi_slipway.teardown.model import offspring_of

_UNREADABLE: Object = {"metadata": {}}


def declared_parents(obj: Object) -> Iterator[tuple[Ref, str]]:
    """Owners, and the claim that a bucket or volume was made for, each with its UID if that is recorded."""
    ref = Ref.of(obj)
    for owner in entries(obj, "metadata", "ownerReferences"):
        yield _named(owner, ref.namespace), text(owner, "uid")
    claim = mapping(obj, "spec", "claimRef")
    if text(claim, "name") and text(claim, "kind"):
        yield _named(claim, text(claim, "namespace") or ref.namespace), text(claim, "uid")


def _named(reference: Object, namespace: str) -> Ref:
    return Ref.of({**reference, "metadata": {"namespace": namespace, "name": reference.get("name")}})


class Family:
    """Reads each object once."""

    def __init__(self, client: Client, offspring: Mapping[Ref, Ref]) -> None:
        self._client, self._offspring = client, offspring
        self._find = cache(self._read)
        self._claim_makers = cache(self._read_claim_makers)

    def parents(self, obj: Object) -> list[Object | None]:
        """None stands for a parent that is gone."""
        parents = [self._living(ref, uid) for ref, uid in declared_parents(obj)]
        if not parents and (maker := self._maker(obj)):
            return [self._find(maker)]
        return parents

    def ancestors(self, obj: Object) -> list[Object]:
        """The object first, then those that it descends from, nearest first."""
        line = [obj]
        for member in line:
            line += (parent for parent in self.parents(member) if parent and parent not in line)
        return line

    def goes_with(self, obj: Object, is_leaving: Callable[[Object], bool], seen: tuple[Ref, ...] = ()) -> bool:
        """Whether the object is leaving, or all that it came from is leaving or gone."""
        if is_leaving(obj):
            return True
        ref, parents = Ref.of(obj), self.parents(obj)
        return (
            ref not in seen
            and bool(parents)
            and all(parent is None or self.goes_with(parent, is_leaving, (*seen, ref)) for parent in parents)
        )

    def _maker(self, obj: Object) -> Ref | None:
        ref = Ref.of(obj)
        if ref.group_kind == ("", "Endpoints"):
            return ref._replace(kind="Service") if self._find(ref._replace(kind="Service")) else None
        if ref.group_kind == ("", "PersistentVolumeClaim"):
            numbered = ref._replace(name=re.sub(r"-\d+$", "-#", ref.name))
            return self._offspring.get(numbered) or self._claim_makers(ref.namespace).get(numbered)
        return self._offspring.get(ref)

    def _living(self, ref: Ref, uid: str) -> Object | None:
        found = self._find(ref)
        replaced = uid and text(found, "metadata", "uid") not in ("", uid)
        return None if replaced else found

    def _read(self, ref: Ref) -> Object | None:
        try:
            return self._client.find(ref, metadata_only=True)
        except ApiError:
            return _UNREADABLE  # it may well exist, so its children are not orphans

    def _read_claim_makers(self, namespace: str) -> dict[Ref, Ref]:
        """The claims of StatefulSets that an operator made, which the stack's manifests cannot tell."""
        resource = self._client.resource("apps", "StatefulSet")
        try:
            return offspring_of(self._client.listing(resource, namespace)[0]) if resource else {}
        except ApiError:
            return {}
