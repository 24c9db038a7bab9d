#!/usr/bin/env python3
"""Checks that random Csmith programs behave the same under qemu with and without CAIF."""
import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tools import (CORES, StudyError, find_command, make_parser, map_in_parallel, positive,
                   run_main, run_tool)

CSMITH_HEADERS = "/usr/include/csmith"
LEVELS = ("-O3", "-O2", "-O1")
PAIR_RICH_OPTIONS = ("--no-volatiles", "--no-consts", "--no-bitfields", "--no-packed-struct")
GCC = ("riscv64-linux-gnu-gcc", "-static")

# Each program takes the next. There are five, so that each meets every level and kind of program.
CORES_WITH_RULES = ("veyron-v1", "spacemit-x60", "xiangshan-nanhu", "spacemit-x100", "arcv-rhx100")

# Some programs loop for ever. CAIF's build gets far longer, so that load cannot make it fail.
STOCK_TIMEOUT_SECONDS = 2
CAIF_TIMEOUT_SECONDS = 120

Behaviour = tuple[int, bytes]


@dataclass
class Verdict:
    seed: int
    skipped: bool = False
    failures: list[str] = field(default_factory=list)
    changes: dict[str, Counter[str]] = field(default_factory=dict)  # By variant, then by kind.


def is_pair_rich(seed: int) -> bool:
    """An ordinary program keeps about one pair, so every other one is made to keep more."""
    return seed % 2 == 1


def generate(seed: int, directory: Path) -> Path:
    options = PAIR_RICH_OPTIONS if is_pair_rich(seed) else ()
    text = run_tool(f"generate program {seed}", "csmith", "--seed", str(seed), *options,
                    directory=directory)
    if is_pair_rich(seed):
        # Clang splits static aggregates, and folds most accesses to them away.
        text = re.sub(r"^static ", "", text, flags=re.MULTILINE)

    source = directory / f"{seed}.c"
    source.write_text(text)
    return source


def execute(program: Path, timeout_seconds: int) -> Behaviour | None:
    try:
        result = subprocess.run(["qemu-riscv64", program], stdin=subprocess.DEVNULL,
                                capture_output=True, cwd=program.parent, timeout=timeout_seconds)
    except subprocess.TimeoutExpired:
        return None
    return result.returncode, result.stdout


def run_quietly(purpose: str, *command: str | Path) -> None:
    """Compilers run with -w, so a warning is the checker's: the scheduler made a mistake."""
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True,
                            errors="replace")
    if result.returncode != 0 or result.stderr:
        raise StudyError(f"cannot {purpose}:\n{result.stderr.rstrip()}")


@dataclass(frozen=True)
class Trial:
    """The builds of one program. Each leaves `program`, and counts what CAIF changed."""

    build: Path
    seed: int
    source: Path

    @property
    def program(self) -> Path:
        return self.source.with_suffix("")

    @property
    def assembly(self) -> Path:
        """What stock GCC wrote."""
        return self.source.with_suffix(".s")

    @property
    def flags(self) -> list[str]:
        return [LEVELS[self.seed % len(LEVELS)], *["-fno-inline"] * is_pair_rich(self.seed)]

    @property
    def core(self) -> str:
        return CORES_WITH_RULES[self.seed % len(CORES_WITH_RULES)]

    def compile(self, *command: str | Path, output: Path) -> None:
        run_quietly(f"compile program {self.seed}", *command, *self.flags, "-w", "-I",
                    CSMITH_HEADERS, self.source, "-o", output)

    def with_stock_clang(self) -> None:
        self.compile(find_command(self.build, "caif-cc"), "-fcaif=off", output=self.program)

    def with_stock_gcc(self) -> None:
        self.compile(*GCC, "-S", output=self.assembly)
        run_quietly(f"link program {self.seed}", *GCC, self.assembly, "-o", self.program)

    def with_caif(self, *flags: str) -> Counter[str]:
        remarks = self.source.with_suffix(".yaml")
        self.compile(find_command(self.build, "caif-cc"), *flags, f"-fcaif-remarks={remarks}",
                     output=self.program)
        return Counter(re.findall(r"^--- !Passed\nPass:.*\nName: +(\w+)", remarks.read_text(),
                                  re.MULTILINE))

    def with_gcc(self, rules: str) -> Counter[str]:
        plain, scheduled = self.assembly, self.source.with_suffix(".new.s")

        # No other thread or device watches these programs, so their volatile means nothing.
        run_quietly(f"schedule program {self.seed}", find_command(self.build, "caif"), "sched",
                    "--rules", rules, "--no-volatile", plain, "-o", scheduled)
        run_quietly(f"link program {self.seed}", *GCC, scheduled, "-o", self.program)
        lines = zip(plain.read_text().splitlines(), scheduled.read_text().splitlines())
        return +Counter(lines=sum(before != after for before, after in lines))


