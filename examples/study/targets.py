"""The goals of level full, each beside what the study measured."""
from dataclasses import dataclass

from benchmark import Group
from grid import Cell, Grid, Number
from metrics import Build, Figure, coverage, mean, mean_ratio, saved
from results import STOCK, Entry, Results
from summary import MAIN_MODE

LEVEL = "caif-full"
CORE = "gracemont"

#: Of any one benchmark's time against best stock, and of its accesses against stock clang's.
MOST_EXCESS = 1.01


@dataclass(frozen=True)
class Goal:
    label: str
    measured: float | None
    target: float
    style: str = "{:.1f}%"
    is_upper_bound: bool = False

    @property
    def is_missed(self) -> bool:
        if self.measured is None:
            return True
        return self.measured > self.target if self.is_upper_bound else self.measured < self.target

    def cells(self) -> list[Cell]:
        bound = "at most" if self.is_upper_bound else "at least"
        return [self.label, Number(self.measured, self.style, self.is_missed),
                f"{bound} {self.style.format(self.target)}", "missed" if self.is_missed else "met"]


def _gains(build: Build, names: list[str], targets: tuple[int, int, int]) -> list[Goal]:
    return [Goal(f"time saved, {label}", saved(mean_ratio(figure, names)), target)
            for (label, figure), target in zip(build.three_ways().items(), targets)]


def _excess(label: str, figure: Figure, names: list[str]) -> Goal:
    over = [f"{name} {100 * (ratio - 1):.1f}%" for name in names
            if (ratio := figure(name) or 0) > MOST_EXCESS]
    return Goal(label + f" ({', '.join(over)})" * bool(over), len(over), 0, "{:.0f}", True)


def _excesses(build: Build, names: list[str]) -> list[Goal]:
    return [_excess("over 1% slower than best stock", build.against_best_stock(), names),
            _excess("over 1% more accesses", build.over(build.but(STOCK), "mem_ops"), names)]


def _layer_goals(build: Build, names: list[str]) -> list[Goal]:
    return [Goal("paired", mean(build.total("paired_share"), names), 85),
            *_gains(build, names, (35, 15, 15)), *_excesses(build, names)]


def _program_goals(build: Build, names: list[str]) -> list[Goal]:
    ours, stock = (mean(each.total("paired_share"), names) or 0
                   for each in (build, build.but(STOCK)))
    costs = [Goal(f"{label}, times clang's", mean_ratio(build.against_unfused(statistic), names),
                  target, "{:.3f}", is_upper_bound=True)
             for label, statistic, target in (("code size", "code_bytes", 1.05),
                                              ("compile time", "compile_seconds", 1.5))]
    return [Goal("paired, points over clang", ours - stock, 8, "{:.1f}"),
            *_gains(build, names, (8, 3, 4)), *_excesses(build, names), *costs]


def against_targets(results: Results) -> Grid:
    """The layers in C count beside the network layers. It has no rows without level full."""
    build = Build(results, CORE, LEVEL, MAIN_MODE)
    programs = [entry for entry in results.entries if entry.group == Group.PROGRAM.value]
    layers = [entry for entry in results.entries if entry not in programs]

    def whole(entries: list[Entry]) -> list[str]:
        return [name for name in results.whole(entries) if build.total("cycles")(name)]

    rows: list[list[Cell]] = [
        [f"{len(whole(entries))} {label}" + coverage(results, entries), *goal.cells()]
        for label, entries, goals in (("layers", layers, _layer_goals),
                                      ("programs", programs, _program_goals))
        if whole(entries) for goal in goals(build, whole(entries))]
    return Grid(f"The targets of {LEVEL} on {CORE} under {MAIN_MODE}",
                ["", "", "measured", "target", ""], rows)
