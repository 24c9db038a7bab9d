"""GLPK's out-of-kilter algorithm, for 605.mcf: minimum-cost flow through a network."""
from pathlib import Path

from debian import Tarball
from fusesim.program import Program

from .recipe import BETWEEN_MARKERS, Recipe, c_files, driver, includes

LIBRARY = """
    api/graph api/mcfokalg env/alloc env/dlsup env/env env/error env/stdc env/stdout env/tls
    misc/avl misc/dmp misc/okalg"""


def describe(tree: Path, is_large: bool) -> Program:
    return Program("mincost", driver("mincost") + c_files(tree / "src", LIBRARY),
                   includes(tree / "src", ". env misc"),
                   arguments=("220" if is_large else "68",), region=BETWEEN_MARKERS)


RECIPE = Recipe(
    "mincost", "GLPK 5.0 finds the cheapest flow through a random network (for 605.mcf)",
    Tarball("glpk", "glpk_5.0.orig.tar.gz",
            "4a1013eebb50f728fc601bdd833b0b2870333c3b3e5a816eeba921d95bec6f15"),
    describe, parts=("src/glpk.h", "src/api", "src/env", "src/misc"))
