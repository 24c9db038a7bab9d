"""The programs to measure, and how each compiler builds them."""
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tools import ROOT, StudyError, find_command, run_tool

SOURCES = ROOT / "examples" / "workloads"
C_SUFFIXES = (".c", ".i", ".s", ".S", ".ll", ".bc")
CXX_SUFFIXES = (".cpp", ".cc", ".cxx", ".C", ".ii")


@dataclass(frozen=True)
class Compiler:
    name: str
    flags: tuple[str, ...]


STOCK = Compiler("stock clang", ("-fcaif=off",))
UNROLLED = Compiler("clang, unrolling on",
                    ("-fcaif=off", "-Xclang", "-target-feature", "-Xclang", "+no-default-unroll"))
CAIF = Compiler("CAIF", ())
COMPILERS = (STOCK, UNROLLED, CAIF)


@dataclass(frozen=True)
class Workload:
    name: str
    sources: tuple[Path, ...]
    flags: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()
    is_layer: bool = False


def _bundled(source: Path, *flags: str) -> Workload:
    return Workload(source.stem, (source, SOURCES / "harness.c"), ("-I", str(SOURCES), *flags),
                    is_layer=source.parent.name == "layers")


def own_program(name: str) -> Workload:
    """One of the programs that need no harness and take their size as an argument."""
    return Workload(name, (SOURCES / "programs" / f"{name}.c",), ("-D_GNU_SOURCE",))


def _borrow(package: str, entry: str, headers: Path) -> bool:
    """Links one of the host's headers into `headers`.

    Its own directory must stay off the search path, or the host's libc would shadow the target's.
    """
    try:
        directory = run_tool(f"find {package}", "pkg-config", "--variable=includedir", package)
        flags = run_tool(f"find {package}", "pkg-config", "--cflags-only-I", package)
    except StudyError:
        print(f"skipping the workload that needs {package}: it is not installed", file=sys.stderr)
        return False

    (headers / entry).symlink_to(Path(flags.strip().removeprefix("-I") or directory.strip(), entry))
    return True


def bundled_workloads(scratch: Path) -> list[Workload]:
    headers = scratch / "include"
    headers.mkdir()
    library_flags = ("-isystem", str(headers), "-DNDEBUG")

    workloads = [_bundled(source) for source in sorted(SOURCES.glob("layers/*.c"))]
    if _borrow("libxxhash", "xxhash.h", headers):
        workloads.append(_bundled(SOURCES / "programs" / "xxhash.c", *library_flags))
    if _borrow("eigen3", "Eigen", headers):
        workloads.append(_bundled(SOURCES / "programs" / "eigen.cpp", *library_flags))
    return workloads


def user_workload(sources: list[Path], flags: list[str], arguments: list[str]) -> Workload:
    for source in sources:
        if not source.is_file():
            raise StudyError(f"'{source}' is not a file; a program's own arguments go after '--'")
        if source.suffix not in C_SUFFIXES + CXX_SUFFIXES:
            raise StudyError(f"'{source}' is not C or C++ source")
    return Workload(sources[0].stem, tuple(sources), tuple(flags), tuple(arguments))


def find_driver(build: Path, sources: Iterable[Path]) -> Path:
    """caif-c++ if any of the sources is C++, and otherwise caif-cc."""
    is_cxx = any(source.suffix in CXX_SUFFIXES for source in sources)
    return find_command(build, "caif-c++" if is_cxx else "caif-cc")


def link_modules(build: Path, modules: Iterable[Path], output: Path) -> Path:
    """With the llvm-link that belongs to the build's clang."""
    linker = run_tool("find llvm-link", find_command(build, "caif-cc"), "-fcaif=off",
                      "-print-prog-name=llvm-link").strip()
    run_tool(f"link {output.name}", linker, *modules, "-o", output)
    return output


def build_program(build: Path, workload: Workload, compiler: Compiler, directory: Path) -> Path:
    """Builds at -O3 in `directory`, which it creates, and returns the program's path."""
    purpose = f"build {workload.name} with {compiler.name}"
    directory.mkdir(parents=True)
    objects = [directory / f"{index}.o" for index in range(len(workload.sources))]
    for source, target in zip(workload.sources, objects):
        run_tool(purpose, find_driver(build, [source]), "-O3", *compiler.flags, *workload.flags,
                 "-c", source, "-o", target)

    program = directory / "program"
    run_tool(purpose, find_driver(build, workload.sources), *objects, "-lm", "-o", program)
    return program
