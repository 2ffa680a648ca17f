"""The ground that a world starts with."""

from os import PathLike
from pathlib import Path

import numpy as np
from google.protobuf import json_format
from numpy.typing import ArrayLike

from .axes import Axes
from .shapes import Point, box
from .v1 import map_pb2
from .v1.scene_pb2 import MapFile
from .v1.world_pb2 import Map


def flat_map(corner: Point, opposite: Point, *, cell_size: float = 0.5) -> Map:
    """Open ground between two corners."""
    return Map(bounds=box(corner, opposite).box, cell_size=cell_size)


def grid_map(solid: ArrayLike, *, cell_size: float = 1.0) -> Map:
    """From booleans indexed by row and column, true for a wall. Row 0 lies along y = 0."""
    cells = np.asarray(solid, dtype=bool)
    rows, columns = cells.shape
    ground = flat_map((0, 0), (columns * cell_size, rows * cell_size), cell_size=cell_size)
    bits = np.packbits(cells, bitorder="little").tobytes()
    ground.blocked_cells.CopyFrom(map_pb2.BlockedCells(columns=columns, rows=rows, bits=bits))
    return ground


def mesh_map(vertices: ArrayLike, indices: ArrayLike, axes: Axes) -> Map:
    """From triangles as an engine holds them. The importer's options are fields of the result's `mesh`."""
    corners = np.ravel(indices).tolist()
    return Map(mesh=map_pb2.Mesh(vertices=np.ravel(vertices).tolist(), indices=corners, axes=f"AXES_{axes.name}"))


def load_map(file: str | PathLike[str]) -> Map:
    """Reads what `droveway import` wrote."""
    try:
        stored = json_format.Parse(Path(file).read_bytes(), MapFile())
    except (json_format.ParseError, UnicodeDecodeError) as error:
        raise ValueError(f"{file} is not a stored map: make one with `droveway import {file}`") from error
    if stored.version > 1:
        raise ValueError(f"{file} is a map of version {stored.version}: upgrade this package")
    return stored.map
