"""The figures of "Compiler-Assisted Instruction Fusion" (Reddy et al.), each beside our own."""
from collections.abc import Callable

from benchmark import Group
from grid import Cell, Grid, Number, gain, percent
from metrics import Build, coverage, mean, mean_ratio, ratio, saved
from results import STOCK, Entry, Results

CAIF = "caif-paper"
LABELS = {STOCK: "stock", CAIF: "CAIF"}

Measure = Callable[[Build, list[str]], float | None]


def _time_saved(build: Build, names: list[str]) -> float | None:
    return saved(mean_ratio(build.against_unfused(), names))


def _paired(build: Build, names: list[str]) -> float | None:
    return mean(build.total("paired_share"), names)


def _kind(kind: str) -> Measure:
    return lambda build, names: mean(build.share_of(kind), names)


def _depth(build: Build, names: list[str]) -> float | None:
    return mean(build.catalyst_depth(), names)


def _mpki(build: Build, names: list[str]) -> float | None:
    return mean(build.total("helios.mpki"), names)


def _reduction(*statistics: str) -> Measure:
    return lambda build, names: saved(mean_ratio(build.against_unfused(*statistics), names))


def _against_stock(*statistics: str) -> Measure:
    """What the compiler adds: over the stock build in the same mode."""
    return lambda build, names: saved(mean_ratio(build.over(build.but(STOCK), *statistics), names))


def _largest_growth(build: Build, names: list[str]) -> float | None:
    sizes = [size for size in map(build.against_unfused("code_bytes"), names) if size is not None]
    return 100 * (max(sizes) - 1) if sizes else None


def _stall_reduction(queue: str) -> Measure:
    """Of the mean rate, since many benchmarks have no such stall to take a ratio of."""
    def rate(build: Build, names: list[str]) -> float | None:
        return mean(build.per(f"stalls.{queue}", "instructions", 1000), names)
    return lambda build, names: saved(ratio(rate(build, names), rate(build.but(STOCK), names)))


def _plain(value: float | None) -> Number:
    return Number(value, "{:.2f}")


Style = Callable[[float | None], Number]

# What is measured, the compiler and mode, and the paper's figure for its networks and for SPEC.
BY_GROUP: list[tuple[str, Measure, Style, str, str, float | None, float | None]] = [
    ("Time saved", _time_saved, gain, CAIF, "none", 5.0, None),
    ("Time saved", _time_saved, gain, STOCK, "cons-sbr", 1.1, 2.4),
    ("Time saved", _time_saved, gain, CAIF, "cons-sbr", 19.1, 6.4),
    ("Time saved", _time_saved, gain, STOCK, "cons-sbr64", 1.2, 2.6),
    ("Time saved", _time_saved, gain, CAIF, "cons-sbr64", 19.6, 6.6),
    ("Time saved", _time_saved, gain, STOCK, "helios", 6.6, 14.4),
    ("Time saved", _time_saved, gain, CAIF, "helios", 20.3, 17.7),
    # The quotients of the paper's figures for CAIF and for stock under cons-sbr64.
    ("Time saved against stock", _against_stock("cycles"), gain, CAIF, "cons-sbr64", 18.6, 4.1),
    ("Paired", _paired, percent, STOCK, "cons-sbr", 1.94, 20.0),
    ("Paired", _paired, percent, CAIF, "cons-sbr", 61.67, 30.0),
    ("Paired", _paired, percent, STOCK, "cons-sbr64", None, 23.51),
    ("Paired", _paired, percent, CAIF, "cons-sbr64", 70.61, 39.8),
    ("Paired", _paired, percent, STOCK, "helios", 29.93, 40.69),
    ("Non-consecutive", _kind("non_consecutive"), percent, STOCK, "helios", 27.12, 15.86),
    ("Non-consecutive", _kind("non_consecutive"), percent, CAIF, "helios", 8.96, 10.0),
    ("Catalyst depth", _depth, _plain, STOCK, "helios", 4.16, 3.60),
    ("Catalyst depth", _depth, _plain, CAIF, "helios", 1.68, 2.88),
    ("Largest growth of code", _largest_growth, percent, CAIF, "none", None, 0.31),
]

