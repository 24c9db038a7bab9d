"""Profile guidance: count how often each block runs, and let that guide the next build."""
import os

from _caif_support.files import read_input
from _caif_support.handle import Handle
from _caif_support.library import StrPath, as_bytes, encode
from caif._native import library
from caif.analysis import rewriting
from caif.module import Module


class Profile(Handle):
    """The sum of some files. Instrument a module, or apply the sum, just before optimising it."""

    _library = library
    _kind = "profile"

    def __init__(self, *paths: StrPath) -> None:
        super().__init__(self._create())
        for path in paths:
            self.add(read_input(path), name=os.fspath(path))

    def add(self, text: str | bytes, *, name: str = "<string>") -> None:
        """Adds the counts in a profile's text. A damaged one adds nothing."""
        content = as_bytes(text)
        self._call("add", encode(name), content, len(content))

    def instrument(self, module: Module, path: StrPath) -> None:
        """Makes the module's program append its counts to `path` when it ends."""
        with rewriting(module, module.functions):
            self._call("instrument", module, encode(path))

    def instrument_branches(self, module: Module, path: StrPath, program: str) -> None:
        """Likewise, but the file trains name hints, and knows the program by that name."""
        with rewriting(module, module.functions):
            self._call("instrument_branches", module, encode(path), encode(program))

    def apply(self, module: Module) -> list[str]:
        """Gives the module the counts. Returns warnings about functions that they do not fit."""
        with rewriting(module, []):
            self._call("apply", module)
        return self._warnings()
