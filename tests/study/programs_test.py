"""How a recipe is prepared, and the parts of the eight recipes that need no download."""
import os
import subprocess
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

import study_path  # noqa: F401
from benchmark import Unavailable
from debian import Archive, Tarball
from fusesim.program import Program
from local_archive import sha256, tar_bytes
from programs import RECIPES, expat, general_programs
from programs.recipe import DRIVERS, Recipe, run_on_host

CONTENTS = tar_bytes({"toy-1.0/main.c": b"int main;", "toy-1.0/input": b"text"})


def describe(tree, is_large):
    return Program("toy", (tree / "main.c",), ("-DTOY",), arguments=("9" if is_large else "1",))


class Preparing(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        tarball = Tarball("toy", "toy.tar.gz", sha256(CONTENTS))
        (self.folder / tarball.file_name).write_bytes(CONTENTS)
        self.generations = 0
        self.failing_command = None
        self.recipe = Recipe("toy", "a toy", tarball, describe, generate=self.generate)

    def generate(self, tree):
        self.generations += 1
        with (tree / "table.c").open("ab") as table:
            table.write(run_on_host(tree, "cat", "input"))
        if self.failing_command:
            run_on_host(tree, *self.failing_command)

    def prepare(self, is_large=False):
        return self.recipe.prepare(Archive(), self.folder, is_large)

    def test_both_inputs_share_one_tree_and_one_build(self):
        small = self.prepare()
        (self.folder / "toy.tar.gz").unlink()
        self.assertEqual(self.prepare(is_large=True), replace(small, arguments=("9",)))
        self.assertEqual(self.generations, 1)
        self.assertEqual(small.sources[0].read_bytes(), b"int main;")
        self.assertEqual(small.flags[-1], "-DTOY")

    def test_a_failed_step_is_explained_and_the_next_attempt_starts_afresh(self):
        self.failing_command = ("sh", "-c", "echo no compiler >&2; exit 1")
        with self.assertRaisesRegex(Unavailable, "sh failed in .*\nno compiler"):
            self.prepare()
        self.assertFalse((self.folder / "source").exists())

        self.failing_command = None
        self.prepare()
        self.assertEqual((self.folder / "source" / "table.c").read_bytes(), b"text")

    def test_a_missing_tool_is_named(self):
        self.failing_command = ("no-such-generator",)
        with self.assertRaisesRegex(Unavailable, "no-such-generator is not installed"):
            self.prepare()

    def test_generators_do_not_see_the_users_compiler_flags(self):
        with mock.patch.dict(os.environ, CFLAGS="-m32"):
            self.assertEqual(run_on_host(self.folder, "sh", "-c", "echo [$CFLAGS]"), b"[]\n")

    def test_a_changed_recipe_replaces_the_tree(self):
        self.prepare()
        self.recipe = replace(self.recipe, parts=("main.c",), generate=None)
        self.prepare()
        self.assertEqual([path.name for path in self.folder.glob("source/[!.]*")], ["main.c"])


class StandIns(unittest.TestCase):
    def test_the_list_and_its_check_set_are_fixed(self):
        programs = general_programs()
        self.assertEqual([program.name for program in programs],
                         "xz x264 lua mincost gnugo expat sqlite bzip2".split())
        self.assertEqual([program.name for program in programs if program.is_check],
                         ["xz", "gnugo", "expat"])

    def test_without_apt_each_says_where_to_put_its_tarball(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.dict(os.environ, PATH=""))
        for program, recipe in zip(general_programs(), RECIPES):
            with self.subTest(program.name), self.assertRaises(Unavailable) as caught:
                program.prepare(folder, False)
            self.assertIn(recipe.tarball.file_name, str(caught.exception))
            self.assertIn(str(folder), str(caught.exception))

    def test_a_shortened_document_is_well_formed(self):
        book = b"<codeBook><dataDscr>" + b"<var>1234</var>" * 9 + b"</dataDscr></codeBook>"
        shortened = ElementTree.fromstring(expat.shorten(book, 20 + 15 * 3 + 14))
        self.assertEqual(len(shortened.findall("dataDscr/var")), 3)

    def test_the_digest_is_the_polynomial_of_the_bytes_plus_their_count(self):
        program = Path(self.enterContext(tempfile.TemporaryDirectory())) / "digest"
        main = ('#include "driver.h"\nint main(void) { driver_input in = driver_read_input(); '
                'return driver_report(in.size, "bytes", driver_digest(0, in.bytes, in.size)); }')
        subprocess.run(["gcc", f"-I{DRIVERS}", DRIVERS / "driver.c", "-xc", "-", "-o", program],
                       input=main.encode(), check=True)
        program.with_name("input").write_bytes(b"\x02\xff")
        with program.with_name("input").open() as stdin:
            output = subprocess.check_output([program], stdin=stdin, text=True)
        self.assertEqual(output, f"2 bytes, digest {2 * 1000003 + 255 + 2:016x}\n")
