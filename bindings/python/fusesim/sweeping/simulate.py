"""The process that runs one job: `python -m fusesim.sweeping.simulate FOLDER`.

The folder holds the pickled "job", and receives the pickled "report".
"""
import os
import pickle
import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path

from fusesim._native import Error
from fusesim.core import Core
from fusesim.guest import Guest
from fusesim.running import reported_coverage
from fusesim.sweeping.cache import digest, key_of
from fusesim.sweeping.job import (FOLDER_PATH_BYTES, PROGRAM_NAME, Execution, Job, Report, Result,
                                  failure, simulator_build)

STDERR_TAIL_BYTES = 1000


def enter_folder(top: Path, execution: Execution) -> None:
    """Puts the input in a new current folder, and the program and its streams beside that."""
    padding = FOLDER_PATH_BYTES - len(os.fsencode(top))
    if padding <= 0:
        raise Error(f"the temporary folder's path is too long: {top}")
    home = top / ("x" * padding)
    (home / "files").mkdir(parents=True)
    os.chdir(home / "files")

    (home / PROGRAM_NAME).write_bytes(execution.executable)
    (home / "stdin").write_bytes(execution.stdin)
    for name, content in execution.files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)


def output_digest(inputs: Mapping[str, bytes]) -> str:
    """Covers both streams, and each file that the program wrote, changed or removed."""
    before = {str(Path(name)): digest(content) for name, content in inputs.items()}
    after = {str(path): os.readlink(path) if path.is_symlink() else digest(path.read_bytes())
             for path in Path().rglob("*") if path.is_symlink() or path.is_file()}
    changes = {name: after.get(name) for name in before | after
               if before.get(name) != after.get(name)}
    return key_of([digest(Path("..", name).read_bytes()) for name in ("stdout", "stderr")], changes)


def load(job: Job, warnings: list[str]) -> Guest:
    with (open("../stdin", "rb") as stdin, open("../stdout", "wb") as stdout,
          open("../stderr", "wb") as stderr):
        return Guest(f"../{PROGRAM_NAME}", job.execution.arguments, name=PROGRAM_NAME,
                     config=next(iter(job.cores.values())), stdin=stdin, stdout=stdout,
                     stderr=stderr, sysroot=False, on_warning=warnings.append)


def measurements(core: Core, ending: Result) -> Result:
    try:
        coverage = {f"coverage.{name}": value for name, value in reported_coverage(core).items()}
        return {"status": "ok", **ending, **core.statistics(), **coverage}
    except Error as error:
        return failure(with_stderr(str(error)), **ending)


def with_stderr(message: str) -> str:
    tail = Path("../stderr").read_bytes()[-STDERR_TAIL_BYTES:].decode(errors="replace")
    return f"{message}\n{tail}".rstrip()


def simulate(job: Job) -> Report:
    warnings: list[str] = []
    cores = {key: Core(config) for key, config in job.cores.items()}
    with load(job, warnings) as guest:
        for core in cores.values():
            core.set_region(job.execution.region, guest)

        outcome = guest.run(*cores.values())
        if outcome.state != "exited":
            return Report.of_failure(job, with_stderr(outcome.cause), exit_code=outcome.exit_code)

        ending = {"exit_code": outcome.exit_code, "warnings": "\n".join(warnings) or None,
                  "output_sha256": output_digest(job.execution.files)}
        return Report({key: measurements(core, ending) for key, core in cores.items()},
                      time.process_time())


def attempt(job: Job, folder: Path) -> Report:
    if simulator_build() != job.execution.simulator:
        return Report.of_failure(job, f"the worker on {os.uname().nodename} has another build of "
                                      "libfusesim than the sweep")
    try:
        enter_folder(folder, job.execution)
        return simulate(job)
    except (Error, OSError) as error:
        return Report.of_failure(job, str(error))


def exit_when_abandoned() -> None:
    """Standard input is a pipe that ends when the parent gives up or dies."""
    os.read(0, 1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=exit_when_abandoned, daemon=True).start()
    folder = Path(sys.argv[1]).resolve()
    report = attempt(pickle.loads((folder / "job").read_bytes()), folder)
    (folder / "report").write_bytes(pickle.dumps(report))


if __name__ == "__main__":
    main()
