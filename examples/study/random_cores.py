#!/usr/bin/env python3
"""Runs real programs on random cores and rule sets, in every fusion mode, auditing each cycle."""
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from tools import (HOST_CPUS, StudyError, find_command, make_parser, map_in_parallel, positive,
                   run_main, run_tool)
from workloads import CAIF, build_program, own_program

MODES = ("none", "cons-sbr", "cons-sbr64", "cons", "helios")
PROGRAMS = {"words": "25", "orbits": "15"}

WIDTHS = ("fetch_width", "decode_width", "rename_width", "commit_width")
QUEUES = ("decode_queue_entries", "rob_entries", "iq_entries", "lq_entries", "sq_entries")
PORTS = ("alu_ports", "branch_ports", "load_ports", "store_address_ports", "store_data_ports",
         "float_ports", "l1d_write_ports", "helios_overlap", "helios_store_history")
LATENCIES = ("multiply_cycles", "divide_cycles", "float_add_cycles", "float_multiply_cycles",
             "float_fma_cycles", "float_simple_cycles", "float_convert_cycles",
             "float_divide_cycles", "float_sqrt_cycles", "system_cycles", "forward_cycles",
             "l1d_latency_cycles", "l2_latency_cycles", "llc_latency_cycles")
SMALL_TABLES = ("l1d_outstanding_misses", "l2_outstanding_misses", "llc_outstanding_misses",
                "return_stack_entries", "helios_distance", "helios_load_history", "llc_banks")
INDEXED_TABLES = ("dependence_entries", "prefetch_entries", "indirect_entries", "helios_sets",
                  "helios_selector_entries")

# Each shape of pair that the model times in its own way. Real code has plenty of all of them.
SHAPES = ("load + load, same-base", "store + store, same-base, ascending", "alu + alu, chain",
          "alu + alu", "any + load", "alu + load, feeds", "load + alu", "any + store",
          "any + branch", "alu + jal | jalr", "any + mul | mulw | divu | remu",
          "fmul.d | fdiv.d | fsqrt.d + fadd.d | fmadd.d | fdiv.d", "float-load + fmul.d | fdiv.d")
MOST_READ_PORTS = 6

Core = dict[str, int]


def _up_to(chance: random.Random, most: int) -> int:
    """Uniform in the logarithm, so that cramped cores are as common as roomy ones."""
    return int(round(most ** chance.random()))


def _fit_ports(chance: random.Random, core: Core) -> None:
    core["multiply_ports"] = chance.randint(1, core["alu_ports"])
    core["float_arithmetic_ports"] = chance.randint(1, core["float_ports"])
    core["float_divide_ports"] = chance.randint(1, core["float_ports"])
    for group in ("branch", "float"):
        fits = core[f"{group}_ports"] <= core["alu_ports"]
        core[f"{group}_shares_alu"] = int(fits and chance.random() < 0.5)


def _fit_caches(chance: random.Random, core: Core) -> None:
    core["line_bytes"] = chance.choice([16, 32, 64, 64, 64, 128])
    core["pair_span_bytes"] = chance.choice([core["line_bytes"],
                                             chance.randint(16, core["line_bytes"])])
    for level, size in [("l1i", "l1i_bytes"), ("l1d", "l1d_bytes"), ("l2", "l2_bytes"),
                        ("llc", "llc_bank_bytes")]:
        core[f"{level}_ways"] = _up_to(chance, 16)
        core[size] = core[f"{level}_ways"] * core["line_bytes"] * _up_to(chance, 256)


