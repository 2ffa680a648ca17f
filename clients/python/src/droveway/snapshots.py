"""The two calls whose data travels in chunks."""

from collections.abc import Iterator

import grpc

from .connection import SERVICE, Connection, Metadata
from .v1 import service_pb2 as pb
from .v1.view_pb2 import Chunk

_CHUNK_BYTES = 1 << 20


def download(connection: Connection, world_id: str) -> bytes:
    request = pb.SaveWorldRequest(world_id=world_id, max_reply_bytes=_CHUNK_BYTES).SerializeToString()

    def attempt(channel: grpc.Channel, seconds: float, metadata: Metadata) -> bytes:
        call: grpc.UnaryStreamMultiCallable[bytes, bytes] = channel.unary_stream(SERVICE + "SaveWorld")
        replies = [pb.SaveWorldResponse.FromString(data) for data in call(request, seconds, metadata)]
        if replies[0].HasField("snapshot"):
            return replies[0].snapshot.data
        return pb.Snapshot.FromString(b"".join(reply.chunk.data for reply in replies)).data

    return connection.run(attempt, once=True)


def upload(connection: Connection, world_id: str, snapshot: bytes) -> int:
    """Returns the new world's tick."""

    def requests() -> Iterator[bytes]:
        for start in range(0, max(len(snapshot), 1), _CHUNK_BYTES):
            chunk = Chunk(total_bytes=len(snapshot), data=snapshot[start : start + _CHUNK_BYTES])
            yield pb.RestoreWorldRequest(world_id=world_id, chunk=chunk).SerializeToString()

    def attempt(channel: grpc.Channel, seconds: float, metadata: Metadata) -> int:
        call: grpc.StreamUnaryMultiCallable[bytes, bytes] = channel.stream_unary(SERVICE + "RestoreWorld")
        return pb.RestoreWorldResponse.FromString(call(requests(), seconds, metadata)).tick

    return connection.run(attempt, once=True)
