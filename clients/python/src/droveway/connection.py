"""Calls to a server, made again until they are answered."""

import errno
import ipaddress
import os
import re
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar, cast

import grpc
from google.protobuf.message import Message

from .errors import DrovewayError, Superseded, Unreachable
from .v1.service_pb2 import GetInfoRequest, GetInfoResponse

Reply = TypeVar("Reply", bound=Message)
Result = TypeVar("Result")
Metadata = tuple[tuple[str, str], ...]

SERVICE = "/droveway.v1.CrowdService/"
LARGEST_REPLY_BYTES = 2**31 - 1

_FIRST_CONTACT_SECONDS = 3.0
# A call that is safe to repeat is given up after this long, in case the connection has died without a word.
_ATTEMPT_SECONDS = 10.0
_PASSING_REASONS = {f"REASON_{name}" for name in ("CANCELLED", "DRAINING", "WORLD_MOVING", "STORAGE", "OUT_OF_MEMORY")}
_PASSING_CODES = {"UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED", "INTERNAL", "UNKNOWN"}
_ADVICE = {
    "REASON_UNKNOWN_WORLD": "Check the id. A server with --in-memory loses its worlds when it stops.",
    "REASON_WORLD_EXISTS": "Take another id, or go on with that world through World.attach.",
    "REASON_BAD_TOKEN": "Give Server a token from the server's --tokens file.",
}


@dataclass(frozen=True)
class Server:
    """Where a server is, and how to be let in. A call is tried for `patience_seconds` before it raises Unreachable.

    For TLS, give `credentials` from grpc.ssl_channel_credentials.
    """

    address: str = "127.0.0.1:7411"
    token: str = field(default="", repr=False)
    credentials: grpc.ChannelCredentials | None = None
    patience_seconds: float = 30.0


class Connection:
    def __init__(self, server: Server | str, world_id: str) -> None:
        self.server = Server(server) if isinstance(server, str) else server
        self._channel: grpc.Channel | None = None
        # Metadata must be printable ASCII. A proxy needs only the same text for the same world.
        route = "".join(chr(byte) if 32 < byte < 127 else "_" for byte in world_id.encode())
        self._metadata: Metadata = (("droveway-world", route),)
        if token := self.server.token.strip():
            if not re.fullmatch("[!-~]+", token):
                raise DrovewayError("The token holds a space, a line break or a character that is not ASCII.")
            self._metadata += (("authorization", f"Bearer {token}"),)

    def greet(self) -> None:
        """Fails soon if there is no server, which at the start is more likely a mistake than a restart."""
        patience = min(self.server.patience_seconds, _FIRST_CONTACT_SECONDS)
        self._retry(_unary("GetInfo", GetInfoRequest(), GetInfoResponse), patience, patience)

    def call(self, method: str, request: Message, reply: type[Reply], *, once: bool = False) -> Reply:
        return self.run(_unary(method, request, reply), once=once)

    def run(self, attempt: Callable[[grpc.Channel, float, Metadata], Result], *, once: bool = False) -> Result:
        """With `once`, a slow attempt is waited for, and only one that fails is made again."""
        patience = self.server.patience_seconds
        return self._retry(attempt, patience, patience if once else _ATTEMPT_SECONDS)

    def close(self) -> None:
        if self._channel is not None:
            self._channel.close()
            self._channel = None

    def _open(self) -> grpc.Channel:
        if self._channel is None:
            # With a pool of its own, a new channel dials at once and does not inherit the last one's back-off.
            options = [("grpc.max_receive_message_length", -1), ("grpc.use_local_subchannel_pool", 1)]
            if _is_loopback(self.server.address):
                options.append(("grpc.enable_http_proxy", 0))
            _require_a_file(self.server.address)
            if self.server.credentials is None:
                self._channel = grpc.insecure_channel(self.server.address, options)
            else:
                self._channel = grpc.secure_channel(self.server.address, self.server.credentials, options)
        return self._channel

    def _retry(
        self, attempt: Callable[[grpc.Channel, float, Metadata], Result], patience: float, longest: float
    ) -> Result:
        deadline = time.monotonic() + patience
        pause = 0.02
        while True:
            try:
                return attempt(self._open(), min(longest, deadline - time.monotonic()), self._metadata)
            except grpc.RpcError as error:
                _raise_if_lasting(error)
                self.close()
                if time.monotonic() + pause >= deadline:
                    raise _unreachable(self.server.address, patience, error) from None
            time.sleep(pause)
            pause = min(2 * pause, 0.5)


def _unary(method: str, request: Message, reply: type[Reply]) -> Callable[[grpc.Channel, float, Metadata], Reply]:
    data = request.SerializeToString()

    def attempt(channel: grpc.Channel, seconds: float, metadata: Metadata) -> Reply:
        call: grpc.UnaryUnaryMultiCallable[bytes, bytes] = channel.unary_unary(SERVICE + method)
        return reply.FromString(call(data, timeout=seconds, metadata=metadata))

    return attempt


def _is_loopback(address: str) -> bool:
    host = address.rpartition(":")[0].rpartition("/")[2].strip("[]")
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _require_a_file(address: str) -> None:
    try:
        socket.socket().close()
    except OSError as error:
        if error.errno in {errno.EMFILE, errno.ENFILE}:
            raise Unreachable(
                f"This process has too many open files to connect to {address}. Each world needs one: close those "
                "that are finished with, or raise the limit with `ulimit -n`."
            ) from None


def _unreachable(address: str, patience: float, error: grpc.RpcError) -> Unreachable:
    if reason := _reason_of(error):
        return Unreachable(f"The server at {address} refused the call for {patience:g} s: {error.details()}", reason)
    advice = f"Start a server with `droveway serve --listen {address}`, or check the address and TLS."
    proxies = [name for name in ("grpc_proxy", "https_proxy", "http_proxy") if os.environ.get(name)]
    if proxies and not _is_loopback(address):
        advice = f"{proxies[0]} is set, so gRPC goes through that proxy unless the host is in no_grpc_proxy."
    return Unreachable(f"No answer from {address} in {patience:g} s. {advice} ({error.details()})")


def _reason_of(error: grpc.RpcError) -> str:
    return dict(cast(Metadata, error.trailing_metadata() or ())).get("droveway-reason", "")


def _raise_if_lasting(error: grpc.RpcError) -> None:
    reason = _reason_of(error)
    if reason in _PASSING_REASONS or (not reason and error.code().name in _PASSING_CODES):
        return
    message = f"{error.details()}. {_ADVICE[reason]}" if reason in _ADVICE else str(error.details())
    raise (Superseded if reason == "REASON_WRONG_EPOCH" else DrovewayError)(message, reason) from None
