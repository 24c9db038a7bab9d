"""Executed pairs on the real cores that clang knows: CAIF against clang's own fusion features."""
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import caif
import fusesim

import catalog
from grid import Cell, Grid, Number, gain
from part import Bench, Findings
from tools import find_command

PAIR_KINDS = ("sbr_contiguous", "sbr_64b", "idiom")

Row = dict[str, Any]


@dataclass(frozen=True)
class Contest:
    """Two builds of a program with the same -march and -mtune, on one core."""

    core: str
    is_tuned: bool
    program: str
    clang: Row
    ours: Row

    @property
    def setting(self) -> str:
        return f"{self.core}{' with -mtune' * self.is_tuned}"

    @property
    def fault(self) -> str | None:
        for row in (self.clang, self.ours):
            if row["status"] != "ok":
                return f"{row['compiler']}: {row['error']}"
        if any(self.clang[key] != self.ours[key] for key in ("exit_code", "output_sha256")):
            return "CAIF's build behaves differently"
        return None


def _pairs(row: Row) -> int:
    return sum(row[f"pairs.{kind}"] for kind in PAIR_KINDS)


def _operations(row: Row) -> int:
    """What is left after fusion. More pairs are worth nothing if they cost more instructions."""
    return int(row["instructions"]) - _pairs(row)


def known_cores(build: Path) -> list[str]:
    """The shipped rule sets that bear the name of one of clang's processors."""
    listing = subprocess.run([find_command(build, "caif-cc"), "--print-supported-cpus"],
                             capture_output=True, text=True, check=True)
    processors = (listing.stdout + listing.stderr).split()
    return [name for name in caif.shipped_rules() if name in processors]


def _first_alike(core: str) -> str:
    """Cores with the same rules share their untuned builds, and so the sweep's cache."""
    def body(name: str) -> list[str]:
        return [line for line in caif.Rules(name).splitlines() if line.startswith("rule ")]

    return next(name for name in caif.shipped_rules() if body(name) == body(core))


def _compilers(build: Path, core: str, is_tuned: bool) -> list[fusesim.Compiler]:
    def compiler(name: str, *flags: str) -> fusesim.Compiler:
        return catalog.through_caif(build, name, *[f"-mtune={core}"] * is_tuned, *flags)

    # Clang gets a feature for every rule that has one, even if its -mtune leaves that one off.
    features = sorted({rule["llvm_feature"] for rule in caif.Rules(core).describe()} - {""})
    switches = [word for feature in features
                for word in ("-Xclang", "-target-feature", "-Xclang", f"+{feature}")]
    return [compiler("clang", "-fcaif=off", *switches),
            compiler("CAIF", f"-fcaif-rules={_first_alike(core)}")]


def _hold_contests(bench: Bench, core: str, is_tuned: bool) -> list[Contest]:
    model = fusesim.Config(functional=True, rules=_first_alike(core))
    rows = fusesim.sweep(bench.programs, _compilers(bench.build, core, is_tuned), {core: model},
                         cache=bench.cache, executor=bench.dask, jobs=bench.jobs)
    return [Contest(core, is_tuned, clang["program"], clang, ours)
            for clang, ours in zip(rows[::2], rows[1::2])]


def _totals(contests: list[Contest]) -> tuple[int, int]:
    return (sum(_pairs(contest.clang) for contest in contests),
            sum(_pairs(contest.ours) for contest in contests))


def _change(before: int, after: int) -> float | None:
    return 100 * (after / before - 1) if before else None


def _summary_row(setting: str, contests: list[Contest]) -> list[Cell]:
    clang, ours = _totals(contests)
    operations = _change(sum(_operations(contest.clang) for contest in contests),
                         sum(_operations(contest.ours) for contest in contests))
    behind = [f"{contest.program} {gain(_change(*_totals([contest])))}" for contest in contests
              if _pairs(contest.ours) < _pairs(contest.clang)]
    return [setting, Number(clang, "{:,}"), Number(ours, "{:,}"), gain(_change(clang, ours)),
            Number(operations, "{:+.2f}%", is_loss=(operations or 0) > 0), ", ".join(behind)]


def _missed_targets(settings: dict[str, list[Contest]]) -> list[str]:
    """With or without -mtune, CAIF must match clang with the core's tuning and clang without it."""
    totals = {setting: _totals(contests) for setting, contests in settings.items()}
    missed = []
    for setting, (_, ours) in totals.items():
        best = max(clang for other, (clang, _) in totals.items()
                   if settings[other][0].core == settings[setting][0].core)
        if ours < best:
            missed.append(f"{setting}: CAIF executes {ours:,} pairs, and clang at best {best:,}")
    if sum(ours - clang for clang, ours in totals.values()) <= 0:
        missed.append("real cores: CAIF executes no more pairs than clang in total")
    return missed


def judge(contests: list[Contest]) -> Findings:
    """A program that fails counts for neither side, and is reported."""
    settings: dict[str, list[Contest]] = {}
    for contest in contests:
        if not contest.fault:
            settings.setdefault(contest.setting, []).append(contest)

    grid = Grid("Executed pairs on real cores, at -O3 for rv64gc",
                ["core", "clang", "CAIF", "pairs", "operations after fusion", "CAIF behind on"],
                [_summary_row(setting, group) for setting, group in settings.items()])
    faults = [f"{contest.program} on {contest.setting}: {contest.fault}"
              for contest in contests if contest.fault]
    return [grid], faults + _missed_targets(settings)


def run_real_cores(bench: Bench, cores: Sequence[str] = ()) -> Findings:
    """Each core is measured twice: with clang's generic tuning, and with the core's own."""
    return judge([contest for core in cores or known_cores(bench.build)
                  for is_tuned in (False, True)
                  for contest in _hold_contests(bench, core, is_tuned)])
