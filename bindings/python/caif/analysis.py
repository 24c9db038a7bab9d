"""What the handles that work on one module have in common."""
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from _caif_support.handle import Handle
from _caif_support.settings import Setting
from caif._native import Error, library
from caif.module import Module
from caif.options import Options
from caif.values import Function, View


class Analysis(Handle):
    """It hears of every change to its module, so there is nothing to invalidate by hand."""

    _library = library

    def __init__(self, module: Module, **options: Setting) -> None:
        self.module = module
        with Options(**options)._open() as handle:
            super().__init__(self._create(module, handle), needs=[module])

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
    try:
        yield
    finally:
        for function in functions:
            function._expire_views()
        note_change(module)
