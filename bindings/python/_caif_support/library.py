"""One C library, and the conventions by which its strings, enums and structures become Python's."""
import importlib
import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

StrPath = str | os.PathLike[str]

UINT64_MAX = 2**64 - 1


class LibraryError(Exception):
    """A failure, with the library's own message."""

    def __init__(self, message: str, status: str = "argument") -> None:
        super().__init__(message)
        #: The last words of the C status, such as "parameter" or "invalid_ir".
        self.status = status


def encode(text: StrPath) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} holds a NUL, where C would cut it short")
    return encoded


def as_bytes(content: str | bytes) -> bytes:
    """For a file's content, which goes with its length. Bytes that were not UTF-8 come back."""
    return content.encode(errors="surrogateescape") if isinstance(content, str) else bytes(content)


def _explain_load_failure(complaint: str) -> str:
    """Puts the dynamic loader's complaint about libLLVM-19.so or libLLVM.so.22.1 in plain words."""
    missing = re.search(r"(libLLVM(?:-|\.so\.)(\d+)[\w.]*): ", complaint)
    if not missing:
        return complaint
    return (f"caif needs LLVM {missing[2]}, but {missing[1]} could not be loaded; on Debian, "
            f"install libllvm{missing[2]}. fusesim works without it")


class Library:
    """Loads on first use. `name` is that of the package, the file and the C prefix alike."""

    def __init__(self, name: str, folder: Path, error: type[LibraryError]) -> None:
        self.name = name
        self.path = folder.absolute() / f"lib{name}.so"
        self.error = error

    @cached_property
    def ffi(self) -> Any:
        if not self.path.exists():
            raise ImportError(f"{self.path} is missing; install the package with pip, or use "
                              "build/python after './run build'", name=self.name)
        return importlib.import_module(f"{self.name}._declarations").ffi

    @cached_property
    def c(self) -> Any:
        """Its functions, and those of what it links. cffi releases the GIL around each call."""
        try:
            return self.ffi.dlopen(str(self.path))
        except OSError as error:
            raise ImportError(_explain_load_failure(str(error)), name=self.name) from error

    def function(self, name: str) -> Any:
        return getattr(self.c, f"{self.name}_{name}")

    def text(self, pointer: Any) -> str:
        return os.fsdecode(self.ffi.string(pointer)) if pointer else ""

    def word(self, enum: str, value: int) -> str:
        """Names an enum's value without the common prefix: FUSESIM_GUEST_EXITED is "exited"."""
        names: dict[int, str] = self.ffi.typeof(f"{self.name}_{enum}").elements
        prefix = os.path.commonprefix(list(names.values()))
        return names[value][prefix.rindex("_") + 1:].lower()

    def value(self, enum: str, word: str) -> int:
        """The inverse of `word`."""
        numbers = self.ffi.typeof(f"{self.name}_{enum}").elements
        values: dict[str, int] = {self.word(enum, number): number for number in sorted(numbers)}
        if word not in values:
            raise self.error(f"unknown {enum} {word!r}; choose from {', '.join(values)}")
        return values[word]

    def failure(self, status: int, message: str = "") -> LibraryError:
        return self.error(message or self.text(self.function("status_text")(status)),
                          self.word("status", status).removeprefix("error_"))

    def check(self, status: int) -> None:
        """For a function that leaves no message."""
        if status:
            raise self.failure(status)

    def structure(self, name: str, **fields: Any) -> Any:
        """Returns a pointer to a new structure whose `size` is set."""
        name = f"{self.name}_{name}"
        return self.ffi.new(f"{name} *", {"size": self.ffi.sizeof(name), **fields})

    def fields(self, structure: Any) -> dict[str, Any]:
        """Copies a structure, with its strings and lists of strings."""
        return {name: self._copy(getattr(structure, name), field.type.cname)
                for name, field in self.ffi.typeof(structure).item.fields if name != "size"}

    def descriptions(self, topic: str) -> Iterator[dict[str, Any]]:
        """Reads one of the tables with a `_count` and a `_describe` function."""
        info = self.structure(f"{topic}_info")
        for index in range(self.function(f"{topic}_count")()):
            self.function(f"{topic}_describe")(index, info)
            yield self.fields(info)

    def _copy(self, value: Any, c_type: str) -> Any:
        if c_type == "char *":
            return self.text(value)
        if c_type == "char * *":
            words: list[str] = []
            while value and value[len(words)]:
                words.append(self.text(value[len(words)]))
            return tuple(words)
        return value
