"""libcaif-machine needs no LLVM."""
import re

from harness.commands import BUILD, ROOT, CommandTest

LIBRARY = BUILD / "lib" / "libcaif-machine.so"
EXAMPLE = BUILD / "examples" / "embed" / "block"


class Embedding(CommandTest):
    def mentions_llvm(self, path):
        return "LLVM" in self.output("readelf", "--wide", "--dynamic", "--dyn-syms", path)

    def test_only_libcaif_needs_llvm(self):
        self.assertTrue(self.mentions_llvm(BUILD / "lib" / "libcaif.so"))
        for path in (LIBRARY, EXAMPLE, EXAMPLE.with_name("reschedule")):
            self.assertFalse(self.mentions_llvm(path), path)

    def test_its_headers_include_none_of_llvm_and_it_defines_all_they_declare(self):
        names = ("assembly", "block", "options", "rules", "status", "suggest")
        source = self.write("host.c", "".join(f"#include <caif/{name}.h>\n" for name in names))
        text = self.output("cc", "-E", "-I", ROOT / "include", source)
        self.assertNotIn("llvm-c", text)

        exported = self.output("nm", "--dynamic", "--defined-only", LIBRARY)
        self.assertEqual(set(re.findall(r" T (\w+)", exported)),
                         set(re.findall(r"\b(caif_\w+)\(", text)))
