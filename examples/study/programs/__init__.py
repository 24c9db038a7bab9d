"""Eight general programs that stand in for SPEC CPU 2017, built unpatched from Debian's sources."""
from functools import partial

from benchmark import Benchmark, Group
from debian import Archive

from . import bzip2, expat, gnugo, lua, mincost, sqlite, x264, xz

RECIPES = (xz.RECIPE, x264.RECIPE, lua.RECIPE, mincost.RECIPE, gnugo.RECIPE, expat.RECIPE,
           sqlite.RECIPE, bzip2.RECIPE)
CHECK_SET = ("xz", "gnugo", "expat")


def general_programs() -> list[Benchmark]:
    archive = Archive()
    return [Benchmark(recipe.name, Group.PROGRAM, recipe.summary, partial(recipe.prepare, archive),
                      is_check=recipe.name in CHECK_SET) for recipe in RECIPES]
