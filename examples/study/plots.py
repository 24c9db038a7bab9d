"""The paper's plots, and the gain three ways, as SVG."""
import io
import math
from collections.abc import Callable, Sequence
from typing import Any

# Debian 12's matplotlib has no type information.
import matplotlib  # type: ignore[import]
from matplotlib.figure import Figure as Drawing  # type: ignore[import]

from metrics import PAIR_KINDS, Build, Figure, groups, mean, mean_ratio, saved
from results import STOCK, Results
from summary import MAIN_MODE

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9")
GAIN, LOSS = "#0072b2", "#d55e00"
MARKERS = "osD^v"
WIDTH_INCHES = 10
ROW_INCHES = 0.19

# Names come from users, so a dollar sign must not start a formula. The salt makes files repeatable.
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "caif", "text.parse_math": False, "font.size": 9,
         "axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True,
         "grid.color": "#e4e4e4", "legend.frameon": False, "font.family": "sans-serif"}

Axes = Any
Average = Callable[[Figure, Sequence[str]], float | None]


def _number(value: float | None) -> float:
    return math.nan if value is None else value


def _draw(rows: int, columns: int, paint: Callable[[list[Axes]], None], share_x: bool) -> str:
    with matplotlib.rc_context(STYLE):
        drawing = Drawing((WIDTH_INCHES, 1.2 + ROW_INCHES * rows), layout="constrained")
        panels = list(drawing.subplots(1, columns, sharex=share_x, sharey=True, squeeze=False)[0])
        paint(panels)
        panels[0].set_ylim(rows - 0.4, -0.6)
        for panel in panels:
            panel.grid(axis="x")

        handles, labels = panels[0].get_legend_handles_labels()
        if handles:
            drawing.legend(handles, labels, loc="upper center", ncol=len(labels),
                           bbox_to_anchor=(0.5, 0))
        text = io.StringIO()
        drawing.savefig(text, format="svg", metadata={"Date": None}, bbox_inches="tight")
    return text.getvalue()


def _rows(results: Results) -> list[tuple[str, list[str]]]:
    """Each benchmark, and after each group its mean."""
    checks = {entry.name for entry in results.entries if entry.is_check}
    return [row for label, names in groups(results).items()
            for row in [*((name + " *" * (name in checks), [name]) for name in names),
                        *[(f"Mean of {label}", names)] * (len(names) > 1)]]


def _label_rows(panels: list[Axes], rows: list[tuple[str, list[str]]]) -> None:
    panels[0].set_yticks(range(len(rows)), [label for label, _ in rows])
    for position, (tick, (_, names)) in enumerate(zip(panels[0].get_yticklabels(), rows)):
        if len(names) > 1:
            tick.set_fontweight("bold")
            for panel in panels:
                panel.axhspan(position - 0.5, position + 0.5, color="#ececec", zorder=0)


def three_ways(build: Build) -> str:
    rows = _rows(build.results)

    def paint(panels: list[Axes]) -> None:
        for panel, (title, figure) in zip(panels, build.three_ways().items()):
            values = [_number(saved(mean_ratio(figure, names))) for _, names in rows]
            bars = panel.barh(range(len(rows)), values,
                              color=[LOSS if value < 0 else GAIN for value in values])
            panel.bar_label(bars, [f"{round(value, 1) + 0.0:+.1f}" for value in values], padding=2,
                            fontsize=7)
            panel.axvline(0, color="black", linewidth=0.8)
            panel.margins(x=0.18)
            panel.use_sticky_edges = False
            panel.set(title=title.capitalize().replace("-o3", "-O3"), xlabel="time saved, %")
        _label_rows(panels, rows)
    return _draw(len(rows), 3, paint, share_x=True)


def _cap(panel: Axes, values: list[float], most: float, colour: str) -> list[float]:
    """One outlier would squeeze the rest, so it stands at the edge with its value beside it."""
    for position, value in enumerate(values):
        if value > most:
            panel.annotate(f"{value:.1f}", (most, position), (-6, 0), textcoords="offset points",
                           ha="right", va="center", fontsize=7, color=colour)
    return [most if value > most else value for value in values]


