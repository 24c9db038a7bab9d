"""Runs the study: every benchmark with every compiler, on both cores and in all five modes."""
import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path

import fusesim

import catalog
import results
import summary
from ablation import run_ablation
from alias_check import run_alias_check
from behind_gcc import run_behind_gcc
from benchmark import Benchmark, Group, Unavailable
from changes import describe_changes
from compile_cost import run_cost_beside_clang, run_cost_growth
from exact import run_exact, run_long_functions
from hints import run_hints
from ise import run_ise
from ise_cost import run_ise_cost
from load_motion import run_load_motion
from part import Bench, Findings
from real_cores import run_real_cores
from report import headlines, write_report
from results import Entry, Results
from scheduler_speed import run_scheduler_speed
from speculation import run_speculation
from speed import find_missed_targets, format_speed, load_or_measure_speed
from suggested_rules import run_suggested_rules
from tools import (HOST_CPUS, StudyError, find_command, make_parser, positive, run_main,
                   run_tool, write_atomically)

FEW_BENCHMARKS = 10
MEASURES_OF_PART: dict[str, list[Callable[[Bench], Findings]]] = {
    catalog.ABLATION: [run_ablation],
    catalog.SPECULATION: [run_speculation],
    catalog.HINTS: [run_hints],
    catalog.LOAD_MOTION: [run_load_motion],
    catalog.COMPILE_COST: [run_cost_beside_clang, run_cost_growth],
    catalog.ALIAS_CHECK: [run_alias_check],
    catalog.SCHEDULER: [run_behind_gcc, run_scheduler_speed],
    catalog.SUGGESTED_RULES: [run_suggested_rules],
    catalog.REAL_CORES: [run_real_cores],
    catalog.EXACT: [run_exact, run_long_functions],
    catalog.ISE: [run_ise, run_ise_cost]}


def parse_command_line() -> argparse.Namespace:
    parser = make_parser("./run bench", __doc__, "./run bench --only resnet18 --out /tmp/resnet")
    parser.add_argument("--full", action="store_true",
                        help="use the large inputs, time the simulator on 10^9 instructions, and "
                             "add every other part")
    parser.add_argument("--only", action="append", default=[], metavar="NAME",
                        help="a benchmark, a network, a pattern, or one of: networks, programs, c, "
                             f"tuning, check; or a part: {', '.join(catalog.PARTS)}; may be "
                             "repeated")
    parser.add_argument("--out", type=Path, metavar="DIR",
                        help="where the report goes (default: bench in the build directory, or "
                             "bench-only with --only)")
    parser.add_argument("--cache", type=Path, metavar="DIR",
                        help="downloads, builds and runs (default: bench-cache there)")
    parser.add_argument("--programs", action="append", default=[], type=Path, metavar="FILE",
                        help="also measure the programs that FILE describes")
    parser.add_argument("--jobs", type=positive, default=HOST_CPUS, metavar="N",
                        help="jobs at a time (default: one per core)")
    parser.add_argument("--dask", metavar="ADDRESS", help="simulate on this Dask cluster")
    parser.add_argument("--list", action="store_true", help="list the benchmarks, and stop")
    parser.add_argument("--compare", nargs=2, type=Path, metavar=("OLD", "NEW"),
                        help="show what moved between two result files, and stop")

    options = parser.parse_args()
    options.out = options.out or options.build / ("bench-only" if options.only else "bench")
    options.cache = options.cache or options.build / "bench-cache"
    return options


def _entry(benchmark: Benchmark, skipped: str = "") -> Entry:
    return Entry(benchmark.name, benchmark.group.value, benchmark.summary, benchmark.is_check,
                 skipped)


def _prepare(benchmarks: list[Benchmark], cache: Path,
             is_large: bool) -> tuple[list[Entry], list[fusesim.Program]]:
    entries, programs = [], []
    for benchmark in benchmarks:
        folder = cache / "workloads" / benchmark.name
        folder.mkdir(parents=True, exist_ok=True)
        try:
            programs.append(benchmark.prepare(folder, is_large))
            entries.append(_entry(benchmark))
        except (Unavailable, StudyError) as cause:
            print(f"bench: skipping {benchmark.name}: {cause}", file=sys.stderr)
            entries.append(_entry(benchmark, str(cause)))
    return entries, programs


