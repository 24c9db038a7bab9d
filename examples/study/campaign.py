"""Checks that random programs behave the same under qemu with and without CAIF."""
import argparse
import hashlib
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tools import (StudyError, add_campaign_options, find_command, map_in_parallel, run_tool,
                   write_atomically)
from trial import SUCCEEDS, VARIANTS, Trial

# Some programs loop for ever. CAIF's build gets far longer than the stock one.
STOCK_CPU_SECONDS = 1
CAIF_CPU_SECONDS = 20

#: Writes a seed's program into a folder.
Generator = Callable[[int, Path], Trial]


@dataclass
class Verdict:
    seed: int
    skipped: bool = False
    failures: list[str] = field(default_factory=list)
    changes: dict[str, Counter[str]] = field(default_factory=dict)  # By variant, then by kind.


def add_options(parser: argparse.ArgumentParser) -> None:
    add_campaign_options(parser, "programs", default_count=20)
    parser.add_argument("--variant", action="append", choices=VARIANTS, metavar="NAME",
                        help=f"build only this way: {', '.join(VARIANTS)}; may be repeated")
    parser.add_argument("--cache", type=Path, metavar="DIR",
                        help="keep the programs and their stock behaviour for the next campaign")


def remember(cache: Path | None, key: object, compute: Callable[[], str]) -> str:
    """The key's repr must cover all that the text depends on."""
    if cache is None:
        return compute()

    path = cache / hashlib.sha256(repr(key).encode()).hexdigest()
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        write_atomically(path, compute())
    return path.read_text()


class Campaign:
    def __init__(self, options: argparse.Namespace, generate: Generator) -> None:
        self._options = options
        self._generate = generate
        self._variants = {name: VARIANTS[name] for name in options.variant or VARIANTS}
        self._clang = run_tool("run clang", find_command(options.build, "caif-cc"), "-fcaif=off",
                               "-dumpversion")

    def _expected(self, trial: Trial) -> str:
        def run_stock() -> str:
            trial.with_stock_clang()
            return trial.behaviour(STOCK_CPU_SECONDS)

        key = (self._clang, trial.flags, [path.read_bytes()
                                          for path in (trial.source, *trial.objects)])
        return remember(self._options.cache, key, run_stock)

    def _expected_behind_gcc(self, trial: Trial, with_clang: str) -> str:
        """GCC contracts other expressions than clang, and keeps some endless loops."""
        if not any(variant.is_behind_gcc for variant in self._variants.values()):
            return with_clang
        trial.with_stock_gcc()
        return trial.behaviour(STOCK_CPU_SECONDS)

    def _compare(self, trial: Trial) -> Verdict:
        # Where clang deletes an endless loop, the program runs off its function's end instead.
        with_clang = self._expected(trial)
        if not with_clang.startswith(SUCCEEDS):
            return Verdict(trial.seed, skipped=True)

        with_gcc = self._expected_behind_gcc(trial, with_clang)
        if not with_gcc.startswith(SUCCEEDS):
            return Verdict(trial.seed, skipped=True)

        verdict = Verdict(trial.seed)
        for name, variant in self._variants.items():
            label = f"{name} ({' '.join([*trial.flags, *variant.words(trial.seed)])})"
            try:
                verdict.changes[name] = variant.build(trial)
            except StudyError as error:
                verdict.failures.append(f"{label}: {error}")
                continue
            expected = with_gcc if variant.is_behind_gcc else with_clang
            if (actual := trial.behaviour(CAIF_CPU_SECONDS)) != expected:
                verdict.failures.append(f"{label}: {actual}, not {expected}")
        return verdict

    def _check_seed(self, seed: int) -> Verdict:
        keep = self._options.keep
        with tempfile.TemporaryDirectory(prefix="caif-campaign-") as directory:
            trial = self._generate(seed, Path(directory))
            verdict = self._compare(trial)
            for failure in verdict.failures:
                keep.mkdir(parents=True, exist_ok=True)
                print(f"{shutil.copy(trial.source, keep)}: {failure}", file=sys.stderr)
        return verdict

    def _check_all(self) -> list[Verdict]:
        """Replaces each skipped program with the next seed's."""
        options = self._options
        verdicts: list[Verdict] = []
        while missing := options.count - sum(not verdict.skipped for verdict in verdicts):
            first = options.first_seed + len(verdicts)
            verdicts += map_in_parallel(self._check_seed, range(first, first + missing),
                                        options.jobs)
        return verdicts

    def _print_summary(self, verdicts: list[Verdict]) -> None:
        compared = [verdict for verdict in verdicts if not verdict.skipped]
        print(f"seeds {verdicts[0].seed} to {verdicts[-1].seed}: {len(compared)} programs "
              f"compared, {len(verdicts) - len(compared)} skipped because a stock build hangs or "
              "fails")

        for name in self._variants:
            changes = [verdict.changes.get(name, Counter()) for verdict in compared]
            totals = sorted(sum(changes, Counter[str]()).items())
            print(f"{name}: changed {sum(map(bool, changes))} programs",
                  *(f"{count} {kind}" for kind, count in totals), sep=", ")

    def _check_coverage(self, verdicts: list[Verdict]) -> None:
        for name, variant in self._variants.items():
            kind = variant.needed_change
            if kind and not any(kind in verdict.changes.get(name, ()) for verdict in verdicts):
                raise StudyError(f"{name} tested nothing: no program had a remark '{kind}'")

    def run(self) -> None:
        verdicts = self._check_all()
        self._print_summary(verdicts)
        if failed := sum(bool(verdict.failures) for verdict in verdicts):
            raise StudyError(f"{failed} of the programs went wrong")
        self._check_coverage(verdicts)
        print("All behaved the same with and without CAIF.")
