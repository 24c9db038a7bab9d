"""Expat, for 623.xalancbmk: tokenising XML, with hash tables and callbacks."""
from pathlib import Path

from debian import Tarball
from fusesim.program import Program

from .recipe import Recipe, c_files, driver, includes

DOCUMENT = "testdata/largefiles/nes96.xml"
CONFIGURATION = """\
#define BYTEORDER 1234
#define XML_CONTEXT_BYTES 1024
#define XML_DEV_URANDOM 1
#define XML_DTD 1
#define XML_NS 1
"""
SMALL_INPUT_BYTES = 200_000
LARGE_INPUT_BYTES = 2_000_000


def generate(tree: Path) -> None:
    (tree / "expat" / "lib" / "expat_config.h").write_text(CONFIGURATION)


def shorten(code_book: bytes, size: int) -> bytes:
    """Keeps the survey's variables that end within `size` bytes, as a well-formed document."""
    return code_book[:code_book.rindex(b"</var>", 0, size)] + b"</var></dataDscr></codeBook>\n"


def describe(tree: Path, is_large: bool) -> Program:
    library = tree / "expat" / "lib"
    size = LARGE_INPUT_BYTES if is_large else SMALL_INPUT_BYTES
    return Program("expat", driver("expat") + c_files(library, "xmlparse xmlrole xmltok"),
                   includes(library, "."), stdin=shorten((tree / DOCUMENT).read_bytes(), size))


RECIPE = Recipe(
    "expat", "Expat 2.5.0 parses a survey's code book (for 623.xalancbmk)",
    Tarball("expat", "expat_2.5.0.orig.tar.gz",
            "ab00ee05c7067fd10a35c5d2a4922ebba746ddd50ff83b79c828da17bbdf1757"),
    describe, parts=("expat/lib", DOCUMENT), generate=generate)
