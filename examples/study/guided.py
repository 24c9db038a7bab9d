"""Builds a program outside a sweep, for what its compiler or its run leaves behind."""
import dataclasses
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from fusesim import Program

from emulator import emulate
from part import Bench
from tools import map_in_parallel, run_tool, write_atomically
from workloads import find_driver

PROFILE = "default.caifprof"


def build_in(folder: Path, bench: Bench, program: Program,
             flags_for: Callable[[Path], Sequence[str]]) -> list[Path]:
    """Returns the objects. `flags_for` gets each one's path. The result is folder/program."""
    def compile_one(numbered: tuple[int, Path]) -> Path:
        number, source = numbered
        target = folder / f"{number}.o"
        run_tool(f"compile {source}", find_driver(bench.build, [source]), "-O3", *flags_for(target),
                 *program.flags, "-c", source, "-o", target)
        return target

    objects = map_in_parallel(compile_one, enumerate(program.sources), bench.jobs)
    run_tool(f"link {program.name}", find_driver(bench.build, program.sources), "-O3", *objects,
             *program.link_flags, "-o", folder / "program")
    return objects


def with_profile(bench: Bench, program: Program) -> Program:
    """The profile is of the very input that is measured, which is the best case."""
    with tempfile.TemporaryDirectory(prefix="profile-") as scratch:
        build_in(Path(scratch), bench, program, lambda _: ["-fcaif-profile-generate"])
        counts = (emulate(program, Path(scratch, "program")) / PROFILE).read_text()

    profile = bench.cache / "workloads" / program.name / PROFILE
    write_atomically(profile, counts)
    return dataclasses.replace(program, flags=(*program.flags, f"-fcaif-profile-use={profile}"))
