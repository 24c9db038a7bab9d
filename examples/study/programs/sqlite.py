"""SQLite, for 602.gcc: a large, branchy program with a parser, a planner and a code generator."""
from pathlib import Path

from debian import Tarball
from fusesim.program import Program

from .recipe import DRIVERS, Recipe, defines, driver, includes, run_on_host

# What is omitted would never run here, and would only take time to compile.
CONFIGURATION = """
    SQLITE_THREADSAFE=0 SQLITE_TEMP_STORE=3 SQLITE_DEFAULT_MEMSTATUS=0 SQLITE_OMIT_DEPRECATED
    SQLITE_OMIT_DESERIALIZE SQLITE_OMIT_INCRBLOB SQLITE_OMIT_JSON SQLITE_OMIT_LOAD_EXTENSION
    SQLITE_OMIT_SHARED_CACHE SQLITE_OMIT_UTF16 SQLITE_OMIT_WAL"""


def generate(tree: Path) -> None:
    """Makes the amalgamation, the form in which SQLite is meant to be compiled."""
    run_on_host(tree, "make", "-f", "main.mk", "TOP=.", "BCC=gcc", "sqlite3.c")


def describe(tree: Path, is_large: bool) -> Program:
    return Program("sqlite", (tree / "sqlite3.c", *driver("sqlite")),
                   includes(tree, ".") + defines(CONFIGURATION),
                   arguments=("1050" if is_large else "96",),
                   stdin=(DRIVERS / "shop.sql").read_bytes())


RECIPE = Recipe(
    "sqlite", "SQLite 3.40.1 fills, queries and updates a database in memory (for 602.gcc)",
    Tarball("sqlite3", "sqlite3_3.40.1.orig.tar.xz",
            "aaa776260ab4dc976db34aa7891819484c8676b5b2783123ebc6301e2ca5d655"),
    describe, parts=("src", "ext", "tool", "main.mk", "manifest", "manifest.uuid", "VERSION"),
    generate=generate)
