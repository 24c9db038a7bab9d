"""The study's tables: the gain three ways, each compiler in each mode, and the costs."""
from grid import Cell, Grid, Number, gain, percent
from metrics import MOST_SLOWDOWN, Build, groups, mean, mean_ratio, saved
from results import STOCK, Results

MAIN_MODE = "cons-sbr64"
GAIN_HEADINGS = ["paired", "against unfused -O3", "against best stock", "fusion's own part"]


def _gain_cells(build: Build, names: list[str]) -> list[Cell]:
    return [percent(mean(build.total("paired_share"), names)),
            *(gain(saved(mean_ratio(figure, names))) for figure in build.three_ways().values())]


def _slower_count(build: Build, names: list[str]) -> Number:
    ratios = [build.against_best_stock()(name) for name in names]
    known = [value for value in ratios if value is not None]
    slower = sum(value > MOST_SLOWDOWN for value in known)
    return Number(slower, f"{{}} of {len(known)}", is_loss=slower > 0)


def headline(results: Results, core: str, level: str) -> Grid:
    build = Build(results, core, level, MAIN_MODE)
    rows: list[list[Cell]] = [
        [label, *_gain_cells(build, names), _slower_count(build, names),
         gain(saved(mean_ratio(build.against_best_of_all(), names)))]
        for label, names in groups(results, split=True).items()]
    return Grid(f"Time saved by {level} on {core} under {MAIN_MODE}",
                ["", *GAIN_HEADINGS, "over 1% slower than best stock", "against best with GCC"],
                rows)


def per_benchmark(results: Results, core: str, level: str) -> Grid:
    build = Build(results, core, level, MAIN_MODE)
    rows: list[list[Cell]] = [
        [entry.name, "check" * entry.is_check,
         Number(build.but(STOCK).total("instructions")(entry.name), "{:,.0f}"),
         percent(build.but(STOCK).total("paired_share")(entry.name)),
         *_gain_cells(build, [entry.name]), gain(saved(build.against_gcc()(entry.name)))]
        for entry in results.entries if not entry.skipped]
    return Grid(f"Each benchmark: {level} on {core} under {MAIN_MODE}",
                ["", "set", "stock instructions", "stock paired", *GAIN_HEADINGS, "against GCC"],
                rows)


def _builds(results: Results, core: str) -> list[tuple[str, list[str], Build]]:
    """Each group with each compiler that can build it."""
    builds = [(label, names, Build(results, core, compiler, "none"))
              for label, names in groups(results).items()
              for compiler in results.values("compiler")]
    return [(label, names, build) for label, names, build in builds
            if mean(build.total("cycles"), names) is not None]


def by_mode(results: Results, core: str) -> Grid:
    modes = results.values("fusion")
    rows: list[list[Cell]] = [
        [label, build.compiler,
         *(gain(saved(mean_ratio(build.but(fusion=mode).against_unfused(), names)))
           for mode in modes),
         *(percent(mean(build.but(fusion=mode).total("paired_share"), names))
           for mode in (MAIN_MODE, "helios"))]
        for label, names, build in _builds(results, core)]
    return Grid(f"Time saved against unfused -O3 on {core}, by compiler and mode",
                ["", "compiler", *modes, f"paired, {MAIN_MODE}", "paired, helios"], rows)


def costs(results: Results, core: str) -> Grid:
    statistics = {"code size": "code_bytes", "compile time": "compile_seconds",
                  "instructions": "instructions", "memory accesses": "mem_ops"}
    rows: list[list[Cell]] = [
        [label, build.compiler, *(Number(mean_ratio(build.against_unfused(name), names), "{:.3f}")
                                  for name in statistics.values())]
        for label, names, build in _builds(results, core) if build.compiler != STOCK]
    return Grid("Costs, as multiples of stock clang's", ["", "compiler", *statistics], rows)


def catalog(results: Results) -> Grid:
    return Grid("Benchmarks", ["", "group", "set", "what it is"], [
        [entry.name, entry.group, "check" * entry.is_check,
         f"SKIPPED: {entry.skipped}" if entry.skipped else entry.summary]
        for entry in results.entries])
