"""Read-only views of a module's functions, blocks and instructions, to name them in queries.

Optimising a function or applying a plan deletes instructions. From then on, the earlier views of
that function's contents raise Error. The Function itself lasts as long as its module.
"""
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from _caif_support.handle import Part, pointers_to
from caif._native import Error, library, take_text

if TYPE_CHECKING:
    from caif.module import Module


def linked_list(first: Any, following: Callable[[Any], Any]) -> Iterator[Any]:
    while first:
        yield first
        first = following(first)


def _name(value: Any) -> str:
    return library.text(library.c.LLVMGetValueName2(value, library.ffi.new("size_t *")))


class View(Part):
    """Two views of one thing are equal."""

    def __eq__(self, other: object) -> bool:
        return (isinstance(other, View) and bool(self._pointer == other._pointer)
                and bool(self._owner._pointer == other._owner._pointer))

    def __hash__(self) -> int:
        return hash(self._pointer)


class Function(View):
    def __init__(self, module: "Module", pointer: Any) -> None:
        super().__init__(module, pointer)
        self.module = module

    @property
    def name(self) -> str:
        with pointers_to(self) as (function,):
            return _name(function)

    @property
    def arguments(self) -> list["Value"]:
        c = library.c
        with pointers_to(self) as (function,):
            return [Value(self, each)
                    for each in linked_list(c.LLVMGetFirstParam(function), c.LLVMGetNextParam)]

    @property
    def blocks(self) -> list["Block"]:
        c = library.c
        with pointers_to(self) as (function,):
            return [Block(self, each) for each in
                    linked_list(c.LLVMGetFirstBasicBlock(function), c.LLVMGetNextBasicBlock)]

    @property
    def instructions(self) -> list["Instruction"]:
        return [instruction for block in self.blocks for instruction in block.instructions]

    def __getitem__(self, name: str) -> "Value":
        """Finds an argument or an instruction by its name, without the `%`."""
        for value in (*self.arguments, *self.instructions):
            if name and value.name == name:
                return value
        raise KeyError(name)

    def __str__(self) -> str:
        with pointers_to(self) as (function,):
            return take_text(library.c.LLVMPrintValueToString(function))

    @property
    def _revision(self) -> int:
        return self.module._revisions[self._pointer]

    def _expire_views(self) -> None:
        self.module._revisions[self._pointer] += 1


class Content(View):
    """What a function holds or uses."""

    def __init__(self, function: Function, pointer: Any, revision: int | None = None) -> None:
        super().__init__(function.module, pointer)
        self.function = function
        self._revision = function._revision if revision is None else revision

    def _require_alive(self) -> None:
        if self._revision != self.function._revision:
            raise Error("the function has been rewritten since; ask it for its contents again",
                        "state")


class Block(Content):
    @property
    def name(self) -> str:
        with pointers_to(self) as (block,):
            return library.text(library.c.LLVMGetBasicBlockName(block))

    @property
    def instructions(self) -> list["Instruction"]:
        c = library.c
        with pointers_to(self) as (block,):
            return [Instruction(self.function, each) for each in
                    linked_list(c.LLVMGetFirstInstruction(block), c.LLVMGetNextInstruction)]


class Value(Content):
    """An argument, a constant or an instruction. `str(value)` is its text."""

    @property
    def name(self) -> str:
        with pointers_to(self) as (value,):
            return _name(value)

    def __str__(self) -> str:
        with pointers_to(self) as (value,):
            return take_text(library.c.LLVMPrintValueToString(value)).strip()

    def __repr__(self) -> str:
        try:
            return f"<{self}>"
        except Error as error:
            return f"<{type(self).__name__}: {error}>"


class Instruction(Value):
    @property
    def opcode(self) -> str:
        """Such as "load" or "getelementptr"."""
        with pointers_to(self) as (instruction,):
            names = library.ffi.typeof("LLVMOpcode").elements
            name: str = names[library.c.LLVMGetInstructionOpcode(instruction)]
            return name.removeprefix("LLVM").lower()

    @property
    def operands(self) -> list[Value]:
        c = library.c
        with pointers_to(self) as (instruction,):
            operands = (c.LLVMGetOperand(instruction, index)
                        for index in range(c.LLVMGetNumOperands(instruction)))
            return [view_of(self.function, each) for each in operands]


def view_of(function: Function, value: Any) -> Value:
    return (Instruction if library.c.LLVMIsAInstruction(value) else Value)(function, value)
