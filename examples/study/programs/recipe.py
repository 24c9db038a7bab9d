"""How a tarball becomes a program: fetch, unpack and generate once, then describe."""
import fcntl
import hashlib
import inspect
import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from benchmark import Unavailable
from debian import Archive, Tarball, unpack
from fusesim.program import Program
from tools import ROOT

DRIVERS = ROOT / "examples" / "workloads" / "drivers"
BETWEEN_MARKERS: dict[str, int | str] = {"markers": 1, "warmup": "all"}
DIAGNOSTIC_LINES = 10


@dataclass(frozen=True)
class Recipe:
    name: str
    summary: str
    tarball: Tarball
    #: Takes the finished tree, and whether to use the large input, which must not alter the build.
    describe: Callable[[Path, bool], Program]
    #: The files and folders of the tarball to unpack; by default all.
    parts: tuple[str, ...] = ()
    #: Adds generated files to the tree. The tree moves afterwards, so they must not name it.
    generate: Callable[[Path], None] | None = None

    def prepare(self, archive: Archive, folder: Path, is_large: bool) -> Program:
        tree = folder.resolve() / "source"
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (tree / self._stamp()).exists():
                self._make_tree(archive.fetch(self.tarball, folder), tree)

        program = self.describe(tree, is_large)
        return replace(program, flags=(*_common_flags(tree), *program.flags))

    def _stamp(self) -> str:
        """The name of a file that marks a tree as made by this very recipe."""
        generator = Path(inspect.getfile(self.generate)).read_text() if self.generate else ""
        recipe = repr((self.tarball, self.parts, generator))
        return f".recipe-{hashlib.sha256(recipe.encode()).hexdigest()[:16]}"

    def _make_tree(self, tarball: Path, tree: Path) -> None:
        unfinished = tree.with_name("unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        if tree.exists():
            # Moved first, so that an interruption leaves no half of a tree with its stamp.
            shutil.rmtree(tree.rename(unfinished))

        unpack(tarball, unfinished, self.parts)
        if self.generate:
            self.generate(unfinished)
        (unfinished / self._stamp()).touch()
        unfinished.rename(tree)


def _common_flags(tree: Path) -> tuple[str, ...]:
    return (
        "-w",
        # GCC and clang contract different expressions, which would change the results.
        "-ffp-contract=off",
        # Assertions hold file names, whose length would move the data.
        f"-ffile-prefix-map={tree}=.",
        f"-I{ROOT / 'include'}",
    )


def driver(name: str) -> tuple[Path, ...]:
    return DRIVERS / f"{name}.c", DRIVERS / "driver.c"


def c_files(folder: Path, names: str) -> tuple[Path, ...]:
    return tuple(folder / f"{name}.c" for name in names.split())


def includes(tree: Path, folders: str) -> tuple[str, ...]:
    return tuple(f"-I{tree / folder}" for folder in folders.split())


def defines(macros: str) -> tuple[str, ...]:
    return tuple(f"-D{macro}" for macro in macros.split())


def run_on_host(folder: Path, *command: str | Path) -> bytes:
    """Runs one step of a generator, and returns its output."""
    # The user's CC, CFLAGS or locale must not change what is generated.
    environment = {name: os.environ[name] for name in ("PATH", "TMPDIR") if name in os.environ}
    try:
        result = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                                capture_output=True)
    except FileNotFoundError:
        raise Unavailable(f"{command[0]} is not installed") from None
    if result.returncode != 0:
        lines = (result.stderr or result.stdout).decode(errors="replace").splitlines()
        raise Unavailable("\n".join([f"{command[0]} failed in {folder}:",
                                     *lines[-DIAGNOSTIC_LINES:]]))
    return result.stdout
