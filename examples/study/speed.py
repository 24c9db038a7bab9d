"""What the simulator costs: host instructions, MIPS, and growth with the length of a run."""
import dataclasses
import hashlib
import json
import math
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tools import StudyError, find_command, map_in_parallel, run_tool, write_atomically
from usage import measure_usage
from workloads import SOURCES, STOCK, Workload, build_program, bundled_workloads, own_program

FUNCTIONAL, TIMED, HELIOS = "functional", "cons-sbr64", "helios"
FLAGS = {FUNCTIONAL: ("--functional",), TIMED: (), HELIOS: ("--fusion", HELIOS)}

# Host instructions per simulated one; for helios, as a multiple of cons-sbr64.
MOST_FUNCTIONAL_COST = 40
MOST_TIMED_COST = 700
MOST_HELIOS_RATIO = 1.5

# Of the longest run against the shortest: peak memory, and time per instruction.
MOST_MEMORY_GROWTH = 1.1
MOST_TIME_GROWTH = 1.3


@dataclass(frozen=True)
class Timing:
    setting: str
    instructions: int
    seconds: float
    peak_kilobytes: int

    @property
    def mips(self) -> float:
        return self.instructions / self.seconds / 1e6


@dataclass(frozen=True)
class Cost:
    program: str
    host_instructions: dict[str, float]
    mips: dict[str, float]

    @property
    def helios_ratio(self) -> float:
        return self.host_instructions[HELIOS] / self.host_instructions[TIMED]


@dataclass(frozen=True)
class Speed:
    costs: list[Cost]
    growth: dict[str, list[Timing]]


@dataclass(frozen=True)
class _Subject:
    name: str
    fusesim: Path
    program: Path

    def file(self, setting: str, suffix: str) -> Path:
        return self.program.with_name(f"{setting}.{suffix}")

    def command(self, setting: str, *arguments: str) -> list[str | Path]:
        return [self.fusesim, "run", *FLAGS[setting], "--json", self.file(setting, "json"),
                self.program, *arguments]

    def instructions(self, setting: str) -> int:
        return int(json.loads(self.file(setting, "json").read_text())["instructions"])


def _host_instructions(task: tuple[_Subject, str]) -> float:
    """Of the whole process, so loading and decoding count too."""
    subject, setting = task
    log = subject.file(setting, "log")
    run_tool(f"profile {subject.name}", "valgrind", "--tool=callgrind", f"--log-file={log}",
             f"--callgrind-out-file={subject.file(setting, 'out')}", *subject.command(setting))

    collected = re.search(r"Collected : (\d+)", log.read_text())
    if not collected:
        raise StudyError(f"callgrind gave no total for {subject.name}")
    return int(collected[1]) / subject.instructions(setting)


def _time(subject: _Subject, setting: str, *arguments: str) -> Timing:
    usage = measure_usage(f"simulate {subject.name}", *subject.command(setting, *arguments))
    return Timing(setting, subject.instructions(setting), usage.seconds, usage.peak_kilobytes)


def _build_subjects(build: Path, scratch: Path, jobs: int) -> list[_Subject]:
    def build_one(workload: Workload) -> _Subject:
        program = build_program(build, workload, STOCK, scratch / workload.name)
        return _Subject(workload.name, find_command(build, "fusesim"), program)

    bundled = [workload for workload in bundled_workloads(scratch)
               if workload.name in ("xxhash", "matmul", "convolution")]
    return map_in_parallel(build_one, [own_program("words"), own_program("orbits"), *bundled], jobs)


def _measure_costs(subjects: list[_Subject], jobs: int) -> list[Cost]:
    tasks = [(subject, setting) for subject in subjects for setting in FLAGS]
    counted = dict(zip(tasks, map_in_parallel(_host_instructions, tasks, jobs)))
    return [Cost(subject.name, {setting: counted[subject, setting] for setting in FLAGS},
                 {setting: _time(subject, setting).mips for setting in FLAGS})
            for subject in subjects]


