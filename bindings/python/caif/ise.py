"""Discovers custom scalar and SIMD instructions; see caif/ise.h."""
from dataclasses import dataclass
from typing import Any

from _caif_support.handle import pointers_to
from _caif_support.library import as_bytes, encode
from _caif_support.settings import Setting
from caif import _reader
from caif._native import library
from caif.analysis import Configured
from caif.module import Module


@dataclass(frozen=True)
class Discovered:
    #: The fields of caif_ise_summary. Its cycles are estimates, not measurements.
    summary: dict[str, Any]
    #: The fields of each caif_ise_instruction.
    instructions: list[dict[str, Any]]
    report: str
    #: If it was asked for: a module of its own, in which each instance calls a function.
    rewritten: Module | None


class Ise(Configured):
    """Searches any number of modules in turn."""

    _kind = "ise"

    def __init__(self, **options: Setting) -> None:
        super().__init__([], None, options)

    def set_components(self, text: str | bytes, *, name: str = "<string>") -> None:
        """Rows that the table lacks get their default values."""
        content = as_bytes(text)
        self._call("set_components", encode(name), content, len(content))

    def discover(self, module: Module, *, rewrite: bool = False) -> Discovered:
        """Leaves the module as it is."""
        module._require_owned()
        bitcode = self._run(module, rewrite)

        summary = library.structure("ise_summary")
        self._call("get_summary", summary)
        instructions = []
        instruction = library.structure("ise_instruction")
        for index in range(summary.instruction_count):
            self._call("get_instruction", index, instruction)
            instructions.append(library.fields(instruction))
        return Discovered(library.fields(summary), instructions, self._ask("report"),
                          Module(bitcode, trusted=True) if bitcode else None)

    def _run(self, module: Module, rewrite: bool) -> bytes | None:
        """The copy is in the original's context, so only its bitcode can outlive that."""
        copy = library.ffi.new("LLVMModuleRef *") if rewrite else library.ffi.NULL
        with pointers_to(self, module, copy) as pointers:
            if status := library.c.caif_ise_discover(*pointers):
                raise library.failure(status, self._message())
            if not rewrite:
                return None
            try:
                return _reader.write_bitcode(copy[0])
            finally:
                library.c.LLVMDisposeModule(copy[0])


def default_components() -> str:
    """The text of the table of each operation's cycles, delay and area."""
    return library.text(library.c.caif_ise_default_components())


def discover(module: Module, *, components: str | bytes | None = None, rewrite: bool = False,
             **options: Setting) -> Discovered:
    """One run of an Ise."""
    with Ise(**options) as ise:
        if components is not None:
            ise.set_components(components)
        return ise.discover(module, rewrite=rewrite)
