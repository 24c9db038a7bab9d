"""What each analysis and transformation of level full contributes, found by switching it off."""
import dataclasses
from pathlib import Path

import fusesim
from fusesim import Compiler, Program

import catalog
import results
from benchmark import Group
from grid import Cell, Grid, Number, gain
from metrics import Build, mean, mean_ratio, saved
from part import Bench, Findings
from results import STOCK, Entry, Results
from summary import MAIN_MODE
from tools import find_command, map_in_parallel, run_tool
from workloads import SOURCES

WHOLE = "whole"
SWITCHES = ("points_to", "flow_sensitive", "mod_ref", "separate_loops", "widen_counters", "jam",
            "version", "lift", "unroll", "remove_counters", "split_sums", "expand_copies",
            "matching", "sink", "cost_model", "keep_order", "pack")
OMISSIONS = {**{switch: f"-fcaif-set={switch}=off" for switch in SWITCHES},
             "the scheduler": "-fcaif-no-schedule"}

#: Clang's own passes have run already. Unlike its synonym, this spelling leaves libcaif on.
ONLY_BACK_END = ("-Xclang", "-disable-llvm-optzns")
#: It has a part of its own, and cost_model=off would force it on.
NO_LOAD_MOTION = "-fcaif-set=speculate=off"
ASSEMBLY_SUFFIXES = (".s", ".S")

#: Ways of writing a loop that no benchmark has. They count in no mean of the study.
STYLES = "kernels in other styles"


def _styles() -> list[Program]:
    return [Program(source.stem, (source, SOURCES / "harness.c"), ("-I", str(SOURCES)))
            for source in sorted(SOURCES.glob("styles/*.c"))]


def _optimized(bench: Bench, program: Program) -> Program:
    """The program as IR, so that the front end and -O3 run once instead of once for each switch."""
    folder = bench.cache / "optimized" / program.name
    folder.mkdir(parents=True, exist_ok=True)

    def optimize(numbered: tuple[int, Path]) -> Path:
        number, source = numbered
        if source.suffix in ASSEMBLY_SUFFIXES:
            return source
        target = folder / f"{number}.bc"
        run_tool(f"compile {source}", find_command(bench.build, "caif-cc"), "-fcaif=off", "-O3",
                 *program.flags, "-Xclang", "-emit-llvm-uselists", "-emit-llvm", "-c", source, "-o",
                 target)
        return target

    sources = map_in_parallel(optimize, enumerate(map(Path, program.sources)), bench.jobs)
    return dataclasses.replace(program, sources=tuple(sources),
                               flags=(*program.flags, *ONLY_BACK_END, "-w"))


def _compilers(bench: Bench) -> list[Compiler]:
    # The C++ driver links the C++ library too, which IR no longer shows the need for.
    command = (str(find_command(bench.build, "caif-c++")), "-O3", NO_LOAD_MOTION)
    builds = {STOCK: "-fcaif=off", WHOLE: "-fcaif=full", **OMISSIONS}
    return [Compiler(name, (*command, flag)) for name, flag in builds.items()]


def _contribution(study: Results, omission: str, names: list[str]) -> list[Cell]:
    whole = Build(study, catalog.CORES[0], WHOLE, MAIN_MODE)
    without = whole.but(omission)
    time = whole.over(without, "cycles")
    with_share, without_share = (mean(build.total("paired_share"), names) or 0
                                 for build in (whole, without))
    best = min(names, key=lambda name: time(name) or 1)
    most = saved(time(best)) or 0
    return [Number(round(saved(mean_ratio(time, names)) or 0, 2) + 0.0, "{:+.2f}%"),
            Number(round(with_share - without_share, 2) + 0.0, "{:+.2f}"),
            Number(mean_ratio(whole.over(without, "code_bytes"), names), "{:.3f}"),
            gain(most), best if round(most, 1) > 0 else ""]


def judge(study: Results) -> Findings:
    def whole(*groups: str) -> list[str]:
        return study.whole(entry for entry in study.entries if entry.group in groups)

    tables = {"layers": whole(Group.NETWORK_LAYER.value, Group.C_LAYER.value),
              "programs": whole(Group.PROGRAM.value), STYLES: whole(STYLES)}
    omissions = [name for name in study.values("compiler") if name not in (STOCK, WHOLE)]
    return [Grid(f"What each part adds on {len(names)} {label}, on {catalog.CORES[0]} under "
                 f"{MAIN_MODE}",
                 ["", "time saved", "points paired", "code size", "most time saved", "on"],
                 [[omission, *_contribution(study, omission, names)] for omission in omissions])
            for label, names in tables.items() if names], study.problems()


def run_ablation(bench: Bench) -> Findings:
    """The styles go with the layers in C."""
    has_c_layers = any(entry.group == Group.C_LAYER.value for entry in bench.entries)
    styles = _styles() if has_c_layers else []
    entries = [*bench.entries, *(Entry(program.name, STYLES, "", False) for program in styles)]
    programs = [_optimized(bench, program) for program in (*bench.programs, *styles)]
    runs = fusesim.sweep(programs, _compilers(bench), catalog.CORES[:1], [MAIN_MODE],
                         cache=bench.cache, executor=bench.dask, jobs=bench.jobs)
    return judge(Results(entries, results.check_outputs(runs)))
