"""Runs an instrumented build of a program under an emulator, for the files that it leaves."""
import subprocess
from collections.abc import Sequence
from pathlib import Path

from fusesim import Program

from tools import StudyError

TIMEOUT_SECONDS = 3600


def emulate(program: Program, executable: Path,
            emulator: Sequence[str | Path] = ("qemu-riscv64",)) -> Path:
    """Gives the program its inputs in a new folder beside `executable`, and returns that folder.

    What the program prints is left beside it too, as `stdout`.
    """
    folder = executable.with_name("files")
    folder.mkdir()
    for name, content in program.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    executable.with_name("stdin").write_bytes(program.stdin)

    try:
        with executable.with_name("stdin").open("rb") as stdin:
            result = subprocess.run([*emulator, f"../{executable.name}", *program.arguments],
                                    cwd=folder, stdin=stdin, capture_output=True,
                                    timeout=TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise StudyError(f"it is still running after {TIMEOUT_SECONDS} seconds") from None
    if result.returncode != 0:
        complaint = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise StudyError(f"it ended with code {result.returncode}: {complaint}")
    executable.with_name("stdout").write_bytes(result.stdout)
    return folder
