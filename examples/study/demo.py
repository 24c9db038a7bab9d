"""Compiles programs at -O3 with and without CAIF, simulates them, and prints what fusion gained."""
import argparse
import select
import sys
import tempfile
from pathlib import Path

from measure import MODES, find_differences, measure
from table import format_results
from tools import HOST_CPUS, StudyError, make_parser, positive, run_main
from workloads import COMPILERS, Workload, bundled_workloads, user_workload


def parse_command_line(words: list[str]) -> argparse.Namespace:
    parser = make_parser("./run demo", __doc__, "./run demo sort.c util.c -- 1000 < input.txt")
    parser.usage = "%(prog)s [OPTION...] [FILE... [-- ARG...]]"
    parser.add_argument("sources", nargs="*", type=Path, metavar="FILE",
                        help="the C or C++ sources of one program (default: the bundled workloads)")
    parser.add_argument("-I", dest="includes", action="append", default=[], metavar="DIR",
                        help="search DIR for FILE's headers")
    parser.add_argument("-D", dest="macros", action="append", default=[], metavar="MACRO",
                        help="define MACRO in FILE")
    parser.add_argument("--only", action="append", metavar="NAME",
                        help="run this bundled workload; may be repeated")
    parser.add_argument("--jobs", type=positive, metavar="N",
                        help="runs at a time (default: one per core; with FILE, one, in case the "
                             "program writes files)")

    end = words.index("--") if "--" in words else len(words)
    options = parser.parse_intermixed_args(words[:end])
    options.arguments = words[end + 1:]
    if options.sources and options.only:
        parser.error("--only chooses among the bundled workloads, and cannot go with FILE")
    if not options.sources and (options.arguments or options.includes or options.macros):
        parser.error("-I, -D and ARG need a FILE")
    return options


def choose_workloads(options: argparse.Namespace, scratch: Path) -> list[Workload]:
    if options.sources:
        flags = [*(f"-I{path}" for path in options.includes),
                 *(f"-D{macro}" for macro in options.macros)]
        return [user_workload(options.sources, flags, options.arguments)]

    workloads = {workload.name: workload for workload in bundled_workloads(scratch)}
    for name in options.only or ():
        if name not in workloads:
            raise StudyError(f"no workload is called '{name}'; there are {', '.join(workloads)}")
    return [workloads[name] for name in dict.fromkeys(options.only or workloads)]


def read_stdin() -> bytes:
    """Every run must get the same input, so it is read once. A terminal counts as empty."""
    if sys.stdin is None or sys.stdin.isatty():
        return b""
    if not select.select([sys.stdin], [], [], 1)[0]:
        print("demo: waiting for the program's input; for none, add < /dev/null", file=sys.stderr)
    return sys.stdin.buffer.read()


def main() -> None:
    options = parse_command_line(sys.argv[1:])
    with tempfile.TemporaryDirectory(prefix="caif-demo-") as name:
        scratch = Path(name)
        workloads = choose_workloads(options, scratch)
        stdin = scratch / "stdin"
        stdin.write_bytes(read_stdin() if options.sources else b"")

        builds = len(workloads) * len(COMPILERS)
        print(f"demo: {builds} builds and {builds * len(MODES)} simulations", file=sys.stderr)
        jobs = options.jobs or (1 if options.sources else HOST_CPUS)
        results = measure(options.build, workloads, stdin, scratch / "programs", jobs)

    print(format_results(results, workloads), flush=True)
    differences = find_differences(results)
    if differences:
        raise StudyError("\n  ".join([
            "these runs differ from stock clang's without fusion, so the figures may mislead "
            "(a program that prints times or addresses will differ):", *differences]))

    codes = sorted({run.exit_code for run in results.values()})
    print(f"\nEvery build gave the same output and exit code ({', '.join(map(str, codes))}).")


if __name__ == "__main__":
    run_main("demo", main)
