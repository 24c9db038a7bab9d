"""What each part of the benchmark beside the main study is given, and what it gives back."""
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fusesim import Program

from grid import Grid
from results import Entry


@dataclass(frozen=True)
class Bench:
    build: Path
    cache: Path
    jobs: int
    dask: str | None
    #: With their default inputs. Only catalog.PARTS_WITH_LAYERS are given layers too.
    programs: list[Program]
    entries: Sequence[Entry] = ()


#: The tables, and a line for each failure or missed target.
Findings = tuple[list[Grid], list[str]]
