"""Figures for one benchmark, and their means over several.

A ratio is after over before, and is averaged geometrically. A figure is None where a run that it
needs is missing, and a mean leaves those out.
"""
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean, geometric_mean

from results import GCC, STOCK, UNROLLED, Entry, Results

PAIR_KINDS = ("sbr_contiguous", "sbr_64b", "dbr", "non_consecutive")
#: The ratio of times above which a benchmark counts as slower.
MOST_SLOWDOWN = 1.01

Figure = Callable[[str], float | None]


def ratio(after: float | None, before: float | None) -> float | None:
    return after / before if after is not None and before else None


def _known(figure: Figure, names: Iterable[str]) -> list[float]:
    return [value for value in map(figure, names) if value is not None]


def mean(figure: Figure, names: Iterable[str]) -> float | None:
    values = _known(figure, names)
    return fmean(values) if values else None


def mean_ratio(figure: Figure, names: Iterable[str]) -> float | None:
    values = [value for value in _known(figure, names) if value > 0]
    return geometric_mean(values) if values else None


def saved(time_ratio: float | None) -> float | None:
    """In percent; a slowdown is negative."""
    return None if time_ratio is None else 100 * (1 - time_ratio)


def coverage(results: Results, entries: list[Entry]) -> str:
    """What follows the label of a mean that lacks some of its benchmarks."""
    count = len(results.whole(entries))
    return f" ({count} of {len(entries)})" if count < len(entries) else ""


def groups(results: Results, split: bool = False) -> dict[str, list[str]]:
    """The names in each group; with `split`, also in its tuning set and its check set."""
    found: dict[str, list[Entry]] = {}
    for group in dict.fromkeys(entry.group for entry in results.entries):
        members = found[group] = [entry for entry in results.entries if entry.group == group]
        if split and len({entry.is_check for entry in members}) == 2:
            found[f"{group}, tuning set"] = [entry for entry in members if not entry.is_check]
            found[f"{group}, check set"] = [entry for entry in members if entry.is_check]
    return {label + coverage(results, members): results.whole(members)
            for label, members in found.items() if results.whole(members)}


@dataclass(frozen=True)
class Build:
    """One compiler's programs on one core in one mode. Each method makes a Figure."""
    results: Results
    core: str
    compiler: str
    fusion: str

    def but(self, compiler: str | None = None, fusion: str | None = None) -> "Build":
        return Build(self.results, self.core, compiler or self.compiler, fusion or self.fusion)

    def total(self, *statistics: str) -> Figure:
        def figure(name: str) -> float | None:
            run = self.results.find(name, self.compiler, self.core, self.fusion)
            return sum(run[statistic] for statistic in statistics) if run else None
        return figure

    def over(self, baseline: "Build", *statistics: str) -> Figure:
        return lambda name: ratio(self.total(*statistics)(name), baseline.total(*statistics)(name))

    def per(self, statistic: str, whole: str, scale: float) -> Figure:
        def figure(name: str) -> float | None:
            share = ratio(self.total(statistic)(name), self.total(whole)(name))
            return None if share is None else scale * share
        return figure

    def share_of(self, kind: str) -> Figure:
        """Percent of memory accesses in pairs of one kind."""
        return self.per(f"pairs.{kind}", "mem_ops", 200)

    def catalyst_depth(self) -> Figure:
        return lambda name: self.total("catalyst_depth")(name) or None

    def against_unfused(self, *statistics: str) -> Figure:
        """The paper's measure: over stock -O3 on a core that does not fuse."""
        return self.over(self.but(STOCK, "none"), *(statistics or ["cycles"]))

    def against_best_stock(self) -> Figure:
        """Over the faster of clang with and without unrolling, on the same fusing core."""
        def figure(name: str) -> float | None:
            ratios = [self.over(self.but(stock), "cycles")(name) for stock in (STOCK, UNROLLED)]
            known = [value for value in ratios if value is not None]
            return max(known) if len(known) == len(ratios) else None
        return figure

    def against_gcc(self) -> Figure:
        return self.over(self.but(GCC), "cycles")

    def against_best_of_all(self) -> Figure:
        """Over the fastest of both clangs and, where it can build the benchmark, GCC."""
        def figure(name: str) -> float | None:
            clang, gcc = self.against_best_stock()(name), self.against_gcc()(name)
            return clang if clang is None or gcc is None else max(clang, gcc)
        return figure

    def fusions_own_part(self) -> Figure:
        """Over the same binary with fusion off."""
        return self.over(self.but(fusion="none"), "cycles")

    def three_ways(self) -> dict[str, Figure]:
        return {"against unfused -O3": self.against_unfused(),
                "against best stock": self.against_best_stock(),
                "fusion's own part": self.fusions_own_part()}
