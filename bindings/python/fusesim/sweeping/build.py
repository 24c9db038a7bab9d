"""Builds every program with every compiler on this machine, in parallel by source file."""
import struct
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from fusesim.program import Compiler, Program
from fusesim.sweeping.toolchain import (CXX_SUFFIXES, IR_SUFFIXES, BuildError, Output, Toolchain,
                                        Words)

ELF64_MAGIC = b"\x7fELF\x02\x01"
SHF_EXECINSTR = 4


@dataclass(frozen=True)
class Build:
    status: str = "ok"
    error: str | None = None
    executable: bytes = b""
    code_bytes: int | None = None
    compile_seconds: float | None = None


class Builder:
    """A step that several programs share, such as compiling their harness, is done once."""

    def __init__(self, toolchain: Toolchain, threads: ThreadPoolExecutor) -> None:
        self._toolchain = toolchain
        self._threads = threads
        self._objects: dict[tuple[Words, Words, Path], Future[Output]] = {}

    def start(self, program: Program, compiler: Compiler | None) -> Future[Build]:
        """There is no compiler for a program that is built already."""
        if compiler is None:
            path = Path(program.executable or "")
            return self._submit(lambda: Build(executable=path.read_bytes()))

        sources = [Path(source) for source in program.sources]
        if not compiler.takes_ir and any(source.suffix in IR_SUFFIXES for source in sources):
            return self._threads.submit(Build, "skipped", f"{compiler.name} takes no LLVM IR")
        linker = _command(compiler, sources)
        if not linker:
            return self._threads.submit(Build, "failed", f"{compiler.name} has no command for C++")

        # Work starts in the order of its submission, so a link waits only for what is running.
        objects = [self._compile(_command(compiler, [source]), _words(program.flags), source)
                   for source in sources]
        return self._submit(lambda: self._link(linker, _words(program.link_flags), objects))

    def _submit(self, work: Callable[[], Build]) -> Future[Build]:
        def attempt() -> Build:
            try:
                return work()
            except (BuildError, OSError) as error:
                return Build("failed", str(error))

        return self._threads.submit(attempt)

    def _compile(self, command: Words, flags: Words, source: Path) -> Future[Output]:
        step = (command, flags, source)
        if step not in self._objects:
            self._objects[step] = self._threads.submit(self._toolchain.compile, *step)
        return self._objects[step]

    def _link(self, command: Words, flags: Words, pending: Sequence[Future[Output]]) -> Build:
        outputs = [future.result() for future in pending]
        objects = [output.content for output in outputs]
        are_native = all(content.startswith(ELF64_MAGIC) for content in objects)
        return Build(executable=self._toolchain.link(command, flags, objects).content,
                     code_bytes=sum(map(code_bytes, objects)) if are_native else None,
                     compile_seconds=sum(output.cpu_seconds for output in outputs))


def _words(words: Sequence[str | Path]) -> Words:
    return tuple(map(str, words))


def _command(compiler: Compiler, sources: Sequence[Path]) -> Words:
    has_cxx = any(source.suffix in CXX_SUFFIXES for source in sources)
    return _words(compiler.cxx if has_cxx else compiler.c)


def code_bytes(elf: bytes) -> int:
    """Sums the executable sections of a little-endian ELF64 file."""
    table, entry_bytes, count = struct.unpack_from("<40xQ10xHH", elf)

    def flags_and_size(index: int) -> tuple[int, ...]:
        return struct.unpack_from("<8xQ16xQ", elf, table + index * entry_bytes)

    count = count or flags_and_size(0)[1]  # A large count is kept in the first section's size.
    return sum(size for flags, size in map(flags_and_size, range(count)) if flags & SHF_EXECINSTR)
