"""Each public header compiles alone, as C and as C++, with strict warnings."""
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from abi import surface
from harness.commands import LLVM

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wundef", "-Werror"]
COMPILERS = ["gcc", LLVM / "clang"]


def compile_alone(compiler, headers, *flags):
    return subprocess.run([compiler, "-fsyntax-only", f"-I{surface.ROOT}/include", *flags,
                           *headers], capture_output=True, text=True)


class Headers(unittest.TestCase):
    def test_each_compiles_alone_in_both_languages(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        users = []
        for header in surface.headers("caif") + surface.headers("fusesim"):
            users.append(folder / f"{header.parent.name}_{header.stem}")
            users[-1].write_text(surface.include_lines([header, header]) + "extern int user;\n")

        for compiler in COMPILERS:
            for language in (["-xc", "-std=c11", "-Wstrict-prototypes"], ["-xc++", "-std=c++17"]):
                with self.subTest(compiler=compiler, language=language):
                    result = compile_alone(compiler, users, *language, *WARNINGS,
                                           surface.llvm_include_flag().replace("-I", "-isystem", 1))
                    self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_the_simulator_and_the_machine_library_open_no_header_of_llvm(self):
        headers = surface.headers("fusesim") + surface.headers("caif-machine")
        result = compile_alone("gcc", headers, "-xc", "-M", "-MG")
        self.assertIn("caif/block.h", result.stdout)
        self.assertNotIn("llvm-c/", result.stdout)

    def test_short_enums_are_refused(self):
        for library in ("caif", "fusesim"):
            header = surface.ROOT / f"include/{library}/status.h"
            result = compile_alone("gcc", [header], "-xc", "-fshort-enums")
            self.assertIn("needs 32-bit enums", result.stderr)

    def test_each_umbrella_includes_every_header(self):
        for library in ("caif", "fusesim"):
            text = (surface.ROOT / f"include/{library}/{library}.h").read_text()
            self.assertEqual({*re.findall(r"#include <\w+/(.*)>", text), f"{library}.h"},
                             {header.name for header in surface.headers(library)})

    def test_each_enum_has_a_fixed_type_and_explicit_values(self):
        for library in ("caif", "fusesim"):
            text = re.sub(r"/\*.*?\*/", "", surface.text_of(library), flags=re.S)
            enums = re.findall(r"enum ([^{]*)\{(.*?)\}", text, re.S)
            self.assertEqual(len(enums), len(surface.types("enum", library)))
            for head, body in enums:
                self.assertRegex(head, r"_ENUM_BASE $")
                self.assertRegex(body, r"^(\s*\w+ = \d+,)+\s*$")

    def test_each_structure_starts_with_its_size(self):
        for library in ("caif", "fusesim"):
            sized = re.findall(r"typedef struct (\w+) \{\s+size_t size;", surface.text_of(library))
            self.assertEqual(sized, surface.types("struct", library))
