"""Between the engine's messages and plain values."""

from collections.abc import Mapping
from typing import Any, NoReturn

import grpc
from google.protobuf import any_pb2
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.protobuf.struct_pb2 import Struct
from pulumi.runtime.proto import status_pb2

from pulumi_slipway.kube.objects import Object
from pulumi_slipway.state.packing import unpack
from pulumi_slipway.state.wire import reveal

Context = grpc.ServicerContext


def as_plain(message: Struct) -> Object:
    return unpack(reveal(MessageToDict(message)))


def as_struct(values: Mapping[str, Any]) -> Struct:
    message = Struct()
    message.update(values)
    return message


def abort(context: Context, message: str, detail: Message) -> NoReturn:
    packed = any_pb2.Any()
    packed.Pack(detail)
    status = status_pb2.Status(code=grpc.StatusCode.FAILED_PRECONDITION.value[0], message=message, details=[packed])
    context.set_trailing_metadata((("grpc-status-details-bin", status.SerializeToString()),))
    context.abort(grpc.StatusCode.FAILED_PRECONDITION, message)
