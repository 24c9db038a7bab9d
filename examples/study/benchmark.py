"""One entry of the study. Listing entries is cheap; only `prepare` fetches or generates."""
import enum
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from fusesim.program import Program


class Group(enum.Enum):
    NETWORK_LAYER = "network layers"
    PROGRAM = "programs"
    C_LAYER = "layers in C"


class Unavailable(Exception):
    """A benchmark that cannot be had here. The study reports it as skipped, with this text."""


@dataclass(frozen=True)
class Benchmark:
    name: str
    group: Group
    #: One line: what it is, with its shape or input.
    summary: str
    #: Takes a folder of its own that lasts between runs, and whether to use the large input.
    prepare: Callable[[Path, bool], Program]
    #: Measured and reported, but never looked at while tuning.
    is_check: bool = False
