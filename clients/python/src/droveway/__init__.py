"""Client for Droveway, a crowd simulation service. Units are metres and seconds; the ground is x, y, and z is up."""

from .axes import Axes
from .catalogue import delete_world, list_worlds
from .commands import Formation
from .connection import Server
from .errors import DrovewayError, Superseded, Unreachable
from .frame import Event, EventKind, Frame, Refusal, Status
from .maps import flat_map, grid_map, load_map, mesh_map
from .questions import Hit, Route
from .shapes import Point, box, circle, polygon, sphere
from .v1.map_pb2 import Air, Floors, Voxels
from .v1.world_pb2 import Budgets, Map
from .views import Region, View, around
from .watcher import Watcher
from .world import World

__all__ = [
    "Air",
    "Axes",
    "Budgets",
    "DrovewayError",
    "Event",
    "EventKind",
    "Floors",
    "Formation",
    "Frame",
    "Hit",
    "Map",
    "Point",
    "Refusal",
    "Region",
    "Route",
    "Server",
    "Status",
    "Superseded",
    "Unreachable",
    "View",
    "Voxels",
    "Watcher",
    "World",
    "around",
    "box",
    "circle",
    "delete_world",
    "flat_map",
    "grid_map",
    "list_worlds",
    "load_map",
    "mesh_map",
    "polygon",
    "sphere",
]
