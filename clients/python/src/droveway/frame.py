"""What a step gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .v1 import frame_pb2 as pb
from .v1.commands_pb2 import Command


class _OpenEnum(IntEnum):
    @classmethod
    def _missing_(cls, value: object) -> "_OpenEnum":
        """A newer server may send values that this release does not know."""
        return cls(0)


class Status(_OpenEnum):
    UNSPECIFIED = pb.STATUS_UNSPECIFIED
    IDLE = pb.STATUS_IDLE
    MOVING = pb.STATUS_MOVING
    ARRIVED = pb.STATUS_ARRIVED
    PARTIAL = pb.STATUS_PARTIAL
    UNREACHABLE = pb.STATUS_UNREACHABLE
    HOLDING = pb.STATUS_HOLDING
    DRIVEN = pb.STATUS_DRIVEN
    PENDING = pb.STATUS_PENDING
    STUCK = pb.STATUS_STUCK
    ENGAGED = pb.STATUS_ENGAGED


class EventKind(_OpenEnum):
    UNSPECIFIED = pb.EVENT_KIND_UNSPECIFIED
    ARRIVED = pb.EVENT_KIND_ARRIVED
    UNREACHABLE = pb.EVENT_KIND_UNREACHABLE
    PUSHED_OUT = pb.EVENT_KIND_PUSHED_OUT
    ORDERED = pb.EVENT_KIND_ORDERED
    ROUTE_FOUND = pb.EVENT_KIND_ROUTE_FOUND
    NEAREST_PLACE = pb.EVENT_KIND_NEAREST_PLACE
    GOAL_MOVED = pb.EVENT_KIND_GOAL_MOVED
    TARGET_LOST = pb.EVENT_KIND_TARGET_LOST
    STUCK = pb.EVENT_KIND_STUCK
    UNSTUCK = pb.EVENT_KIND_UNSTUCK
    DISPLACED = pb.EVENT_KIND_DISPLACED
    ENTERED_LINK = pb.EVENT_KIND_ENTERED_LINK
    LEFT_LINK = pb.EVENT_KIND_LEFT_LINK
    ENGAGED = pb.EVENT_KIND_ENGAGED
    CHASING = pb.EVENT_KIND_CHASING
    WAYPOINT = pb.EVENT_KIND_WAYPOINT
    AT_OBSTACLE = pb.EVENT_KIND_AT_OBSTACLE


@dataclass(frozen=True)
class Event:
    kind: EventKind
    agent_id: int
    tick: int
    position: tuple[float, float, float]
    status: Status
    link_id: int
    waypoint: int = 0
    obstacle_id: int = 0


@dataclass(frozen=True)
class Refusal:
    """A command that changed nothing. `code` is such as "REFUSAL_UNKNOWN_ID"."""

    command: Command
    code: str
    message: str


class Frame:
    """A world after a step. Each column has a row for each agent, in ascending id, and is made when first read.

    StepResponse, in frame.proto, says more of each part.
    """

    def __init__(
        self, reply: pb.StepResponse, commands: Sequence[Command], position_step: float = 0, last: "Frame | None" = None
    ) -> None:
        self.message = reply
        self._ids: Sequence[int] = last._ids if reply.ids_unchanged and last is not None else reply.agents.id
        self._position_step = position_step
        self.map_revision = reply.map_revision
        self.entered_ids = list(reply.entered_ids)
        self.left_ids = list(reply.left_ids)
        self.changes_only = reply.changes_only
        self.fell_behind = reply.fell_behind
        self.tick = reply.tick
        self.state_hash = reply.state_hash
        self.refusals = [
            Refusal(command, pb.Refusal.Name(result.refusal), result.message)
            for command, result in zip(commands, reply.results, strict=True)
            if result.refusal
        ]
        # Ids that the step's commands named and no agent has. The commands were applied to the rest.
        self.unknown_ids = sorted({agent_id for result in reply.results for agent_id in result.unknown_ids})
        # Where each goal was put that did not fit where it was, by its move's place among the step's commands.
        self.snapped_goals = {
            place: (result.snapped_goal.x, result.snapped_goal.y, result.snapped_goal.z)
            for place, result in enumerate(reply.results)
            if result.HasField("snapped_goal")
        }

    def __len__(self) -> int:
        return len(self._ids)

    @cached_property
    def ids(self) -> NDArray[np.uint64]:
        return np.array(self._ids, dtype=np.uint64)

    @cached_property
    def statuses(self) -> NDArray[np.int32]:
        """Compare with a Status."""
        return np.array(self.message.agents.status or [0] * len(self), dtype=np.int32)

    @cached_property
    def positions(self) -> NDArray[np.float32]:
        """Rows of x, y and z. On flat ground z is 0."""
        agents = self.message.agents
        if not agents.quantised_x:
            return self._vectors(agents.x, agents.y, agents.z)
        return self._vectors(agents.quantised_x, agents.quantised_y, agents.quantised_z) * np.float32(
            self._position_step
        )

    @cached_property
    def velocities(self) -> NDArray[np.float32]:
        agents = self.message.agents
        return self._vectors(agents.vx, agents.vy, agents.vz)

    @cached_property
    def facings(self) -> NDArray[np.float32]:
        """Unit vectors that turn smoothly, to animate from."""
        agents = self.message.agents
        return self._vectors(agents.facing_x, agents.facing_y, agents.facing_z)

    @cached_property
    def target_ids(self) -> NDArray[np.uint64]:
        """Whom each is after, or its own id for nobody."""
        return np.array(self.message.agents.target_id or self._ids, dtype=np.uint64)

    @cached_property
    def events(self) -> list[Event]:
        return [
            Event(
                EventKind(event.kind),
                event.agent_id,
                self.tick - event.ticks_ago,
                (event.position.x, event.position.y, event.position.z),
                Status(event.status),
                event.link_id,
                event.waypoint,
                event.obstacle_id,
            )
            for event in self.message.events
        ]

    def row(self, agent_id: int) -> int:
        """Raises KeyError if there is no such agent."""
        row = int(np.searchsorted(self.ids, np.uint64(agent_id)))
        if row == len(self) or int(self.ids[row]) != agent_id:
            raise KeyError(agent_id)
        return row

    def _vectors(self, *columns: Sequence[float]) -> NDArray[np.float32]:
        vectors = np.zeros((len(self), 3), dtype=np.float32)
        for axis, column in enumerate(columns):
            if len(column) > 0:
                vectors[:, axis] = np.asarray(column, dtype=np.float32)
        return vectors
