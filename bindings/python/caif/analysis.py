"""What the handles that work on one module have in common."""
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from _caif_support.handle import Handle
from _caif_support.settings import Setting
from caif._native import Error, library
from caif.module import Module
from caif.options import Options
from caif.oracle import Oracle, connect
from caif.values import Function, View


class Configured(Handle):
    """A handle that is created from options, which may hold an oracle."""

    _library = library

    def __init__(self, needs: list[Module], oracle: Oracle | None,
                 options: Mapping[str, Setting]) -> None:
        structure = library.structure("oracle")
        with Options(**options)._open() as handle:
            handle._call("set_oracle", structure if oracle is not None else library.ffi.NULL)
            super().__init__(self._create(*needs, handle), needs=needs)
        if oracle is not None:
            connect(oracle, structure, self)


class Analysis(Configured):
    """It hears of every change to its module, so there is nothing to invalidate by hand."""

    def __init__(self, module: Module, *, oracle: Oracle | None = None, **options: Setting) -> None:
        module._require_owned()
        self.module = module
        super().__init__([module], oracle, options)

    def _call(self, name: str, *arguments: Any) -> None:
        if any(isinstance(each, View) and each._owner is not self.module for each in arguments):
            raise Error("a value belongs to another module")
        super()._call(name, *arguments)

    def _forget(self) -> None:
        """Drops what the C handle remembers of the module."""


def note_change(module: Module, by: Analysis | None = None) -> None:
    for handle in list(module._dependents):
        if isinstance(handle, Analysis) and handle is not by and not handle.closed:
            handle._forget()


@contextmanager
def rewriting(module: Module, functions: Iterable[Function]) -> Iterator[None]:
    """Surrounds a call that may delete instructions, even if it fails."""
    module._require_owned()
    try:
        yield
    finally:
        for function in functions:
            function._expire_views()
        note_change(module)
