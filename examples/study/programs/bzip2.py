"""bzip2: block sorting and Huffman coding."""
from pathlib import Path

from debian import Tarball
from fusesim.program import Program

from .recipe import Recipe, c_files, driver, includes

LIBRARY = "blocksort bzlib compress crctable decompress huffman randtable"
SMALL_INPUT_BYTES = 12_500


def describe(tree: Path, is_large: bool) -> Program:
    sample = (tree / "sample2.ref").read_bytes()
    return Program("bzip2", driver("bzip2") + c_files(tree, LIBRARY), includes(tree, "."),
                   stdin=sample if is_large else sample[:SMALL_INPUT_BYTES])


RECIPE = Recipe(
    "bzip2", "bzip2 1.0.8 compresses and restores its own sample file",
    Tarball("bzip2", "bzip2_1.0.8.orig.tar.gz",
            "ab5a03176ee106d3f0fa90e381da478ddae405918153cca248e682cd0c4a2269"),
    describe)
