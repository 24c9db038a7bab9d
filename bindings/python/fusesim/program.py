"""What a sweep compiles and runs."""
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Program:
    """The sources of a RISC-V program, and the input to run it on.

    It runs in an empty folder that holds only `files`, so it needs nothing else of the host.
    """

    name: str
    #: C, C++, assembly or LLVM IR. Each is compiled on its own.
    sources: tuple[Path, ...] = ()
    #: For every compilation, after the compiler's own.
    flags: tuple[str, ...] = ()
    link_flags: tuple[str, ...] = ("-lm",)
    arguments: tuple[str, ...] = ()
    stdin: bytes = b""
    #: Contents by relative path.
    files: Mapping[str, bytes] = field(default_factory=dict)
    #: What to measure, as the keywords of `fusesim.Region`; by default everything.
    region: Mapping[str, int | str] = field(default_factory=dict)
    #: A static executable, in place of sources. No compiler of the sweep applies to it.
    executable: Path | None = None


@dataclass(frozen=True)
class Compiler:
    """Commands that take the usual options of GCC and clang, and link too."""

    name: str
    #: The words of the command, such as `("caif-cc", "-O3")`.
    c: Sequence[str | Path]
    #: For C++ sources, and for linking a program that has one.
    cxx: Sequence[str | Path] = ()
    #: If not, programs with LLVM IR among their sources are skipped.
    takes_ir: bool = True
