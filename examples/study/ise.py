"""What custom scalar and SIMD instructions would save, by the estimate of `caif ise`."""
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fusesim import Program

from emulator import emulate
from grid import Cell, Grid, Number, percent
from guided import PROFILE
from metrics import groups, mean, ratio, saved
from part import Bench, Findings
from results import Results
from tools import StudyError, find_command, map_in_parallel, run_tool
from workloads import find_driver, link_modules

LEVELS = ("paper", "full")
WIDTHS = (2, 4, 8)
#: These make inputs and digest outputs, which is no part of a workload.
SCAFFOLDING = ("harness.c", "driver.c", "measure.c", "network.c", "weights.s")
PAPER_ROW: list[Cell] = ["The paper, on MiBench", "", percent(52.4), "", "", percent(30.8), "", ""]

#: The JSON of `caif ise`, by level and vector width.
Reports = Mapping[tuple[str, int], dict[str, Any]]


class Workload:
    """A program as one module of stock -O3 IR, beside the objects of its scaffolding."""

    def __init__(self, bench: Bench, program: Program, folder: Path) -> None:
        self._program = program
        self._folder = folder
        self._caif = find_command(bench.build, "caif")
        self._clang = (find_driver(bench.build, program.sources), "-fcaif=off")

        parts = [self._compile(number, source) for number, source in enumerate(program.sources)]
        self._objects = [part for part in parts if part.suffix == ".o"]
        modules = [part for part in parts if part.suffix == ".bc"]
        self.module = link_modules(bench.build, modules, folder / "module.bc")

    def _compile(self, number: int, source: Path) -> Path:
        is_analysed = source.name not in SCAFFOLDING
        target = self._folder / f"{number}.{'bc' if is_analysed else 'o'}"
        run_tool(f"compile {source}", *self._clang, "-O3", *self._program.flags, "-c",
                 *["-emit-llvm"] * is_analysed, source, "-o", target)
        return target

    def run(self, module: Path) -> Path:
        """Unoptimised, so that each call is really made. Returns the folder that it ran in."""
        executable = module.with_suffix("") / "program"
        executable.parent.mkdir()
        run_tool(f"build {self._program.name}", *self._clang, "-O0", "-w", module,
                 *self._objects, *self._program.link_flags, "-o", executable)
        return emulate(self._program, executable)

    def output(self, module: Path) -> bytes:
        return self.run(module).with_name("stdout").read_bytes()

    def profile(self) -> Path:
        counting = self._folder / "counting.bc"
        run_tool(f"instrument {self._program.name}", self._caif, "opt", "--level=off",
                 "--profile-generate", self.module, "-o", counting)
        return self.run(counting) / PROFILE

    def discover(self, *flags: str | Path) -> dict[str, Any]:
        report: dict[str, Any] = json.loads(run_tool(
            f"find instructions for {self._program.name}", self._caif, "ise", *flags, "--json=-",
            self.module))
        return report


def _measure(bench: Bench, program: Program) -> Reports:
    with tempfile.TemporaryDirectory(prefix="ise-") as scratch:
        workload = Workload(bench, program, Path(scratch))
        profile, rewritten = workload.profile(), Path(scratch, "rewritten.bc")
        last = LEVELS[-1], WIDTHS[-1]
        reports = {(level, width): workload.discover(
            f"--level={level}", f"--vector-width={width}", f"--profile-use={profile}",
            *[f"--rewrite={rewritten}"] * ((level, width) == last))
            for level in LEVELS for width in WIDTHS}

        if workload.output(rewritten) != workload.output(workload.module):
            raise StudyError("rewritten, it gives another output")
        return reports


def _saved(reports: Reports, level: str, width: int, after: str, before: str) -> float | None:
    cycles = reports[level, width]["cycles"]
    return saved(ratio(cycles[after], cycles[before]))


def _cells(found: Mapping[str, Reports], names: list[str], level: str) -> list[Cell]:
    def mean_saved(width: int, after: str, before: str) -> Number:
        return percent(mean(lambda name: _saved(found[name], level, width, after, before), names))

    return [mean_saved(WIDTHS[0], "scalar", "base"),
            *(mean_saved(width, "simd", before) for before in ("base", "scalar")
              for width in WIDTHS)]


def _is_worse_when_wider(reports: Reports) -> bool:
    cycles = [reports["full", width]["cycles"]["simd"] for width in WIDTHS]
    return cycles != sorted(cycles, reverse=True)


def judge(study: Results, found: Mapping[str, Reports]) -> Findings:
    """Means are arithmetic, as the paper's are."""
    members = {**{name: [name] for name in found}, **groups(study), "all": list(found)}
    headings = ["", "scalar", *(f"with SIMD: {width}" for width in WIDTHS),
                *(f"over scalar: {width}" for width in WIDTHS)]
    grids = [Grid(f"Estimated cycles saved by custom instructions, at level {level}", headings,
                  [*([label, *_cells(found, names, level)] for label, names in members.items()),
                   PAPER_ROW]) for level in LEVELS]
    return grids, [f"with partial vectors, {name} is worse on a wider machine"
                   for name, reports in found.items() if _is_worse_when_wider(reports)]


def run_ise(bench: Bench) -> Findings:
    problems = []

    def measure(program: Program) -> Reports | None:
        try:
            return _measure(bench, program)
        except StudyError as error:
            problems.append(f"custom instructions for {program.name}: {error}")
            return None

    measured = zip(bench.programs, map_in_parallel(measure, bench.programs, bench.jobs))
    found = {program.name: reports for program, reports in measured if reports}
    entries = [entry for entry in bench.entries if entry.name in found]
    grids, missed = judge(Results(entries, []), found) if found else ([], [])
    return grids, sorted(problems) + missed
