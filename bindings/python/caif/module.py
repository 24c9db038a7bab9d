"""A module of LLVM IR in a context of its own."""
import os
from typing import Any

from _caif_support.files import read_input
from _caif_support.handle import Handle, pointers_to
from _caif_support.library import StrPath, as_bytes
from caif import _reader
from caif._native import Error, library, take_text
from caif.values import Function, linked_list


class Module(Handle):
    """Takes IR text or bitcode, and verifies it. `str(module)` is its text.

    `trusted` saves a process, in which LLVM would have read the input first in case it crashes.
    Closing a module closes its analyses and plans.
    """

    _library = library
    _kind = "module"

    def __init__(self, source: str | bytes, *, name: str = "<string>",
                 trusted: bool = False) -> None:
        content = as_bytes(source)
        super().__init__(_reader.parse(content if trusted else _reader.screened(content, name),
                                       name))

        c = library.c
        functions = linked_list(c.LLVMGetFirstFunction(self._pointer), c.LLVMGetNextFunction)
        self._definitions = [each for each in functions if not c.LLVMIsDeclaration(each)]
        #: How often each definition has been rewritten, by its pointer.
        self._revisions = dict.fromkeys(self._definitions, 0)

    @classmethod
    def load(cls, path: StrPath, *, trusted: bool = False) -> "Module":
        return cls(read_input(path), name=os.fspath(path), trusted=trusted)

    @property
    def functions(self) -> list[Function]:
        """Those that it defines."""
        return [Function(self, pointer) for pointer in self._definitions]

    def function(self, name: str) -> Function:
        for function in self.functions:
            if function.name == name:
                return function
        raise KeyError(name)

    def keep_names(self) -> None:
        """Renames values of unoptimised IR, so that name hints find their words after -O3."""
        self._require_owned()
        with pointers_to(self) as (module,):
            library.check(library.c.caif_names_keep(module))

    def bitcode(self) -> bytes:
        with pointers_to(self) as (module,):
            return _reader.write_bitcode(module)

    def __str__(self) -> str:
        with pointers_to(self) as (module,):
            return take_text(library.c.LLVMPrintModuleToString(module))

    def _require_owned(self) -> None:
        """Raises if it may only be read."""

    @classmethod
    def _destructor(cls) -> Any:
        return _reader.dispose


class Loan(Module):
    """A way to read one function while libcaif, which holds its module, waits for an oracle."""

    _kind = "oracle's question"

    def __init__(self, function: Any) -> None:
        Handle.__init__(self, library.c.LLVMGetGlobalParent(function))
        self._definitions = [function]
        self._revisions = {function: 0}

    def _require_owned(self) -> None:
        raise Error("an oracle may only read the module", "state")

    @classmethod
    def _destructor(cls) -> Any:
        return lambda _: None
