"""The examples build on their own against an installed CAIF, as docs/guide-compiler.md says."""
import shutil

from harness.commands import BUILD, ROOT, CommandTest
from pages import read_blocks


class Installed(CommandTest):
    def test_a_copy_of_the_folder_builds_and_its_programs_work(self):
        prefix = self.directory / "prefix"
        self.succeed("cmake", "--install", BUILD, "--prefix", prefix)
        shutil.copytree(ROOT / "examples" / "embed", self.directory / "examples" / "embed")
        [block] = [each for each in read_blocks(ROOT / "docs" / "guide-compiler.md")
                   if each.argument == "tests/embed/installed_test.py"]
        self.environment["PREFIX"] = str(prefix)
        self.succeed("bash", "-e", "-c", block.text)

        for name, *arguments in [("block",), ("toy-compiler", "a = b + c"),
                                 ("pairs", "examples/embed/sample.ll", "sample")]:
            self.assertEqual(self.output(f"out/{name}", *arguments),
                             self.output(BUILD / "examples" / "embed" / name, *arguments))
