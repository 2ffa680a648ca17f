"""Questions see the world as of the last step, without the queued commands. The protos describe each field."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import DrovewayError
from .shapes import Point, vec3
from .v1 import queries_pb2 as pb
from .v1.answers_pb2 import Answer
from .v1.world_pb2 import Shape, Vec3


class Route(NamedTuple):
    """If `found` is false, it leads to the nearest place. A corner's link leads on to the next corner."""

    found: bool
    corners: NDArray[np.float32]
    link_ids: list[int | None]
    cost: float


class Hit(NamedTuple):
    """Where a ray stopped. If `found` is false, it met no wall."""

    found: bool
    point: NDArray[np.float32]
    normal: NDArray[np.float32]


def _array(point: Vec3) -> NDArray[np.float32]:
    return np.array((point.x, point.y, point.z), dtype=np.float32)


def _setting_off(start: Point, radius: float, faction: int) -> dict[str, Any]:
    return {"asker": pb.Asker(radius=radius, faction=faction), "from": vec3(start)}


class Questions(ABC):
    @abstractmethod
    def query(self, *queries: pb.Query) -> list[Answer]:
        """Asks several at once, as messages."""

    def path(self, start: Point, end: Point, *, radius: float, faction: int = 0, corner_rounding: float = 0) -> Route:
        path = pb.FindPath(to=vec3(end), corner_rounding=corner_rounding, **_setting_off(start, radius, faction))
        answer = self._ask(pb.Query(path=path))
        corners = np.array([_array(corner.point) for corner in answer.path], dtype=np.float32).reshape(-1, 3)
        links = [corner.link_id if corner.HasField("link_id") else None for corner in answer.path]
        return Route(answer.found, corners, links, answer.cost)

    def find_path(self, start: Point, end: Point, *, radius: float, faction: int = 0) -> NDArray[np.float32] | None:
        """Only the corners: rows of x, y and z, with both ends; or None if there is no route."""
        route = self.path(start, end, radius=radius, faction=faction)
        return route.corners if route.found else None

    def reachable(self, start: Point, end: Point, *, radius: float, faction: int = 0) -> bool:
        return self._ask(pb.Query(reachable=pb.IsReachable(to=vec3(end), **_setting_off(start, radius, faction)))).found

    def nearest_point(self, point: Point, *, radius: float, faction: int = 0) -> NDArray[np.float32] | None:
        """Where such an agent fits; or None if that is nowhere."""
        nearest = pb.NearestPoint(asker=pb.Asker(radius=radius, faction=faction), point=vec3(point))
        return self._point(pb.Query(nearest_point=nearest))

    def raycast(self, start: Point, end: Point, *, radius: float = 0, faction: int = 0) -> Hit:
        answer = self._ask(pb.Query(raycast=pb.Raycast(to=vec3(end), **_setting_off(start, radius, faction))))
        return Hit(answer.found, _array(answer.point), _array(answer.normal))

    def random_point(
        self, start: Point, *, radius: float, faction: int = 0, seed: int = 0, within: float | None = None
    ) -> NDArray[np.float32] | None:
        """One that can be reached from the start. The same seed gives the same point."""
        random = pb.RandomPoint(seed=seed, within=within, **_setting_off(start, radius, faction))
        return self._point(pb.Query(random_point=random))

    def agents_in(self, area: Shape, *, factions: Iterable[int] = ()) -> list[int]:
        """In ascending id. With no factions, those of all."""
        return list(self._ask(pb.Query(agents_in=pb.AgentsIn(area=area, factions=factions))).agent_ids)

    def nearest_agents(
        self, point: Point, count: int = 1, *, within: float | None = None, factions: Iterable[int] = ()
    ) -> list[int]:
        """Nearest first, in a straight line."""
        nearest = pb.NearestAgents(point=vec3(point), count=count, within=within, factions=factions)
        return list(self._ask(pb.Query(nearest_agents=nearest)).agent_ids)

    def _ask(self, query: pb.Query) -> Answer:
        (answer,) = self.query(query)
        if answer.refusal:
            raise DrovewayError(answer.message, "REASON_INVALID_REQUEST")
        return answer

    def _point(self, query: pb.Query) -> NDArray[np.float32] | None:
        answer = self._ask(query)
        return _array(answer.point) if answer.found else None
