"""A world on a server, and its one writer."""

import logging
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from typing_extensions import Self

from . import snapshots
from .commands import Commands
from .connection import LARGEST_REPLY_BYTES, Connection, Server
from .errors import DrovewayError, Unreachable
from .frame import Frame
from .questions import Questions
from .v1 import service_pb2 as pb
from .v1 import world_pb2
from .v1.answers_pb2 import Answer, Explanation
from .v1.frame_pb2 import StepResponse
from .v1.queries_pb2 import Query
from .views import View
from .watcher import Watcher

_log = logging.getLogger("droveway")


class World(Commands, Questions):
    """Make one with create, attach or restore. Use it from one thread at a time.

    The end of a `with` block deletes the world, unless an exception ends it: the match is then left for attach.
    """

    def __init__(self, server: Server | str, world_id: str) -> None:
        super().__init__()
        self.id = world_id or uuid.uuid4().hex
        self._connection = Connection(server, self.id)
        self._tick = 0
        self._epoch = 0
        self._unanswered: pb.StepRequest | None = None
        self._unflushed: pb.SendCommandsRequest | None = None
        self._flushes = 0
        self._view: View | None = None
        self._last: Frame | None = None

    @classmethod
    def create(
        cls,
        server: Server | str,
        map: world_pb2.Map,
        *,
        world_id: str = "",
        tick_rate: float = 30,
        plain_orca: bool = False,
        settle_seconds: float | None = None,
        budgets: world_pb2.Budgets | None = None,
    ) -> Self:
        """Makes an empty world. With no id, it gets a random one."""
        settings = world_pb2.World(map=map, tick_rate=tick_rate, settle_seconds=settle_seconds, budgets=budgets)
        if plain_orca:
            settings.avoidance = world_pb2.AVOIDANCE_PLAIN_ORCA
        with cls(server, world_id)._opening() as world:
            request = pb.CreateWorldRequest(world_id=world.id, world=settings)
            world._connection.call("CreateWorld", request, pb.CreateWorldResponse, once=True)
        return world

    @classmethod
    def attach(cls, server: Server | str, world_id: str) -> Self:
        """Takes a world over, at whatever tick it is. Its last writer gets Superseded from then on."""
        with cls(server, world_id)._opening() as world:
            claim = world._connection.call("ClaimWorld", pb.ClaimWorldRequest(world_id=world_id), pb.ClaimWorldResponse)
            world._epoch, world._tick = claim.epoch, claim.tick
            if claim.free_running:
                world.set_clock(free_running=False)
        return world

    @classmethod
    def restore(cls, server: Server | str, snapshot: bytes, *, world_id: str = "") -> Self:
        """Makes a world from what `save` gave."""
        with cls(server, world_id)._opening() as world:
            world._tick = snapshots.upload(world._connection, world.id, snapshot)
        return world

    @property
    def tick(self) -> int:
        return self._tick

    def step(self, ticks: int = 1) -> Frame:
        """Applies the queued commands and advances. Refused commands are logged, and listed in the frame.

        After Unreachable, the next call finishes that same step, and newer commands wait for the one after it.
        After any other error, the step's commands are dropped.
        """
        if self._unanswered is None:
            self._unanswered = pb.StepRequest(
                world_id=self.id,
                tick=self._tick,
                epoch=self._epoch,
                ticks=ticks,
                commands=self._queued,
                view=None if self._view is None else self._view.message(),
                max_reply_bytes=LARGEST_REPLY_BYTES,
            )
            self._queued = []
        request = self._unanswered
        try:
            reply = self._connection.call("Step", request, StepResponse)
        except Unreachable:
            raise
        except DrovewayError:
            self._unanswered = None
            raise
        self._tick, self._unanswered = reply.tick, None
        self._last = self._logged(Frame(reply, request.commands, request.view.position_step, self._last))
        return self._last

    def set_view(self, view: View | None) -> None:
        """What the frames of later steps hold. None means all of every agent."""
        self._view = view

    def watch(self, view: View | None = None) -> Watcher:
        return Watcher(self._connection.server, self.id, view)

    def set_clock(self, *, free_running: bool) -> None:
        """Has the server step the world at its tick rate, or takes the clock back."""
        request = pb.SetClockRequest(world_id=self.id, epoch=self._epoch, free_running=free_running)
        self._tick = self._connection.call("SetClock", request, pb.SetClockResponse).tick

    def flush(self) -> Frame:
        """In place of step while the server has the clock: sends the queued commands, and waits for their tick.

        The frame says what became of them, and has no agents or events. It fails, and goes on, as step does.
        """
        if self._unflushed is None:
            self._flushes += 1
            self._unflushed = pb.SendCommandsRequest(
                world_id=self.id, epoch=self._epoch, sequence=self._flushes, commands=self._queued
            )
            self._queued = []
        request, self._unflushed = self._unflushed, None
        try:
            receipt = self._connection.call("SendCommands", request, pb.SendCommandsResponse)
        except Unreachable:
            self._unflushed = request
            raise
        self._tick = receipt.tick + 1
        return self._logged(Frame(StepResponse(tick=self._tick, results=receipt.results), request.commands))

    def rewind(self, tick: int) -> None:
        """Goes back to a recent tick, and drops the queued commands."""
        request = pb.RewindRequest(world_id=self.id, epoch=self._epoch, tick=tick)
        self._connection.call("Rewind", request, pb.RewindResponse)
        self._tick, self._queued, self._unanswered = tick, [], None

    def save(self) -> bytes:
        return snapshots.download(self._connection, self.id)

    def query(self, *queries: Query) -> list[Answer]:
        request = pb.QueryRequest(world_id=self.id, queries=queries)
        return list(self._connection.call("Query", request, pb.QueryResponse).answers)

    def explain(self, agent_id: int) -> Explanation:
        """Why an agent is not moving. It can cost a search of the whole map, so do not ask on every tick."""
        request = pb.ExplainRequest(world_id=self.id, agent_ids=[agent_id])
        return self._connection.call("Explain", request, pb.ExplainResponse).explanations[0]

    def close(self) -> None:
        """Disconnects, and leaves the world on the server."""
        self._connection.close()

    def delete(self) -> None:
        request = pb.DeleteWorldRequest(world_id=self.id, epoch=self._epoch)
        try:
            self._connection.call("DeleteWorld", request, pb.DeleteWorldResponse)
        except DrovewayError as error:
            # An attempt whose reply was lost may have deleted it.
            if error.reason != "REASON_UNKNOWN_WORLD":
                raise
        finally:
            self.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            self.delete()
        else:
            self.close()

    def _logged(self, frame: Frame) -> Frame:
        for refusal in frame.refusals:
            _log.warning("world %s refused a command before tick %d: %s", self.id, frame.tick, refusal.message)
        return frame

    @contextmanager
    def _opening(self) -> Iterator[Self]:
        try:
            self._connection.greet()
            yield self
        except BaseException:
            self.close()
            raise
