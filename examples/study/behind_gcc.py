"""What the scheduler adds to GCC's code for the general programs."""
import dataclasses

import fusesim

import catalog
import results
from grid import Cell, Grid, gain, percent
from metrics import MOST_SLOWDOWN, Build, mean, mean_ratio, saved
from part import Bench, Findings
from results import GCC, Entry, Results
from summary import MAIN_MODE
from tools import find_command

#: The options of caif-wrap, by the name of the build.
SETTINGS = {"scheduled": "", "with --no-volatile": ",--no-volatile"}


def _compilers(bench: Bench) -> list[fusesim.Compiler]:
    gcc = catalog.gcc()
    wrapper = find_command(bench.build, "caif-wrap")
    return [gcc, *(dataclasses.replace(gcc, name=name,
                                       c=(*gcc.c, "-wrapper", f"{wrapper}{options}"),
                                       cxx=(*gcc.cxx, "-wrapper", f"{wrapper}{options}"))
                   for name, options in SETTINGS.items())]


def judge(study: Results) -> Findings:
    stock = Build(study, catalog.CORES[0], GCC, MAIN_MODE)
    scheduled = [stock.but(name) for name in SETTINGS]
    names = study.whole(study.entries)

    def cells(members: list[str]) -> list[Cell]:
        return [*(percent(mean(build.total("paired_share"), members))
                  for build in (stock, *scheduled)),
                *(gain(saved(mean_ratio(build.over(stock, "cycles"), members)))
                  for build in scheduled)]

    grid = Grid(f"The scheduler behind GCC, on {stock.core} under {MAIN_MODE}",
                ["", "paired by GCC", *SETTINGS, *(f"time saved, {name}" for name in SETTINGS)],
                [*([name, *cells([name])] for name in names),
                 [f"Mean of {len(names)}", *cells(names)]])
    slower = [f"{name} ({build.compiler}) takes {ratio:.3f} times GCC's time"
              for build in scheduled for name in names
              if (ratio := build.over(stock, "cycles")(name) or 0) > MOST_SLOWDOWN]
    return [grid], study.problems() + slower


def run_behind_gcc(bench: Bench) -> Findings:
    runs = fusesim.sweep(bench.programs, _compilers(bench), catalog.CORES[:1], [MAIN_MODE],
                         cache=bench.cache, executor=bench.dask, jobs=bench.jobs)
    entries = [Entry(program.name, "programs", "", False) for program in bench.programs]
    return judge(Results(entries, results.check_outputs(runs, GCC)))
