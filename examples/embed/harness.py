#!/usr/bin/python3
"""Asks whether fusion can stand in for a load port, in one function of a RISC-V program."""
import argparse
import contextlib
import itertools
import sys

import fusesim

DESIGNS = list(itertools.product((1, 2, 3), ("none", "cons-sbr64")))


def measure(preset: str, program: str, function: str) -> list[float]:
    """Gives the cycles of each design. One execution feeds all the cores."""
    with contextlib.ExitStack() as handles:
        guest = handles.enter_context(fusesim.Guest(program))
        cores = [handles.enter_context(fusesim.Core(preset, load_ports=ports, fusion=fusion))
                 for ports, fusion in DESIGNS]
        for core in cores:
            core.set_region(fusesim.Region(function=function, warmup="all"), guest)

        outcome = guest.run(*cores)
        if outcome.exit_code != 0:
            sys.exit(f"example: error: {outcome.cause or 'the exit code is not 0'}")
        statistics = [core.statistics() for core in cores]

    if any("cycles" not in each for each in statistics):
        sys.exit(f"example: error: {function} never ran")
    return [each["cycles"] for each in statistics]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("core", help="a preset or a core file")
    parser.add_argument("program")
    parser.add_argument("function")
    arguments = parser.parse_args()
    try:
        cycles = measure(arguments.core, arguments.program, arguments.function)
    except fusesim.Error as error:
        sys.exit(f"example: error: {error}")

    print("load_ports,fusion,cycles")
    for (ports, fusion), count in zip(DESIGNS, cycles):
        print(f"{ports},{fusion},{count:.0f}")


if __name__ == "__main__":
    main()
