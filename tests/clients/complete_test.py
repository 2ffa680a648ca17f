"""Each client has all that the protos have."""

import inspect
import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import droveway as dw
import pytest
from droveway import commands, maps
from droveway.v1 import commands_pb2, frame_pb2, map_pb2, queries_pb2, view_pb2, world_pb2
from google.protobuf.descriptor import Descriptor, EnumDescriptor

from support import ROOT

sys.path.append(str(ROOT / "clients/generate"))
from generate import generated_files

# Where a Python parameter is not named for its field.
PARAMETERS = {
    "from": "start",
    "to": "end",
    "asker": "radius",
    "scatter": "area",
    "radii": "radius",
    "max_speeds": "max_speed",
    "relation": "hostile",
    "avoidance": "plain_orca",
    **dict.fromkeys(("x", "y", "z"), "points"),
    **dict.fromkeys(("vx", "vy", "vz"), "velocities"),
}


def assert_takes_all(message: Any, *calls: Callable[..., object]) -> None:
    names = {name for call in calls for name in inspect.signature(call).parameters}
    names |= {name.removeprefix("preferred_") for name in names}
    for keywords, listed in (("manner", commands.Manner), ("options", maps.MeshOptions)):
        names |= set(listed.__annotations__ if keywords in names else ())
    assert [field.name for field in message.fields if not {field.name, PARAMETERS.get(field.name)} & names] == []


def test_the_generated_calls_are_those_of_todays_protos() -> None:
    stale = [file for file, text in generated_files().items() if file.read_text() != text]
    assert not stale, "run clients/generate/generate.py"


def test_a_new_field_changes_the_generated_calls(tmp_path: Path) -> None:
    proto = Path(shutil.copytree(ROOT / "proto", tmp_path / "proto")) / "droveway/v1/commands.proto"
    proto.write_text(proto.read_text().replace("message Blast {", "message Blast { optional float heat = 99;"))
    changed = {file.name for file, text in generated_files(tmp_path / "proto").items() if "heat" in text.lower()}
    assert changed == {"descs.h", "calls.h", "Calls.cs"}


@pytest.mark.parametrize(
    "whole", [commands_pb2.Command.DESCRIPTOR, queries_pb2.Query.DESCRIPTOR], ids=lambda it: it.name
)
def test_python_has_a_call_with_every_field(whole: Descriptor) -> None:
    for kind in whole.fields:
        assert kind.message_type
        assert_takes_all(kind.message_type, getattr(dw.World, kind.name), *[dw.World.scatter] * (kind.name == "spawn"))


def test_python_has_every_setting() -> None:
    assert_takes_all(world_pb2.World.DESCRIPTOR, dw.World.create)
    assert_takes_all(map_pb2.Mesh.DESCRIPTOR, dw.mesh_map)
    assert_takes_all(commands_pb2.Formation.DESCRIPTOR, dw.Formation)
    assert_takes_all(commands_pb2.Scatter.DESCRIPTOR, dw.World.scatter)
    assert_takes_all(view_pb2.Region.DESCRIPTOR, dw.Region)
    assert [field.name for field in fields(dw.View)] == [field.name for field in view_pb2.View.DESCRIPTOR.fields]


@pytest.mark.parametrize(
    ("enum", "c_prefix"),
    [
        (frame_pb2.Status.DESCRIPTOR, "DW_STATUS_"),
        (frame_pb2.EventKind.DESCRIPTOR, "DW_EVENT_"),
        (map_pb2.Axes.DESCRIPTOR, "DW_"),
    ],
)
def test_the_enums_that_are_written_by_hand_have_every_value(enum: EnumDescriptor, c_prefix: str) -> None:
    prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
    values = {value.name.removeprefix(prefix): value.number for value in enum.values[1:]}
    c_text = "".join(file.read_text() for file in (ROOT / "clients/cpp/include/droveway").iterdir())
    csharp = "".join(file.read_text() for file in (ROOT / "clients/csharp/Droveway").glob("*.cs"))
    (listed,) = re.findall(rf"enum {enum.name}\s*{{(.*?)}}", csharp, re.DOTALL)
    assert re.findall(r"[A-Z]\w*", listed) == [name.title().replace("_", "") for name in values]
    for name, number in values.items():
        assert getattr(dw, enum.name)[name].value == number
        assert re.search(rf"\b{c_prefix}{name} = {number}\b", c_text)
