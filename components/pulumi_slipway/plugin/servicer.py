"""The provider's gRPC methods. The SDK's own wrapper would print tracebacks and drop old inputs."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any, NoReturn

import grpc
from google.protobuf import any_pb2, empty_pb2
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.protobuf.struct_pb2 import Struct
from pulumi.runtime.proto import plugin_pb2, provider_pb2, provider_pb2_grpc, status_pb2

from pulumi_slipway.cluster.connection import Unreachable
from pulumi_slipway.drift import schemas
from pulumi_slipway.drift.ignoring import as_property_path
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import dig, text
from pulumi_slipway.plugin.calls import ANSWERS
from pulumi_slipway.plugin.gate import Gate, StillNotReady, Unfinished
from pulumi_slipway.plugin.guard_gate import GuardGate
from pulumi_slipway.plugin.hooks_gate import HooksGate
from pulumi_slipway.plugin.ready_gate import ReadyGate
from pulumi_slipway.plugin.session import Session
from pulumi_slipway.plugin.start_gate import StartGate
from pulumi_slipway.plugin.step_gate import StepGate
from pulumi_slipway.plugin.values_gate import ValuesGate
from pulumi_slipway.plugin.whole_run import guard_run
from pulumi_slipway.protocol import Call, codec
from pulumi_slipway.state.crds import VERSIONS, CrdRecord, Declared, is_format_1
from pulumi_slipway.state.gates import BULKY, FINGERPRINT, PACKAGE, GateOutputs, Phase, check_format
from pulumi_slipway.state.packing import pack, unpack
from pulumi_slipway.state.saved import name_in
from pulumi_slipway.state.wire import UNKNOWN, holds_secret, reveal, secret, with_secrets_of
from pulumi_slipway.teardown.model import Teardown

Context = grpc.ServicerContext
Plain = dict[str, Any]
_GATES: dict[str, type[Gate[Any, Any]]] = {
    Phase.START: StartGate,
    Phase.READY: ReadyGate,
    Phase.GUARD: GuardGate,
    Phase.STEP: StepGate,
    Phase.HOOKS: HooksGate,
    Phase.VALUES: ValuesGate,
}


class Servicer(provider_pb2_grpc.ResourceProviderServicer):
    """Turns the engine's requests into typed calls, gates and CRDs."""

    def __init__(self, engine_address: str) -> None:
        self._engine_address = engine_address
        self._session = Session(engine_address, {})
        self._is_declared = False
        """A program has registered this provider, and checks the cluster itself."""

    def GetPluginInfo(self, request: empty_pb2.Empty, context: Context) -> plugin_pb2.PluginInfo:
        return plugin_pb2.PluginInfo(version=version("pulumi-slipway"))

    def GetSchema(self, request: provider_pb2.GetSchemaRequest, context: Context) -> provider_pb2.GetSchemaResponse:
        return provider_pb2.GetSchemaResponse(schema=json.dumps({"name": PACKAGE}))

    def CheckConfig(self, request: provider_pb2.CheckRequest, context: Context) -> provider_pb2.CheckResponse:
        self._is_declared = True
        return provider_pb2.CheckResponse(inputs=request.news)

    def Configure(self, request: provider_pb2.ConfigureRequest, context: Context) -> provider_pb2.ConfigureResponse:
        self._session = Session(self._engine_address, _plain(request.args))
        if request.id and (not self._is_declared or self._session.operation.command.is_destroy):
            with _reported(context), self._unless_gone_for_good():
                guard_run(self._session, request.urn, request.id, may_be_new=self._is_declared)
        return provider_pb2.ConfigureResponse(acceptSecrets=True, supportsPreview=True)

    def Cancel(self, request: empty_pb2.Empty, context: Context) -> empty_pb2.Empty:
        self._session.cancel()
        return empty_pb2.Empty()

    def Invoke(self, request: provider_pb2.InvokeRequest, context: Context) -> provider_pb2.InvokeResponse:
        call = Call.named(request.tok)
        try:
            reply = ANSWERS[call](self._session, codec(call).validate_json(_plain(request.args)["json"]))
            answer: Plain = {"json": secret(codec(call.reply_type()).dump_json(reply).decode())}
        except SlipwayError as error:
            answer = {"error": secret(str(error)), "unreachable": isinstance(error, Unreachable)}
        return provider_pb2.InvokeResponse(**{"return": _struct(answer)})  # type: ignore[arg-type]

    def Check(self, request: provider_pb2.CheckRequest, context: Context) -> provider_pb2.CheckResponse:
        with _reported(context):
            check_format(_plain(request.olds))
        if _is_crd(request.urn):
            return provider_pb2.CheckResponse(inputs=_struct(self._session.crds.check(MessageToDict(request.news))))
        self._session.operation.note_checked(request.urn, Teardown.from_plain(_plain(request.news).get("teardown")))
        return provider_pb2.CheckResponse(inputs=_struct(pack(MessageToDict(request.news), BULKY)))

    def Diff(self, request: provider_pb2.DiffRequest, context: Context) -> provider_pb2.DiffResponse:
        """Nothing ever asks to be replaced."""
        if _is_crd(request.urn):
            with _reported(context):
                return self._diff_crd(request)
        was = _plain(request.old_inputs)
        new = _plain(request.news)
        gate = self._gate(request.urn, new)
        recorded = gate.outputs.model_validate(_plain(request.olds))
        # The engine saves new inputs without an update too.
        changed = [key for key in sorted({*was, *new} - {FINGERPRINT, "format"}) if was.get(key) != new.get(key)]
        with _reported(context):
            changed = gate.changes(changed, recorded, gate.inputs.model_validate(new))
            if self._session.cluster_to_record(recorded.cluster_id) != recorded.cluster_id:
                changed.append("clusterId")
        changes = provider_pb2.DiffResponse.DIFF_SOME if changed else provider_pb2.DiffResponse.DIFF_NONE
        return provider_pb2.DiffResponse(changes=changes, diffs=changed)

    def Create(self, request: provider_pb2.CreateRequest, context: Context) -> provider_pb2.CreateResponse:
        outputs = self._apply(request.urn, {}, {}, request.properties, request.preview, context)
        return provider_pb2.CreateResponse(id=name_in(request.urn), properties=outputs)

    def Update(self, request: provider_pb2.UpdateRequest, context: Context) -> provider_pb2.UpdateResponse:
        was = _plain(request.old_inputs)
        outputs = self._apply(request.urn, was, _plain(request.olds), request.news, request.preview, context)
        return provider_pb2.UpdateResponse(properties=outputs)

    def Read(self, request: provider_pb2.ReadRequest, context: Context) -> provider_pb2.ReadResponse:
        if _is_crd(request.urn):
            with _reported(context), self._unless_gone_for_good():
                return self._read_crd(request)
            return provider_pb2.ReadResponse()
        self._session.operation.refreshed = True
        return provider_pb2.ReadResponse(id=request.id, properties=request.properties, inputs=request.inputs)

    def Delete(self, request: provider_pb2.DeleteRequest, context: Context) -> empty_pb2.Empty:
        was = _plain(request.old_inputs)
        with _reported(context), self._unless_gone_for_good():
            check_format(was)
            recorded = _plain(request.properties)
            if _is_crd(request.urn):
                self._session.crds.delete(request.urn, was, recorded, request.timeout)
                return empty_pb2.Empty()
            if words := self._session.other_cluster(recorded.get("clusterId", "")):
                raise SlipwayError(words)
            gate = self._gate(request.urn, was)
            delete = gate.abandon if isinstance(gate, StepGate) and recorded.get("unfinished") else gate.delete
            try:
                delete(gate.inputs.model_validate(was))
            finally:
                self._session.bar.drop(request.urn)
        return empty_pb2.Empty()

    @contextmanager
    def _unless_gone_for_good(self) -> Iterator[None]:
        try:
            yield
        except Unreachable as error:
            if not self._session.delete_unreachable:
                remedy = "If it is gone for good, run once with PULUMI_K8S_DELETE_UNREACHABLE=true."
                raise SlipwayError(f"{error}\n{remedy}") from None

    def _gate(self, urn: str, inputs: Plain) -> Gate[Any, Any]:
        return _GATES[inputs["phase"]](self._session, urn)

    def _apply(self, urn: str, was: Plain, olds: Plain, news: Struct, preview: bool, context: Context) -> Struct:
        new = _plain(news)
        if _is_crd(urn):
            with _reported(context):
                record = self._session.crds.apply(was, olds, new, preview=preview)
            return _crd_outputs(record, news) if record else Struct()
        gate = self._gate(urn, new)
        recorded = gate.outputs.model_validate(olds)
        try:
            with _reported(context):
                cluster_id = self._session.cluster_to_record(recorded.cluster_id)
                before = gate.inputs.model_validate(was) if was else None
                outputs = gate.apply(before, recorded, gate.inputs.model_validate(new), preview=preview)
            return _to_record(outputs, cluster_id)
        except StillNotReady as failure:
            _abort(context, str(failure), provider_pb2.ErrorResourceAwaitFailed())
        except Unfinished as failure:
            properties = _to_record(failure.outputs, cluster_id)
            saved = provider_pb2.ErrorResourceInitFailed(
                id=name_in(urn), properties=properties, inputs=news, reasons=[str(failure)]
            )
            _abort(context, str(failure), saved)
        finally:
            self._session.bar.drop(urn)

    def _diff_crd(self, request: provider_pb2.DiffRequest) -> provider_pb2.DiffResponse:
        session = self._session
        old_inputs = _plain(request.old_inputs)
        new_inputs = _plain(request.news)
        was = Declared.of(old_inputs)
        new = Declared.of(new_inputs)
        changed = new.changes_from(was)
        kinds = {field: _kind(dig(was.outline, *field), dig(new.outline, *field)) for field in changed}
        if is_format_1(old_inputs) != is_format_1(new_inputs):
            kinds["format",] = provider_pb2.PropertyDiff.ADD
        cluster_id = text(_plain(request.olds), "clusterId")
        if session.cluster_to_record(cluster_id) != cluster_id and not kinds:
            kinds["clusterId",] = provider_pb2.PropertyDiff.UPDATE
        is_secret = holds_secret(MessageToDict(request.news)) or holds_secret(MessageToDict(request.old_inputs))
        if VERSIONS in changed and (found := session.crds.changes_in_versions(new)):
            lines = schemas.describe(found, with_values=not is_secret)
            session.log("info", request.urn, session.mask("\n".join(lines)))
        detailed = {
            as_property_path(field): provider_pb2.PropertyDiff(kind=kinds[field], inputDiff=True) for field in kinds
        }
        changes = provider_pb2.DiffResponse.DIFF_SOME if detailed else provider_pb2.DiffResponse.DIFF_NONE
        return provider_pb2.DiffResponse(changes=changes, detailedDiff=detailed, hasDetailedDiff=True)

    def _read_crd(self, request: provider_pb2.ReadRequest) -> provider_pb2.ReadResponse:
        check_format(_plain(request.inputs))
        found = self._session.crds.read(_plain(request.inputs), _plain(request.properties))
        if found is None:
            return provider_pb2.ReadResponse()
        inputs, record = found
        marked = _struct(with_secrets_of(MessageToDict(request.inputs), inputs))
        return provider_pb2.ReadResponse(id=request.id, inputs=marked, properties=_crd_outputs(record, request.inputs))


