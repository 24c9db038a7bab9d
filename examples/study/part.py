"""What each part of the benchmark beside the main study is given, and what it gives back."""
from dataclasses import dataclass
from pathlib import Path

from fusesim import Program

from grid import Grid


@dataclass(frozen=True)
class Bench:
    build: Path
    cache: Path
    jobs: int
    dask: str | None
    #: The general programs, with their default inputs.
    programs: list[Program]


#: The tables, and a line for each failure or missed target.
Findings = tuple[list[Grid], list[str]]
