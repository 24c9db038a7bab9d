"""A host that links LLVM's static libraries and libcaif-hosted has one LLVM: its own."""
from harness.commands import BUILD, CAIF, CLANG, CommandTest
from rig import KERNEL, packed_pairs


class StaticHost(CommandTest):
    def check(self, name):
        """Returns the names of the libraries that the host had loaded when it ended."""
        module = self.output(*CLANG, "-O3", "-S", "-emit-llvm", "-xc", "-", "-o", "-", input=KERNEL)
        expected = packed_pairs(self.output(CAIF, "opt", "-S", "-", input=module))
        result = self.succeed(BUILD / "tests" / name, input=module)
        self.assertGreater(expected, 0)
        self.assertEqual(packed_pairs(result.stdout), expected)
        self.assertIn("/libc.so", result.stderr)
        self.assertNotIn("libLLVM", result.stderr)
        return result.stderr

    def test_with_the_shared_library(self):
        self.assertIn("/libcaif-hosted.so", self.check("plugin_host"))

    def test_with_the_static_library(self):
        self.assertNotIn("/libcaif", self.check("plugin_host_static"))