def _is_crd(urn: str) -> bool:
    return urn.split("::")[2].endswith(marks.CRD_TYPE)


def _crd_outputs(record: CrdRecord, inputs: Struct) -> Struct:
    """A digest would let anyone test a guess at a secret."""
    plain = record.to_plain()
    hidden = ("applied", "seen") if holds_secret(MessageToDict(inputs)) else ()
    return _struct(plain | {key: secret(plain[key]) for key in hidden})


def _kind(was: Any, new: Any) -> provider_pb2.PropertyDiff.Kind.ValueType:
    if (was is None) == (new is None):
        return provider_pb2.PropertyDiff.UPDATE
    return provider_pb2.PropertyDiff.ADD if was is None else provider_pb2.PropertyDiff.DELETE


@contextmanager
def _reported(context: Context) -> Iterator[None]:
    try:
        yield
    except SlipwayError as error:
        context.abort(grpc.StatusCode.FAILED_PRECONDITION, str(error))


def _abort(context: Context, message: str, detail: Message) -> NoReturn:
    packed = any_pb2.Any()
    packed.Pack(detail)
    status = status_pb2.Status(code=grpc.StatusCode.FAILED_PRECONDITION.value[0], message=message, details=[packed])
    context.set_trailing_metadata((("grpc-status-details-bin", status.SerializeToString()),))
    context.abort(grpc.StatusCode.FAILED_PRECONDITION, message)


def _to_record(outputs: GateOutputs, cluster_id: str) -> Struct:
    plain = outputs.to_plain() | {"clusterId": cluster_id}
    return _struct(
        plain | {key: secret(plain[key]) for key in outputs.secret_fields if plain.get(key, UNKNOWN) != UNKNOWN}
    )


def _plain(message: Struct) -> Plain:
    return unpack(reveal(MessageToDict(message)))


def _struct(values: Mapping[str, Any]) -> Struct:
    message = Struct()
    message.update(values)
    return message
