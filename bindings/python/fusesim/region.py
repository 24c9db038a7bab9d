"""Which part of a run to measure."""
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from _caif_support.library import UINT64_MAX
from fusesim._native import Error, library

REGION_WARMUP_INSTRUCTIONS = 1_000_000
SAMPLE_WARMUP_INSTRUCTIONS = 100_000
SAMPLE_INSTRUCTIONS = 10_000


@dataclass(frozen=True, kw_only=True)
class Region:
    """The keywords and their defaults are the options of `fusesim run`. Counts are instructions."""

    markers: bool = False
    #: A symbol of the executable, or an address.
    function: str | int | None = None
    skip_visits: int = 0
    #: 0 takes all, here and in `measure`.
    visits: int = 0
    skip: int = 0
    measure: int = 0
    warmup: int | Literal["all"] | None = None
    sample_period: int = 0
    sample_length: int | None = None
    sample_seed: int = 0

    def __post_init__(self) -> None:
        """Refuses a keyword that would have no effect, lest the user believe that it had one."""
        for name, value in vars(self).items():
            is_count = isinstance(value, int) and 0 <= value <= UINT64_MAX
            is_word = name == "function" and isinstance(value, str)
            if not (is_count or is_word or value is None or (name, value) == ("warmup", "all")):
                raise Error(f"{name} must be a count, not {value!r}", "parameter")

        if self.markers and self.function is not None:
            raise Error("function and markers exclude each other", "parameter")
        if self._scope == "run" and (self.skip_visits or self.visits):
            raise Error("skip_visits and visits need function or markers", "parameter")
        if not self.sample_period and (self.sample_length is not None or self.sample_seed):
            raise Error("sample_length and sample_seed need sample_period", "parameter")
        if self.is_whole_run and self.warmup is not None:
            raise Error("warmup needs a region, such as skip=N", "parameter")

    @property
    def is_whole_run(self) -> bool:
        return self._scope == "run" and not (self.skip or self.measure or self.sample_period)

    @property
    def _scope(self) -> str:
        return "markers" if self.markers else "run" if self.function is None else "function"

    def _fields(self) -> dict[str, int]:
        """Those of `fusesim_region` with the defaults filled in, but for the function's address."""
        warmup, length = self.warmup, self.sample_length
        if warmup is None:
            samples = self.sample_period > 0
            warmup = SAMPLE_WARMUP_INSTRUCTIONS if samples else REGION_WARMUP_INSTRUCTIONS
        if length is None:
            length = SAMPLE_INSTRUCTIONS if self.sample_period else 0

        return {"scope": library.value("scope", self._scope),
                "skip_visits": self.skip_visits, "most_visits": self.visits,
                "skip_instructions": self.skip, "most_instructions": self.measure,
                "warmup_instructions": UINT64_MAX if warmup == "all" else warmup,
                "sample_period": self.sample_period, "sample_instructions": length,
                "sample_seed": self.sample_seed}

    def _address(self, find: Callable[[str], int] | None) -> int:
        if not isinstance(self.function, str):
            return self.function or 0
        if find is None:
            raise Error(f"only a guest has symbols; give the address of '{self.function}'")
        return find(self.function)
