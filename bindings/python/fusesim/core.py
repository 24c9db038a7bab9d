"""A simulated core: its statistics, and the ways to watch it."""
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from _caif_support.handle import Handle
from _caif_support.library import StrPath, encode
from _caif_support.settings import Setting
from fusesim._native import Error, library
from fusesim.config import Config
from fusesim.event import Event
from fusesim.profile import Profile, read_profile
from fusesim.region import Region

if TYPE_CHECKING:
    from fusesim.guest import Guest


class Core(Handle):
    """Times what a Guest or a Trace feeds it. It takes the arguments of Config.

    Set a region, a profile, listeners and a pipeline log up before its first instruction.
    """

    _library = library
    _kind = "core"

    def __init__(self, core: StrPath | Config = "gracemont", *, rules: StrPath | None = None,
                 rule_switches: Mapping[str, bool] | None = None, **parameters: Setting) -> None:
        self.config = Config(core, rules=rules, rule_switches=rule_switches, **parameters)
        with self.config._open() as config:
            super().__init__(self._create(config, explained_by=config))

    def set_region(self, region: Region, guest: "Guest | None" = None) -> None:
        """The guest is needed to find a function by its name."""
        if not region.is_whole_run:
            address = region._address(guest.address_of if guest else None)
            self._call("set_region",
                       library.structure("region", function_address=address, **region._fields()))

    def enable_profile(self) -> None:
        self._call("enable_profile")

    def add_listener(self, listener: Callable[[Event], object]) -> None:
        """Reports each measured instruction. An exception comes out of the call that feeds it."""
        def deliver(event: Any) -> None:
            listener(Event._read(event))

        self._call("add_listener", self._callback("listener", deliver), library.ffi.NULL)

    @contextmanager
    def pipeline_log(self, path: StrPath, *, skip: int = 0, count: int = 10_000) -> Iterator[None]:
        """Logs a window of the run inside the block for the Konata viewer. Count 0 means all."""
        with open(path, "wb") as file:
            self._call("open_pipeline_log", file.fileno(), skip, count)
        yield
        self.finish()
        self._call("close_pipeline_log", library.ffi.NULL)

    def finish(self) -> None:
        """Lets all in flight commit. A guest that stops and a trace that finishes do so too."""
        self._call("finish")

    def statistics(self) -> dict[str, float]:
        """Gives all that this core measures, by dotted name. Counts are of type int."""
        self._statistic("instructions")  # Says why, if the region has given nothing.
        statistics: dict[str, float] = {}
        for info in describe_statistics():
            try:
                value = self._statistic(info["name"])
            except Error:
                if self.config["functional"] == "off":
                    raise
            else:
                statistics[info["name"]] = int(value + 0.5) if info["is_whole"] else value
        return statistics | {name: int(self._statistic(name))
                             for name in rule_statistics(self.config)}

    def coverage(self) -> dict[str, Any]:
        """Tells how much was seen, chosen and timed, as `fusesim_coverage` does."""
        coverage = library.structure("coverage")
        self._call("get_coverage", coverage)
        return library.fields(coverage)

    def profile(self, guest: "Guest | None" = None) -> Profile:
        """Gives the tables "functions", "instructions" and "missed_pairs", hottest row first."""
        return read_profile(self, guest)

    def _statistic(self, name: str) -> float:
        value = library.ffi.new("double *")
        self._call("statistic", encode(name), value)
        return float(value[0])


def rule_statistics(config: Config) -> list[str]:
    """Names the statistics that count each rule's pairs."""
    return [f"rules.{rule.name}" for rule in config.rule_set.rules]


def distinct(cores: Iterable[Core]) -> list[Core]:
    """A core that is listed twice would count each instruction twice."""
    listed = list(cores)
    if len(set(listed)) != len(listed):
        raise Error("a core is listed twice")
    return listed


def describe_statistics() -> list[dict[str, Any]]:
    """Gives the name, unit and meaning of each statistic."""
    return list(library.descriptions("statistic"))
