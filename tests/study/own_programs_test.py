"""The file in which users list their own programs."""
import re
import shutil
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

import study_path  # noqa: F401
from benchmark import Group, Unavailable
from fusesim.program import Program
from own_programs import load_own_programs
from tools import StudyError

FIXTURE = Path(__file__).with_name("own")
TEXT = (FIXTURE / "version1.toml").read_text()
MINIMAL = 'version = 1\n[programs.mine]\nsources = ["src/count.c"]\n'


class OwnPrograms(unittest.TestCase):
    def setUp(self):
        # The brackets would be taken for a pattern if the folder became part of one.
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve() / "my [1]"
        shutil.copytree(FIXTURE, self.folder)
        self.file = self.folder / "version1.toml"

    def load(self, text, encoding="utf-8"):
        self.file.write_bytes(text.encode(encoding))
        return load_own_programs(self.file)

    def programs(self, text, encoding="utf-8"):
        return [benchmark.prepare(self.folder, is_large)
                for benchmark in self.load(text, encoding) for is_large in (False, True)]

    def test_version_1_is_read_in_full(self):
        source = self.folder / "src" / "count.c"
        count = Program("count", (source,), (f"-I{source.parent}", '-DUNIT="bytes"'), (),
                        ("short.txt",), b"one\n", {"short.txt": b"one\n"},
                        {"function": "main", "warmup": "all"})
        large = replace(count, arguments=("long.txt",),
                        files={"long.txt": b"one two three\n", "short.txt": b"one\n"})
        plain = Program("plain", (source,))
        self.assertEqual(self.programs(TEXT), [count, large, plain, plain])

        entries = self.load(TEXT)
        self.assertEqual([(entry.group, entry.summary, entry.is_check) for entry in entries],
                         [(Group.PROGRAM, "Counts the bytes of its input", True),
                          (Group.PROGRAM, "from version1.toml", False)])

    def test_other_ways_to_save_the_file_read_alike(self):
        expected = self.programs(TEXT)
        shouted = re.sub(r"\w+ =|programs|large|\"all\"", lambda key: key[0].upper(), TEXT)
        for name, text, encoding in [("BOM", TEXT, "utf-8-sig"), ("UTF-16", TEXT, "utf-16"),
                                     ("CRLF", TEXT.replace("\n", "\r\n"), "utf-8"),
                                     ("capitals", shouted, "utf-8")]:
            with self.subTest(name):
                self.assertEqual(self.programs(text, encoding), expected)

    def test_a_source_named_twice_is_compiled_once(self):
        text = MINIMAL.replace('"src/count.c"', '"src/*.c", "data/../src/count.c"')
        self.assertEqual(self.programs(text)[0].sources, (self.folder / "src" / "count.c",))

    def test_a_mistake_names_the_file_and_the_key(self):
        for text, message in [
            ("", "'version' is missing"),
            ("version = 2\nnovelty = 1", "'version' is 2, but this release reads only version 1"),
            ("version = true", "'version' must be a whole number"),
            ("verison = 1", "did you mean 'version'"),
            ("version = 1", "'programs' is missing or empty"),
            ("version = 1\n[programs.mine]", "'programs.mine.sources' must name at least one"),
            ("version = 1\n[programs]\nmine = 1", "'programs.mine' must be a table"),
            ('version = 1\n[programs."../up"]', "'programs.../up' is not a name"),
            (MINIMAL + "flags = [", "not valid TOML"),
            (MINIMAL + "argumens = []", "'programs.mine.argumens' .* did you mean 'arguments'"),
            (MINIMAL + "Sources = []", "'programs.mine.Sources' is given twice"),
            (MINIMAL + 'flags = "-O2"', "'programs.mine.flags' must be a list"),
            (MINIMAL + "arguments = [3]", "'programs.mine.arguments' must hold only text"),
            (MINIMAL + 'exclude = ["*.f90"]', r"'\*.f90', which matches no file"),
            (MINIMAL + 'folder = "absent"', "'programs.mine.folder' .* not a folder"),
            (MINIMAL + 'stdin = "data"', "'programs.mine.stdin' .* not a file"),
            (MINIMAL + 'input_folder = "src"\nfiles = ["../data/*"]', "files' names .* outside"),
            (MINIMAL + "large.flags = []", "'programs.mine.large.flags' is not a known key"),
            (MINIMAL + "region.marker = true", "region.marker' .* did you mean 'markers'"),
            (MINIMAL + "region.skip = -1", "region' is not valid: skip must be a count"),
            (MINIMAL + 'region = {markers = true, function = "f"}', "exclude each other"),
        ]:
            with self.subTest(message):
                with self.assertRaisesRegex(StudyError, f"version1.toml: .*{message}"):
                    self.load(text)

    def test_another_encoding_is_refused_with_its_line(self):
        with self.assertRaisesRegex(StudyError, "version1.toml:4: this is not UTF-8"):
            self.load(MINIMAL + 'summary = "caf\u00e9"', "latin-1")

    def test_a_missing_file_is_named(self):
        with self.assertRaisesRegex(StudyError, "absent.toml: No such file"):
            load_own_programs(self.folder / "absent.toml")

    def test_an_input_that_vanishes_makes_the_program_unavailable(self):
        count, _ = self.load(TEXT)
        (self.folder / "data" / "short.txt").unlink()
        with self.assertRaisesRegex(Unavailable, "cannot read .*short.txt"):
            count.prepare(self.folder, False)
