"""Conversions between a game engine's coordinates and Droveway's."""

from enum import Enum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .v1 import map_pb2


class Axes(Enum):
    """Whose coordinates some numbers are in. Positions and velocities convert alike, as meshes do on the server."""

    Y_UP = map_pb2.AXES_Y_UP
    Z_UP = map_pb2.AXES_Z_UP
    GODOT = map_pb2.AXES_GODOT
    UNITY = map_pb2.AXES_UNITY
    UNREAL = map_pb2.AXES_UNREAL
    UNITY_EXPORT = map_pb2.AXES_UNITY_EXPORT

    @property
    def metres_per_unit(self) -> float:
        """Multiply the engine's radii and speeds by this."""
        return 0.01 if self is Axes.UNREAL else 1.0

    def from_engine(self, points: ArrayLike) -> NDArray[np.float64]:
        """One point of three numbers, or rows of them, in Droveway's coordinates."""
        return np.asarray(points, dtype=np.float64) @ self._turn().T * self.metres_per_unit

    def to_engine(self, points: ArrayLike) -> NDArray[np.float64]:
        """The inverse of from_engine."""
        return np.asarray(points, dtype=np.float64) @ self._turn() / self.metres_per_unit

    def _turn(self) -> NDArray[np.float64]:
        x, y, z = np.eye(3)
        rows = {Axes.Z_UP: (x, y, z), Axes.UNITY: (x, z, y), Axes.UNREAL: (x, -y, z), Axes.UNITY_EXPORT: (-x, z, y)}
        return np.array(rows.get(self, (x, -z, y)))
