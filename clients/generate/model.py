"""What the protos say, as the generators need it.

A message that a game sends becomes a description: a C struct that starts with its own size. Its members follow in the
order of the fields' numbers. A plain number is a value, and text is a C string. An optional number or a message is a
pointer, which is null when it is unset. A list, or bytes, is a pointer and a count. clients/cpp/src/descs.cpp and
clients/csharp/Droveway/Members.cs follow the same rules.
"""

import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

from google.protobuf.descriptor_pb2 import DescriptorProto, FieldDescriptorProto, FileDescriptorSet

NOTICE = "Generated from the protos by clients/generate. Do not edit."
HAND_WRITTEN = ("Vec3", "Shape", "Agents", "Axes")
SETTINGS = ("World", "MapOptions", "View")
ANSWER_ENUMS = ("Cause", "Refusal")
SCALAR_BYTES = {"bool": 1, "float": 4, "uint32": 4, "uint64": 8}


@dataclass(frozen=True)
class Field:
    name: str
    number: int
    type: str  # a key of SCALAR_BYTES, "string", "bytes", or the name of an enum or a message
    is_enum: bool
    is_message: bool
    is_list: bool
    is_optional: bool
    comment: str

    @property
    def has_count(self) -> bool:
        return self.is_list or self.type == "bytes"

    @property
    def is_pointer(self) -> bool:
        return self.has_count or self.is_optional or self.is_message or self.type == "string"


@dataclass(frozen=True)
class Message:
    name: str
    comment: str
    fields: list[Field]

    @property
    def padding(self) -> int:
        """The bytes after its last member. They are declared, so that they are zero when a later field takes them."""
        end = 0
        for field in self.fields:
            size = 8 if field.is_pointer else SCALAR_BYTES.get(field.type, 4)
            end += -end % size + size
        return -end % 8


@dataclass(frozen=True)
class Api:
    commands: list[Field]
    queries: list[Field]
    descs: list[Message]  # each after those that it holds
    enums: dict[str, list[tuple[str, int]]]


def pascal(name: str) -> str:
    return name.title().replace("_", "")


def wrapped(text: str, prefix: str, more: str | None = None) -> list[str]:
    return textwrap.wrap(text, 116, initial_indent=prefix, subsequent_indent=more or prefix, break_on_hyphens=False)


def compile_protos(folder: Path) -> FileDescriptorSet:
    with tempfile.NamedTemporaryFile() as out:
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{folder}", "--include_source_info", f"-o{out.name}"]
        subprocess.run([*protoc, *sorted(folder.glob("droveway/v1/*.proto"))], check=True)
        return FileDescriptorSet.FromString(out.read())


def _field(field: FieldDescriptorProto, comment: str) -> Field:
    kind = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower().replace("fixed", "uint")
    type_name = field.type_name.rpartition(".")[2] or kind
    is_list = field.label == FieldDescriptorProto.LABEL_REPEATED
    return Field(
        field.name, field.number, type_name, kind == "enum", kind == "message", is_list, field.proto3_optional, comment
    )


def _message(message: DescriptorProto, path: tuple[int, ...], comments: dict[tuple[int, ...], str]) -> Message:
    fields = [_field(field, comments.get((*path, 2, index), "")) for index, field in enumerate(message.field)]
    return Message(message.name, comments.get(path, ""), sorted(fields, key=lambda field: field.number))


def read_api(folder: Path) -> Api:
    messages: dict[str, Message] = {}
    enums: dict[str, list[tuple[str, int]]] = {}
    for file in compile_protos(folder).file:
        comments = {tuple(at.path): " ".join(at.leading_comments.split()) for at in file.source_code_info.location}
        messages |= {it.name: _message(it, (4, index), comments) for index, it in enumerate(file.message_type)}
        enums |= {it.name: [(value.name, value.number) for value in it.value] for it in file.enum_type}

    descs: dict[str, Message] = {}
    used_enums = {name: enums[name] for name in ANSWER_ENUMS}

    def add(name: str) -> None:
        for field in messages[name].fields:
            if field.type in (*HAND_WRITTEN, *SCALAR_BYTES, "string", "bytes"):
                continue
            if field.is_enum:
                used_enums[field.type] = enums[field.type]
            elif field.is_message:
                add(field.type)
            else:
                raise ValueError(f"{name}.{field.name} is a {field.type}, which descriptions do not have yet")
        descs.setdefault(name, messages[name])

    commands, queries = messages["Command"].fields, messages["Query"].fields
    for name in (*(kind.type for kind in commands + queries), *SETTINGS):
        add(name)
    return Api(commands, queries, list(descs.values()), used_enums)


def enum_name(name: str) -> str:
    """Refusal is taken, by the struct that holds one."""
    return "RefusalCode" if name == "Refusal" else name