def random_core(seed: int) -> Core:
    chance = random.Random(seed)
    core = {name: _up_to(chance, most)
            for names, most in [(WIDTHS, 16), (QUEUES, 600), (PORTS, 6), (LATENCIES, 24),
                                (SMALL_TABLES, 64)] for name in names}
    core |= {name: 2 ** chance.randint(0, 10) for name in INDEXED_TABLES}
    core |= {"alu_cycles": chance.choice([1, 1, 2]), "prefetch_degree": chance.randint(0, 6),
             "memory_latency_cycles": _up_to(chance, 300), "btb_ways": _up_to(chance, 8),
             "l1i_latency_cycles": chance.randint(1, 6),
             "perfect_branches": int(chance.random() < 0.2),
             "perfect_caches": int(chance.random() < 0.2)}
    core["btb_entries"] = core["btb_ways"] * _up_to(chance, 1024)
    core["misprediction_cycles"] = core["l1i_latency_cycles"] + chance.randint(2, 20)
    _fit_ports(chance, core)
    _fit_caches(chance, core)
    return core


def random_rules(seed: int) -> str:
    chance = random.Random(seed)
    lines = ["version 1"]
    for index, shape in enumerate(chance.sample(SHAPES, _up_to(chance, len(SHAPES)))):
        latency = f", latency {_up_to(chance, 100)}" if chance.random() < 0.5 else ""
        lines.append(f"rule r{index}: {shape}{latency}")
    return "\n".join(lines) + "\n"


def _rule_options(seed: int, shipped: list[str], folder: Path) -> list[str]:
    """Cores take turns: random rules, each mode's own set, and a shipped set."""
    if seed % 3 == 1:
        path = folder / f"random-{seed}.rules"
        path.write_text(random_rules(seed))
        return [f"--rules={path}", f"--set=register_read_ports={MOST_READ_PORTS}"]
    return [] if seed % 3 == 2 else [f"--rules={shipped[seed // 3 % len(shipped)]}"]


def _compare(fusesim: Path, program: list[str], *options: str) -> list[dict[str, int]]:
    modes = [word for mode in MODES for word in ("--fusion", mode)]
    command = [str(fusesim), "compare", "--json", "-", *modes, *options, *program]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if result.returncode != 0:
        raise StudyError(f"{result.stderr.strip()}\n  {' '.join(command)}")
    runs: list[dict[str, int]] = json.loads(result.stdout)["runs"]
    return runs


def _counts(runs: list[dict[str, int]]) -> set[tuple[int, int]]:
    return {(run["instructions"], run["mem_ops"]) for run in runs}


def main() -> None:
    parser = make_parser("random_cores.py", __doc__, "random_cores.py --count 1000")
    parser.add_argument("--count", type=positive, default=1000, help="cores (default: 1000)")
    parser.add_argument("--first-seed", type=positive, default=1, help="(default: 1)")
    parser.add_argument("--jobs", type=positive, default=HOST_CPUS, help="runs at a time")
    options = parser.parse_args()
    fusesim = find_command(options.build, "fusesim")
    listing = run_tool("list the rule sets", find_command(options.build, "caif"), "rules", "list")
    shipped = [line.split()[0] for line in listing.splitlines()]

    with tempfile.TemporaryDirectory(prefix="caif-cores-") as scratch:
        programs = [[str(build_program(options.build, own_program(name), CAIF,
                                       Path(scratch, name))), "--", size]
                    for name, size in PROGRAMS.items()]
        expected = [_counts(_compare(fusesim, program, "--functional")) for program in programs]

        def try_core(seed: int) -> None:
            settings = [f"--set={name}={value}" for name, value in random_core(seed).items()]
            settings += _rule_options(seed, shipped, Path(scratch))
            for program, counts in zip(programs, expected):
                runs = _compare(fusesim, program, "--set=check_invariants=on", *settings)
                if len(runs) != len(MODES) or _counts(runs) != counts:
                    raise StudyError(f"core {seed} counts {_counts(runs)}, not {counts}")
            if seed % 100 == 0:
                print(f"random_cores: core {seed}", file=sys.stderr)

        seeds = range(options.first_seed, options.first_seed + options.count)
        map_in_parallel(try_core, seeds, options.jobs)
    print(f"{options.count} cores ran {len(programs)} programs in {len(MODES)} modes.")


if __name__ == "__main__":
    run_main("random_cores", main)
