"""Frames of a world, apart from those that its writer gets."""

import queue
import threading
from collections.abc import Iterator

import grpc
from typing_extensions import Self

from .connection import LARGEST_REPLY_BYTES, SERVICE, Connection, Metadata, Server
from .errors import DrovewayError
from .frame import Frame
from .v1 import service_pb2 as pb
from .v1.frame_pb2 import StepResponse
from .views import View


class Watcher:
    """Gives the world as it is, and then a frame for each later step. It never delays a tick.

    A slow caller gets fewer frames, with the events of those that it missed. Iterating waits for each.
    """

    def __init__(self, server: Server | str, world_id: str, view: View | None = None) -> None:
        self._connection = Connection(server, world_id)
        self._request = pb.WatchRequest(
            world_id=world_id, view=(view or View()).message(), max_reply_bytes=LARGEST_REPLY_BYTES
        )
        self._stream: Iterator[bytes] | None = None
        self._last: Frame | None = None
        self._is_closed = False
        self._is_reading = True
        self._read: queue.SimpleQueue[StepResponse | Exception] = queue.SimpleQueue()
        # The first frame is waited for, so that a bad view is refused here and no later event is missed.
        try:
            self._connection.greet()
            self._read.put(self._receive())
        except BaseException:
            self.close()
            raise

    def next_frame(self, wait_seconds: float | None = None) -> Frame | None:
        """None if none comes in time."""
        if not self._is_reading:
            self._is_reading = True
            threading.Thread(target=self._read_one, daemon=True).start()
        try:
            reply = self._read.get(timeout=wait_seconds)
        except queue.Empty:
            return None
        self._is_reading = False
        if isinstance(reply, Exception):
            raise reply
        self._last = Frame(reply, (), self._request.view.position_step, self._last)
        return self._last

    def close(self) -> None:
        self._is_closed = True
        self._connection.close()

    def __iter__(self) -> Iterator[Frame]:
        while (frame := self.next_frame()) is not None:
            yield frame

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read_one(self) -> None:
        try:
            self._read.put(self._receive())
        except Exception as error:  # noqa: BLE001 - the caller's thread raises it
            self._read.put(error)

    def _receive(self) -> StepResponse:
        if self._stream is not None:
            try:
                return pb.WatchResponse.FromString(next(self._stream)).frame
            except grpc.RpcError:
                self._stream = None  # a new one fails likewise, if the cause lasts
        frame = self._connection.run(self._start)
        frame.fell_behind |= self._last is not None
        return frame

    def _start(self, channel: grpc.Channel, _seconds: float, metadata: Metadata) -> StepResponse:
        if self._is_closed:
            self._connection.close()
            raise DrovewayError("The watcher has been closed.")
        call: grpc.UnaryStreamMultiCallable[bytes, bytes] = channel.unary_stream(SERVICE + "Watch")
        stream = call(self._request.SerializeToString(), metadata=metadata)
        first = pb.WatchResponse.FromString(next(stream)).frame
        self._stream = stream
        return first
