"""Finds the files on which a compiler's output depends, and takes their fingerprints."""
import functools
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

from fusesim.sweeping.cache import Cache, digest, key_of

#: Hashing LLVM would be most of a cached sweep, so the digests of large files are cached too.
LARGE_FILE_BYTES = 1 << 22

COMPILER_VARIABLES = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                      "SOURCE_DATE_EPOCH", "CCC_OVERRIDE_OPTIONS")


class Fingerprints:
    """Safe on any thread."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._files: dict[str, str] = {}
        self._compilers: dict[tuple[str, ...], str] = {}
        self._lock = threading.Lock()

    def of_files(self, paths: Iterable[str]) -> dict[str, str | None]:
        """A file that cannot be read has None."""
        return {path: self._of_file(path) for path in paths}

    def of_compiler(self, command: tuple[str, ...]) -> str:
        """Covers its programs and their shared libraries, such as libcaif, wherever they lie."""
        with self._lock:
            if command not in self._compilers:
                programs = _programs_of(command)
                files = self.of_files({*programs, *_libraries_of(programs)})
                self._compilers[command] = key_of(sorted(filter(None, files.values())),
                                                  [os.getenv(name) for name in COMPILER_VARIABLES])
            return self._compilers[command]

    def _of_file(self, path: str) -> str | None:
        try:
            status = os.stat(path)
            version = key_of(path, status.st_ino, status.st_size, status.st_ctime_ns)
            if version not in self._files:
                self._files[version] = self._hash(path, version, status.st_size)
            return self._files[version]
        except OSError:
            return None

    def _hash(self, path: str, version: str, size: int) -> str:
        if size < LARGE_FILE_BYTES:
            return digest(Path(path).read_bytes())
        sha256: str | None = self._cache.read("digests", version)
        if sha256 is None:
            sha256 = _hash_large_file(path, version)
            self._cache.write("digests", version, sha256)
        return sha256


@functools.cache
def _hash_large_file(path: str, _version: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _answer(*command: str) -> str:
    return subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="surrogateescape").stdout


def _programs_of(command: Sequence[str]) -> set[str]:
    """The command itself, and those that it says it would run, on lines that start with a space."""
    plan = _answer(*command, "-###", "-x", "c", os.devnull, "-x", "c++", os.devnull)
    started = [shlex.split(word)[0] for word in re.findall(r'^ ("[^"]+"|[^\s"\']+)', plan, re.M)]
    linker = _answer(*command, "-print-prog-name=ld").strip()  # GCC's plan has only its wrapper.
    programs = {path for word in (*command, *started, linker) if (path := shutil.which(word))}
    return programs | set(re.findall(r"^CAIF driver: (.*)", plan, re.M))  # caif-cc only starts it.


def _libraries_of(programs: Iterable[str]) -> list[str]:
    return re.findall(r"=> (/.*) \(0x", _answer("ldd", *programs))


def named_files(words: Iterable[str]) -> list[str]:
    """Files that a command names, as in `main.ll`, `@options.txt` or `-fcaif-set=hints=model`."""
    return [path for word in words
            for path in (word, *re.findall(r"(?:^@|=)(?=(.+))", word)) if os.path.isfile(path)]


def assembler_files(source: Path, words: Sequence[str]) -> list[str]:
    """Where `.incbin` and `.include` may find their files, which no compiler reports."""
    names = re.findall(rb'\.(?:incbin|include)\s+\\?(?:"|22)([^\0\n]+?)(?:\\?"|\\22)',
                       source.read_bytes())
    folders = [".", str(source.parent),
               *(word[2:] or after for word, after in zip(words, [*words[1:], "."])
                 if word.startswith("-I"))]
    return [os.path.join(folder, os.fsdecode(name)) for name in names for folder in folders]


def reported_files(rules: Path) -> list[str]:
    """The prerequisites in the make rule that a compiler or a linker wrote, if it wrote one."""
    if not rules.exists():
        return []
    rule = os.fsdecode(rules.read_bytes()).replace("\\\n", "\0").partition("\n")[0]
    files = []
    for line in rule.partition(": ")[2].split("\0"):
        if os.path.isfile(line.strip()):  # GNU ld writes one a line, and escapes nothing.
            files.append(line.strip())
        else:
            files += [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word)
                      for word in re.findall(r"(?:\\ |\S)+", line)]
    return files
