"""A RISC-V Linux program, executed for the cores that time it."""
import os
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from _caif_support.handle import Handle
from _caif_support.library import UINT64_MAX, StrPath, encode
from fusesim._native import Error, File, library
from fusesim.config import Config
from fusesim.core import Core, distinct

#: A few milliseconds of timing. Python looks for Ctrl-C only between calls.
SLICE_INSTRUCTIONS = 1 << 16


class GuestWarning(UserWarning):
    """Something that the guest did, such as a system call that is not simulated."""


def warn(message: str) -> None:
    warnings.warn(message, GuestWarning)


@dataclass(frozen=True)
class Outcome:
    """What has become of a guest so far."""

    #: "running", "exited", "killed", "refused" or "limited".
    state: str
    #: As a shell sees it: the program's own, or 128 plus the signal.
    exit_code: int
    signal_number: int
    instructions: int
    #: What killed or stopped it, with PC and symbol.
    cause: str


@dataclass(frozen=True)
class Symbol:
    name: str
    address: int
    size_bytes: int


class Guest(Handle):
    """A loaded program.

    Its streams are this process's unless given. Its environment starts empty. It may use the
    current folder, unless `folders` or `read_folders` name others. `config` holds its limits.
    """

    _library = library
    _kind = "guest"

    def __init__(self, program: StrPath, arguments: Sequence[StrPath] = (), *,
                 config: Config | None = None, name: str | None = None,
                 environment: Mapping[str, str] | None = None, stdin: bytes | File | None = None,
                 stdout: File | None = None, stderr: File | None = None,
                 folders: Sequence[StrPath] | None = None, read_folders: Sequence[StrPath] = (),
                 sysroot: StrPath | bool = True,
                 on_warning: Callable[[str], object] = warn) -> None:
        """`name` is its argv[0]. A `sysroot` of True is the toolchain's, and False is none."""
        if any(isinstance(words, str) for words in (arguments, folders, read_folders)):
            raise TypeError("arguments and folders are lists, not single strings")
        with (config or Config())._open() as limits:
            super().__init__(self._create(limits))

        self.program = os.fspath(program)
        for number, stream in enumerate((stdin, stdout, stderr)):
            if stream is not None:
                self._connect(number, stream)
        self._set_handlers(on_warning)
        self._set_folders(folders, read_folders, sysroot)

        variables = [f"{key}={value}" for key, value in (environment or {}).items()]
        self._call("load", encode(program), _strings([name or program, *arguments]),
                   _strings(variables))

    def run(self, *cores: Core, instructions: int = UINT64_MAX) -> Outcome:
        """Feeds every core until the guest stops or has run so many more instructions.

        Other threads run meanwhile. A fault or a limit is an outcome, not an exception.
        """
        fed = distinct(cores)
        while True:
            step = min(instructions, SLICE_INSTRUCTIONS)
            self._call("run", fed, len(fed), step)
            instructions -= step
            outcome = self.outcome()
            if instructions == 0 or outcome.state != "running":
                return outcome

    def outcome(self) -> Outcome:
        result = library.structure("guest_result")
        self._call("get_result", result)
        fields = library.fields(result)
        fields["state"] = library.word("guest_state", result.state)
        return Outcome(**fields)

    def symbol(self, name_or_address: str | int) -> Symbol | None:
        """Finds code by its mangled name, or by an address within it."""
        symbol = library.structure("symbol")
        if isinstance(name_or_address, str):
            self._call("symbol_named", encode(name_or_address), symbol)
        else:
            self._call("symbol_at", name_or_address, symbol)
        return Symbol(**library.fields(symbol)) if symbol.name else None

    def address_of(self, function: str) -> int:
        if symbol := self.symbol(function):
            return symbol.address
        raise Error(f"{self.program} has no function '{function}'; it may be inlined, mangled, "
                    "stripped or in a shared library")

    def _connect(self, number: int, stream: bytes | File) -> None:
        if isinstance(stream, bytes):
            with tempfile.TemporaryFile() as file:
                file.write(stream)
                file.seek(0)
                return self._connect(number, file)

        descriptor = os.dup(stream.fileno())  # The caller may close its own.
        self._resources.callback(os.close, descriptor)
        self._call("set_stream", number, descriptor)

    def _set_handlers(self, on_warning: Callable[[str], object]) -> None:
        def deliver(message: Any) -> None:
            on_warning(library.text(message))

        self._call("set_warning_handler", self._callback("warning_handler", deliver),
                   library.ffi.NULL)
        # Entering Python is enough: it raises KeyboardInterrupt there, which ends a blocked read.
        self._call("set_transfer_handler", self._callback("transfer_handler", lambda *_: True),
                   library.ffi.NULL)

    def _set_folders(self, folders: Sequence[StrPath] | None, read_folders: Sequence[StrPath],
                     sysroot: StrPath | bool) -> None:
        if sysroot is not True:
            self._call("set_sysroot", library.ffi.NULL if sysroot is False else encode(sysroot))
        if folders is not None:
            self._call("clear_folders")
        for access, paths in (("read_write", folders or ()), ("read", read_folders)):
            for path in paths:
                self._call("add_folder", encode(path), library.value("access", access))


def _strings(words: Iterable[StrPath]) -> list[Any]:
    return [*(library.ffi.new("char[]", encode(word)) for word in words), library.ffi.NULL]
