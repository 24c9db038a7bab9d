"""Runs programs that test each "no" of the alias analysis, and counts what they find."""
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass, field
from pathlib import Path

from fusesim import Program

from emulator import emulate
from grid import Cell, Grid, Number
from part import Bench, Findings
from tools import ROOT, StudyError, find_command, map_in_parallel, run_tool
from workloads import find_driver

RUNTIME = ROOT / "examples" / "alias_check" / "runtime.c"
REPORT = "alias-check.txt"
#: Distinct objects must have distinct addresses. Without optimisation no stack slot is shared and
#: no strings are merged, and the runtime reuses no block of the heap.
PLAIN_FLAGS = ("-O0", "-Wl,-O0,--wrap=free,--wrap=realloc")
#: x264 writes pointers through pointers of another type, and crashes after clang's own -flto
#: unless all pointers count as one type.
WHOLE_PROGRAM_FLAGS = ("-flto", "-fno-pointer-tbaa")
VIOLATIONS_SHOWN = 10


@dataclass(frozen=True)
class Tally:
    """The runtime's columns. All but `tests` count each answer once."""

    checked: int = 0
    executed: int = 0
    tests: int = 0
    violations: int = 0
    shared_reads: int = 0
    retyped: int = 0


@dataclass
class Outcome:
    program: str
    #: By "pairs" or "calls", and the analysis.
    tallies: dict[tuple[str, str], Tally] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Checker:
    build: Path
    jobs: int = 1
    #: Analyse the module that -flto merges, instead of each file.
    is_whole_program: bool = False
    #: For caif-alias-check.
    flags: tuple[str, ...] = ()

    def check(self, program: Program) -> Outcome:
        name = program.name + " -flto" * self.is_whole_program
        try:
            with tempfile.TemporaryDirectory(prefix="alias-check-") as scratch:
                modules = self._compile(program, Path(scratch))
                return read_report(name, _run(program, self._instrument(program, modules)))
        except StudyError as error:
            return Outcome(name, problems=[str(error)])

    def _clang(self, sources: Sequence[Path], *arguments: str | Path, output: Path) -> Path:
        run_tool("build it", find_driver(self.build, sources), "-fcaif=off", *arguments, "-o",
                 output)
        return output

    def _compile(self, program: Program, scratch: Path) -> list[Path]:
        """Gives the IR that libcaif would be given at -O3."""
        flags = WHOLE_PROGRAM_FLAGS if self.is_whole_program else ("-emit-llvm",)

        def compile_one(numbered: tuple[int, Path]) -> Path:
            index, source = numbered
            return self._clang([source], "-O3", *flags, *program.flags, "-c", source,
                               output=scratch / f"{index}.bc")

        modules = map_in_parallel(compile_one, enumerate(program.sources), self.jobs)
        if not self.is_whole_program:
            return modules
        objects = [module.rename(module.with_suffix(".o")) for module in modules]
        return [self._clang(program.sources, "-O3", "-flto", "-Wl,--plugin-opt=emit-llvm", *objects,
                            *program.link_flags, output=scratch / "whole.bc")]

    def _instrument(self, program: Program, modules: list[Path]) -> Path:
        def instrument_one(module: Path) -> Path:
            run_tool("instrument it", find_command(self.build, "caif-alias-check"), *self.flags,
                     module, module)
            return self._clang([], "-O0", "-c", module, output=module.with_suffix(".o"))

        scratch = modules[0].parent
        objects = map_in_parallel(instrument_one, modules, self.jobs)
        runtime = self._clang([], "-O2", "-c", RUNTIME, output=scratch / "runtime.o")
        return self._clang(program.sources, *objects, runtime, *PLAIN_FLAGS, *program.link_flags,
                           output=scratch / "program")


def _run(program: Program, executable: Path) -> str:
    """Returns the report."""
    report = emulate(program, executable) / REPORT
    return report.read_text(errors="replace") if report.exists() else ""


def read_report(program: str, report: str) -> Outcome:
    lines = report.splitlines()
    if lines[:1] != ["alias-check 1"] or lines[-1] != "end":
        raise StudyError(f"it left no complete {REPORT}")

    outcome = Outcome(program)
    for kind, analysis, *rest in map(str.split, lines[1:-1]):
        if kind != "violation":
            outcome.tallies[kind, analysis] = Tally(*map(int, rest))
        elif len(outcome.problems) < VIOLATIONS_SHOWN:
            outcome.problems.append(f"wrong answer by {analysis} {' '.join(rest)}")
    if not any(tally.executed for tally in outcome.tallies.values()):
        outcome.problems.append("no answer was put to the test")
    return outcome


def _cells(tallies: Iterable[Tally]) -> list[Cell]:
    total = Tally(*map(sum, zip(*map(astuple, tallies))))
    return [*(Number(count, "{:,}") for count in astuple(total)[:3]),
            Number(total.violations, "{:,}", is_loss=total.violations > 0),
            Number(total.shared_reads, "{:,}"), Number(total.retyped, "{:,}")]


def _grid(outcomes: list[Outcome], kind: str, title: str, heading: str,
          label: Callable[[str, str], str]) -> Grid:
    groups: dict[str, list[Tally]] = {}
    for outcome in outcomes:
        for (its_kind, analysis), tally in outcome.tallies.items():
            if its_kind == kind:
                groups.setdefault(label(outcome.program, analysis), []).append(tally)

    rows = [[name, *_cells(group)] for name, group in groups.items()]
    everything = [tally for group in groups.values() for tally in group]
    return Grid(f"{title}, by {heading}", [heading, "checked", "executed", "tests", "violations",
                                           "shared reads", "retyped"],
                [*rows, ["all", *_cells(everything)]])


def judge(outcomes: list[Outcome]) -> Findings:
    titles = {"pairs": "Pairs of accesses answered \"no alias\"",
              "calls": "Calls answered \"does not write\" for an earlier access"}
    grids = [grid for kind, title in titles.items() for grid in (
        _grid(outcomes, kind, title, "program", lambda program, _: program),
        _grid(outcomes, kind, title, "analysis", lambda _, analysis: analysis))]
    return grids, [f"alias check of {outcome.program}: {problem}"
                   for outcome in outcomes for problem in outcome.problems]


def run_alias_check(bench: Bench) -> Findings:
    """Each program is checked twice: file by file, and as a whole."""
    return judge([Checker(bench.build, bench.jobs, is_whole_program).check(program)
                  for is_whole_program in (False, True) for program in bench.programs])
