"""Which results a sweep wants, which the cache has, and in what order to compute the rest."""
import math

from fusesim.config import Config
from fusesim.rules import RuleSet
from fusesim.sweeping.cache import Cache, digest, key_of
from fusesim.sweeping.job import Execution, Job, Report, Result


def _rules_key(rule_set: RuleSet) -> str:
    """A file counts by its content. The simulator's own key covers the shipped sets."""
    content = rule_set.source if rule_set.text is None else digest(rule_set.text)
    return key_of(content, rule_set.name, rule_set.switches)


class Agenda:
    """Equal requests, as from two compilers that emit the same program, are computed once."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._results: dict[str, Result] = {}
        self._missing: dict[str, tuple[Execution, dict[str, Config]]] = {}
        self._pace_keys: dict[str, str] = {}

    def request(self, program_name: str, execution: Execution, core: Config) -> str:
        """Returns the key under which `result` will have it."""
        key = key_of(execution.key, dict(core), _rules_key(core.rule_set))
        if result := self._cache.read("results", key):
            self._results[key] = {**result, "cached": True}
            return key

        limits = {name: value for name, value in core.items() if name.startswith("guest_")}
        _, cores = self._missing.setdefault(key_of(execution.key, limits), (execution, {}))
        cores[key] = core
        self._pace_keys[execution.key] = key_of(program_name, execution.input_key)
        return key

    def jobs(self) -> list[Job]:
        """The longest come first, so that no worker is left with one while the others idle."""
        jobs = [Job(execution, cores) for execution, cores in self._missing.values()]
        return sorted(jobs, key=self._length, reverse=True)

    def record(self, job: Job, report: Report) -> None:
        for key, result in report.results.items():
            self._results[key] = result
            if result["status"] == "ok":
                self._cache.write("results", key, result)
        if report.cpu_seconds:
            self._cache.write("paces", self._pace_keys[job.execution.key],
                              report.cpu_seconds / len(job.cores))

    def result(self, key: str) -> Result:
        return self._results[key]

    def _length(self, job: Job) -> tuple[float, int]:
        """Goes by the last run of any build of the program. A new one may be the longest of all."""
        execution = job.execution
        seconds_per_core = self._cache.read("paces", self._pace_keys[execution.key]) or math.inf
        size = sum(map(len, (execution.executable, execution.stdin, *execution.files.values())))
        return seconds_per_core * len(job.cores), size * len(job.cores)
