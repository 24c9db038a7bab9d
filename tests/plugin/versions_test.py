"""In another version of LLVM, the plugin and the libraries name both versions."""
import pathlib
import sys

from harness.commands import BUILD, LLVM, LLVM_MAJOR, CommandTest
from rig import KERNEL, PLUGIN

OTHERS = {major: folder for major in range(19, 23)
          if major != LLVM_MAJOR and (folder := pathlib.Path(f"/usr/lib/llvm-{major}")).is_dir()}

# ctypes binds every symbol as it loads a library, as a hardened program does.
HOST = """
import ctypes, sys
ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)
caif = ctypes.CDLL(sys.argv[2])
caif.caif_status_text.restype = ctypes.c_char_p
status = caif.caif_optimizer_create(None, ctypes.byref(ctypes.c_void_p()))
print(caif.caif_status_text(status).decode())
"""


def message(major):
    return f"libcaif was built for LLVM {LLVM_MAJOR}, but this program has LLVM {major}\n"


class Versions(CommandTest):
    def check_tool(self, tool, major):
        self.write("kernel.c", KERNEL)
        arguments = {"clang": (f"-fpass-plugin={PLUGIN}", "-O2", "-c", "kernel.c"),
                     "opt": (f"-load-pass-plugin={PLUGIN}", "-passes=caif", "-o", "out.bc")}
        self.refuse(message(major), tool, *arguments[tool.name])
        self.assertEqual(self.files(), ["kernel.c"])

    def installed(self, *names):
        """Those files of the other LLVMs, with their versions."""
        found = [(folder / name, major) for major, folder in OTHERS.items() for name in names
                 if (folder / name).exists()]
        if not found:
            self.skipTest("no second LLVM is installed")
        return found

    def test_the_plugin_stops_a_tool_that_reports_another_version(self):
        self.environment["LD_PRELOAD"] = "libother_version.so"
        self.environment["LD_LIBRARY_PATH"] = str(BUILD / "tests" / "plugin")
        for name in ("clang", "opt"):
            self.check_tool(LLVM / name, 18)

    def test_the_plugin_stops_the_tools_of_another_llvm(self):
        for tool, major in self.installed("bin/clang", "bin/opt"):
            self.check_tool(tool, major)

    def test_both_libraries_load_beside_another_llvm_and_refuse_it(self):
        for llvm, major in self.installed("lib/libLLVM.so"):
            for name in ("libcaif-hosted.so", "libcaif.so"):
                self.assertEqual(
                    self.output(sys.executable, "-c", HOST, llvm, BUILD / "lib" / name),
                    message(major))
