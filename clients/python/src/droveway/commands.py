"""Commands, which wait for the next step. The protos describe each field."""

from collections.abc import Iterable
from numbers import Integral
from typing import Literal, NamedTuple, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import Unpack

from .shapes import Point, shape_of, vec3
from .v1 import commands_pb2 as pb
from .v1.world_pb2 import Shape

Agents: TypeAlias = str | int | Iterable[int]
"""A group's name, one id or several."""


class Manner(TypedDict, total=False):
    priority: int
    max_acceleration: float
    layers: int
    avoids: int
    faction: int
    turn_rate: float
    moves_forward: bool
    gait: Literal["GAIT_UNIT", "GAIT_PEDESTRIAN"]


class Formation(NamedTuple):
    """Ranks for a move. In each field, 0 lets the world choose."""

    columns: int = 0
    spacing: float = 0


def _agents(agents: Agents) -> pb.Agents:
    if isinstance(agents, str):
        return pb.Agents(group=agents)
    return pb.Agents(ids=[int(agents)] if isinstance(agents, (int, Integral)) else map(int, agents))


def _ids(ids: ArrayLike) -> list[int]:
    listed: list[int] = np.asarray(ids, dtype=np.uint64).reshape(-1).tolist()
    return listed


def _columns(points: ArrayLike) -> tuple[list[float], list[float], list[float]]:
    """The third is empty if the points have no z."""
    rows = np.asarray(points, dtype=np.float32)
    if rows.size == 0:
        return [], [], []
    if rows.ndim != 2 or rows.shape[1] not in (2, 3):
        raise ValueError(f"give a row of (x, y) or (x, y, z) for each agent, not an array of shape {rows.shape}")
    x, y, *z = rows.T.tolist()
    return x, y, z[0] if z else []


