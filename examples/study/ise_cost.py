"""The time and memory that `caif ise` takes on a large module and on a long block."""
import json
import random
import tempfile
from pathlib import Path

from grid import Cell, Grid, Number
from part import Bench, Findings
from tools import find_command, run_tool
from usage import measure_once

MOST_SECONDS = 60
MOST_MEGABYTES = 2000
BLOCK_INSTRUCTIONS = 5000
INPUTS = 4
LIVE_VALUES = 8
OPERATIONS = ("add", "sub", "xor", "and", "or", "mul")


def dense_block(instructions: int) -> str:
    """IR whose operations share a few inputs, so that its subgraphs are beyond counting."""
    chance = random.Random(0)
    inputs = [f"%in{number}" for number in range(INPUTS)]
    lines = [f"define i64 @block({', '.join(f'i64 {value}' for value in inputs)}) {{"]
    unread: list[str] = []
    for number in range(instructions):
        continues = bool(unread) and chance.choice((True, False))
        first = unread.pop() if continues else chance.choice(inputs)
        is_crowded = len(unread) > LIVE_VALUES
        second = unread.pop() if is_crowded else chance.choice([*inputs, str(number)])
        lines.append(f"%v{number} = {chance.choice(OPERATIONS)} i64 {first}, {second}")
        unread.insert(0, f"%v{number}")
    return "\n".join([*lines, f"ret i64 {unread[0]}", "}\n"])


def _measure(bench: Bench, name: str, module: Path) -> tuple[list[Cell], list[str]]:
    report = module.with_suffix(".json")
    usage = measure_once(f"find instructions for {name}", find_command(bench.build, "caif"), "ise",
                         "--json", report, "--rewrite", module.with_suffix(".new.bc"), module)
    search = json.loads(report.read_text())["enumeration"]
    megabytes = usage.peak_kilobytes / 1024

    excesses = {f"over {MOST_SECONDS} seconds": usage.seconds > MOST_SECONDS,
                f"over {MOST_MEGABYTES} MB": megabytes > MOST_MEGABYTES,
                "more than its budget": search["work"] > search["budget"]}
    counts = ("subgraphs", "work", "budget", "blocks_cut_short")
    return ([name, Number(usage.seconds), Number(megabytes, "{:,.0f}"),
             *(Number(search[count], "{:,}") for count in counts)],
            [f"caif ise takes {excess} on {name}" for excess, holds in excesses.items() if holds])


def run_ise_cost(bench: Bench) -> Findings:
    with tempfile.TemporaryDirectory(prefix="ise-cost-") as scratch:
        block = Path(scratch, "block.ll")
        block.write_text(dense_block(BLOCK_INSTRUCTIONS))
        rows = [_measure(bench, f"a block of {BLOCK_INSTRUCTIONS:,}", block)]

        for sqlite in (program for program in bench.programs if program.name == "sqlite"):
            module = Path(scratch, "sqlite.bc")
            run_tool("compile SQLite", find_command(bench.build, "caif-cc"), "-fcaif=off", "-O3",
                     *sqlite.flags, "-c", "-emit-llvm", sqlite.sources[0], "-o", module)
            rows.append(_measure(bench, "SQLite's module", module))

    headings = ["", "seconds", "peak MB", "subgraphs", "work", "budget", "blocks cut short"]
    return ([Grid("The cost of caif ise --rewrite", headings, [cells for cells, _ in rows])],
            [problem for _, problems in rows for problem in problems])
