"""An installed prefix, after it has moved to a folder with a space in its name."""
import os
import pathlib
import re
import subprocess
import tempfile

from harness.commands import BUILD, ROOT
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
