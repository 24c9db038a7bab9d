"""What caif-cc costs beside clang, and how libcaif's cost grows with a module and with a block."""
import random
import re
import tempfile
from pathlib import Path

from fusesim import Program

from grid import Cell, Grid, Number
from part import Bench, Findings
from tools import find_command, run_tool
from usage import Usage, measure_usage
from workloads import SOURCES, link_modules

#: Of caif-cc's time and peak memory, over clang's.
MOST_COST = 1.5
GROWTH = 10
#: Of the time and the peak memory, from an input to one GROWTH times as large.
MOST_COST_GROWTH = 1.3 * GROWTH
BLOCK_ACCESSES = 20_000

Row = tuple[str, Usage, Usage]


def _beside_clang(bench: Bench, name: str, *arguments: str | Path) -> Row:
    """Clang is started directly, as caif-cc would start it."""
    caif_cc = find_command(bench.build, "caif-cc")
    clang = run_tool("find clang", caif_cc, "-fcaif=off", "-print-prog-name=clang").strip()
    commands = ([clang, "--target=riscv64-linux-gnu", "-march=rv64gc"], [str(caif_cc)])
    before, after = (measure_usage(f"compile {name}", *command, "-O3", "-w", *arguments, "-c", "-o",
                                   "/dev/null") for command in commands)
    return name, before, after


def long_block(accesses: int) -> str:
    """IR with loads and stores on a few pointers, so that most accesses have many candidates."""
    choose = random.Random(0).choice
    lines = ["%sum0 = add i64 0, 0"]
    for at in range(accesses):
        lines.append(f"%at{at} = getelementptr inbounds i8, ptr %{choose('abcd')}, "
                     f"i64 {choose(range(0, 512, 8))}")
        if at % 4 == 3:
            lines.append(f"store i64 %sum{at}, ptr %at{at}\n%value{at} = add i64 %sum{at}, 1")
        else:
            lines.append(f"%value{at} = load i64, ptr %at{at}")
        lines.append(f"%sum{at + 1} = xor i64 %sum{at}, %value{at}")
    return "\n".join(['target triple = "riscv64-unknown-linux-gnu"',
                      "define i64 @block(ptr noalias %a, ptr noalias %b, ptr %c, ptr %d) {", *lines,
                      f"ret i64 %sum{accesses}", "}\n"])


def renamed_copies(text: str, copies: int) -> list[str]:
    """Copies of a module whose exported names differ. The linker renames the others itself."""
    exported = {*re.findall(r"^define (?!internal|private).*?(@[\w.]+)\(", text, re.MULTILINE),
                *re.findall(r"^(@[\w.]+) = (?!internal|private|extern)", text, re.MULTILINE)}
    pieces = re.split(r'("[^"\n]*"|@[\w.]+)', text)
    return ["".join(f"{piece}_{copy}" if piece in exported else piece for piece in pieces)
            for copy in range(copies)]


def _repeat_module(bench: Bench, module: Path, copies: int) -> Path:
    paths = [module.with_name(f"copy{copy}.ll") for copy in range(copies)]
    for path, text in zip(paths, renamed_copies(module.read_text(), copies)):
        path.write_text(text)
    return link_modules(bench.build, paths, module.with_name(f"{copies}-copies.bc"))


def _growth(bench: Bench, name: str, small: Path, large: Path) -> Row:
    """Without the cost of starting the command, which would hide the growth."""
    empty = small.with_name("empty.ll")
    empty.write_text(long_block(0))
    start_up, *usages = (measure_usage(f"optimize {name}", find_command(bench.build, "caif"), "opt",
                                       path, "-o", "/dev/null") for path in (empty, small, large))
    before, after = (Usage(usage.seconds - start_up.seconds,
                           usage.peak_kilobytes - start_up.peak_kilobytes) for usage in usages)
    return name, before, after


def _growths(bench: Bench, sqlite: Program, folder: Path) -> list[Row]:
    module = folder / "sqlite.ll"
    run_tool("compile SQLite", find_command(bench.build, "caif-cc"), "-fcaif=off", "-O3", "-w",
             *sqlite.flags, "-S", "-emit-llvm", sqlite.sources[0], "-o", module)
    blocks = [folder / "short.ll", folder / "long.ll"]
    for path, accesses in zip(blocks, (BLOCK_ACCESSES, BLOCK_ACCESSES * GROWTH)):
        path.write_text(long_block(accesses))

    return [_growth(bench, "SQLite's module",
                    *(_repeat_module(bench, module, copies) for copies in (1, GROWTH))),
            _growth(bench, f"a block of {BLOCK_ACCESSES:,} accesses", *blocks)]


def judge(title: str, rows: list[Row], limit: float) -> Findings:
    """Each row has a baseline, and a cost that may be `limit` times as high."""
    cells: list[list[Cell]] = []
    missed = []
    for name, before, after in rows:
        ratios = {"time": after.seconds / before.seconds,
                  "memory": after.peak_kilobytes / before.peak_kilobytes}
        cells.append([name, Number(before.seconds, "{:.2f}"), Number(before.peak_kilobytes / 1024),
                      *(Number(ratio, "{:.2f}", ratio > limit) for ratio in ratios.values())])
        missed += [f"{title}: {name} takes {ratio:.2f} times the {cost}, over {limit:g}"
                   for cost, ratio in ratios.items() if ratio > limit]
    headings = ["", "baseline: seconds", "peak MB", "times the time", "times the memory"]
    return [Grid(title, headings, cells)], missed


def _sqlite(bench: Bench) -> list[Program]:
    return [program for program in bench.programs if program.name == "sqlite"]


def run_cost_beside_clang(bench: Bench) -> Findings:
    rows = [_beside_clang(bench, "matmul.c", f"-I{SOURCES}", "-Drestrict=",
                          SOURCES / "layers" / "matmul.c"),
            *(_beside_clang(bench, f"SQLite{' with -g' * debugs}", *program.flags, *["-g"] * debugs,
                            program.sources[0])
              for program in _sqlite(bench) for debugs in (False, True))]
    return judge("The cost of caif-cc -O3 -c beside clang's", rows, MOST_COST)


def run_cost_growth(bench: Bench) -> Findings:
    """Measures nothing if SQLite is not among the programs."""
    if not _sqlite(bench):
        return [], []
    with tempfile.TemporaryDirectory(prefix="caif-cost-") as folder:
        rows = _growths(bench, _sqlite(bench)[0], Path(folder))
    return judge(f"The cost of caif opt at {GROWTH} times the size", rows, MOST_COST_GROWTH)
