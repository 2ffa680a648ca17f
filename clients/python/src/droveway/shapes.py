"""Points and shapes. A point is (x, y), or (x, y, z) to pick a floor or a flyer's height."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

from .v1.world_pb2 import Box, Circle, Polygon, Shape, Vec3

Point: TypeAlias = Sequence[float] | NDArray[Any]


def vec3(point: Point) -> Vec3:
    if len(point) not in (2, 3):
        raise ValueError(f"a point is (x, y) or (x, y, z), not {point!r}")
    return Vec3(x=float(point[0]), y=float(point[1]), z=float(point[2]) if len(point) == 3 else None)


def shape_of(place: Shape | Point) -> Shape:
    return place if isinstance(place, Shape) else Shape(point=vec3(place))


def box(corner: Point, opposite: Point, *, height: float | None = None) -> Shape:
    """Any two opposite corners will do, since a change of axes can swap them."""
    low, high = zip(*(sorted(pair) for pair in zip(corner, opposite, strict=True)))
    return Shape(box=Box(min=vec3(low), max=vec3(high)), height=height)


def circle(center: Point, radius: float, *, height: float | None = None) -> Shape:
    return Shape(circle=Circle(center=vec3(center), radius=radius), height=height)


def polygon(points: Iterable[Point], *, height: float | None = None) -> Shape:
    return Shape(polygon=Polygon(points=[vec3(point) for point in points]), height=height)


def sphere(center: Point, radius: float) -> Shape:
    return Shape(sphere=Circle(center=vec3(center), radius=radius))
