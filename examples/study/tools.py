"""What the study's scripts share: running tools, and ending with one clear message."""
import argparse
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NoReturn, TypeVar

ROOT = Path(__file__).resolve().parents[2]
HOST_CPUS = len(os.sched_getaffinity(0))

Item = TypeVar("Item")
Result = TypeVar("Result")


class StudyError(Exception):
    """A failure whose text is meant for the user."""


def find_command(build: Path, name: str) -> Path:
    command = build.resolve() / "bin" / name
    if not command.is_file():
        raise StudyError(f"{command} does not exist; run './run build' first")
    return command


def run_tool(purpose: str, *command: str | Path, directory: Path | None = None,
             may_warn: bool = True) -> str:
    """Returns what the command prints. Its diagnostics are shown only if it fails."""
    result = subprocess.run(command, cwd=directory, stdin=subprocess.DEVNULL, capture_output=True,
                            text=True, errors="replace")
    warns = any(": note: " not in line for line in result.stderr.splitlines())
    if result.returncode != 0 or (warns and not may_warn):
        raise StudyError(f"cannot {purpose}:\n{result.stderr.rstrip()}")
    return result.stdout


def run_quietly(purpose: str, *command: str | Path) -> None:
    """Counts a warning as a failure too: under -w it is a checker that warns. Notes pass."""
    run_tool(purpose, *command, may_warn=False)


def map_in_parallel(work: Callable[[Item], Result], items: Iterable[Item],
                    jobs: int) -> list[Result]:
    """Keeps the order. After a failure it starts nothing more."""
    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(work, items))


def write_atomically(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(text.encode(errors="replace"))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")
    return int(text)


def make_parser(name: str, description: str, example: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(name, description=description, epilog=f"Example: {example}")
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="DIR",
                        help="the build directory (default: build)")
    return parser


def add_campaign_options(parser: argparse.ArgumentParser, things: str, default_count: int) -> None:
    parser.add_argument("--first-seed", type=positive, default=1, metavar="N", help="(default: 1)")
    parser.add_argument("--count", type=positive, default=default_count, metavar="N",
                        help=f"how many {things} to compare (default: {default_count})")
    parser.add_argument("--jobs", type=positive, default=HOST_CPUS, metavar="N",
                        help="jobs at a time (default: one per core)")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help=f"where failing {things} go (default: {_failures_folder(parser)} in "
                             "the build directory)")


def _failures_folder(parser: argparse.ArgumentParser) -> str:
    return f"{Path(parser.prog).stem}-failures"


def parse_campaign_options(parser: argparse.ArgumentParser) -> argparse.Namespace:
    options = parser.parse_args()
    options.keep = options.keep or options.build / _failures_folder(parser)
    return options


def run_main(name: str, main: Callable[[], None]) -> NoReturn:
    """Turns failures into a message, and SIGTERM into an exit that removes temporary files."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        main()
    except (StudyError, OSError) as error:
        sys.exit(f"{name}: error: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    sys.exit(0)
