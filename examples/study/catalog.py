"""What the study measures: its benchmarks, compilers, cores and modes."""
import difflib
import fnmatch
import re
from pathlib import Path

from fusesim import Compiler, Program

from benchmark import Benchmark, Group
from network_layers import network_layers
from own_programs import load_own_programs
from programs import general_programs
from results import GCC, STOCK, UNROLLED
from tools import StudyError, find_command, run_tool
from workloads import SOURCES, STOCK as CLANG, UNROLLED as CLANG_UNROLLED

CORES = ("gracemont", "golden-cove")
MODES = ("none", "cons-sbr", "cons-sbr64", "cons", "helios")

#: What --only can name besides benchmarks.
SPEED = "speed"
ABLATION = "ablation"
SPECULATION = "speculation"
HINTS = "hints"
LOAD_MOTION = "load-motion"
COMPILE_COST = "compile-cost"
ALIAS_CHECK = "alias-check"
SCHEDULER = "scheduler"
REAL_CORES = "real-cores"
EXACT = "exact"
ISE = "ise"
SUGGESTED_RULES = "suggested-rules"
PARTS = (SPEED, ABLATION, SPECULATION, HINTS, LOAD_MOTION, COMPILE_COST, ALIAS_CHECK, SCHEDULER,
         REAL_CORES, EXACT, ISE, SUGGESTED_RULES)
PARTS_WITH_LAYERS = (ABLATION, EXACT, ISE)


def _c_layer(source: Path) -> Benchmark:
    """The demo's layer without its `restrict`, as most people would write it."""
    name = f"c.{source.stem}"
    program = Program(name, (source, SOURCES / "harness.c"), ("-I", str(SOURCES), "-Drestrict="))
    summary = re.split(r"(?<=\.)\s", " ".join(source.read_text().strip("/* \n").split()))[0]
    return Benchmark(name, Group.C_LAYER, summary, lambda folder, large: program)


def all_benchmarks(program_files: list[Path]) -> list[Benchmark]:
    benchmarks = [*network_layers(), *general_programs(),
                  *(own for path in program_files for own in load_own_programs(path)),
                  *map(_c_layer, sorted(SOURCES.glob("layers/*.c")))]
    names = [benchmark.name for benchmark in benchmarks]
    for name in names:
        if names.count(name) > 1:
            raise StudyError(f"two benchmarks are called '{name}'")
    return benchmarks


def _labels(benchmark: Benchmark) -> list[str]:
    """Everything that selects it: its name, its network, its group and its set."""
    group = {Group.NETWORK_LAYER: "networks", Group.PROGRAM: "programs", Group.C_LAYER: "c"}
    return [benchmark.name, benchmark.name.partition(".")[0], group[benchmark.group],
            "check" if benchmark.is_check else "tuning"]


def select(benchmarks: list[Benchmark], patterns: list[str]) -> list[Benchmark]:
    def matches(benchmark: Benchmark, pattern: str) -> bool:
        return any(fnmatch.fnmatchcase(label.lower(), pattern.lower())
                   for label in _labels(benchmark))

    for pattern in patterns:
        if pattern not in PARTS and not any(matches(each, pattern) for each in benchmarks):
            known = {*PARTS, *(label for benchmark in benchmarks for label in _labels(benchmark))}
            close = difflib.get_close_matches(pattern.lower(), sorted(known), 1)
            hint = f"did you mean '{close[0]}'?" if close else "see --list"
            raise StudyError(f"no benchmark matches '{pattern}'; {hint}")
    return [benchmark for benchmark in benchmarks
            if not patterns or any(matches(benchmark, pattern) for pattern in patterns)]


def _caif_levels(build: Path) -> list[str]:
    options = run_tool("list libcaif's options", find_command(build, "caif"), "options")
    levels = re.search(r"^level=(\S+)", options, re.MULTILINE)
    if not levels:
        raise StudyError("libcaif has no option 'level'")
    return [level for level in levels[1].split("|") if level != "off"]


def gcc() -> Compiler:
    flags = ("-O3", "-static", "-march=rv64gc")
    return Compiler(GCC, c=("riscv64-linux-gnu-gcc", *flags), cxx=("riscv64-linux-gnu-g++", *flags),
                    takes_ir=False)


def through_caif(build: Path, name: str, *flags: str) -> Compiler:
    return Compiler(name, c=(str(find_command(build, "caif-cc")), "-O3", *flags),
                    cxx=(str(find_command(build, "caif-c++")), "-O3", *flags))


def all_compilers(build: Path) -> list[Compiler]:
    return [through_caif(build, STOCK, *CLANG.flags),
            through_caif(build, UNROLLED, *CLANG_UNROLLED.flags), gcc(),
            *(through_caif(build, f"caif-{level}", f"-fcaif={level}")
              for level in _caif_levels(build))]
