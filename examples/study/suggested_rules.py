"""Rules mined from the tuning programs, fed back through the compiler and the simulator."""
import dataclasses
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import caif
import fusesim
from fusesim import Program

import catalog
from emulator import emulate
from grid import Cell, Grid, Number, gain
from guided import build_in
from part import Bench, Findings
from tools import find_command

Row = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """One program: its default build on the default core and on the new one, and its new build."""

    name: str
    is_held_out: bool
    default: Row
    core_alone: Row
    recompiled: Row
    #: The new build, on a core whose pairs are no quicker than their parts.
    slots_only: Row

    @property
    def fault(self) -> str | None:
        for row in (self.default, self.core_alone, self.recompiled, self.slots_only):
            if row["status"] != "ok":
                return str(row["error"])
            if any(row[key] != self.default[key] for key in ("exit_code", "output_sha256")):
                return "it behaves differently under the suggested rules"
        return None


def _build(bench: Bench, program: Program, folder: Path, *flags: str) -> Program:
    folder.mkdir(parents=True)
    build_in(folder, bench, program, lambda _: flags)
    return dataclasses.replace(program, sources=(), executable=folder / "program")


def _profile(bench: Bench, program: Program) -> Row:
    executable = Path(program.executable or "")
    report = executable.with_name("run.json")
    region = [f"--{name.replace('_', '-')}" + ("" if name == "markers" else f"={value}")
              for name, value in program.region.items()]
    emulate(program, executable, emulator=(find_command(bench.build, "fusesim"), "run", *region,
                                           "--functional", "--profile", "--json", report))
    run: Row = json.loads(report.read_text())
    return run


def _time(bench: Bench, program: Program, *rule_sets: str | Path) -> list[Row]:
    cores = {str(rules): fusesim.Config(catalog.CORES[0], rules=rules) for rules in rule_sets}
    return fusesim.sweep([program], cores=cores, cache=bench.cache, executor=bench.dask,
                         jobs=bench.jobs)


def _saved(trials: list[Trial], setting: str) -> float:
    return 100 * (1 - geometric_mean(getattr(trial, setting)["cycles"] / trial.default["cycles"]
                                     for trial in trials))


def _savings(trials: list[Trial]) -> list[Cell]:
    return [gain(_saved(trials, setting)) for setting in ("core_alone", "recompiled", "slots_only")]


def _program_row(trial: Trial) -> list[Cell]:
    idioms = 100 * trial.recompiled["pairs.idiom"] / trial.recompiled["instructions"]
    return [trial.name, "held out" if trial.is_held_out else "mined",
            Number(trial.default["cycles"], "{:,}"), Number(idioms), *_savings([trial])]


def judge(trials: list[Trial]) -> Findings:
    """A program that fails counts for nothing, and is reported."""
    sound = [trial for trial in trials if not trial.fault]
    groups = {"mined": [trial for trial in sound if not trial.is_held_out],
              "held out": [trial for trial in sound if trial.is_held_out]}
    rows = [_program_row(trial) for group in groups.values() for trial in group]
    rows += [["geometric mean", label, "", "", *_savings(group)]
             for label, group in groups.items() if group]
    grid = Grid(f"Cycles that the suggested rules save on {catalog.CORES[0]}",
                ["program", "set", "cycles by default", "idioms per 100 instructions",
                 "core alone", "compiler and core", "with no latency saved"], rows)

    problems = [f"{trial.name}: {trial.fault}" for trial in trials if trial.fault]
    if groups["held out"] and _saved(groups["held out"], "recompiled") <= 0:
        problems.append("suggested rules: the held-out programs save no cycles")
    return [grid], problems


def _ranking(suggested: caif.Suggested) -> Grid:
    figures = ("neighbour_pairs", "scheduled_pairs", "gain")
    return Grid("The suggested rules, per 100 instructions of the mined programs",
                ["rule", "pairs", "more if scheduled", "estimated gain", "definition"],
                [[rule["name"], *(Number(100 * rule[name], "{:.2f}") for name in figures),
                  rule["definition"]] for rule in suggested.ranking])


def run_suggested_rules(bench: Bench) -> Findings:
    held_out = {entry.name for entry in bench.entries if entry.is_check}
    if all(program.name in held_out for program in bench.programs):
        return [], ["suggested rules: there is no tuning program to mine"]

    with tempfile.TemporaryDirectory(prefix="suggested-") as scratch:
        defaults = [_build(bench, program, Path(scratch, f"default-{number}"))
                    for number, program in enumerate(bench.programs)]
        suggested = caif.suggest_rules(_profile(bench, program) for program in defaults
                                       if program.name not in held_out)
        rules, slow_rules = Path(scratch, "suggested.rules"), Path(scratch, "slow.rules")
        rules.write_text(suggested.text)
        slow_rules.write_text(suggested.text.replace(", latency 1\n", "\n"))

        trials = []
        for number, (program, default) in enumerate(zip(bench.programs, defaults)):
            recompiled = _build(bench, program, Path(scratch, f"new-{number}"),
                                f"-fcaif-rules={rules}")
            trials.append(Trial(program.name, program.name in held_out,
                                *_time(bench, default, "cons-sbr64", rules),
                                *_time(bench, recompiled, rules, slow_rules)))

    grids, problems = judge(trials)
    return [*grids, _ranking(suggested)], problems
