"""An installed prefix, after it has moved to a folder with a space in its name."""
import os
import pathlib
import re
import shlex
import subprocess
import tempfile

from harness.commands import BUILD, LLVM, ROOT
from install.hosts import CONSUMER, HostTest, library_folder


class PrefixTest(HostTest):
    @classmethod
    def setUpClass(cls):
        top = tempfile.TemporaryDirectory()
        cls.addClassCleanup(top.cleanup)
        subprocess.run(["cmake", "--install", BUILD, "--prefix", "/first"], check=True,
                       env={**os.environ, "DESTDIR": top.name}, stdout=subprocess.DEVNULL)
        cls.prefix = pathlib.Path(top.name, "first").rename(pathlib.Path(top.name, "moved here"))

    def test_the_commands_compile_and_simulate(self):
        self.check_commands(self.prefix / "bin")

    def test_hosts_build_through_pkg_config(self):
        self.check_pkg_config(self.prefix)

    def test_hosts_build_through_find_package(self):
        self.check_find_package(self.prefix)

    def test_stock_clang_loads_the_plugin(self):
        if not (BUILD / "lib/caif-plugin.so").exists():
            self.skipTest("the plugin was not built")
        self.check_plugin(self.prefix)

    def test_a_host_of_libcaif_hosted_brings_its_own_llvm(self):
        libraries = library_folder(self.prefix)
        self.environment["PKG_CONFIG_PATH"] = str(libraries / "pkgconfig")
        ours = self.output("pkg-config", "--cflags", "--libs", "caif-hosted")
        self.assertNotIn("LLVM", ours)
        llvm = self.output(LLVM / "llvm-config", "--cppflags", "--ldflags", "--libs")
        self.succeed("cc", CONSUMER / "optimize.c", *shlex.split(f"{ours} {llvm}"),
                     f"-Wl,-rpath,{libraries}", "-o", "optimize")

        self.build_stock()
        self.output("./optimize", "stock.bc", "fused.bc")
        self.link("fused.bc", "fused")
        self.check_fused(self.prefix / "bin/fusesim")

    def test_only_libcaif_needs_llvm_to_be_found(self):
        command = ("cmake", "-S", CONSUMER, "-B", "hosts", f"-DCMAKE_PREFIX_PATH={self.prefix}",
                   "-DCAIF_LLVM_LIBRARY=/nowhere")
        self.assertIn("libcaif needs LLVM", self.attempt(*command, "-DCOMPONENTS=caif").stderr)
        self.succeed(*command, "-DCOMPONENTS=machine")

    def test_run_paths_name_neither_the_build_nor_the_current_folder(self):
        programs = [*library_folder(self.prefix).glob("lib*.so"),
                    *library_folder(self.prefix).glob("caif/*"),
                    *(folder / "bin" / name for folder in (self.prefix, BUILD)
                      for name in ("caif", "caif-cc", "caif-wrap", "fusesim"))]
        paths = re.findall(r"path: \[(.*)\]", self.output("readelf", "--dynamic", *programs))
        self.assertTrue(paths)
        for folder in ":".join(paths).split(":"):
            self.assertRegex(folder, r"^(\$ORIGIN|/)")
            self.assertNotIn(str(BUILD), folder)

    def test_the_data_and_licences_are_installed(self):
        data = self.prefix / "share"
        self.assertCountEqual(os.listdir(data / "caif/rules"), os.listdir(ROOT / "lib/rules/sets"))
        self.assertEqual(os.listdir(data / "caif/models"), ["default.model"])
        self.assertEqual(os.listdir(data / "caif/components"), ["default.components"])
        self.assertIn("Apache", (data / "doc/caif/LICENSE").read_text())
        self.assertIn("Armin Biere", (data / "doc/caif/LICENSE.cadical").read_text())
