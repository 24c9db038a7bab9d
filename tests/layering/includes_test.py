"""Holds every #include of the product to the table of folders in docs/architecture.md."""
import os
import pathlib
import re
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
TREES = ("include", "lib", "sim", "bindings", "examples")
SUFFIXES = (".c", ".h", ".cpp")
LLVM = "LLVM-C"

# Where an include is sought after the file's own folder. The drivers have an ir/module.h too.
LIBRARY_PATH = ("include", "lib", "sim")
CLIENT_PATH = ("include", "examples/drivers", "lib", "sim")


def read_table():
    """Each folder's direct uses: folders, single headers and LLVM."""
    page = (ROOT / "docs/architecture.md").read_text()
    layout = page.split("\n## Layout\n")[1].split("\n## ")[0]
    table = {}
    for folders, uses in re.findall(r"^\| (`.*?) \|.*\|(.*)\|$", layout, re.MULTILINE):
        for folder in re.findall(r"`(.*?)`", folders):
            table[folder] = re.findall(r"`(.*?)`", uses) + re.findall(LLVM, uses)
    return table


TABLE = read_table()


def layer_of(path):
    """The nearest folder around a file that has a row, or None."""
    folders = map(str, pathlib.PurePosixPath(path).parents)
    return next((folder for folder in folders if folder in TABLE), None)


def reach_of(layer):
    """All that a layer uses, directly or not."""
    reached = set()
    pending = list(TABLE[layer])
    while pending:
        use = pending.pop()
        if use not in reached:
            reached.add(use)
            pending += TABLE.get(use, [])
    return reached


def resolve(source, name):
    """The project's file that an include names, LLVM, or None for another library's."""
    if name.startswith(("llvm-c/", "llvm/")):
        return LLVM
    search_path = LIBRARY_PATH if source.startswith(("lib/", "sim/")) else CLIENT_PATH
    for folder in (os.path.dirname(source), *search_path):
        if (ROOT / folder / name).is_file():
            return os.path.normpath(os.path.join(folder, name))
    return None


def is_allowed(source, name):
    header = resolve(source, name)
    if header is None or header.startswith("include/"):
        return True
    layer = layer_of(source)
    return layer_of(header) == layer or bool({header, layer_of(header)} & reach_of(layer))


def sources():
    paths = (path for tree in TREES for path in (ROOT / tree).rglob("*"))
    return sorted(str(path.relative_to(ROOT)) for path in paths if path.suffix in SUFFIXES)


def includes_of(source):
    text = (ROOT / source).read_text()
    return re.findall(r'^\s*#\s*include\s*["<](.*?)[">]', text, re.MULTILINE)


class LayeringTest(unittest.TestCase):
    maxDiff = None

    def test_the_table_names_only_what_exists(self):
        names = {*TABLE, *(use for uses in TABLE.values() for use in uses)} - {LLVM}
        self.assertEqual([name for name in sorted(names) if not (ROOT / name).exists()], [])

    def test_the_table_has_no_cycle(self):
        self.assertEqual([layer for layer in TABLE if layer in reach_of(layer)], [])

    def test_every_source_belongs_to_a_row(self):
        self.assertEqual([source for source in sources() if not layer_of(source)], [])

    def test_every_include_follows_the_table(self):
        includes = [(source, name) for source in sources() for name in includes_of(source)]
        self.assertIn(("lib/ir/address.c", "ir/address.h"), includes)
        self.assertEqual([each for each in includes if not is_allowed(*each)], [])

    def test_the_table_forbids_what_the_design_rules_out(self):
        for source, name in (
            ("sim/core/any.c", "guest/guest.h"),
            ("sim/guest/any.c", "core/pipeline.h"),
            ("sim/api/any.c", "llvm-c/Core.h"),
            ("lib/api/any.c", "core/pipeline.h"),
            ("lib/machine/text/any.c", "llvm-c/Core.h"),
            ("lib/machine/check/any.c", "machine/schedule/schedule.h"),
            ("lib/options/any.c", "speculate/hints/names.h"),
            ("examples/drivers/caif/any.c", "support/arena.h"),
            ("examples/drivers/caif/any.c", "cc/request.h"),
            ("examples/drivers/wrap/any.c", "llvm-c/Core.h"),
            ("bindings/python/any.c", "../../lib/support/arena.h"),
        ):
            with self.subTest(source=source, name=name):
                self.assertFalse(is_allowed(source, name))
