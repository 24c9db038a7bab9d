"""Reads the TOML file in which users list programs of their own. docs/programs.md describes it."""
import codecs
import difflib
import glob
import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from benchmark import Benchmark, Group, Unavailable
from fusesim import Error, Program, Region
from tools import StudyError

VERSION = 1
INPUT_KEYS = ("arguments", "stdin", "files", "input_folder", "region")
PROGRAM_KEYS = ("summary", "check", "folder", "sources", "exclude", "include_folders", "flags",
                "link_flags", "large", *INPUT_KEYS)
KIND_NAMES = {str: "text in quotes", int: "a whole number", bool: "true or false",
              list: "a list in brackets", dict: "a table"}

Value = TypeVar("Value")


class _Table:
    """A table of the file, whose keys ignore letter case and whose errors say where they are."""

    def __init__(self, file: Path, values: Mapping[str, object], prefix: str = "") -> None:
        self._file = file
        self._prefix = prefix
        self.values: dict[str, object] = {}
        for key, value in values.items():
            if key.lower() in self.values:
                self.fail(key, "is given twice")
            self.values[key.lower()] = value

    def fail(self, key: str, problem: str) -> NoReturn:
        raise StudyError(f"{self._file}: '{self._prefix}{key}' {problem}")

    def allow_only(self, known: Collection[str]) -> None:
        for key in self.values:
            if key not in known:
                close = difflib.get_close_matches(key, known, 1)
                advice = f"did you mean '{close[0]}'?" if close else f"use {', '.join(known)}"
                self.fail(key, f"is not a known key; {advice}")

    def get(self, key: str, default: Value) -> Value:
        """The value must be of the default's type."""
        value = self.values.get(key, default)
        if not isinstance(value, type(default)) or type(value) is not type(default):
            self.fail(key, f"must be {KIND_NAMES[type(default)]}, not {value!r}")
        return value

    def texts(self, key: str, *default: str) -> tuple[str, ...]:
        items = self.get(key, list(default))
        for item in items:
            if not isinstance(item, str) or "\0" in item:
                self.fail(key, f"must hold only text in quotes, not {item!r}")
        return tuple(items)

    def table(self, key: str) -> "_Table":
        return _Table(self._file, self.get(key, dict[str, object]()), f"{self._prefix}{key}.")

    def find_folder(self, key: str, base: Path, name: str) -> Path:
        folder = base / name
        if not folder.is_dir():
            self.fail(key, f"names {folder}, which is not a folder")
        return folder.resolve()

    def find_files(self, key: str, folder: Path, *patterns: str) -> list[Path]:
        """In the order of the patterns, each of which must match, and then by name."""
        found: list[Path] = []
        for pattern in patterns:
            names = sorted(glob.glob(pattern, root_dir=folder, recursive=True))
            files = [folder / name for name in names if (folder / name).is_file()]
            if not files:
                self.fail(key, f"has '{pattern}', which matches no file in {folder}")
            found += files
        return list(dict.fromkeys(found))


@dataclass(frozen=True)
class _Input:
    """Names the files, which are read only when the program is to run."""

    folder: Path
    arguments: tuple[str, ...]
    stdin: Path | None
    files: list[Path]
    region: Mapping[str, int | str]

    def give_to(self, program: Program) -> Program:
        try:
            stdin = self.stdin.read_bytes() if self.stdin else b""
            files = {str(path.relative_to(self.folder)): path.read_bytes() for path in self.files}
        except OSError as error:
            raise Unavailable(f"cannot read {error.filename}: {error.strerror}") from None
        return replace(program, arguments=self.arguments, stdin=stdin, files=files,
                       region=self.region)


def _read_region(parent: _Table) -> dict[str, int | str]:
    table = parent.table("region")
    table.allow_only([field.name for field in fields(Region)])
    keywords: dict[str, Any] = dict(table.values)
    if str(keywords.get("warmup")).lower() == "all":
        keywords["warmup"] = "all"
    try:
        Region(**keywords)
    except Error as error:
        parent.fail("region", f"is not valid: {error}")
    return keywords


def _read_input(table: _Table, base: Path) -> _Input:
    folder = table.find_folder("input_folder", base, table.get("input_folder", "."))
    stdin = table.get("stdin", "")
    if stdin and not (folder / stdin).is_file():
        table.fail("stdin", f"names {folder / stdin}, which is not a file")

    files = table.find_files("files", folder, *table.texts("files"))
    for path in files:
        if ".." in path.parts or not path.is_relative_to(folder):
            table.fail("files", f"names {path}, outside {folder}; set 'input_folder' instead")
    return _Input(folder, table.texts("arguments"), folder / stdin if stdin else None, files,
                  _read_region(table))


def _read_large_input(program: _Table, base: Path) -> _Input:
    large = program.table("large")
    large.allow_only(INPUT_KEYS)
    large.values = {**program.values, **large.values}
    return _read_input(large, base)


def _read_build(name: str, table: _Table, folder: Path) -> Program:
    matched = table.find_files("sources", folder, *table.texts("sources"))
    excluded = table.find_files("exclude", folder, *table.texts("exclude"))
    left_out = {path.resolve() for path in excluded}
    sources = dict.fromkeys(path.resolve() for path in matched if path.resolve() not in left_out)
    if not sources:
        table.fail("sources", "must name at least one file that is not excluded")

    includes = [f"-I{table.find_folder('include_folders', folder, entry)}"
                for entry in table.texts("include_folders")]
    return Program(name, tuple(sources), (*includes, *table.texts("flags")),
                   table.texts("link_flags", *Program.link_flags))


def _prepare(program: Program, usual: _Input, large: _Input, _: Path, is_large: bool) -> Program:
    return (large if is_large else usual).give_to(program)


def _read_benchmark(name: str, table: _Table, file: Path) -> Benchmark:
    table.allow_only(PROGRAM_KEYS)
    folder = table.find_folder("folder", file.parent, table.get("folder", "."))
    prepare = partial(_prepare, _read_build(name, table, folder), _read_input(table, folder),
                      _read_large_input(table, folder))
    return Benchmark(name, Group.PROGRAM, table.get("summary", f"from {file.name}"), prepare,
                     is_check=table.get("check", False))


def _parse(file: Path) -> _Table:
    try:
        data = file.read_bytes()
        is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
        return _Table(file, tomllib.loads(re.sub("\r\n?", "\n", text)))
    except OSError as error:
        raise StudyError(f"{file}: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise StudyError(f"{file}:{line}: this is not UTF-8; save the file as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise StudyError(f"{file}: this is not valid TOML: {error}") from None


def _check_version(root: _Table) -> None:
    """A newer file's keys would look like misspellings, so its version is reported first."""
    if (version := root.get("version", VERSION)) != VERSION:
        root.fail("version", f"is {version}, but this release reads only version {VERSION}")
    root.allow_only(("version", "programs"))
    if "version" not in root.values:
        root.fail("version", f"is missing; begin the file with 'version = {VERSION}'")


def load_own_programs(path: Path | str) -> list[Benchmark]:
    """Raises StudyError, naming the file and the key, for the first mistake."""
    file = Path(path)
    root = _parse(file)
    _check_version(root)

    programs = root.table("programs")
    if not programs.values:
        root.fail("programs", "is missing or empty; add a table such as [programs.mine]")
    for name in programs.values:
        # The name becomes that of a folder.
        if not re.fullmatch(r"\w[\w.+-]*", name):
            programs.fail(name, "is not a name; use letters, digits and _ . + -")
    return [_read_benchmark(name, programs.table(name), file) for name in programs.values]
