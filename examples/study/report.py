"""Writes the study's files: JSON, CSV, the tables as Markdown, and one self-contained page."""
import base64
import html
from pathlib import Path

import plots
import summary
from grid import Grid
from metrics import Build, groups
from paper import beside_the_paper
from results import Results, to_csv, to_json
from targets import against_targets
from tools import write_atomically

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: white;
       max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 3rem; border-bottom: 1px solid #ccc; }
nav a { margin-right: 1rem; }
.table { overflow-x: auto; margin: 1.5rem 0; }
table { border-collapse: collapse; font-size: 14px; }
caption, figcaption { text-align: left; font-weight: 600; padding-bottom: .4rem; }
th, td { padding: .15rem .7rem; text-align: left; border-bottom: 1px solid #e4e4e4; }
th { vertical-align: bottom; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
td.number, td:first-child { white-space: nowrap; }
.loss, .problems { color: #a63c00; background: #fdece1; font-weight: 600; }
.problems { padding: .6rem 2rem; white-space: pre-wrap; overflow-wrap: anywhere; }
figure { margin: 2rem 0; }
img { max-width: 100%; }
"""

METHOD = """
<p>A gain is time saved, in simulated cycles. A slowdown is negative and marked.</p>
<dl>
<dt>Against unfused -O3</dt><dd>Stock clang on a core that does not fuse: the paper's measure.</dd>
<dt>Against best stock</dt>
<dd>The faster of clang with and without unrolling, per benchmark, on the same fusing core.</dd>
<dt>Fusion's own part</dt><dd>The same binary, with fusion on and off.</dd>
</dl>
<p>Times and other ratios are averaged geometrically, shares and rates arithmetically. A run counts
only if its output equals the stock build's. In the plots, a star marks the check set, which is
never looked at while tuning. GCC cannot compile the network layers, which are LLVM IR.</p>
"""


def _figure(caption: str, svg: str) -> str:
    data = base64.b64encode(svg.encode()).decode()
    text = html.escape(caption)
    return (f"<figure><figcaption>{text}</figcaption>"
            f'<img alt="{text}" src="data:image/svg+xml;base64,{data}"></figure>')


def _omissions(results: Results) -> list[str]:
    return [*results.problems(), *(f"{entry.name} was skipped: {entry.skipped}"
                                   for entry in results.entries if entry.skipped)]


def _problems(results: Results) -> str:
    lines = _omissions(results)
    items = "".join(f"<li>{html.escape(line)}</li>" for line in lines)
    return f'<ul class="problems">{items}</ul>' if lines else ""


def headlines(results: Results) -> list[Grid]:
    grids = [*(summary.headline(results, core, level)
               for core in results.values("core") for level in results.levels),
             against_targets(results)]
    return [grid for grid in grids if grid.rows]


def _tables(results: Results) -> dict[str, list[Grid]]:
    """By section."""
    if not groups(results):
        return {"Benchmarks": [summary.catalog(results)]}

    cores = results.values("core")
    return {"The gain": headlines(results),
            "Beside the paper": beside_the_paper(results),
            **{core: [summary.by_mode(results, core),
                      *(summary.per_benchmark(results, core, level) for level in results.levels)]
               for core in cores},
            "Costs": [summary.costs(results, cores[0])],
            "Benchmarks": [summary.catalog(results)]}


def _plots(results: Results) -> dict[str, dict[str, str]]:
    """By section."""
    if not groups(results):
        return {}
    return {**{core: plots.plots_of_core(results, core) for core in results.values("core")},
            "Costs": {"As multiples of stock clang's": plots.plot_of_costs(results)}}


def to_html(results: Results) -> str:
    tables, figures = _tables(results), _plots(results)
    sections = [f'<h2 id="part{index}">{html.escape(title)}</h2>\n'
                + "\n".join([*(grid.html() for grid in grids),
                             *(_figure(*plot) for plot in figures.get(title, {}).items())])
                for index, (title, grids) in enumerate(tables.items())]
    links = "".join(f'<a href="#part{index}">{html.escape(title)}</a>'
                    for index, title in enumerate(tables))
    setup = "; ".join(["Large inputs" if results.large_inputs else "Default inputs",
                       *results.versions.values()])

    return "\n".join([
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>CAIF study</title><style>{STYLE}</style></head><body><h1>CAIF study</h1>",
        f"<nav>{links}</nav><p>{html.escape(setup)}.</p>", _problems(results), METHOD, *sections,
        "</body></html>\n"])


def write_report(results: Results, folder: Path) -> None:
    """The data comes first, so that a fault in a plot cannot lose it."""
    write_atomically(folder / "results.json", to_json(results))
    write_atomically(folder / "results.csv", to_csv(results))

    omitted = Grid("Left out of every figure", [""], [[line] for line in _omissions(results)])
    tables = [grid.markdown() for grids in [[omitted], *_tables(results).values()]
              for grid in grids if grid.rows]
    write_atomically(folder / "tables.md", "\n\n".join(tables) + "\n")
    write_atomically(folder / "index.html", to_html(results))
    if groups(results):
        best = Build(results, results.values("core")[0], results.levels[-1], summary.MAIN_MODE)
        write_atomically(folder / "gain.svg", plots.three_ways(best))
