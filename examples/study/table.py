"""Lays out the demo's results: a table for each fusion mode, with the compilers side by side."""
from collections.abc import Iterator
from statistics import fmean, geometric_mean

from measure import MODES, Case, Results
from workloads import CAIF, COMPILERS, STOCK, UNROLLED, Compiler, Workload

MEAN = "layers, mean"
LEGEND = """\
paired   share of executed loads and stores that fused
saved    time saved against stock clang without fusion; a slowdown is negative
vs best  time that CAIF saves against the faster of the two clang builds on the same core"""


def _saving(ratios: list[float]) -> str:
    return f"{100 * (1 - geometric_mean(ratios)):+.1f}%"


def _columns(paired: str, cycles: str, saved: str) -> str:
    return f" |{paired:>7}{cycles:>12}{saved:>8}"


def _compiler_cells(results: Results, group: list[Workload], compiler: Compiler, mode: str) -> str:
    cases = [Case(workload, compiler, mode) for workload in group]
    share = fmean(results[case].paired_share for case in cases)
    cycles = f"{results[cases[0]].cycles:,}" if len(cases) == 1 else ""
    ratios = [results[case].cycles / results[case.baseline].cycles for case in cases]
    return _columns(f"{share:.1%}", cycles, _saving(ratios))


def _ratio_to_best_stock(results: Results, workload: Workload, mode: str) -> float:
    best = min(results[Case(workload, stock, mode)].cycles for stock in (STOCK, UNROLLED))
    return results[Case(workload, CAIF, mode)].cycles / best


def _row(results: Results, group: list[Workload], mode: str) -> str:
    cells = "".join(_compiler_cells(results, group, compiler, mode) for compiler in COMPILERS)
    ratios = [_ratio_to_best_stock(results, workload, mode) for workload in group]
    return f"{cells} |{_saving(ratios):>8}"


def _groups(workloads: list[Workload]) -> list[tuple[str, list[Workload]]]:
    layers = [workload for workload in workloads if workload.is_layer]
    return [*((layer.name, [layer]) for layer in layers),
            *([(MEAN, layers)] if len(layers) > 1 else []),
            *((other.name, [other]) for other in workloads if not other.is_layer)]


def _lines(results: Results, workloads: list[Workload]) -> Iterator[str]:
    groups = _groups(workloads)
    width = max(len(label) for label in (*MODES, *dict(groups)))
    names = "".join(f" |{compiler.name:^27}" for compiler in COMPILERS)
    headings = _columns("paired", "cycles", "saved") * len(COMPILERS) + " | vs best"

    for mode in MODES:
        yield f"{'fusion':<{width}}{names} |"
        yield f"{mode:<{width}}{headings}"
        yield "-" * (width + len(headings))
        for label, group in groups:
            yield f"{label:<{width}}{_row(results, group, mode)}"
        yield ""

    yield LEGEND
    if MEAN in dict(groups):
        yield "Means are arithmetic for shares and geometric for times."


def format_results(results: Results, workloads: list[Workload]) -> str:
    return "\n".join(_lines(results, workloads))