class Commands:
    def __init__(self) -> None:
        self._queued: list[pb.Command] = []

    def send(self, command: pb.Command) -> None:
        """Queues a command that is already a message."""
        self._queued.append(command)

    def spawn(
        self,
        first_id: int,
        positions: Iterable[Point],
        *,
        radius: ArrayLike,
        max_speed: ArrayLike,
        group: str = "",
        flies: bool = False,
        **manner: Unpack[Manner],
    ) -> None:
        """Adds an agent at each position, with ids from first_id up. Give one radius and speed, or one for each."""
        spawn = pb.Spawn(first_id=first_id, group=group, flies=flies, **manner)
        for one, each, given in (("radius", spawn.radii, radius), ("max_speed", spawn.max_speeds, max_speed)):
            values = np.asarray(given, dtype=np.float32)
            if values.ndim == 0:
                setattr(spawn, one, float(values))
            else:
                each.extend(values.tolist())
        spawn.positions.extend(map(vec3, positions))
        self.send(pb.Command(spawn=spawn))

    def scatter(
        self,
        first_id: int,
        count: int,
        area: Shape,
        *,
        radius: float,
        max_speed: float,
        group: str = "",
        flies: bool = False,
        seed: int = 0,
        **manner: Unpack[Manner],
    ) -> None:
        """Adds agents at free places in an area."""
        spawn = pb.Spawn(first_id=first_id, group=group, radius=radius, max_speed=max_speed, flies=flies, **manner)
        spawn.scatter.CopyFrom(pb.Scatter(count=count, area=area, seed=seed))
        self.send(pb.Command(spawn=spawn))

    def change(
        self, agents: Agents, *, radius: float | None = None, max_speed: float | None = None, **manner: Unpack[Manner]
    ) -> None:
        self.send(pb.Command(change=pb.Change(agents=_agents(agents), radius=radius, max_speed=max_speed, **manner)))

    def teleport(self, agents: Agents, position: Point) -> None:
        self.send(pb.Command(teleport=pb.Teleport(agents=_agents(agents), position=vec3(position))))

    def despawn(self, agents: Agents) -> None:
        self.send(pb.Command(despawn=pb.Despawn(agents=_agents(agents))))

    def move(
        self,
        agents: Agents,
        goal: Shape | Point,
        *,
        remove_on_arrival: bool = False,
        keep_formation: bool = False,
        urgent: bool = False,
        other_goals: Iterable[Shape | Point] = (),
        snap_distance: float | None = None,
        planner: Literal["flow_field", "a_star"] | None = None,
        via: Iterable[Shape | Point] = (),
        patrol: bool = False,
        queued: bool = False,
        facing: Point | None = None,
        formation: Formation | None = None,
    ) -> None:
        move = pb.Move(
            agents=_agents(agents),
            goal=shape_of(goal),
            remove_on_arrival=remove_on_arrival,
            keep_formation=keep_formation,
            urgent=urgent,
            other_goals=map(shape_of, other_goals),
            snap_distance=snap_distance,
            planner=f"PLANNER_{planner.upper()}" if planner else None,
            via=map(shape_of, via),
            patrol=patrol,
            queued=queued,
            facing=None if facing is None else vec3(facing),
            formation=None if formation is None else pb.Formation(columns=formation.columns, spacing=formation.spacing),
        )
        self.send(pb.Command(move=move))

    def follow(self, agents: Agents, target_id: int, *, range: float = 0) -> None:
        self.send(pb.Command(follow=pb.Follow(agents=_agents(agents), target_id=target_id, range=range)))

    def stop(self, agents: Agents) -> None:
        """Drops the order; the agents give way to others."""
        self.send(pb.Command(stop=pb.Stop(agents=_agents(agents))))

    def hold(self, agents: Agents) -> None:
        """The agents stand still and never yield."""
        self.send(pb.Command(hold=pb.Hold(agents=_agents(agents))))

    def drive(self, agents: Agents, velocity: Point) -> None:
        """The agents move at this velocity, and yield only to walls."""
        self.send(pb.Command(drive=pb.Drive(agents=_agents(agents), velocity=vec3(velocity))))

    def steer(self, agents: Agents, preferred_velocity: Point) -> None:
        """The agents aim for this velocity, and still avoid."""
        self.send(pb.Command(steer=pb.Steer(agents=_agents(agents), preferred_velocity=vec3(preferred_velocity))))

    def set_relation(self, faction: int, other_faction: int, *, hostile: bool) -> None:
        relation = pb.RELATION_HOSTILE if hostile else pb.RELATION_NEUTRAL
        self.send(
            pb.Command(set_relation=pb.SetRelation(faction=faction, other_faction=other_faction, relation=relation))
        )

    def engage(self, agents: Agents, *, sight: float, range: float = 0, needs_line_of_sight: bool = False) -> None:
        """A standing rule: go after the nearest hostile within sight, and close to range. A sight of 0 ends it."""
        rule = pb.Engage(agents=_agents(agents), sight=sight, range=range, needs_line_of_sight=needs_line_of_sight)
        self.send(pb.Command(engage=rule))

    def face(self, agents: Agents, direction: Point | None = None, *, target_id: int | None = None) -> None:
        """Turns the agents without moving them. Give a direction or a target."""
        way = None if direction is None else vec3(direction)
        self.send(pb.Command(face=pb.Face(agents=_agents(agents), direction=way, target_id=target_id)))

    def push(self, agents: Agents, velocity: Point) -> None:
        """A shove that fades in half a second. The agents keep their orders."""
        self.send(pb.Command(push=pb.Push(agents=_agents(agents), velocity=vec3(velocity))))

    def blast(self, center: Point, *, radius: float, speed: float) -> None:
        """Shoves all who are within the radius away from the centre."""
        self.send(pb.Command(blast=pb.Blast(center=vec3(center), radius=radius, speed=speed)))

    def move_each(
        self,
        ids: ArrayLike,
        points: ArrayLike,
        *,
        remove_on_arrival: bool = False,
        urgent: bool = False,
        snap_distance: float | None = None,
    ) -> None:
        """Sends each agent to its own row of points."""
        x, y, z = _columns(points)
        move = pb.MoveEach(
            ids=_ids(ids),
            x=x,
            y=y,
            z=z,
            remove_on_arrival=remove_on_arrival,
            urgent=urgent,
            snap_distance=snap_distance,
        )
        self.send(pb.Command(move_each=move))

    def drive_each(self, ids: ArrayLike, velocities: ArrayLike) -> None:
        """Drives each agent at its own row of velocities."""
        vx, vy, vz = _columns(velocities)
        self.send(pb.Command(drive_each=pb.DriveEach(ids=_ids(ids), vx=vx, vy=vy, vz=vz)))

    def steer_each(self, ids: ArrayLike, preferred_velocities: ArrayLike) -> None:
        """Steers each agent by its own row of velocities."""
        vx, vy, vz = _columns(preferred_velocities)
        self.send(pb.Command(steer_each=pb.SteerEach(ids=_ids(ids), vx=vx, vy=vy, vz=vz)))

    def add_obstacle(
        self, id: int, shape: Shape, *, velocity: Point | None = None, kind: int = 0, break_cost: float | None = None
    ) -> None:
        moving = None if velocity is None else vec3(velocity)
        obstacle = pb.AddObstacle(id=id, shape=shape, velocity=moving, kind=kind, break_cost=break_cost)
        self.send(pb.Command(add_obstacle=obstacle))

    def move_obstacle(self, id: int, shape: Shape | None = None, *, velocity: Point | None = None) -> None:
        moving = None if velocity is None else vec3(velocity)
        self.send(pb.Command(move_obstacle=pb.MoveObstacle(id=id, shape=shape, velocity=moving)))

    def remove_obstacle(self, id: int) -> None:
        self.send(pb.Command(remove_obstacle=pb.RemoveObstacle(id=id)))

    def set_area(
        self,
        id: int,
        shape: Shape,
        *,
        cost: float | None = None,
        speed: float | None = None,
        kind: int = 0,
        open_to: Iterable[int] = (),
    ) -> None:
        area = pb.SetArea(id=id, shape=shape, cost=cost, speed=speed, kind=kind, open_to=open_to)
        self.send(pb.Command(set_area=area))

    def remove_area(self, id: int) -> None:
        self.send(pb.Command(remove_area=pb.RemoveArea(id=id)))

    def set_profile(
        self,
        faction: int,
        kind: int,
        *,
        cost: float | None = None,
        speed: float | None = None,
        barred: bool = False,
        ignored: bool = False,
    ) -> None:
        profile = pb.SetProfile(faction=faction, kind=kind, cost=cost, speed=speed, barred=barred, ignored=ignored)
        self.send(pb.Command(set_profile=profile))

    def set_link(
        self,
        id: int,
        start: Point,
        end: Point,
        *,
        width: float = 0,
        cost: float | None = None,
        duration: float | None = None,
        capacity: int = 0,
        one_way: bool = False,
        off: bool = False,
        open_to: Iterable[int] = (),
    ) -> None:
        link = pb.SetLink(
            id=id,
            to=vec3(end),
            width=width,
            cost=cost,
            duration=duration,
            capacity=capacity,
            one_way=one_way,
            off=off,
            open_to=open_to,
        )
        getattr(link, "from").CopyFrom(vec3(start))
        self.send(pb.Command(set_link=link))

    def switch_link(self, id: int, on: bool) -> None:
        self.send(pb.Command(switch_link=pb.SwitchLink(id=id, on=on)))

    def remove_link(self, id: int) -> None:
        self.send(pb.Command(remove_link=pb.RemoveLink(id=id)))
