"""What `caif sched` costs: lines a second, and growth with the size of a file and of a block."""
import random
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

from fusesim import Program

import catalog
from grid import Grid, Number
from part import Bench, Findings
from tools import find_command, run_tool
from usage import Usage, measure_usage

LEAST_LINES_A_SECOND = 200_000
GROWTH = 10
BLOCK_INSTRUCTIONS = 100_000
#: Of the time and the peak memory for each line, from an input to one GROWTH times as long.
MOST_COST_GROWTH = 1.3


@dataclass(frozen=True)
class Sample:
    name: str
    lines: int
    changed_lines: int
    usage: Usage

    @property
    def lines_a_second(self) -> float:
        return self.lines / self.usage.seconds

    def costs_a_line(self, start_up: Usage) -> dict[str, float]:
        """Without the cost of starting the command, which would hide their growth."""
        return {"time": (self.usage.seconds - start_up.seconds) / self.lines,
                "memory": (self.usage.peak_kilobytes - start_up.peak_kilobytes) / self.lines}


def repeat_assembly(text: str, copies: int) -> str:
    """Each copy has labels of its own, or the scheduler could not follow its branches."""
    labels = set(re.findall(r"^([\w.$]+):", text, re.MULTILINE))
    pieces = re.split(r"([\w.$]+)", text)
    return "".join(f"{piece}_{copy}" if piece in labels else piece
                   for copy in range(copies) for piece in pieces)


def long_block(instructions: int) -> str:
    """Loads, stores and arithmetic on a few bases, so that most accesses have many candidates."""
    choose = random.Random(0).choice
    values = [f"t{number}" for number in range(7)] + [f"a{number}" for number in range(3, 8)]

    def instruction() -> str:
        address = f"{choose(range(0, 256, 8))}({choose(['a0', 'a1', 'a2'])})"
        return choose([f"ld\t{choose(values)},{address}"] * 4 + [f"sd\t{choose(values)},{address}"]
                      + [f"xor\t{choose(values)},{choose(values)},{choose(values)}"] * 3)

    body = "".join(f"\t{instruction()}\n" for _ in range(instructions))
    return f"\t.text\n\t.type\tblock, @function\nblock:\n{body}\tret\n\t.size\tblock, .-block\n"


def _compile_to_assembly(program: Program) -> str:
    return run_tool(f"compile {program.name}", *catalog.gcc().c, *program.flags, "-S",
                    program.sources[0], "-o", "-")


def _measure(bench: Bench, name: str, text: str) -> Sample:
    with tempfile.TemporaryDirectory(prefix="caif-sched-") as folder:
        source, output = Path(folder, "in.s"), Path(folder, "out.s")
        source.write_text(text)
        usage = measure_usage(f"schedule {name}", find_command(bench.build, "caif"), "sched",
                              "--no-volatile", source, "-o", output)
        before, after = text.splitlines(), output.read_text().splitlines()
    return Sample(name, len(before), sum(old != new for old, new in zip(before, after)), usage)


def _missed_targets(short: Sample, long: Sample, start_up: Usage) -> list[str]:
    before, after = short.costs_a_line(start_up), long.costs_a_line(start_up)
    growths = {cost: after[cost] / before[cost] for cost in before}
    return [*(f"{sample.name}: {sample.lines_a_second:,.0f} lines a second, under "
              f"{LEAST_LINES_A_SECOND:,}"
              for sample in (short, long) if sample.lines_a_second < LEAST_LINES_A_SECOND),
            *(f"{long.name}: {cost} for each line grows {growth:.2f} times, over {MOST_COST_GROWTH}"
              for cost, growth in growths.items() if growth > MOST_COST_GROWTH)]


def run_scheduler_speed(bench: Bench) -> Findings:
    """Measures nothing if SQLite is not among the programs."""
    found = [program for program in bench.programs if program.name == "sqlite"]
    if not found:
        return [], []

    sqlite = _compile_to_assembly(found[0])
    files = (_measure(bench, "SQLite", sqlite),
             _measure(bench, f"SQLite, {GROWTH} times", repeat_assembly(sqlite, GROWTH)))
    short, long = (_measure(bench, f"one block of {count:,}", long_block(count))
                   for count in (BLOCK_INSTRUCTIONS, BLOCK_INSTRUCTIONS * GROWTH))
    start_up = _measure(bench, "an empty block", long_block(0)).usage

    grid = Grid("The cost of caif sched --no-volatile",
                ["", "lines", "changed", "lines a second", "peak MB"],
                [[sample.name, *(Number(value, "{:,.0f}") for value in
                                 (sample.lines, sample.changed_lines, sample.lines_a_second)),
                  Number(sample.usage.peak_kilobytes / 1024)] for sample in (*files, short, long)])
    return [grid], _missed_targets(*files, start_up) + _missed_targets(short, long, start_up)
