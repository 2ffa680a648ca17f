"""The C# records and calls."""

import re
from html import escape

from model import HAND_WRITTEN, NOTICE, Api, Field, Message, enum_name, pascal, wrapped

_TYPES = {"uint32": "uint", "uint64": "ulong", "bytes": "byte"}


def _summary(text: str, indent: str = "") -> list[str]:
    return wrapped(f"<summary>{escape(text, quote=False)}</summary>", f"{indent}/// ")


def _type(field: Field) -> str:
    is_desc = field.is_message and field.type not in HAND_WRITTEN
    declared = f"{field.type}Desc" if is_desc else _TYPES.get(field.type, field.type)
    return declared + "[]" * field.has_count + "?" * field.is_pointer


def _record(desc: Message) -> list[str]:
    lines = ["", *_summary(desc.comment), f"public sealed record {desc.name}Desc : Desc", "{"]
    adds = []
    for field in desc.fields:
        name = pascal(field.name)
        lines += [*_summary(field.comment, "    "), f"    public {_type(field)} {name} {{ get; init; }}"]
        adds.append(f".{'List' if field.has_count else 'Pointer' if field.is_pointer else 'Value'}({name})")
    body = [line.replace(") .", ").") for line in wrapped(" ".join(adds) + ";", "        ")]
    return [*lines, "    internal override Members AddTo(Members members) => members", *body, "}"]


def source(api: Api) -> list[str]:
    lines = [f"// {NOTICE}", "using System.Runtime.InteropServices;", "", "namespace Droveway;", ""]
    for name, values in api.enums.items():
        prefix = re.sub(r"(?<!^)([A-Z])", r"_\1", name).upper() + "_"
        listed = ", ".join(f"{pascal(value.removeprefix(prefix))}={number}" for value, number in values)
        body = [line.replace("=", " = ") for line in wrapped(listed, "    ")]
        lines += [f"public enum {enum_name(name)}", "{", *body, "}"]
    for desc in api.descs:
        lines += _record(desc)
    lines += ["", "public sealed unsafe partial class World", "{"]
    for kind in api.commands:
        call = f"{pascal(kind.name)}({kind.type}Desc desc)"
        lines.append(f"    public void {call} => Send(Native.dw_send_{kind.name}, desc);")
    for kind in api.queries:
        call = f"{pascal(kind.name)}({kind.type}Desc desc)"
        lines.append(f"    public Answer {call} => Ask(Native.dw_ask_{kind.name}, desc);")
    lines += ["}", "", "internal static unsafe partial class Native", "{"]
    declare = "    [LibraryImport(Library)] internal static partial Result"
    lines += [f"{declare} dw_send_{kind.name}(Handle world, nint desc);" for kind in api.commands]
    lines += [f"{declare} dw_ask_{kind.name}(Handle world, nint desc, out nint answer);" for kind in api.queries]
    return [*lines, "}"]