def _versions(build: Path, compilers: list[fusesim.Compiler]) -> dict[str, str]:
    commands = [str(find_command(build, name)) for name in ("caif", "fusesim")]
    commands += [str(compiler.c[0]) for compiler in compilers if compiler.name == results.GCC]
    return {Path(command).name: run_tool(f"run {command}", command, "--version").splitlines()[0]
            for command in commands}


def run_study(benchmarks: list[Benchmark], options: argparse.Namespace) -> list[str]:
    """Prints the headline, writes the report, and returns what went wrong."""
    compilers = catalog.all_compilers(options.build)
    versions = _versions(options.build, compilers)
    entries, programs = _prepare(benchmarks, options.cache, options.full)
    runs = fusesim.sweep(programs, compilers, catalog.CORES, catalog.MODES, cache=options.cache,
                         executor=options.dask, jobs=options.jobs)
    cached = sum(bool(run.pop("cached", False)) for run in runs)
    study = Results(entries, results.check_outputs(runs), options.full, versions)
    write_report(study, options.out)

    grids = headlines(study)
    if 0 < len(programs) <= FEW_BENCHMARKS:
        grids += [summary.per_benchmark(study, catalog.CORES[0], level) for level in study.levels]
    for grid in grids:
        print(grid.text(), end="\n\n")

    good = sum(run["status"] == "ok" for run in study.runs)
    print(f"{good} runs gave the stock build's output; {cached} runs came from the cache; "
          f"{len(entries) - len(programs)} benchmarks were skipped.\n"
          f"The report is {options.out / 'index.html'}\n", flush=True)
    return study.problems() if programs else ["no benchmark could be prepared"]


def run_speed(options: argparse.Namespace) -> list[str]:
    speed = load_or_measure_speed(options.build, options.cache, options.jobs, options.full)
    print(format_speed(speed), end="\n\n", flush=True)
    return find_missed_targets(speed)


def run_part(name: str, benchmarks: list[Benchmark], options: argparse.Namespace) -> list[str]:
    """Prints the part's tables, writes them to NAME.md, and returns what went wrong."""
    chosen = [each for each in benchmarks
              if each.group == Group.PROGRAM or name in catalog.PARTS_WITH_LAYERS]
    has_own_program = name == catalog.LOAD_MOTION
    entries, programs = _prepare([] if has_own_program else chosen, options.cache, is_large=False)
    if not programs and not has_own_program:
        return [f"{name}: there is no general program to measure"]

    bench = Bench(options.build, options.cache, options.jobs, options.dask, programs, entries)
    findings = [measure(bench) for measure in MEASURES_OF_PART[name]]
    grids = [grid for tables, _ in findings for grid in tables]
    write_atomically(options.out / f"{name}.md",
                     "\n\n".join(grid.markdown() for grid in grids) + "\n")
    for grid in grids:
        print(grid.text(), end="\n\n", flush=True)
    return [problem for _, problems in findings for problem in problems]


def main() -> None:
    options = parse_command_line()
    if options.compare:
        print(describe_changes(*map(results.load, options.compare)))
        return

    known = catalog.all_benchmarks(options.programs)
    benchmarks = catalog.select(known, options.only)
    if options.list:
        print(summary.catalog(Results([_entry(each) for each in benchmarks], [])).text())
        return

    start = time.monotonic()
    options.out.mkdir(parents=True, exist_ok=True)
    named_parts = [name for name in MEASURES_OF_PART if name in options.only]
    problems = run_study(benchmarks, options) if benchmarks and not named_parts else []
    if not options.only or catalog.SPEED in options.only:
        problems += run_speed(options)
    for name in MEASURES_OF_PART if options.full and not options.only else named_parts:
        problems += run_part(name, benchmarks or known, options)

    print(f"bench: {time.monotonic() - start:.0f} seconds", file=sys.stderr)
    if problems:
        raise StudyError("\n  ".join(["not everything held:", *problems]))


if __name__ == "__main__":
    run_main("bench", main)
