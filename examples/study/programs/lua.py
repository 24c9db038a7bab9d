"""Lua, for 600.perlbench: a bytecode interpreter with strings, tables and a garbage collector."""
from pathlib import Path

from debian import Tarball
from fusesim.program import Program

from .recipe import DRIVERS, Recipe, defines

# Lua would take both from the clock and from addresses.
FIXED_SEEDS = "luai_makeseed(L)=0 l_randomizePivot()=0"


def describe(tree: Path, is_large: bool) -> Program:
    sources = tuple(path for path in sorted(tree.glob("src/*.c")) if path.name != "luac.c")
    return Program("lua", sources, defines(f"LUA_USE_POSIX {FIXED_SEEDS}"),
                   arguments=("mix.lua", "10" if is_large else "1"),
                   files={"mix.lua": (DRIVERS / "mix.lua").read_bytes()})


RECIPE = Recipe(
    "lua", "Lua 5.4.4 builds trees, matches patterns and sorts (for 600.perlbench)",
    Tarball("lua5.4", "lua5.4_5.4.4.orig.tar.gz",
            "164c7849653b80ae67bec4b7473b884bf5cc8d2dca05653475ec2ed27b9ebf61"),
    describe, parts=("src",))
