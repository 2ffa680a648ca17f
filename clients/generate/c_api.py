"""The C structs and calls."""

from model import HAND_WRITTEN, NOTICE, Api, Field, Message, enum_name, wrapped

_TYPES = {"uint32": "uint32_t", "uint64": "uint64_t", "bytes": "uint8_t", "string": "char"}
_HEAD = f"""/* {NOTICE}
 *
 * A call for every command and query, and the settings of worlds, levels and views. Each takes a description, which
 * mirrors the message of the same name. Make one with DW_DESC, which sets its struct_size. A null pointer is unset.
 *
 *   dw_send_set_area(world, DW_DESC(DwSetAreaDesc, .id = 1, .shape = &swamp, .cost = &(float){{4}}));
 */
#ifndef DROVEWAY_DESCS_H
#define DROVEWAY_DESCS_H

/* clang-format off */
/* NOLINTBEGIN */
#include "droveway/basics.h"

#ifdef __cplusplus
extern "C" {{
#else
#define DW_DESC(Type, ...) (&(Type){{.struct_size = sizeof(Type), __VA_ARGS__}})
#endif
"""
_TAIL = """
#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif"""


def c_type(field: Field) -> str:
    if field.is_enum or field.type in HAND_WRITTEN:
        return f"Dw{field.type}"
    return f"Dw{field.type}Desc" if field.is_message else _TYPES.get(field.type, field.type)


def _comment(text: str, indent: str = "") -> list[str]:
    return wrapped(f"{text} */", f"{indent}/* ", f"{indent} * ")


def _struct(desc: Message) -> list[str]:
    lines = ["", *_comment(desc.comment), f"typedef struct Dw{desc.name}Desc {{", "  size_t struct_size;"]
    for field in desc.fields:
        declared = f"const {c_type(field)}*" if field.is_pointer else c_type(field)
        if field.is_list and field.type == "string":
            declared += " const*"
        lines += [*_comment(field.comment, "  "), f"  {declared} {field.name};"]
        lines += [f"  size_t {field.name}_count;"] * field.has_count
    lines += [f"  uint8_t reserved[{desc.padding}];"] * (desc.padding > 0)
    return [*lines, f"}} Dw{desc.name}Desc;"]


def _send(kind: Field) -> str:
    return f"DwResult dw_send_{kind.name}(DwWorld* world, const {c_type(kind)}* desc)"


def _ask(kind: Field) -> str:
    return f"DwResult dw_ask_{kind.name}(DwWorld* world, const {c_type(kind)}* desc, const DwAnswer** answer)"


def header(api: Api) -> list[str]:
    lines = [_HEAD]
    for name, values in api.enums.items():
        listed = ", ".join(f"DW_{value}\0=\0{number}" for value, number in values)
        body = [line.replace("\0", " ") for line in wrapped(listed, "  ")]
        lines += [f"typedef enum Dw{enum_name(name)} {{", *body, f"}} Dw{enum_name(name)};"]
    for desc in api.descs:
        lines += _struct(desc)
    lines += ["", "/* Each is copied, and waits for the next step. */", *(f"{_send(kind)};" for kind in api.commands)]
    lines += ["", "/* An answer is valid until the world's next question. */"]
    return [*lines, *(f"{_ask(kind)};" for kind in api.queries), _TAIL]


def source(api: Api) -> list[str]:
    lines = [f"// {NOTICE}", "// clang-format off", '#include "clients/cpp/src/descs.h"', ""]
    for kind in api.commands:
        lines += [f"{_send(kind)} {{", f"  return droveway::client::send_desc(world, {kind.number}, desc);", "}"]
    for kind in api.queries:
        lines += [f"{_ask(kind)} {{", f"  return droveway::client::ask_desc(world, {kind.number}, desc, answer);", "}"]
    return lines
