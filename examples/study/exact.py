"""What the exact solver adds to the heuristics on hot code, and how far they are from its bound."""
import dataclasses
import json
import random
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import fusesim
from fusesim import Compiler, Program
from fusesim.sweeping.build import code_bytes

import catalog
import results
from grid import Cell, Grid, Number, gain, percent
from guided import build_in, with_profile
from metrics import MOST_SLOWDOWN, Build, groups, mean_ratio, ratio, saved
from part import Bench, Findings
from results import STOCK, Results, Run
from summary import MAIN_MODE
from tools import StudyError, find_command, run_tool

#: The hot blocks are the busiest, which execute this share of the solved functions' instructions.
HOT_SHARE = 0.99
SMALL_BLOCK_INSTRUCTIONS = 30
#: Most blocks are shorter than this and easy, so the rest are also shown on their own.
HARDER_BLOCK_INSTRUCTIONS = 10
BLOCK_SECONDS = 10
LEAST_PROVED_PERCENT = 90
LONG_INSTRUCTIONS = 1000

HEURISTIC, EXACT = "heuristic", "exact"
OUTCOMES = ("optimal", "improved", "unchanged", "skipped")

#: An element of "functions" in the solver's JSON, or of a function's "blocks".
Record = dict[str, Any]


def _simulate(bench: Bench, programs: list[Program], compilers: list[Compiler]) -> list[Run]:
    return fusesim.sweep(programs, compilers, catalog.CORES[:1], [MAIN_MODE], cache=bench.cache,
                         executor=bench.dask, jobs=bench.jobs)


def _solve(bench: Bench, program: Program) -> tuple[list[Run], list[Record]]:
    """Builds anew each time, since the solver's times are among the results."""
    def flags_for(target: Path) -> list[str]:
        return ["-fcaif-exact=hot", f"-fcaif-exact-json={target}.json"]

    with tempfile.TemporaryDirectory(prefix="exact-") as scratch:
        objects = build_in(Path(scratch), bench, program, flags_for)
        reports = [Path(f"{target}.json") for target in objects]
        functions = [function for report in reports if report.exists()
                     for function in json.loads(report.read_text())["functions"]]
        size = sum(code_bytes(target.read_bytes()) for target in objects)
        built = dataclasses.replace(program, sources=(), executable=Path(scratch, "program"))
        runs = _simulate(bench, [built], [])
    return [run | {"compiler": EXACT, "code_bytes": size} for run in runs], functions


def _total(functions: Iterable[Record], key: str) -> float:
    return float(sum(function[key] for function in functions if function["status"] != "skipped"))


def hot_blocks(functions: list[Record]) -> list[Record]:
    """Of one workload, whose weights are counts of one run."""
    def executed(block: Record) -> int:
        return int(block["weight"] * block["instructions"])

    blocks = [block for function in functions for block in function["blocks"]]
    rest = HOT_SHARE * sum(map(executed, blocks))
    hot = []
    for block in sorted(blocks, key=executed, reverse=True):
        if rest > 0:
            hot.append(block)
            rest -= executed(block)
    return hot


def _proofs(solved: Iterable[list[Record]], least_instructions: int = 0) -> list[bool]:
    """For each small hot block, whether it was proved optimal in time."""
    return [block["local_bound"] >= block["cost_after"] and block["seconds"] <= BLOCK_SECONDS
            for functions in solved for block in hot_blocks(functions)
            if least_instructions <= block["instructions"] <= SMALL_BLOCK_INSTRUCTIONS]


def _percent_true(answers: list[bool]) -> float | None:
    return ratio(100 * sum(answers), len(answers))


def _change(time_ratio: float | None) -> Number:
    return gain(saved(time_ratio), decimals=2)


def _gain_cells(exact: Build, solved: Mapping[str, list[Record]], names: list[str]) -> list[Cell]:
    def cost_ratio(numerator: str, denominator: str) -> float | None:
        return mean_ratio(lambda name: ratio(_total(solved[name], numerator),
                                             _total(solved[name], denominator)), names)

    def above_bound(cost: str) -> Number:
        value = cost_ratio(cost, "lower_bound")
        return percent(None if value is None else 100 * (value - 1))

    heuristic = exact.but(HEURISTIC)
    return [_change(cost_ratio("cost_after", "cost_heuristic")),
            _change(mean_ratio(exact.over(heuristic, "cycles"), names)),
            Number(mean_ratio(exact.over(heuristic, "code_bytes"), names), "{:.3f}"),
            Number(sum(each["seconds"] for name in names for each in solved[name])),
            above_bound("cost_heuristic"), above_bound("cost_after")]


def _proof_cells(solved: Mapping[str, list[Record]], names: list[str]) -> list[Cell]:
    outcomes = [function["status"] for name in names for function in solved[name]]
    proofs = _proofs(solved[name] for name in names)
    harder = _proofs((solved[name] for name in names), HARDER_BLOCK_INSTRUCTIONS)
    return [*(Number(outcomes.count(outcome), "{:.0f}") for outcome in OUTCOMES),
            Number(len(proofs), "{:.0f}"), percent(_percent_true(proofs)),
            Number(len(harder), "{:.0f}"), percent(_percent_true(harder))]


