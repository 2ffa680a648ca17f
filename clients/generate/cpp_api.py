"""The C++ structs and calls, which are inline over the C ones."""

from c_api import c_type
from model import HAND_WRITTEN, NOTICE, Api, Field, Message, wrapped

# world.h has calls of these names that take their one field. Beside them, a braced argument could mean either.
_TAKEN = ("despawn", "stop", "hold", "remove_obstacle")
_HEAD = f"""// {NOTICE}
// droveway/descs.h documents each member. Include droveway/world.h.
#pragma once

// clang-format off
// NOLINTBEGIN
#include "droveway/values.h"

namespace droveway::client {{
namespace desc {{"""


def _member(desc: Message, field: Field) -> str:
    if field.is_message:
        declared = field.type if field.type not in HAND_WRITTEN else f"client::{field.type}"
    else:
        declared = "std::string" if field.type == "string" else c_type(field)
    # With no initialiser, a compiler can warn when it is left out. A World's map may come from a level's file.
    if field.is_message and "Required." in field.comment:
        return f"  {declared} {field.name}{'{}' * (desc.name == 'World')};"
    if field.has_count:
        declared = f"std::vector<{declared}>"
    elif field.is_optional or field.is_message:
        declared = f"std::optional<{declared}>"
    return f"  {declared} {field.name}{{}};"


def _struct(desc: Message) -> list[str]:
    values = [f"sizeof(Dw{desc.name}Desc)"]
    for field in desc.fields:
        if field.has_count:
            values += [f"pins.all({field.name})", f"{field.name}.size()"]
        elif field.type == "string":
            values.append(f"{field.name}.c_str()")
        else:
            values.append(f"pins.one({field.name})" if field.is_pointer else field.name)
    values += ["{}"] * (desc.padding > 0)
    return [
        "",
        f"struct {desc.name} {{",
        *(_member(desc, field) for field in desc.fields),
        "",
        f"  Dw{desc.name}Desc for_c([[maybe_unused]] Pins& pins) const {{",
        *wrapped(f"return {{{', '.join(values)}}};", "    ", "            "),
        "  }",
        "};",
    ]


def header(api: Api) -> list[str]:
    lines = [_HEAD, *(line for desc in api.descs for line in _struct(desc)), "", "}  // namespace desc", ""]
    lines += ["// A World's call for each command and query.", "class Calls : public WorldHandle {", " public:"]
    lines.append("  using WorldHandle::WorldHandle;")
    for kind in api.commands:
        for name in ["send", kind.name][: 1 if kind.name in _TAKEN else 2]:
            lines.append(f"  void {name}(const desc::{kind.type}& it) {{ send_with(dw_send_{kind.name}, it); }}")
    for kind in api.queries:
        lines.append(
            f"  Answer {kind.name}(const desc::{kind.type}& it) {{ return ask_with(dw_ask_{kind.name}, it); }}"
        )
    return [*lines, "};", "", "}  // namespace droveway::client", "// NOLINTEND"]
