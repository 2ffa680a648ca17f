"""The ground that a world starts with."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Literal, TypedDict

import numpy as np
from google.protobuf import json_format
from numpy.typing import ArrayLike
from typing_extensions import Unpack

from .axes import Axes
from .shapes import Point, box
from .v1 import map_pb2
from .v1.map_pb2 import Air
from .v1.scene_pb2 import MapFile
from .v1.world_pb2 import Map, Shape


def flat_map(
    corner: Point, opposite: Point, *, cell_size: float = 0.5, obstacles: Iterable[Shape] = (), air: Air | None = None
) -> Map:
    """Open ground between two corners. These obstacles never change."""
    return Map(bounds=box(corner, opposite).box, cell_size=cell_size, obstacles=obstacles, air=air)


def grid_map(
    solid: ArrayLike, *, cell_size: float = 1.0, costs: ArrayLike | None = None, air: Air | None = None
) -> Map:
    """From booleans indexed by row and column, true for a wall. Row 0 lies along y = 0. Plain ground costs 1."""
    cells = np.asarray(solid, dtype=bool)
    rows, columns = cells.shape
    ground = flat_map((0, 0), (columns * cell_size, rows * cell_size), cell_size=cell_size, air=air)
    bits = np.packbits(cells, bitorder="little").tobytes()
    ground.blocked_cells.CopyFrom(map_pb2.BlockedCells(columns=columns, rows=rows, bits=bits))
    if costs is not None:
        each = np.broadcast_to(np.asarray(costs, dtype=np.float64), cells.shape)
        if not ((each >= 0.25) & (each <= 15)).all():
            raise ValueError("each cost must be from 0.25 to 15")
        sixteenths = np.rint(16 * each).astype(np.uint8).tobytes()
        ground.costs.CopyFrom(map_pb2.CellCosts(columns=columns, rows=rows, sixteenths=sixteenths))
    return ground


class MeshOptions(TypedDict, total=False):
    winding: Literal["WINDING_CLOCKWISE", "WINDING_COUNTERCLOCKWISE"]
    scale: float
    max_slope_degrees: float
    step_height: float
    head_room: float
    min_island_area: float
    baked_radius: float


def mesh_map(
    vertices: ArrayLike,
    indices: ArrayLike,
    axes: Axes,
    *,
    cell_size: float = 0,
    air: Air | None = None,
    **options: Unpack[MeshOptions],
) -> Map:
    """From triangles as an engine holds them, with the importer's options."""
    corners = np.ravel(indices).tolist()
    mesh = map_pb2.Mesh(vertices=np.ravel(vertices).tolist(), indices=corners, axes=f"AXES_{axes.name}", **options)
    return Map(mesh=mesh, cell_size=cell_size, air=air)


def load_map(file: str | PathLike[str]) -> Map:
    """Reads what `droveway import` wrote."""
    try:
        stored = json_format.Parse(Path(file).read_text(encoding="utf-8-sig"), MapFile())
    except (json_format.ParseError, UnicodeDecodeError) as error:
        raise ValueError(f"{file} is not a stored map: make one with `droveway import {file}`") from error
    if stored.version > 1:
        raise ValueError(f"{file} is a map of version {stored.version}: upgrade this package")
    return stored.map
