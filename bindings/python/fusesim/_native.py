"""libfusesim itself."""
from pathlib import Path
from typing import Protocol

from _caif_support.library import Library, LibraryError


class Error(LibraryError):
    """A failure of the simulator, with its message and `status`."""


class File(Protocol):
    def fileno(self) -> int: ...


library = Library("fusesim", Path(__file__).parent, Error)


def version() -> str:
    return library.text(library.c.fusesim_version())
