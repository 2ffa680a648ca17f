"""Asking for less than all of every agent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from .shapes import circle
from .v1 import view_pb2 as pb
from .v1.world_pb2 import Shape


class Region(NamedTuple):
    """A box or a circle. With an agent's id, it is relative to that agent and moves with it."""

    area: Shape
    around_agent_id: int | None = None


def around(agent_id: int, radius: float) -> Region:
    return Region(circle((0, 0), radius), agent_id)


@dataclass(frozen=True, kw_only=True)
class View:
    """What a frame holds. view.proto describes each field. A column that is left out reads as zeros."""

    columns: Sequence[Literal["id", "position", "velocity", "status", "facing", "target"]] = ()
    changed_only: bool = False
    position_step: float = 0
    regions: Sequence[Region] = ()
    omit_unchanged_ids: bool = False

    def message(self) -> pb.View:
        return pb.View(
            columns=[f"COLUMN_{column.upper()}" for column in self.columns],
            changed_only=self.changed_only,
            position_step=self.position_step,
            regions=[pb.Region(area=area, around_agent_id=agent_id) for area, agent_id in self.regions],
            omit_unchanged_ids=self.omit_unchanged_ids,
        )
