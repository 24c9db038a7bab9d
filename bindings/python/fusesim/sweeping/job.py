"""One execution that feeds several cores. A job holds all that it needs, so it can run anywhere."""
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from fusesim._native import library
from fusesim.config import Config
from fusesim.region import Region
from fusesim.sweeping.cache import digest, key_of

#: The program's name and the length of its path show in its stack and heap addresses, and so in
#: its cycles. They are therefore the same for every build on every machine.
PROGRAM_NAME = "program"
FOLDER_PATH_BYTES = 200

#: A row's columns from the simulation; "status" and "error" among them.
Result = dict[str, Any]


def failure(error: str, **columns: Any) -> Result:
    return {"status": "failed", "error": error, **columns}


def simulator_build() -> str:
    """Covers the library, and the module that runs a job and digests its output."""
    parts = (library.path, Path(__file__).with_name("simulate.py"))
    return key_of(*(digest(part.read_bytes()) for part in parts))


@dataclass(frozen=True)
class Execution:
    simulator: str
    executable: bytes
    arguments: tuple[str, ...]
    stdin: bytes
    files: Mapping[str, bytes]
    region: Region

    @cached_property
    def input_key(self) -> str:
        """Covers the work asked of the program, whoever built it."""
        files = {name: digest(content) for name, content in self.files.items()}
        return key_of(self.arguments, digest(self.stdin), files, self.region.function,
                      self.region._fields())

    @cached_property
    def key(self) -> str:
        return key_of(self.simulator, digest(self.executable), self.input_key, PROGRAM_NAME,
                      FOLDER_PATH_BYTES)


@dataclass(frozen=True)
class Job:
    execution: Execution
    #: By the keys of their results. They agree on the guest's limits.
    cores: Mapping[str, Config]


@dataclass(frozen=True)
class Report:
    results: Mapping[str, Result]
    cpu_seconds: float = 0.0

    @classmethod
    def of_failure(cls, job: Job, error: str, **columns: Any) -> "Report":
        return cls({key: failure(error, **columns) for key in job.cores})
