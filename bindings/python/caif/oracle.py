"""A caller's own alias analysis, asked about whatever libcaif cannot decide; see caif/oracle.h."""
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from _caif_support.handle import Handle
from _caif_support.library import UINT64_MAX
from caif._native import library
from caif.module import Loan
from caif.values import Function, Instruction, Value, view_of


@dataclass(frozen=True)
class Location:
    """A piece of memory. Its values can be read only until the question is answered."""

    pointer: Value
    #: None is all that the pointer can reach.
    size_bytes: int | None
    #: The access or the call that uses it.
    instruction: Instruction | None


class Oracle:
    """Override what you can answer. It is believed, so a wrong answer is a miscompile.

    After an exception it is asked no more in that call, which ends and then raises the exception.
    """

    def alias(self, first: Location, second: Location) -> str:
        """Within one loop iteration: "no", "may" or "must"."""
        return "may"

    def alias_across_iterations(self, first: Location, second: Location) -> str:
        """The same for any two iterations. Its "no" holds within one too."""
        return "may"

    def mod_ref(self, call: Instruction, location: Location) -> str:
        """What a call may do to some memory: "none", "read", "write" or "both"."""
        return "both"


def connect(oracle: Oracle, structure: Any, handle: Handle) -> None:
    """Fills in the C oracle that `handle` has borrowed."""
    handle._keep(structure)
    for name in ("alias", "alias_across_iterations"):
        callback = handle._callback("alias_callback", partial(_relate, getattr(oracle, name)),
                                    library.c.CAIF_ALIAS_MAY)
        setattr(structure, name, callback)
    structure.mod_ref = handle._callback("mod_ref_callback", partial(_judge_call, oracle),
                                         library.c.CAIF_MOD_REF_BOTH)


def _function_of(value: Any) -> Any:
    c = library.c
    if c.LLVMIsAInstruction(value):
        return c.LLVMGetBasicBlockParent(c.LLVMGetInstructionParent(value))
    return c.LLVMGetParamParent(value) if c.LLVMIsAArgument(value) else None


def _locate(function: Function, location: Any) -> Location:
    return Location(view_of(function, location.pointer),
                    None if location.size_bytes == UINT64_MAX else location.size_bytes,
                    Instruction(function, location.instruction) if location.instruction else None)


def _relate(method: Callable[[Location, Location], str], first: Any, second: Any) -> int:
    values = (first.instruction, first.pointer, second.instruction, second.pointer)
    holder = next(filter(None, map(_function_of, values)), None)
    if not holder:  # Two constants have no function to be viewed through.
        return library.value("alias_result", "may")

    with Loan(holder) as loan:
        function, = loan.functions
        answer = method(_locate(function, first), _locate(function, second))
    return library.value("alias_result", answer)


def _judge_call(oracle: Oracle, call: Any, location: Any) -> int:
    with Loan(_function_of(call)) as loan:
        function, = loan.functions
        answer = oracle.mod_ref(Instruction(function, call), _locate(function, location))
    return library.value("mod_ref", answer)
