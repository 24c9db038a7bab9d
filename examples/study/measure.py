"""Builds each workload with each compiler, and simulates each build in each fusion mode."""
import itertools
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tools import StudyError, find_command, map_in_parallel
from workloads import COMPILERS, STOCK, Compiler, Workload, build_program

MODES = ("none", "cons-sbr", "cons-sbr64")


@dataclass(frozen=True)
class Case:
    workload: Workload
    compiler: Compiler
    mode: str

    def __str__(self) -> str:
        return f"{self.workload.name} ({self.compiler.name}, fusion {self.mode})"

    @property
    def baseline(self) -> "Case":
        return Case(self.workload, STOCK, "none")


@dataclass(frozen=True)
class Run:
    cycles: int
    paired_share: float
    exit_code: int
    output: tuple[bytes, bytes]


Results = dict[Case, Run]


def _simulate(fusesim: Path, program: Path, case: Case, stdin: Path) -> Run:
    report = program.with_name(f"{case.mode}.json")
    with stdin.open("rb") as stream:
        result = subprocess.run([fusesim, "run", "--fusion", case.mode, "--json", report, program,
                                 *case.workload.arguments], stdin=stream, capture_output=True)

    # A guest may choose any exit code, so only fusesim's own message tells of a fault.
    _, prefix, complaint = result.stderr.decode(errors="replace").rpartition("fusesim: error: ")
    if not report.exists() or (result.returncode != 0 and prefix):
        reason = complaint.strip() or f"fusesim ended with code {result.returncode}"
        raise StudyError(f"cannot run {case}: {reason}")

    counts = json.loads(report.read_text())
    pairs = counts["pairs"]["sbr_contiguous"] + counts["pairs"]["sbr_64b"]
    return Run(counts["cycles"], 2 * pairs / max(counts["mem_ops"], 1), result.returncode,
               (result.stdout, result.stderr))


def measure(build: Path, workloads: list[Workload], stdin: Path, scratch: Path,
            jobs: int) -> Results:
    fusesim = find_command(build, "fusesim")

    def build_and_simulate(task: tuple[Workload, Compiler]) -> Results:
        workload, compiler = task
        # A path's length moves the guest's stack, and with it the timing: keep it the same.
        directory = scratch / workload.name / str(COMPILERS.index(compiler))
        program = build_program(build, workload, compiler, directory)
        cases = [Case(workload, compiler, mode) for mode in MODES]
        return {case: _simulate(fusesim, program, case, stdin) for case in cases}

    # The workloads that are slowest to compile are listed last, and should not start last.
    tasks = itertools.product(reversed(workloads), COMPILERS)
    parts = map_in_parallel(build_and_simulate, tasks, jobs)
    return {case: run for part in parts for case, run in part.items()}


def find_differences(results: Results) -> list[str]:
    """Describes each run that did not behave as stock clang's build did without fusion."""
    differences = []
    for case, run in results.items():
        expected = results[case.baseline]
        if run.exit_code != expected.exit_code:
            differences.append(f"{case} exited with {run.exit_code}, not {expected.exit_code}")
        elif run.output != expected.output:
            differences.append(f"{case} printed something else")
    return differences
