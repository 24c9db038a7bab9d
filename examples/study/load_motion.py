"""The microbenchmark of "Speculative Load Motion using Natural Language Hints", with its sweeps."""
import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import fusesim

from grid import Cell, Grid, Number, gain
from part import Bench, Findings
from results import Run
from tools import find_command, map_in_parallel, run_tool
from workloads import SOURCES

SOURCE = SOURCES / "micro" / "guarded_load.c"
KERNEL, CONSUMER = "visit_files", "print"

PAPER, GRACEMONT = "the paper's core", "gracemont"

#: Load to use is 4, 20 and 75 cycles. Its window is smaller than 20; all else is gracemont's.
PAPER_CORE: dict[str, Any] = {
    "l1d_bytes": 2048, "l1d_latency_cycles": 4, "l2_latency_cycles": 16, "llc_latency_cycles": 1,
    "memory_latency_cycles": 54, "rob_entries": 10}


@dataclass(frozen=True)
class Point:
    """A change to the program, or to the paper's core."""

    label: str
    #: The time that the paper saved there, in percent.
    paper: float | None = None
    core: Mapping[str, Any] = field(default_factory=dict)
    defines: tuple[str, ...] = ()
    #: The paper's 90,000 would only repeat a steady state.
    iterations: int = 15_000
    distance: int = 1

    @property
    def cores(self) -> dict[str, fusesim.Config]:
        """Gracemont stays as it is, so it has only the points that change the program."""
        cores = {PAPER: fusesim.Config(GRACEMONT, **{**PAPER_CORE, **self.core})}
        if self.defines or not self.core:
            cores[GRACEMONT] = fusesim.Config(GRACEMONT)
        return cores


def _nested(distance: int, paper: float | None) -> Point:
    return Point(f"4 tests, distance {distance}", paper, {"rob_entries": 20}, ("TESTS=4",),
                 iterations=8_000, distance=distance)


POINTS = (
    Point("headline", 8.8, iterations=90_000),
    Point("L1 of 16 kB", 2.6, {"l1d_bytes": 16384}),
    Point("L1 of 32 kB", 0.3, {"l1d_bytes": 32768}),
    Point("L1 latency of 8", 6.7, {"l1d_latency_cycles": 8}),
    Point("window of 4", None, {"rob_entries": 4}),
    # The paper prints 1.5%, but its two cycle counts show a loss.
    Point("window of 20", -1.5, {"rob_entries": 20}),
    Point("window of 64", None, {"rob_entries": 64}),
    Point("window of 256", None, {"rob_entries": 256}),
    Point("a quarter of the work", None, defines=("ROUNDS=1",)),
    Point("twice the work", -3.4, defines=("ROUNDS=8",)),
    Point("900 iterations", 1.0, iterations=900),
    Point("100 elements", -3.2, defines=("ELEMENTS=100",)),
    Point("1,000,000 elements", None, defines=("ELEMENTS=1000000",)),
    *map(_nested, (1, 2, 3, 4), (-6.6, -12.5, -10.1, None)),
    Point("1 test in 8 fails", None, defines=("FAILURE_PERIOD=8",)),
    Point("1 test in 2 fails", None, defines=("FAILURE_PERIOD=2",)),
    Point("printf itself", None, defines=("REAL_PRINTF",), iterations=1_500))


@dataclass(frozen=True)
class Variant:
    name: str
    speculate: str
    flags: tuple[str, ...] = ()
    #: What its gain is measured against; a baseline has none.
    baseline: "Variant | None" = None
    must_move: bool = False


EXPECTED = ("-DEXPECTED",)
MAY_FAULT = ("-DUNKNOWN_SIZE", "-march=rv64gc_zicbop")
OFF = Variant("off", "off")
OFF_EXPECTED = Variant("off, expected", "off", EXPECTED)
OFF_MAY_FAULT = Variant("off, size unknown", "off", MAY_FAULT)
RIVALS = (Variant("default", "auto", (), OFF),
          Variant("expected", "auto", EXPECTED, OFF_EXPECTED),
          Variant("forced", "always", (), OFF, must_move=True),
          Variant("by hand", "off", ("-DBY_HAND={distance}",), OFF, must_move=True),
          Variant("prefetch", "always", MAY_FAULT, OFF_MAY_FAULT, must_move=True))
VARIANTS = (OFF, OFF_EXPECTED, OFF_MAY_FAULT, *RIVALS)


@dataclass(frozen=True)
class Lead:
    """What runs between the first request for an element and the call that uses it."""

    tests: int
    instructions: int


@dataclass(frozen=True)
class Outcome:
    point: Point
    core: str
    runs: Mapping[Variant, Run]
    leads: Mapping[Variant, Lead]


def _flags(point: Point, variant: Variant) -> tuple[str, ...]:
    flags = [*(f"-D{define}" for define in point.defines), *variant.flags,
             f"-fcaif-set=speculate={variant.speculate}"]
    flags += ["-fcaif-set=speculate_distance={distance}"] * (variant.speculate != "off")
    return tuple(flag.format(distance=point.distance) for flag in flags)


def _is_word_load(encoding: int) -> bool:
    return encoding & 0x707f == 0x2003 or encoding & 0xe003 == 0x4000  # lw, c.lw


