"""What speculative load motion adds to level full on the general programs."""
from collections.abc import Iterable

import fusesim
from fusesim import Program

import catalog
import results
from grid import Cell, Grid, Number, gain, percent
from guided import with_profile
from metrics import MOST_SLOWDOWN, Build, groups, mean, mean_ratio, saved
from part import Bench, Findings
from results import STOCK, Results, Run
from summary import MAIN_MODE

OFF, DEFAULT, ZICBOP, FORCED = "off", "by default", "with Zicbop", "forced on"
PROFILED_OFF, PROFILED = "off, with a profile", "with a profile"

FLAGS = {STOCK: "-fcaif=off", OFF: "-fcaif-set=speculate=off", DEFAULT: "-fcaif=full",
         ZICBOP: "-march=rv64gc_zicbop", FORCED: "-fcaif-set=speculate=always"}
PROFILED_FLAGS = {PROFILED_OFF: FLAGS[OFF], PROFILED: FLAGS[DEFAULT]}

#: A profile helps the back end too, so a build that has one is held against another that has.
BASELINES = {DEFAULT: OFF, ZICBOP: OFF, PROFILED: PROFILED_OFF, FORCED: OFF}

HEADINGS = ["", "paired without", "points paired", "time saved", "memory accesses", "code size"]


def _sweep(bench: Bench, programs: Iterable[Program], flags: dict[str, str]) -> list[Run]:
    compilers = [catalog.through_caif(bench.build, name, flag) for name, flag in flags.items()]
    return fusesim.sweep(list(programs), compilers, catalog.CORES[:1], [MAIN_MODE],
                         cache=bench.cache, executor=bench.dask, jobs=bench.jobs)


def _builds(study: Results, name: str) -> tuple[Build, Build]:
    """With the motion, and without."""
    moved = Build(study, catalog.CORES[0], name, MAIN_MODE)
    return moved, moved.but(BASELINES[name])


def _cells(moved: Build, unmoved: Build, names: list[str]) -> list[Cell]:
    after, before = (mean(build.total("paired_share"), names) or 0 for build in (moved, unmoved))
    return [percent(before), gain(after - before, decimals=2, unit=""),
            gain(saved(mean_ratio(moved.over(unmoved, "cycles"), names)) or 0, decimals=2),
            *(Number(mean_ratio(moved.over(unmoved, statistic), names), "{:.3f}")
              for statistic in ("mem_ops", "code_bytes"))]


def _slower(moved: Build, unmoved: Build, names: list[str]) -> list[str]:
    return [name for name in names if (moved.over(unmoved, "cycles")(name) or 0) > MOST_SLOWDOWN]


def judge(study: Results) -> Findings:
    names = study.whole(study.entries)
    if not names:
        return [], study.problems()

    default = _builds(study, DEFAULT)
    members = {**{name: [name] for name in names}, **groups(study, split=True)}
    by_program = Grid(f"What load motion adds, on {catalog.CORES[0]} under {MAIN_MODE}", HEADINGS,
                      [[label, *_cells(*default, each)] for label, each in members.items()])
    by_build = Grid(f"Load motion in other builds of {len(names)} programs",
                    [*HEADINGS, "over 1% slower"],
                    [[name, *_cells(*_builds(study, name), names),
                      ", ".join(_slower(*_builds(study, name), names))] for name in BASELINES])
    missed = [f"load motion makes {name} over 1% slower" for name in _slower(*default, names)]
    return [by_program, by_build], study.problems() + missed


def run_speculation(bench: Bench) -> Findings:
    runs = _sweep(bench, bench.programs, FLAGS)
    runs += _sweep(bench, (with_profile(bench, each) for each in bench.programs), PROFILED_FLAGS)
    return judge(Results(list(bench.entries), results.check_outputs(runs)))