def _measure_growth(words: _Subject, lengths: list[int]) -> dict[str, list[Timing]]:
    per_round = _time(words, FUNCTIONAL, "500").instructions
    return {setting: [_time(words, setting, "500", str(math.ceil(1.02 * length / per_round)))
                      for length in lengths] for setting in (FUNCTIONAL, TIMED)}


def _measure_speed(build: Path, scratch: Path, jobs: int, full: bool) -> Speed:
    subjects = _build_subjects(build, scratch, jobs)
    lengths = [10 ** 7, 10 ** 8, 10 ** 9] if full else [10 ** 7, 10 ** 8]
    return Speed(_measure_costs(subjects, jobs), _measure_growth(subjects[0], lengths))


def _read_speed(path: Path) -> Speed | None:
    try:
        saved = json.loads(path.read_text())
        return Speed([Cost(**cost) for cost in saved["costs"]],
                     {setting: [Timing(**run) for run in runs]
                      for setting, runs in saved["growth"].items()})
    except (OSError, ValueError, KeyError, TypeError):
        return None


def load_or_measure_speed(build: Path, cache: Path, jobs: int, full: bool) -> Speed:
    """Keeps a measurement that meets the targets until the simulator or a program changes."""
    parts = [find_command(build, "fusesim"), build / "lib" / "libfusesim.so", Path(__file__),
             *sorted(SOURCES.rglob("*.[ch]"))]
    digest = hashlib.sha256(b"".join(part.read_bytes() for part in parts)).hexdigest()
    path = cache / "speed" / f"{digest}{'-full' * full}.json"

    speed = _read_speed(path)
    if speed is None or find_missed_targets(speed):
        with tempfile.TemporaryDirectory(prefix="caif-speed-") as scratch:
            speed = _measure_speed(build, Path(scratch), jobs, full)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps(dataclasses.asdict(speed)))
    return speed


def find_missed_targets(speed: Speed) -> list[str]:
    checks = []
    for cost in speed.costs:
        counted = cost.host_instructions
        checks += [(f"{cost.program}: functional cost", counted[FUNCTIONAL], MOST_FUNCTIONAL_COST),
                   (f"{cost.program}: timed cost", counted[TIMED], MOST_TIMED_COST),
                   (f"{cost.program}: helios over {TIMED}", cost.helios_ratio, MOST_HELIOS_RATIO)]
    for setting, (shortest, *_, longest) in speed.growth.items():
        checks += [(f"{setting}: growth of memory",
                    longest.peak_kilobytes / shortest.peak_kilobytes, MOST_MEMORY_GROWTH),
                   (f"{setting}: growth of time per instruction", shortest.mips / longest.mips,
                    MOST_TIME_GROWTH)]
    return [f"{name} is {value:.2f}, over {most}" for name, value, most in checks if value > most]


def format_speed(speed: Speed) -> str:
    columns = "".join(f"{setting:>11}" for setting in FLAGS)
    lines = [f"{'':12}{'host instructions per instruction':>33}{'':9}{'MIPS':>33}",
             f"{'program':12}{columns}{'ratio':>9}{columns}"]
    for cost in speed.costs:
        counted = "".join(f"{value:11.1f}" for value in cost.host_instructions.values())
        mips = "".join(f"{value:11.1f}" for value in cost.mips.values())
        lines.append(f"{cost.program:12}{counted}{cost.helios_ratio:9.2f}{mips}")

    lines += ["", f"{'words':12}{'instructions':>15}{'seconds':>9}{'MIPS':>8}{'peak MB':>9}"]
    lines += [f"{run.setting:12}{run.instructions:15,}{run.seconds:9.2f}{run.mips:8.1f}"
              f"{run.peak_kilobytes / 1024:9.1f}" for runs in speed.growth.values() for run in runs]
    return "\n".join(lines)
