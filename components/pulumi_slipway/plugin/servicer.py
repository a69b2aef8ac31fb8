"""The provider's gRPC methods. The SDK's own wrapper would print tracebacks and drop old inputs."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import grpc
from google.protobuf import empty_pb2
from google.protobuf.json_format import MessageToDict
from google.protobuf.struct_pb2 import Struct
from pulumi.runtime.proto import plugin_pb2, provider_pb2, provider_pb2_grpc

from pulumi_slipway.cluster.connection import Unreachable
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.plugin.calls import ANSWERS
from pulumi_slipway.plugin.crd_requests import crd_requests
from pulumi_slipway.plugin.gate import Gate, StillNotReady, Unfinished
from pulumi_slipway.plugin.guard_gate import GuardGate
from pulumi_slipway.plugin.hooks_gate import HooksGate
from pulumi_slipway.plugin.messages import Context, abort, as_plain, as_struct
from pulumi_slipway.plugin.ready_gate import ReadyGate
from pulumi_slipway.plugin.session import Session
from pulumi_slipway.plugin.start_gate import StartGate
from pulumi_slipway.plugin.step_gate import StepGate
from pulumi_slipway.plugin.values_gate import ValuesGate
from pulumi_slipway.plugin.whole_run import guard_run
from pulumi_slipway.protocol import Call, codec
from pulumi_slipway.state.gates import BULKY, FINGERPRINT, PACKAGE, GateOutputs, Phase, check_format
from pulumi_slipway.state.packing import pack
from pulumi_slipway.state.saved import name_in
from pulumi_slipway.state.wire import UNKNOWN, secret
from pulumi_slipway.teardown.model import Teardown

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
        self._session = Session(self._engine_address, as_plain(request.args))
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
            reply = ANSWERS[call](self._session, codec(call).validate_json(as_plain(request.args)["json"]))
            answer: Plain = {"json": secret(codec(call.reply_type()).dump_json(reply).decode())}
        except SlipwayError as error:
            answer = {"error": secret(str(error)), "unreachable": isinstance(error, Unreachable)}
        return provider_pb2.InvokeResponse(**{"return": as_struct(answer)})  # type: ignore[arg-type]

    def Check(self, request: provider_pb2.CheckRequest, context: Context) -> provider_pb2.CheckResponse:
        with _reported(context):
            check_format(as_plain(request.olds))
            if crds := crd_requests(self._session, request.urn):
                return provider_pb2.CheckResponse(inputs=crds.check(request.news))
        self._session.operation.note_checked(request.urn, Teardown.from_plain(as_plain(request.news).get("teardown")))
        return provider_pb2.CheckResponse(inputs=as_struct(pack(MessageToDict(request.news), BULKY)))

    def Diff(self, request: provider_pb2.DiffRequest, context: Context) -> provider_pb2.DiffResponse:
        """No gate ever asks to be replaced."""
        if crds := crd_requests(self._session, request.urn):
            with _reported(context):
                return crds.diff(request)
        was = as_plain(request.old_inputs)
        new = as_plain(request.news)
        gate = self._gate(request.urn, new)
        recorded = gate.outputs.model_validate(as_plain(request.olds))
        # The engine saves new inputs without an update too.
        changed = [key for key in sorted({*was, *new} - {FINGERPRINT, "format"}) if was.get(key) != new.get(key)]
        with _reported(context):
            changed = gate.changes(changed, recorded, gate.inputs.model_validate(new))
            if self._session.cluster_to_record(recorded.cluster_id) != recorded.cluster_id:
                changed.append("clusterId")
        changes = provider_pb2.DiffResponse.DIFF_SOME if changed else provider_pb2.DiffResponse.DIFF_NONE
        return provider_pb2.DiffResponse(changes=changes, diffs=changed)

    def Create(self, request: provider_pb2.CreateRequest, context: Context) -> provider_pb2.CreateResponse:
        if crds := crd_requests(self._session, request.urn):
            with _reported(context):
                return crds.create(request, context)
        outputs = self._apply(request.urn, {}, {}, request.properties, request.preview, context)
        return provider_pb2.CreateResponse(id=name_in(request.urn), properties=outputs)

    def Update(self, request: provider_pb2.UpdateRequest, context: Context) -> provider_pb2.UpdateResponse:
        if crds := crd_requests(self._session, request.urn):
            with _reported(context):
                return crds.update(request, context)
        was = as_plain(request.old_inputs)
        outputs = self._apply(request.urn, was, as_plain(request.olds), request.news, request.preview, context)
        return provider_pb2.UpdateResponse(properties=outputs)

    def Read(self, request: provider_pb2.ReadRequest, context: Context) -> provider_pb2.ReadResponse:
        if crds := crd_requests(self._session, request.urn):
            with _reported(context), self._unless_gone_for_good():
                check_format(as_plain(request.inputs))
                return crds.read(request)
            return provider_pb2.ReadResponse()
        self._session.operation.refreshed = True
        return provider_pb2.ReadResponse(id=request.id, properties=request.properties, inputs=request.inputs)

    def Delete(self, request: provider_pb2.DeleteRequest, context: Context) -> empty_pb2.Empty:
        was = as_plain(request.old_inputs)
        with _reported(context), self._unless_gone_for_good():
            check_format(was)
            if crds := crd_requests(self._session, request.urn):
                crds.delete(request)
                return empty_pb2.Empty()
            recorded = as_plain(request.properties)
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
        new = as_plain(news)
        gate = self._gate(urn, new)
        recorded = gate.outputs.model_validate(olds)
        try:
            with _reported(context):
                cluster_id = self._session.cluster_to_record(recorded.cluster_id)
                before = gate.inputs.model_validate(was) if was else None
                outputs = gate.apply(before, recorded, gate.inputs.model_validate(new), preview=preview)
            return _to_record(outputs, cluster_id)
        except StillNotReady as failure:
            abort(context, str(failure), provider_pb2.ErrorResourceAwaitFailed())
        except Unfinished as failure:
            properties = _to_record(failure.outputs, cluster_id)
            saved = provider_pb2.ErrorResourceInitFailed(
                id=name_in(urn), properties=properties, inputs=news, reasons=[str(failure)]
            )
            abort(context, str(failure), saved)
        finally:
            self._session.bar.drop(urn)


@contextmanager
def _reported(context: Context) -> Iterator[None]:
    try:
        yield
    except SlipwayError as error:
        context.abort(grpc.StatusCode.FAILED_PRECONDITION, str(error))


def _to_record(outputs: GateOutputs, cluster_id: str) -> Struct:
    plain = outputs.to_plain() | {"clusterId": cluster_id}
    return as_struct(
        plain | {key: secret(plain[key]) for key in outputs.secret_fields if plain.get(key, UNKNOWN) != UNKNOWN}
    )