def dots(results: Results, series: dict[str, dict[str, Figure]], average: Average,
         reference: float = 0, most: float = math.inf) -> str:
    """A panel for each title, a row for each benchmark, and a marker for each label."""
    rows = _rows(results)

    def paint(panels: list[Axes]) -> None:
        for panel, (title, figures) in zip(panels, series.items()):
            for (label, figure), colour, marker in zip(figures.items(), COLOURS, MARKERS):
                values = [_number(average(figure, names)) for _, names in rows]
                panel.plot(_cap(panel, values, most, colour), range(len(rows)), marker,
                           color=colour, label=label, markersize=5, fillstyle="none")
            panel.axvline(reference, color="black", linewidth=0.8)
            panel.grid(axis="y")
            panel.set_title(title)
        _label_rows(panels, rows)
    return _draw(len(rows), len(series), paint, share_x=False)


def stacks(results: Results, builds: list[Build], parts: dict[str, Callable[[Build], Figure]],
           unit: str) -> str:
    """A panel for each group, and a stacked bar of means for each build."""
    def paint(panels: list[Axes]) -> None:
        for panel, (title, names) in zip(panels, groups(results).items()):
            ends = [0.0] * len(builds)
            for (label, part), colour in zip(parts.items(), COLOURS):
                lengths = [mean(part(build), names) or 0 for build in builds]
                panel.barh(range(len(builds)), lengths, left=ends, color=colour, label=label)
                ends = [end + length for end, length in zip(ends, lengths)]
            for position, (build, end) in enumerate(zip(builds, ends)):
                is_known = mean(build.total("cycles"), names) is not None
                panel.annotate(f"{end:.1f}" if is_known else "n/a", (end, position), (2, 0),
                               textcoords="offset points", va="center", fontsize=7)
            panel.margins(x=0.15)
            panel.set(title=title.capitalize().replace(" in c", " in C"), xlabel=unit)
        panels[0].set_yticks(range(len(builds)),
                             [f"{build.fusion}, {build.compiler}" for build in builds])
    return _draw(len(builds), len(groups(results)), paint, share_x=True)


def _share(kind: str) -> Callable[[Build], Figure]:
    return lambda build: build.share_of(kind)


def _stalls(queue: str) -> Callable[[Build], Figure]:
    return lambda build: build.per(f"stalls.{queue}", "instructions", 1000)


def _energy(part: str) -> Callable[[Build], Figure]:
    def figure_for(build: Build) -> Figure:
        whole = build.but(STOCK, "none").total("energy.l1d", "energy.lq", "energy.sq")

        def figure(name: str) -> float | None:
            spent, baseline = build.total(f"energy.{part}")(name), whole(name)
            return 100 * spent / baseline if spent is not None and baseline else None
        return figure
    return figure_for


def plots_of_core(results: Results, core: str) -> dict[str, str]:
    """SVG by caption."""
    compilers, modes = results.values("compiler"), results.values("fusion")
    builds = [Build(results, core, compiler, mode) for mode in modes for compiler in compilers]

    def by_compiler(mode: str, figure: Callable[[Build], Figure]) -> dict[str, Figure]:
        return {build.compiler: figure(build) for build in builds if build.fusion == mode}

    return {
        **{f"The gain of {level} under {MAIN_MODE}, three ways":
           three_ways(Build(results, core, level, MAIN_MODE)) for level in results.levels},
        "Pairs by kind": stacks(results, [build for build in builds if build.fusion != "none"],
                                {kind: _share(kind) for kind in PAIR_KINDS}, "% of accesses"),
        "Paired share of each benchmark, in percent": dots(
            results, {mode: by_compiler(mode, lambda build: build.total("paired_share"))
                      for mode in modes if mode != "none"}, mean),
        "Time, as a multiple of unfused -O3; left is faster": dots(
            results, {mode: by_compiler(mode, Build.against_unfused) for mode in modes},
            mean_ratio, reference=1, most=1.5),
        "Stalls at a full queue": stacks(
            results, builds, {queue.upper(): _stalls(queue) for queue in ("rob", "lq", "sq")},
            "cycles per 1,000 instructions"),
        "Helios": dots(results, {
            "Catalyst depth, in instructions": by_compiler("helios", Build.catalyst_depth),
            "Fusion mispredictions per 1,000 instructions":
                by_compiler("helios", lambda build: build.total("helios.mpki"))}, mean),
        "Energy": stacks(results, builds,
                         {part.upper(): _energy(part) for part in ("l1d", "lq", "sq")},
                         "% of unfused -O3"),
    }


def plot_of_costs(results: Results) -> str:
    builds = [Build(results, results.values("core")[0], compiler, "none")
              for compiler in results.values("compiler")]
    return dots(results, {title: {build.compiler: build.against_unfused(statistic)
                                  for build in builds}
                          for title, statistic in [("Code size", "code_bytes"),
                                                   ("Compile time", "compile_seconds")]},
                mean_ratio, reference=1)
