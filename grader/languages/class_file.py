"""Reads a Java class file, and edits its constant pool, which lists all its references (JVM specification, 4)."""

import re
import struct
from collections.abc import Iterator, Mapping
from itertools import pairwise

from msgspec import Struct

CONSTANT_UTF8 = 1
CONSTANT_LONG = 5
CONSTANT_DOUBLE = 6
CONSTANT_CLASS = 7
CONSTANT_STRING = 8
CONSTANT_FIELDREF = 9
CONSTANT_METHODREF = 10
CONSTANT_INTERFACE_METHODREF = 11
CONSTANT_METHOD_HANDLE = 15
CONSTANT_METHOD_TYPE = 16
CONSTANT_INVOKE_DYNAMIC = 18
CONSTANT_MODULE = 19
CONSTANT_PACKAGE = 20

_POOL_COUNT_OFFSET = 8
_DEFAULT_CONSTANT_BYTES = 4
_CONSTANT_BYTES_BY_TAG = {
    CONSTANT_LONG: 8,
    CONSTANT_DOUBLE: 8,
    CONSTANT_CLASS: 2,
    CONSTANT_STRING: 2,
    CONSTANT_METHOD_HANDLE: 3,
    CONSTANT_METHOD_TYPE: 2,
    CONSTANT_MODULE: 2,
    CONSTANT_PACKAGE: 2,
}


class MemberReference(Struct, frozen=True):
    """A reference to a field or method. `class_name` is in internal form, such as `java/lang/System`."""

    class_name: str
    name: str
    descriptor: str  # such as `(ILjava/lang/Object;)V`
    pool_index: int  # index of the reference in the constant pool


class ClassFile:
    """A class file with its constant pool indexed."""

    def __init__(self, bytecode: bytes) -> None:
        self.bytecode = bytecode
        self._constant_offsets: dict[int, int] = {}  # pool index to the offset of the constant's tag
        self._pool_count = self.read_uint16(_POOL_COUNT_OFFSET)
        offset, index = _POOL_COUNT_OFFSET + 2, 1
        while index < self._pool_count:
            self._constant_offsets[index] = offset
            tag = bytecode[offset]
            size = (
                2 + self.read_uint16(offset + 1)
                if tag == CONSTANT_UTF8
                else _CONSTANT_BYTES_BY_TAG.get(tag, _DEFAULT_CONSTANT_BYTES)
            )
            offset += 1 + size
            index += 2 if tag in (CONSTANT_LONG, CONSTANT_DOUBLE) else 1
        self.pool_end_offset = offset

    def read_uint16(self, offset: int) -> int:
        return int.from_bytes(self.bytecode[offset : offset + 2])

    def read_utf8_constant(self, pool_index: int) -> str:
        offset = self._constant_offsets[pool_index] + 1
        return self.bytecode[offset + 2 : offset + 2 + self.read_uint16(offset)].decode(errors="replace")

    def list_string_literals(self) -> Iterator[str]:
        return (
            self._resolve_name(index)
            for index, offset in self._constant_offsets.items()
            if self.bytecode[offset] == CONSTANT_STRING
        )

    def has_utf8_constant(self, text: str) -> bool:
        """Return whether the constant pool has a name or literal equal to `text`."""
        return _encode_utf8_constant(text) in self.bytecode[: self.pool_end_offset]

    def list_member_references(self) -> Iterator[MemberReference]:
        for index, offset in self._constant_offsets.items():
            if self.bytecode[offset] in (CONSTANT_FIELDREF, CONSTANT_METHODREF, CONSTANT_INTERFACE_METHODREF):
                yield MemberReference(
                    self._resolve_name(self.read_uint16(offset + 1)),
                    *self._resolve_name_and_type(self.read_uint16(offset + 3)),
                    index,
                )

    def list_dynamic_calls(self) -> Iterator[tuple[str, str]]:
        """Yield the name and descriptor of each `invokedynamic` call, such as a lambda or a string concatenation."""
        for offset in self._constant_offsets.values():
            if self.bytecode[offset] == CONSTANT_INVOKE_DYNAMIC:
                yield self._resolve_name_and_type(self.read_uint16(offset + 3))

    def list_methods(self) -> list[tuple[str, str]]:
        """Return the name and descriptor of each method that the class declares."""
        interface_count_offset = self.pool_end_offset + 6  # after the flags, the class and the superclass
        fields_offset = interface_count_offset + 2 + 2 * self.read_uint16(interface_count_offset)
        _, methods_offset = self._parse_member_table(fields_offset)
        return self._parse_member_table(methods_offset)[0]

    def redirect_references(self, references: list[MemberReference], class_name: str) -> bytes:
        """Return the bytecode with each of `references` pointing to the class `class_name`."""
        bytecode = bytearray(self.bytecode)
        name_index, class_index = self._pool_count, self._pool_count + 1
        for reference in references:
            struct.pack_into(">H", bytecode, self._constant_offsets[reference.pool_index] + 1, class_index)
        struct.pack_into(">H", bytecode, _POOL_COUNT_OFFSET, self._pool_count + 2)
        bytecode[self.pool_end_offset : self.pool_end_offset] = _encode_utf8_constant(class_name) + struct.pack(
            ">BH", CONSTANT_CLASS, name_index
        )
        return bytes(bytecode)

    def replace_classes(self, replacements: Mapping[str, str]) -> bytes:
        """Return the file with each class in `replacements` renamed, in class constants and in descriptors."""
        parts = [self.bytecode[: _POOL_COUNT_OFFSET + 2]]
        for start, end in pairwise([*self._constant_offsets.values(), self.pool_end_offset]):
            constant = self.bytecode[start:end]
            if constant[0] == CONSTANT_UTF8:
                data = constant[3:]
                for old_name, new_name in replacements.items():
                    pattern = rb"\A%b\Z|(?<=L)%b(?=[;<])" % (old_name.encode(), old_name.encode())
                    data = re.sub(pattern, new_name.encode(), data)
                constant = struct.pack(">BH", CONSTANT_UTF8, len(data)) + data
            parts.append(constant)
        return b"".join([*parts, self.bytecode[self.pool_end_offset :]])

    def _parse_member_table(self, offset: int) -> tuple[list[tuple[str, str]], int]:
        """Parse the field or method table at `offset`. Return its (name, descriptor) pairs and its end offset."""
        members = []
        member_count, offset = self.read_uint16(offset), offset + 2
        for _ in range(member_count):
            _flags, name, descriptor, attribute_count = struct.unpack_from(">4H", self.bytecode, offset)
            members.append((self.read_utf8_constant(name), self.read_utf8_constant(descriptor)))
            offset += 8
            for _ in range(attribute_count):
                _name, length = struct.unpack_from(">HI", self.bytecode, offset)
                offset += 6 + length
        return members, offset

    def _resolve_name_and_type(self, index: int) -> tuple[str, str]:
        return self._resolve_name(index), self.read_utf8_constant(self.read_uint16(self._constant_offsets[index] + 3))

    def _resolve_name(self, index: int) -> str:
        """Return the first UTF-8 constant that the class, string or name-and-type constant at `index` refers to."""
        return self.read_utf8_constant(self.read_uint16(self._constant_offsets[index] + 1))


def _encode_utf8_constant(text: str) -> bytes:
    data = text.encode()
    return struct.pack(">BH", CONSTANT_UTF8, len(data)) + data