VARIANTS: dict[str, Callable[[Trial], Counter[str]]] = {
    "default": lambda trial: trial.with_caif(),
    "pack=always": lambda trial: trial.with_caif("-fcaif-set=pack=always"),
    "a real core": lambda trial: trial.with_caif(f"-fcaif-rules={trial.core}"),
    "GCC": lambda trial: trial.with_gcc("cons-sbr64"),
    "GCC, a real core": lambda trial: trial.with_gcc(trial.core),
}


def compare(trial: Trial) -> Verdict:
    trial.with_stock_clang()
    expected = execute(trial.program, STOCK_TIMEOUT_SECONDS)
    if expected is None:
        return Verdict(trial.seed, skipped=True)

    # Clang deletes some endless loops that GCC keeps.
    trial.with_stock_gcc()
    if execute(trial.program, STOCK_TIMEOUT_SECONDS) is None:
        return Verdict(trial.seed, skipped=True)

    verdict = Verdict(trial.seed)
    for variant, build in VARIANTS.items():
        label = " ".join([*trial.flags, variant.replace("a real core", trial.core)])
        try:
            verdict.changes[variant] = build(trial)
        except StudyError as error:
            verdict.failures.append(f"{label}: {error}")
            continue
        if (actual := execute(trial.program, CAIF_TIMEOUT_SECONDS)) != expected:
            verdict.failures.append(f"{label}: {actual or 'hangs'}, not {expected}")
    return verdict


def check_seed(build: Path, seed: int, keep: Path) -> Verdict:
    with tempfile.TemporaryDirectory(prefix="caif-csmith-") as directory:
        source = generate(seed, Path(directory))
        verdict = compare(Trial(build, seed, source))
        for failure in verdict.failures:
            keep.mkdir(parents=True, exist_ok=True)
            print(f"{shutil.copy(source, keep)}: {failure}", file=sys.stderr)
    return verdict


def run_campaign(options: argparse.Namespace) -> list[Verdict]:
    """Replaces each skipped program with the next seed's."""
    keep = options.keep or options.build / "csmith-failures"
    verdicts: list[Verdict] = []
    while missing := options.count - sum(not verdict.skipped for verdict in verdicts):
        first = options.first_seed + len(verdicts)
        verdicts += map_in_parallel(lambda seed: check_seed(options.build, seed, keep),
                                    range(first, first + missing), options.jobs)
    return verdicts


def print_summary(verdicts: list[Verdict]) -> None:
    compared = [verdict for verdict in verdicts if not verdict.skipped]
    print(f"seeds {verdicts[0].seed} to {verdicts[-1].seed}: {len(compared)} programs compared, "
          f"{len(verdicts) - len(compared)} skipped because a stock build timed out")

    for variant in VARIANTS:
        changes = [verdict.changes.get(variant, Counter()) for verdict in compared]
        totals = sorted(sum(changes, Counter[str]()).items())
        print(f"{variant}: changed {sum(map(bool, changes))} programs",
              *(f"{count} {name}" for name, count in totals), sep=", ")


def main() -> None:
    parser = make_parser("csmith.py", __doc__, "examples/study/csmith.py --count 300")
    parser.add_argument("--first-seed", type=positive, default=1, metavar="N", help="(default: 1)")
    parser.add_argument("--count", type=positive, default=20, metavar="N",
                        help="how many programs to compare (default: 20)")
    parser.add_argument("--jobs", type=positive, default=CORES, metavar="N",
                        help="programs at a time (default: one per core)")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="where failing programs go (default: build/csmith-failures)")

    verdicts = run_campaign(parser.parse_args())
    print_summary(verdicts)
    if failed := sum(bool(verdict.failures) for verdict in verdicts):
        raise StudyError(f"{failed} of the programs went wrong with CAIF")
    print("All behaved the same with and without CAIF.")


if __name__ == "__main__":
    run_main("csmith.py", main)
