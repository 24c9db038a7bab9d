"""libcaif-machine needs no LLVM, and its example does what docs/jit.md says."""
import re

from harness.commands import BUILD, ROOT, CommandTest

LIBRARY = BUILD / "lib" / "libcaif-machine.so"
JIT = BUILD / "examples" / "embed" / "jit"


class Embedding(CommandTest):
    def mentions_llvm(self, path):
        return "LLVM" in self.output("readelf", "--wide", "--dynamic", "--dyn-syms", path)

    def test_only_libcaif_needs_llvm(self):
        self.assertTrue(self.mentions_llvm(BUILD / "lib" / "libcaif.so"))
        for path in (LIBRARY, JIT, JIT.with_name("reschedule")):
            self.assertFalse(self.mentions_llvm(path), path)

    def test_its_headers_include_none_of_llvm_and_it_defines_all_they_declare(self):
        names = ("assembly", "block", "options", "rules", "status")
        source = self.write("host.c", "".join(f"#include <caif/{name}.h>\n" for name in names))
        text = self.output("cc", "-E", "-I", ROOT / "include", source)
        self.assertNotIn("llvm-c", text)

        exported = self.output("nm", "--dynamic", "--defined-only", LIBRARY)
        self.assertEqual(set(re.findall(r" T (\w+)", exported)),
                         set(re.findall(r"\b(caif_\w+)\(", text)))

    def test_the_page_shows_the_example_and_its_output(self):
        page = (ROOT / "docs" / "jit.md").read_text()
        blocks = dict(re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
        example = (ROOT / "examples" / "embed" / "jit.c").read_text()
        for excerpt in blocks["c"].split("...\n"):
            self.assertIn(" ".join(excerpt.split()), " ".join(example.split()))
        self.assertEqual(self.output(JIT), blocks["text"])
