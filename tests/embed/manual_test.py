"""Follows each page of the manual in a folder of its own, as a reader would.

Unless a marker (see pages.py) says otherwise, `sh` and `python` blocks must succeed, `console`
blocks must also print what they show, and `c` blocks must compile.
"""
import json
import os
import re
import shutil
import sys

from harness.commands import BUILD, LLVM, ROOT, CommandTest
from pages import MARKERS, PAGES, Block, is_excerpt, read_blocks, read_session

FIXTURES = ROOT / "tests" / "embed" / "fixtures"
PYTHON_PACKAGES = os.environ.get("CAIF_PYTHON_PACKAGES")

# Languages of data and of output, which no one runs.
DATA = {"", "text", "json", "yaml", "ini", "toml", "llvm", "rules", "asm"}
# Commands that would change the machine, or start the tests again.
NEEDS_MARKER = re.compile(r"\b(sudo|apt|apt-get|dpkg|cpack|pip3?|git clone)\b|--install\b|\./run\b")


class PageTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.environment["PATH"] = f"{BUILD / 'bin'}:{LLVM}:{self.environment['PATH']}"
        self.environment["PYTHONPATH"] = PYTHON_PACKAGES or ""
        shutil.copy(FIXTURES / "kernel.c", self.directory)
        (self.directory / "build").mkdir()
        for name in ("bin", "lib", "python", "examples"):
            (self.directory / "build" / name).symlink_to(BUILD / name)
        for name in ("examples", "include"):
            (self.directory / name).symlink_to(ROOT / name)

    def shell(self, script):
        return self.succeed("bash", "-e", "-o", "pipefail", "-c", script).stdout

    def follow(self, page):
        """Returns all that the page's commands print."""
        if (FIXTURES / f"{page.stem}.sh").exists():
            self.shell((FIXTURES / f"{page.stem}.sh").read_text())

        printed = ""
        for block in read_blocks(page):
            with self.subTest(block.place):
                printed += (self.obey_marker(page, block) if block.marker
                            else self.run_block(page, block)) or ""
        return printed

    def obey_marker(self, page, block):
        self.assertIn(block.marker, MARKERS)
        if block.marker == "saved as":
            self.write(block.argument, block.text)
        elif block.marker == "quoted from":
            self.assertTrue(is_excerpt(block.text, (ROOT / block.argument).read_text()),
                            f"this is not in {block.argument}")
        elif block.marker == "tested by":
            self.assertTrue(page.name in (ROOT / block.argument).read_text(),
                            f"{block.argument} does not name the page")

    def run_block(self, page, block):
        if page.name == "python.md" and block.language in ("c", "python"):
            return None  # They are one program, which tests/python/docs_test.py runs.
        if block.language in ("sh", "console"):
            return self.run_commands(block)
        if block.language == "c":
            return self.compile_c(block.text)
        if block.language == "python":
            return PYTHON_PACKAGES and self.succeed(sys.executable, "-c", block.text).stdout
        self.assertIn(block.language, DATA, "this language needs a marker")

    def run_commands(self, block):
        is_session = block.language == "console"
        script, shown = read_session(block.text) if is_session else (block.text, None)
        self.assertNotRegex(script, NEEDS_MARKER, "these commands need a marker")
        if "build/python" in script and not PYTHON_PACKAGES:
            return None
        printed = self.shell(script)
        if is_session:
            self.assertEqual(printed, shown)
        return printed

    def compile_c(self, code):
        """A block is either definitions, or statements about the names in context.h."""
        command = (LLVM / "clang", "--target=riscv64-linux-gnu", "-fsyntax-only", "-Werror", "-I",
                   ROOT / "include", "-idirafter", LLVM.parent / "include", "-include",
                   FIXTURES / "context.h", "-xc", "-")
        definitions = self.attempt(*command, input=code)
        if definitions.returncode != 0:
            statements = self.attempt(*command, input=f"bool f(void) {{ {{\n{code}}} return 1; }}")
            self.assertEqual(statements.returncode, 0, statements.stderr + definitions.stderr)


class Manual(PageTest):
    """Gets a test for each further page below."""

    def test_guide_architect(self):
        trips = 50_000
        printed = self.follow(ROOT / "docs" / "guide-architect.md")
        unaware, aware = map(int, re.findall(r"rules.shift-xor +(\d+)", printed))
        self.assertEqual(aware // trips, 6)
        self.assertLessEqual(unaware // trips, 6)

        cycles = {(run["program"], run["rule_set"]): run["cycles"]
                  for run in json.loads(self.read("worth.json"))["runs"]}
        for name, saved_each_trip in [("slot", 0), ("quick", 6 - 3)]:
            saved = cycles["./unaware", "cons-sbr64"] - cycles["./aware", name]
            self.assertAlmostEqual(saved / trips, saved_each_trip, delta=0.1)

    def test_a_wrong_block_is_noticed(self):
        for language, text, marker, argument in [
                ("sh", "false | cat\n", None, None),
                ("sh", "./run --help || true\n", None, None),
                ("console", "$ echo 1\n2\n", None, None),
                ("c", "caif_optimizer_run(optimizer);\n", None, None),
                ("rust", "fn main() {}\n", None, None),
                ("c", "int main\n...\n#include\n", "quoted from", "examples/embed/block.c"),
                ("sh", "true\n", "tested by", "tests/embed/fixtures/kernel.c"),
                ("sh", "true\n", "skipped", "no reason")]:
            check = self.obey_marker if marker else self.run_block
            with self.subTest(text), self.assertRaises(AssertionError):
                check(PAGES[0], Block("here", language, text, marker, argument))

    def test_every_fence_is_read(self):
        for page in PAGES:
            fences = re.findall(r"^ *```", page.read_text(), re.MULTILINE)
            self.assertEqual(2 * len(read_blocks(page)), len(fences), page.name)


def add_test(page):
    def test(self):
        self.follow(page)

    name = f"test_{page.stem.lower().replace('-', '_')}"
    if read_blocks(page) and not hasattr(Manual, name):
        setattr(Manual, name, test)


for each in PAGES:
    add_test(each)
