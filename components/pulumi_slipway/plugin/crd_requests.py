"""Answers the engine's requests about a CRD, and about a set of them."""

import secrets
from collections.abc import Mapping
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.struct_pb2 import Struct
from pulumi.runtime.proto import provider_pb2

from pulumi_slipway.drift import schemas
from pulumi_slipway.drift.ignoring import as_property_path
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import dig
from pulumi_slipway.plugin.crd_sets import Change
from pulumi_slipway.plugin.messages import Context, abort, as_plain, as_struct
from pulumi_slipway.plugin.session import Session
from pulumi_slipway.state.crd_sets import SetInputs, SetOutputs
from pulumi_slipway.state.crds import VERSIONS, CrdRecord, Declared, Field
from pulumi_slipway.state.saved import name_in
from pulumi_slipway.state.wire import holds_secret, secret, with_secrets_of

_Diff = provider_pb2.PropertyDiff
_KINDS = {Change.JOINS: _Diff.ADD, Change.DIFFERS: _Diff.UPDATE, Change.LEAVES: _Diff.DELETE_REPLACE}


class CrdRequests:
    """For a CRD with a resource of its own. It never asks to be replaced."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._crds = session.crds

    def check(self, news: Struct) -> Struct:
        return as_struct(self._crds.check(MessageToDict(news)))

    def diff(self, request: provider_pb2.DiffRequest) -> provider_pb2.DiffResponse:
        was = as_plain(request.old_inputs)
        new = as_plain(request.news)
        changed = self._crds.changed_fields(was, as_plain(request.olds), new)
        is_secret = holds_secret(MessageToDict(request.news)) or holds_secret(MessageToDict(request.old_inputs))
        if VERSIONS in changed and (found := self._crds.changes_in_versions(Declared.of(new))):
            lines = schemas.describe(found, with_values=not is_secret)
            self._session.log("info", request.urn, self._session.mask("\n".join(lines)))
        return _diff({field: _kind(dig(was, *field), dig(new, *field)) for field in changed})

    def create(self, request: provider_pb2.CreateRequest, context: Context) -> provider_pb2.CreateResponse:
        record = self._crds.apply({}, {}, as_plain(request.properties), preview=request.preview)
        return provider_pb2.CreateResponse(id=name_in(request.urn), properties=_outputs(record, request.properties))

    def update(self, request: provider_pb2.UpdateRequest, context: Context) -> provider_pb2.UpdateResponse:
        was = as_plain(request.old_inputs)
        record = self._crds.apply(was, as_plain(request.olds), as_plain(request.news), preview=request.preview)
        return provider_pb2.UpdateResponse(properties=_outputs(record, request.news))

    def read(self, request: provider_pb2.ReadRequest) -> provider_pb2.ReadResponse:
        found = self._crds.read(as_plain(request.inputs), as_plain(request.properties))
        if found is None:
            return provider_pb2.ReadResponse()
        inputs, record = found
        marked = as_struct(with_secrets_of(MessageToDict(request.inputs), inputs))
        return provider_pb2.ReadResponse(id=request.id, inputs=marked, properties=_outputs(record, request.inputs))

    def delete(self, request: provider_pb2.DeleteRequest) -> None:
        self._crds.delete(request.urn, as_plain(request.old_inputs), as_plain(request.properties), request.timeout)


class SetRequests:
    """For a set of CRDs."""

    def __init__(self, session: Session) -> None:
        self._sets = session.crd_sets

    def check(self, news: Struct) -> Struct:
        if holds_secret(marked := MessageToDict(news)):
            raise SlipwayError("a transform cannot put a secret into a set of CRDs. Put it into the CRD's manifest")
        return as_struct(self._sets.check(marked).to_plain())

    def diff(self, request: provider_pb2.DiffRequest) -> provider_pb2.DiffResponse:
        was = SetInputs.model_validate(as_plain(request.old_inputs))
        new = SetInputs.model_validate(as_plain(request.news))
        changes = self._sets.changes(request.urn, was, SetOutputs.model_validate(as_plain(request.olds)), new)
        return _diff({("crds", name): _KINDS[change] for name, change in changes.items()})

    def create(self, request: provider_pb2.CreateRequest, context: Context) -> provider_pb2.CreateResponse:
        set_id = secrets.token_hex(8)  # it has the URN of the set that it replaces
        outputs = self._apply(set_id, SetOutputs(), request.properties, request.preview, context)
        return provider_pb2.CreateResponse(id=set_id, properties=outputs)

    def update(self, request: provider_pb2.UpdateRequest, context: Context) -> provider_pb2.UpdateResponse:
        recorded = SetOutputs.model_validate(as_plain(request.olds))
        outputs = self._apply(request.id, recorded, request.news, request.preview, context)
        return provider_pb2.UpdateResponse(properties=outputs)

    def read(self, request: provider_pb2.ReadRequest) -> provider_pb2.ReadResponse:
        was = SetInputs.model_validate(as_plain(request.inputs))
        inputs, outputs = self._sets.read(was, SetOutputs.model_validate(as_plain(request.properties)))
        if not outputs.members:
            return provider_pb2.ReadResponse()
        properties = as_struct(outputs.packed())
        return provider_pb2.ReadResponse(id=request.id, inputs=as_struct(inputs.to_plain()), properties=properties)

    def delete(self, request: provider_pb2.DeleteRequest) -> None:
        recorded = SetOutputs.model_validate(as_plain(request.properties))
        self._sets.delete(request.urn, request.id, recorded, request.timeout)

    def _apply(self, set_id: str, recorded: SetOutputs, news: Struct, preview: bool, context: Context) -> Struct:
        outputs, failures = self._sets.apply(recorded, SetInputs.model_validate(as_plain(news)), preview=preview)
        properties = as_struct(outputs.packed())
        words = "\n".join(failures)
        if failures and (preview or outputs.members == recorded.members):
            raise SlipwayError(words)
        if failures:
            # The engine keeps the CRDs that were applied, and has the next run update the set.
            done = provider_pb2.ErrorResourceInitFailed(id=set_id, properties=properties, inputs=news, reasons=failures)
            abort(context, words, done)
        return properties


def crd_requests(session: Session, urn: str) -> CrdRequests | SetRequests | None:
    """None for a gate."""
    resource_type = urn.split("::")[2].rpartition("$")[2]
    if resource_type == marks.CRD_SET_TYPE:
        return SetRequests(session)
    return CrdRequests(session) if resource_type == marks.CRD_TYPE else None


def _diff(kinds: Mapping[Field, _Diff.Kind.ValueType]) -> provider_pb2.DiffResponse:
    return provider_pb2.DiffResponse(
        changes=provider_pb2.DiffResponse.DIFF_SOME if kinds else provider_pb2.DiffResponse.DIFF_NONE,
        replaces=sorted({field[0] for field, kind in kinds.items() if kind == _Diff.DELETE_REPLACE}),
        detailedDiff={as_property_path(field): _Diff(kind=kind, inputDiff=True) for field, kind in kinds.items()},
        hasDetailedDiff=True,
    )


def _kind(was: Any, new: Any) -> _Diff.Kind.ValueType:
    if (was is None) == (new is None):
        return _Diff.UPDATE
    return _Diff.ADD if was is None else _Diff.DELETE


def _outputs(record: CrdRecord | None, inputs: Struct) -> Struct:
    """A digest would let anyone test a guess at a secret."""
    if record is None:
        return Struct()
    plain = record.to_plain()
    hidden = ("applied", "seen") if holds_secret(MessageToDict(inputs)) else ()
    return as_struct(plain | {key: secret(plain[key]) for key in hidden})
