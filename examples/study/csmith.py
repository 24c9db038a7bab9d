#!/usr/bin/env python3
"""Checks that random Csmith programs behave the same under qemu with and without CAIF."""
import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from tools import (CORES, StudyError, find_command, make_parser, map_in_parallel, positive,
                   run_main, run_tool)

CSMITH_HEADERS = "/usr/include/csmith"
LEVELS = ("-O3", "-O2", "-O1")
PAIR_RICH_OPTIONS = ("--no-volatiles", "--no-consts", "--no-bitfields", "--no-packed-struct")
VARIANTS = {"default": (), "pack=always": ("-fcaif-set=pack=always",)}

# Some programs loop for ever. CAIF's build gets far longer, so that load cannot make it fail.
STOCK_TIMEOUT_SECONDS = 2
CAIF_TIMEOUT_SECONDS = 120

Behaviour = tuple[int, bytes]


@dataclass
class Verdict:
    seed: int
    skipped: bool = False
    failures: list[str] = field(default_factory=list)
    changes: dict[str, Counter[str]] = field(default_factory=dict)  # By variant, then by remark.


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


def compare(compiler: Path, seed: int, source: Path) -> Verdict:
    program, remarks = source.with_suffix(""), source.with_suffix(".yaml")
    common = [LEVELS[seed % len(LEVELS)], *(["-fno-inline"] if is_pair_rich(seed) else [])]

    def build(*flags: str) -> Path:
        run_tool(f"compile program {seed}", compiler, *common, "-w", "-I", CSMITH_HEADERS, *flags,
                 source, "-o", program)
        return program

    expected = execute(build("-fcaif=off"), STOCK_TIMEOUT_SECONDS)
    if expected is None:
        return Verdict(seed, skipped=True)

    verdict = Verdict(seed)
    for variant, flags in VARIANTS.items():
        label = " ".join([*common, variant])
        try:
            actual = execute(build(*flags, f"-fcaif-remarks={remarks}"), CAIF_TIMEOUT_SECONDS)
        except StudyError as error:
            verdict.failures.append(f"{label}: {error}")
            continue
        if actual != expected:
            verdict.failures.append(f"{label}: {actual or 'hangs'}, not {expected}")
        verdict.changes[variant] = Counter(
            re.findall(r"^--- !Passed\nPass:.*\nName: +(\w+)", remarks.read_text(), re.MULTILINE))
    return verdict


def check_seed(compiler: Path, seed: int, keep: Path) -> Verdict:
    with tempfile.TemporaryDirectory(prefix="caif-csmith-") as directory:
        source = generate(seed, Path(directory))
        verdict = compare(compiler, seed, source)
        for failure in verdict.failures:
            keep.mkdir(parents=True, exist_ok=True)
            print(f"{shutil.copy(source, keep)}: {failure}", file=sys.stderr)
    return verdict


def run_campaign(options: argparse.Namespace) -> list[Verdict]:
    """Replaces each skipped program with the next seed's."""
    compiler = find_command(options.build, "caif-cc")
    keep = options.keep or options.build / "csmith-failures"
    verdicts: list[Verdict] = []
    while missing := options.count - sum(not verdict.skipped for verdict in verdicts):
        first = options.first_seed + len(verdicts)
        verdicts += map_in_parallel(lambda seed: check_seed(compiler, seed, keep),
                                    range(first, first + missing), options.jobs)
    return verdicts


def print_summary(verdicts: list[Verdict]) -> None:
    compared = [verdict for verdict in verdicts if not verdict.skipped]
    print(f"seeds {verdicts[0].seed} to {verdicts[-1].seed}: {len(compared)} programs compared, "
          f"{len(verdicts) - len(compared)} skipped because the stock build timed out")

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
