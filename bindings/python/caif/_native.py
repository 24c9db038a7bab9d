"""libcaif itself, and through it the one LLVM that it links."""
from pathlib import Path
from typing import Any

from _caif_support.library import Library, LibraryError


class Error(LibraryError):
    """A failure of libcaif or LLVM, with its message and `status`."""


library = Library("caif", Path(__file__).parent, Error)
if library.path.exists():  # The bare sources can be imported too, for their types.
    library.c  # A missing LLVM shows at the import, where callers expect an ImportError.


def version() -> str:
    return library.text(library.c.caif_version())


def take_text(message: Any) -> str:
    """Frees a string that LLVM allocated."""
    text = library.text(message)
    library.c.LLVMDisposeMessage(message)
    return text


def reason_name(reason: int) -> str | None:
    is_none = reason == library.c.CAIF_REASON_NONE
    return None if is_none else library.text(library.c.caif_reason_name(reason))


def explain(reason: str) -> str:
    """Puts a reason, such as "tail-conflict", in a sentence."""
    for value in library.ffi.typeof("caif_reason").elements:
        if reason_name(value) == reason:
            return library.text(library.c.caif_reason_text(value))
    raise Error(f"unknown reason {reason!r}")
