"""The study's runs: checking them against the stock build, and their JSON and CSV files."""
import csv
import dataclasses
import io
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tools import StudyError

SCHEMA = 1
STOCK, UNROLLED, GCC = "clang", "clang-unrolled", "gcc"
RUN_KEYS = ("program", "compiler", "core", "fusion")

Run = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """A benchmark as the result file records it."""
    name: str
    group: str
    summary: str
    is_check: bool
    skipped: str = ""


@dataclass
class Results:
    entries: list[Entry]
    runs: list[Run]
    large_inputs: bool = False
    versions: dict[str, str] = field(default_factory=dict)

    @cached_property
    def _good_runs(self) -> dict[tuple[str, ...], Run]:
        return {key_of(run): run for run in self.runs if run["status"] == "ok"}

    def find(self, program: str, compiler: str, core: str, fusion: str) -> Run | None:
        """A run that gave the right output, if there is one."""
        return self._good_runs.get((program, compiler, core, fusion))

    def whole(self, entries: Iterable[Entry]) -> list[str]:
        """Those on which no run failed, so that all of a table's means cover the same ones."""
        failed = {run["program"] for run in self.runs if _is_failure(run)}
        return [entry.name for entry in entries if not entry.skipped and entry.name not in failed]

    def values(self, key: str) -> list[str]:
        return list(dict.fromkeys(run[key] for run in self.runs))

    @property
    def levels(self) -> list[str]:
        """The CAIF compilers, the best last."""
        return [name for name in self.values("compiler") if name not in (STOCK, UNROLLED, GCC)]

    def problems(self) -> list[str]:
        """One line for each build that failed, rather than one for each of its runs."""
        lines = (f"{run['program']} ({run['compiler']}): {run['error']}"
                 for run in self.runs if _is_failure(run))
        return list(dict.fromkeys(lines))


def _is_failure(run: Run) -> bool:
    return run["status"] not in ("ok", "skipped")


def key_of(run: Run) -> tuple[str, ...]:
    return tuple(run[key] for key in RUN_KEYS)


def _objection(run: Run, expected: Run | None) -> str:
    if expected is None:
        return "there is no stock run to check its output against"
    if expected["exit_code"] != 0:
        return f"the stock build exits with {expected['exit_code']}"
    if run["exit_code"] != 0:
        return f"it exits with {run['exit_code']}"
    if run["output_sha256"] != expected["output_sha256"]:
        return "its output differs from the stock build's"
    return ""


def check_outputs(runs: Iterable[Run], stock: str = STOCK) -> list[Run]:
    """Marks as wrong each run that does not behave as the stock build's."""
    runs = list(runs)
    expected = {run["program"]: run for run in reversed(runs)
                if run["compiler"] == stock and run["status"] == "ok"}

    def checked(run: Run) -> Run:
        objection = _objection(run, expected.get(run["program"])) if run["status"] == "ok" else ""
        return {**run, "status": "wrong", "error": objection} if objection else run

    return [checked(run) for run in runs]


def to_json(results: Results) -> str:
    return json.dumps({"schema": SCHEMA, "large_inputs": results.large_inputs,
                       "versions": results.versions,
                       "benchmarks": [dataclasses.asdict(entry) for entry in results.entries],
                       "runs": results.runs}, indent=1) + "\n"


def _as_text(value: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    is_formula = isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{value}" if is_formula else value


def to_csv(results: Results) -> str:
    entries = {entry.name: entry for entry in results.entries}
    columns = ["group", "is_check", *dict.fromkeys(key for run in results.runs for key in run)]
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    for run in results.runs:
        entry = entries[run["program"]]
        row = {"group": entry.group, "is_check": entry.is_check, **run}
        writer.writerow({column: _as_text(value) for column, value in row.items()})
    return text.getvalue()


def _from_document(document: dict[str, Any]) -> Results:
    results = Results([Entry(**entry) for entry in document["benchmarks"]], document["runs"],
                      document["large_inputs"], document["versions"])
    for run in results.runs:
        if key_of(run) and run["status"] == "ok" and not run["cycles"] > 0:
            raise ValueError(f"a run of {run['program']} has no cycles")
    return results


def load(path: Path) -> Results:
    """Reads a result file, or the one in a folder."""
    path = path / "results.json" if path.is_dir() else path
    try:
        document = json.loads(path.read_bytes())
        if document["schema"] != SCHEMA:
            raise StudyError(f"{path} has schema {document['schema']}; this version reads {SCHEMA}")
        return _from_document(document)
    except KeyError as key:
        raise StudyError(f"{path} is not a result file: it lacks {key}") from None
    except (ValueError, TypeError) as error:
        raise StudyError(f"{path} is not a result file: {error}") from None
