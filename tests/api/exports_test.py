"""The shared libraries export what their headers declare, and agree with them on the version."""
import re
import subprocess
import unittest

from abi import surface
from harness.commands import BUILD, ROOT


class Exports(unittest.TestCase):
    def test_exactly_the_declared_functions_are_exported_each_with_a_version(self):
        for library, script in surface.VERSION_SCRIPTS.items():
            with self.subTest(library=library):
                declared = sorted(function.name for function in surface.functions(library))
                self.assertEqual(len(declared), len(re.findall(
                    r"^[A-Z]+_API ", surface.text_of(library), re.M)))
                listed = re.findall(r"^ +(\w+);", (ROOT / script).read_text(), re.M)
                self.assertEqual(sorted(listed), declared)

                symbols = subprocess.check_output(
                    ["nm", "-D", "--defined-only", BUILD / f"lib/lib{library}.so"], text=True)
                exported = re.findall(r" [^A] (\S+)", symbols)
                self.assertEqual(sorted(name.split("@")[0] for name in exported), declared)
                for name in exported:
                    self.assertRegex(name, r"@@(CAIF|FUSESIM)_1\.\d+$")

    def test_the_headers_have_the_version_of_the_built_libraries(self):
        for library in surface.VERSION_SCRIPTS:
            numbers = re.findall(r"#define \w+_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)",
                                 surface.text_of(library))
            self.assertEqual((BUILD / f"lib/lib{library}.so").resolve().name,
                             f"lib{library}.so.{'.'.join(numbers)}")