def _is_branch(encoding: int) -> bool:
    return encoding & 0x7f == 0x63 or encoding & 0xc003 == 0xc001  # With c.beqz and c.bnez.


def find_lead(executable: Path) -> Lead:
    """Watches the first iteration whose tests pass, since a back end may undo a motion."""
    events: list[fusesim.Event] = []
    with (open(os.devnull, "wb") as sink, fusesim.Guest(executable, ["8"], stdout=sink) as guest,
          fusesim.Core(functional=True) as core):
        core.set_region(fusesim.Region(function=KERNEL), guest)
        core.add_listener(events.append)
        guest.run(core)
        del events[[event.pc for event in events].index(guest.address_of(CONSUMER)):]

    element = next(event.address for event in reversed(events) if _is_word_load(event.encoding))
    between = events[[event.address for event in events].index(element) + 1:]
    return Lead(sum(_is_branch(event.encoding) for event in between), len(between))


def _build(bench: Bench, points: Sequence[Point], folder: Path) -> dict[tuple[str, ...], Path]:
    wanted = dict.fromkeys(_flags(point, variant) for point in points for variant in VARIANTS)
    executables = {flags: folder / str(number) for number, flags in enumerate(wanted)}

    def build(flags: tuple[str, ...]) -> None:
        run_tool(f"compile {SOURCE}", find_command(bench.build, "caif-cc"), "-O3", "-I", SOURCES,
                 *flags, SOURCE, "-o", executables[flags])

    map_in_parallel(build, executables, bench.jobs)
    return executables


def _simulate(bench: Bench, point: Point, executables: Mapping[Variant, Path]) -> list[Outcome]:
    programs = [fusesim.Program(variant.name, executable=executable,
                                arguments=(str(point.iterations),), region={"function": KERNEL})
                for variant, executable in executables.items()]
    runs = fusesim.sweep(programs, cores=point.cores, cache=bench.cache, executor=bench.dask,
                         jobs=bench.jobs, progress=False)
    leads = {variant: find_lead(executable) for variant, executable in executables.items()}
    return [Outcome(point, core,
                    dict(zip(executables, (run for run in runs if run["core"] == core))), leads)
            for core in point.cores]


def measure(bench: Bench, points: Sequence[Point]) -> list[Outcome]:
    with tempfile.TemporaryDirectory() as folder:
        built = _build(bench, points, Path(folder))
        return [outcome for point in points for outcome in _simulate(
            bench, point, {variant: built[_flags(point, variant)] for variant in VARIANTS})]


def _fault(outcome: Outcome, variant: Variant) -> str | None:
    run, tests = outcome.runs[variant], outcome.leads[variant].tests
    if run["status"] != "ok":
        return str(run["error"])
    if run["exit_code"] != 0 or run["output_sha256"] != outcome.runs[OFF]["output_sha256"]:
        return "it behaves differently"
    if variant.must_move and tests < outcome.point.distance:
        return f"the load moved above {tests} tests, not {outcome.point.distance}"
    if not variant.baseline and tests > 0:
        return "the baseline's load has moved"
    return None


def _gain(outcome: Outcome, variant: Variant) -> Cell:
    assert variant.baseline
    if _fault(outcome, variant) or _fault(outcome, variant.baseline):
        return gain(None)
    ratio = outcome.runs[variant]["cycles"] / outcome.runs[variant.baseline]["cycles"]
    return "stays" if outcome.leads[variant].tests == 0 and ratio == 1 else gain(100 * (1 - ratio))


def _per_iteration(outcome: Outcome, variant: Variant, statistic: str) -> Number:
    total = outcome.runs[variant][statistic]
    return Number(None if total is None else total / outcome.point.iterations, "{:.2f}")


def _gains(core: str, outcomes: list[Outcome]) -> Grid:
    return Grid(f"Time saved against speculate=off, on {core}",
                ["", "cycles an iteration", "the paper", *(variant.name for variant in RIVALS)],
                [[outcome.point.label, _per_iteration(outcome, OFF, "cycles"),
                  gain(outcome.point.paper), *(_gain(outcome, variant) for variant in RIVALS)]
                 for outcome in outcomes if outcome.core == core])


def _causes(outcome: Outcome) -> Grid:
    statistics = ("cycles", "instructions", "l1d.misses", "prefetches.fills", "top_down.retiring",
                  "top_down.front_end", "top_down.memory_bound", "top_down.core_bound")
    return Grid(f"An iteration of the {outcome.point.label}, on {outcome.core}",
                ["", "instructions ahead",
                 *(name.removeprefix("top_down.") for name in statistics)],
                [[variant.name, Number(outcome.leads[variant].instructions, "{}"),
                  *(_per_iteration(outcome, variant, name) for name in statistics)]
                 for variant in VARIANTS])


def judge(outcomes: list[Outcome]) -> Findings:
    """The first point is explained by its statistics. A loss is a result, and no failure."""
    grids = [*(_gains(core, outcomes) for core in (PAPER, GRACEMONT)),
             *(_causes(outcome) for outcome in outcomes if outcome.point is outcomes[0].point)]
    return grids, [f"load motion, {outcome.point.label}, {variant.name}, on {outcome.core}: {fault}"
                   for outcome in outcomes for variant in VARIANTS
                   if (fault := _fault(outcome, variant))]


def run_load_motion(bench: Bench) -> Findings:
    return judge(measure(bench, POINTS))
