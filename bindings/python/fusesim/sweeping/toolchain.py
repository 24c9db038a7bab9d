"""Compiles one source or links one program, unless the cache holds the output already."""
import os
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fusesim.sweeping.cache import Cache, digest, key_of
from fusesim.sweeping.inputs import Fingerprints, assembler_files, named_files, reported_files

IR_SUFFIXES = (".ll", ".bc")
CXX_SUFFIXES = (".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP", ".ii")
UNPREPROCESSED_SUFFIXES = (*IR_SUFFIXES, ".s", ".i", ".ii")

Words = tuple[str, ...]


class BuildError(Exception):
    """A command failed. The text has the command and its diagnostics."""


@dataclass(frozen=True)
class Output:
    content: bytes
    cpu_seconds: float


class Toolchain:
    """An entry's key covers the command; its value lists the files that the command then read."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._fingerprints = Fingerprints(cache)

    def compile(self, compiler: Words, flags: Words, source: Path) -> Output:
        command = (*compiler, *flags, "-c", str(source))
        key = self._key(compiler, command, assembler_files(source, command))
        if output := self._recall(key):
            return output

        with tempfile.TemporaryDirectory(prefix="fusesim-") as folder:
            has_headers = source.suffix not in UNPREPROCESSED_SUFFIXES
            rules = ("-MD", "-MF", f"{folder}/rules") if has_headers else ()
            return self._make(key, (*command, *rules), Path(folder))

    def link(self, compiler: Words, flags: Words, objects: Sequence[bytes]) -> Output:
        """Links statically, since a worker need not have the libraries."""
        key = self._key(compiler, (*compiler, *flags), (), [digest(each) for each in objects])
        if output := self._recall(key):
            return output

        with tempfile.TemporaryDirectory(prefix="fusesim-") as folder:
            paths = [f"{folder}/{index}.o" for index in range(len(objects))]
            for path, content in zip(paths, objects):
                Path(path).write_bytes(content)
            rules = ("-Xlinker", f"--dependency-file={folder}/rules")
            return self._make(key, (*compiler, "-static", *paths, *flags, *rules), Path(folder))

    def _key(self, compiler: Words, command: Words, files: Sequence[str], *more: object) -> str:
        return key_of(self._fingerprints.of_compiler(compiler), command,
                      self._fingerprints.of_files([*named_files(command), *files]), more)

    def _recall(self, key: str) -> Output | None:
        entry = self._cache.read("builds", key)
        if entry is None or self._fingerprints.of_files(entry["inputs"]) != entry["inputs"]:
            return None
        content = self._cache.read_file(entry["output"])
        return None if content is None else Output(content, entry["cpu_seconds"])

    def _make(self, key: str, command: Words, folder: Path) -> Output:
        started_ns = folder.stat().st_ctime_ns
        cpu_seconds = _execute((*command, "-o", str(folder / "output")))
        content = (folder / "output").read_bytes()

        # An input that changed under the command, or is gone, cannot vouch for the output.
        inputs = self._fingerprints.of_files(path for path in reported_files(folder / "rules")
                                             if Path(path).parent != folder)
        if all(sha256 and os.stat(path).st_ctime_ns <= started_ns
               for path, sha256 in inputs.items()):
            self._cache.write("builds", key, {"inputs": inputs, "cpu_seconds": cpu_seconds,
                                              "output": self._cache.write_file(content)})
        return Output(content, cpu_seconds)


def _execute(command: Words) -> float:
    """Returns the CPU time of the command and its children, which other work hardly changes."""
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace") as process:
        assert process.stdout
        diagnostics = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)

    if process.returncode != 0:
        raise BuildError(f"{diagnostics.rstrip()}\n"
                         f"exit code {process.returncode} from {shlex.join(command)}".lstrip())
    return float(usage.ru_utime + usage.ru_stime)
