"""The extension's types and the daemon's structs, each spelled as a set of JSON shapes, must be the same."""

import re

import msgspec.inspect as kinds
import pytest

from ghostlight import paths
from ghostlight.service import protocol

DECLARED = re.sub(r"/\*.*?\*/", "", (paths.bundled("extension") / "shared" / "protocol.d.ts").read_text("utf-8"))
ALIASES = dict(re.findall(r"export type (\w+) =([^;]+);", DECLARED))
INTERFACES = dict(re.findall(r"export interface (\w+) \{(.*?)\n\}", DECLARED, re.DOTALL))
SCALARS = {
    kinds.StrType: "string",
    kinds.BytesType: "string",
    kinds.IntType: "number",
    kinds.FloatType: "number",
    kinds.BoolType: "boolean",
    kinds.NoneType: "null",
}


def under(prefix, shapes):
    return {f"{prefix} {shape}" for shape in shapes}


def keyed(keys, values):
    return under("{key}", keys) | under("{value}", values)


def of_daemon(kind):
    """One line for each path to a scalar, so that a difference names the field."""
    match kind:
        case kinds.UnionType():
            return {shape for member in kind.types for shape in of_daemon(member)}
        case kinds.LiteralType():
            return {f'"{value}"' for value in kind.values}
        case kinds.ListType():
            return under("[]", of_daemon(kind.item_type))
        case kinds.TupleType():
            return {shape for at, item in enumerate(kind.item_types) for shape in under(f"[{at}]", of_daemon(item))}
        case kinds.DictType():
            return keyed(of_daemon(kind.key_type), of_daemon(kind.value_type))
        case kinds.StructType():
            fields = {shape for field in kind.fields for shape in under(field.encode_name, of_daemon(field.type))}
            return under(f'"{kind.tag}":', fields | {"type"}) if kind.tag else fields
    return {SCALARS[type(kind)]}


def of_extension(written):
    written = written.strip(" \n|")
    if "|" in written:
        return {shape for member in written.split("|") for shape in of_extension(member)}
    if written.endswith("[]"):
        return under("[]", of_extension(written[:-2]))
    if written.startswith("["):
        items = written[1:-1].split(",")
        return {shape for at, item in enumerate(items) for shape in under(f"[{at}]", of_extension(item))}
    if record := re.search(r"Record<(\w+), (\w+)>", written):
        return keyed(*map(of_extension, record.groups()))
    if written in ALIASES:
        return of_extension(ALIASES[written])
    if written in INTERFACES:
        declared = dict(re.findall(r"(\w+)\??: ([^;]+);", INTERFACES[written]))
        tag = declared.pop("type", None)
        fields = {shape for name, kind in declared.items() for shape in under(name, of_extension(kind))}
        return under(f"{tag}:", fields | {"type"}) if tag else fields
    return {written}


@pytest.mark.parametrize("name", ["ClientMessage", "DaemonMessage"])
def test_neither_side_lacks_a_message_a_field_or_a_value(name):
    assert of_extension(name) == of_daemon(kinds.type_info(getattr(protocol, name)))