_QUEUE_ENERGY = _against_stock("energy.lq", "energy.sq")

# The paper gives these over its networks and SPEC together.
OVERALL: list[tuple[str, Measure, Style, str, str, float]] = [
    ("Fusion mispredictions per 1,000", _mpki, _plain, STOCK, "helios", 0.31),
    ("Fusion mispredictions per 1,000", _mpki, _plain, CAIF, "helios", 0.29),
    ("LQ stalls saved against stock", _stall_reduction("lq"), gain, CAIF, "cons-sbr64", 27.5),
    ("SQ stalls saved against stock", _stall_reduction("sq"), gain, CAIF, "cons-sbr64", 24.14),
    ("ROB stalls saved against stock", _stall_reduction("rob"), gain, CAIF, "cons-sbr64", 9.26),
    ("L1D accesses saved", _reduction("l1d.accesses"), gain, CAIF, "cons-sbr64", 31.28),
    ("L1D accesses saved", _reduction("l1d.accesses"), gain, CAIF, "helios", 38.17),
    ("LQ and SQ energy saved against stock", _QUEUE_ENERGY, gain, CAIF, "cons-sbr64", 20.17),
    ("LQ and SQ energy saved against stock", _QUEUE_ENERGY, gain, CAIF, "helios", 32.41),
]

_ALL_ENERGY = _reduction("energy.l1d", "energy.lq", "energy.sq")

# On SPEC alone.
GOLDEN_COVE: list[tuple[str, Measure, Style, str, str, float]] = [
    ("Time saved", _time_saved, gain, CAIF, "cons-sbr", 2.7),
    ("Time saved", _time_saved, gain, CAIF, "cons-sbr64", 4.2),
    ("Energy saved", _ALL_ENERGY, gain, STOCK, "helios", 21.2),
    ("Energy saved", _ALL_ENERGY, gain, CAIF, "helios", 24.14),
]


def beside_the_paper(results: Results) -> list[Grid]:
    layer_entries, program_entries = (
        [entry for entry in results.entries if entry.group == group.value]
        for group in (Group.NETWORK_LAYER, Group.PROGRAM))
    networks, programs = results.whole(layer_entries), results.whole(program_entries)

    def cells(core: str, names: list[str], measure: Measure, style: Style, compiler: str,
              mode: str, published: float | None) -> list[Cell]:
        return [style(measure(Build(results, core, compiler, mode), names)), style(published)]

    by_group: list[list[Cell]] = [
        [what, LABELS[compiler], mode,
         *cells("gracemont", networks, measure, style, compiler, mode, on_networks),
         *cells("gracemont", programs, measure, style, compiler, mode, on_spec)]
        for what, measure, style, compiler, mode, on_networks, on_spec in BY_GROUP]

    def single(title: str, core: str, entries: list[Entry],
               claims: list[tuple[str, Measure, Style, str, str, float]]) -> Grid:
        return Grid(title + coverage(results, entries), ["", "compiler", "mode", "here", "paper"], [
            [what, LABELS[compiler], mode,
             *cells(core, results.whole(entries), measure, style, compiler, mode, published)]
            for what, measure, style, compiler, mode, published in claims])

    headings = ["", "compiler", "mode", "network layers" + coverage(results, layer_entries),
                "paper", "programs" + coverage(results, program_entries), "paper (SPEC)"]
    return [Grid("Beside the paper, on gracemont", headings, by_group),
            single("Network layers and programs together, on gracemont", "gracemont",
                   layer_entries + program_entries, OVERALL),
            single("Programs on golden-cove", "golden-cove", program_entries, GOLDEN_COVE)]