def _missed_targets(exact: Build, solved: Mapping[str, list[Record]],
                    names: list[str]) -> list[str]:
    slowdown = exact.over(exact.but(HEURISTIC), "cycles")
    missed = [f"the exact solver makes {name} over 1% slower" for name in names
              if (slowdown(name) or 0) > MOST_SLOWDOWN]
    proved = _percent_true(_proofs(solved[name] for name in names))
    if proved is not None and proved < LEAST_PROVED_PERCENT:
        missed.append(f"{proved:.1f}% of the small hot blocks are proved optimal, under "
                      f"{LEAST_PROVED_PERCENT}%")
    return missed


def judge(study: Results, solved: Mapping[str, list[Record]]) -> Findings:
    names = study.whole(study.entries)
    if not names:
        return [], study.problems()

    exact = Build(study, catalog.CORES[0], EXACT, MAIN_MODE)
    members = {**{name: [name] for name in names}, **groups(study, split=True), "all": names}
    gains = Grid(f"The exact solver against the heuristics, both with a profile, on "
                 f"{catalog.CORES[0]} under {MAIN_MODE}",
                 ["", "model cost saved", "time saved", "code size", "seconds solving",
                  "heuristic above bound", "exact above bound"],
                 [[label, *_gain_cells(exact, solved, each)] for label, each in members.items()])
    proofs = Grid("What it proved of the hot functions, and of each hot block within its boundary",
                  ["", *OUTCOMES, f"blocks of up to {SMALL_BLOCK_INSTRUCTIONS}",
                   f"optimal within {BLOCK_SECONDS} s", f"of {HARDER_BLOCK_INSTRUCTIONS} or more",
                   "optimal"],
                  [[label, *_proof_cells(solved, each)] for label, each in members.items()])
    return [gains, proofs], study.problems() + _missed_targets(exact, solved, names)


def run_exact(bench: Bench) -> Findings:
    guided = [with_profile(bench, program) for program in bench.programs]
    stock = catalog.through_caif(bench.build, STOCK, "-fcaif=off")
    heuristic = catalog.through_caif(bench.build, HEURISTIC, "-fcaif=full")
    runs = _simulate(bench, bench.programs, [stock]) + _simulate(bench, guided, [heuristic])

    solved: dict[str, list[Record]] = {}
    for program in guided:
        exact_runs, solved[program.name] = _solve(bench, program)
        runs += exact_runs
    return judge(Results(list(bench.entries), results.check_outputs(runs)), solved)


def long_function(statements: int, is_branchy: bool) -> str:
    """C with more live values than registers, so that it spills."""
    choose = random.Random(0).choice
    values = [f"v{number}" for number in range(32)]

    def statement(number: int) -> str:
        first, second, third = (choose(values) for _ in range(3))
        place = choose(range(24))
        text = choose([f"{first} += {second} ^ in[i + {place}];", f"{first} -= {second} * {third};",
                       f"out[i + {place}] = {first} + {second};"])
        return f"if ({third} & 1) out[i] = {first};" if is_branchy and number % 6 == 0 else text

    loads = ", ".join(f"{value} = in[{number}]" for number, value in enumerate(values))
    return (f"unsigned long f(unsigned long *restrict out, const unsigned long *in, long n) {{\n"
            f"unsigned long {loads};\nfor (long i = 0; i < n; i += 24) {{\n"
            + "\n".join(map(statement, range(statements)))
            + f"\n}}\nreturn {' ^ '.join(values)};\n}}\n")


def _solve_long_function(bench: Bench, is_branchy: bool) -> Record:
    """The shortest of those functions that has enough instructions."""
    with tempfile.TemporaryDirectory(prefix="exact-") as scratch:
        source, text, report = (Path(scratch, name) for name in ("f.c", "f.s", "f.json"))

        def solve(*options: str) -> Record:
            run_tool("solve a long function", find_command(bench.build, "caif"), "exact", *options,
                     "--no-volatile", "--stats", "--json", report, text, "-o", "/dev/null")
            function: Record = json.loads(report.read_text())["functions"][0]
            return function

        for statements in range(LONG_INSTRUCTIONS // 8, LONG_INSTRUCTIONS, 20):
            source.write_text(long_function(statements, is_branchy))
            run_tool("compile a long function", find_command(bench.build, "caif-cc"), "-fcaif=off",
                     "-O2", "-S", source, "-o", text)
            if solve("--budget=0")["instructions"] >= LONG_INSTRUCTIONS:
                return solve()
    raise StudyError(f"no generated function has {LONG_INSTRUCTIONS} instructions")


def run_long_functions(bench: Bench) -> Findings:
    functions = {"one long block": _solve_long_function(bench, is_branchy=False),
                 "many blocks": _solve_long_function(bench, is_branchy=True)}
    counts = ("instructions", "cost_before", "cost_heuristic", "cost_after", "lower_bound")
    grid = Grid("A long function under the default budget",
                ["", "status", *(count.replace("_", " ") for count in counts), "seconds"],
                [[name, function["status"], *(Number(function[key], "{:,.0f}") for key in counts),
                  Number(function["seconds"])] for name, function in functions.items()])
    return [grid], [f"the function of {name} was skipped: {function['reason']}"
                    for name, function in functions.items() if function["status"] == "skipped"]
