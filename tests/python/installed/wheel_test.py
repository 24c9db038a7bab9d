"""Installs the packages as docs/python.md says, from a copy of the checkout that is then hidden.

It builds the libraries several times, so `./run check wheel` runs it, and `./run test` does not.
"""
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
LLVM = os.getenv("CAIF_LLVM_VERSION", "22")
OFFLINE = ("--no-build-isolation", "--no-index", "--no-cache-dir")


class InstalledTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="caif-wheel-")
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)
        self.environment = {name: value for name, value in os.environ.items()
                            if name not in ("PYTHONPATH", "LD_LIBRARY_PATH")}
        self.environment.update(TMPDIR=scratch.name, CMAKE_C_COMPILER_LAUNCHER="ccache",
                                CCACHE_BASEDIR=scratch.name, CCACHE_NOHASHDIR="1")
        self.configure(f"-DCAIF_LLVM_CONFIG=/usr/bin/llvm-config-{LLVM}")

        self.checkout = self.scratch / "checkout"
        self.copy_checkout()
        self.succeed(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip",
                     "venv")
        self.python = self.scratch / "venv" / "bin" / "python"
        self.version = self.succeed(ROOT / "run", "--version").split()[1]

    def configure(self, flags):
        self.environment["CAIF_CMAKE_FLAGS"] = f"-DCAIF_WARNINGS_AS_ERRORS=ON {flags}"

    def attempt(self, *command):
        return subprocess.run(command, cwd=self.scratch, env=self.environment, text=True,
                              capture_output=True)

    def succeed(self, *command):
        result = self.attempt(*command)
        self.assertEqual(result.returncode, 0, f"{command}\n{result.stdout}{result.stderr}")
        return result.stdout

    def git(self, *arguments):
        return self.succeed("git", "-C", self.checkout, "-c", "user.name=Test",
                            "-c", "user.email=test@example.org", *arguments)

    def copy_checkout(self):
        """With its uncommitted changes."""
        names = self.succeed("git", "-C", ROOT, "ls-files", "-z", "--cached", "--others",
                             "--exclude-standard").split("\0")
        for name in (name for name in names if (ROOT / name).is_file()):
            (self.checkout / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.checkout / name)
        self.git("init")
        self.git("add", ".")
        self.git("commit", "--message=Copy")

    def install_wheel(self):
        self.succeed(self.python, "-m", "pip", "wheel", *OFFLINE, "--no-deps",
                     self.checkout / "bindings" / "python")
        self.assertEqual(self.git("status", "--porcelain", "--ignored"), "")
        self.assertEqual(self.git("clean", "-ndx"), "")
        shutil.rmtree(self.checkout)

        wheel = self.scratch / f"caif-{self.version}-py3-none-linux_{platform.machine()}.whl"
        self.succeed(self.python, "-m", "pip", "install", "--no-index", wheel)
        with zipfile.ZipFile(wheel) as archive:
            return set(archive.namelist())

    def library(self, name):
        path, = self.scratch.glob(f"venv/lib/*/site-packages/{name}/lib{name}.so")
        return path

    def check_main_job(self):
        seen = json.loads(self.succeed(self.python, HERE / "main_job.py", f"clang-{LLVM}"))
        squares = f"{999 * 1000 * 1999 // 6}\n"
        self.assertEqual([seen["stock"]["output"], seen["fused"]["output"]], [squares, squares])
        self.assertEqual(seen["stock"]["paired_share"], 0)  # Its two loads have different bases.
        self.assertGreater(seen["fused"]["paired_share"], 50)  # In percent: most of its loads.

        self.assertEqual(seen["sweep"]["gcc"][0], "ok")
        self.assertRegex(" ".join(seen["sweep"]["absent"]), "^failed .*no-such-compiler")
        self.assertEqual(seen["versions"], [self.version] * 2)
        for path in seen["files"]:
            self.assertTrue(Path(path).is_relative_to(self.scratch / "venv"), path)

    def check_only_the_simulator_imports(self, explanation):
        self.assertRegex(self.attempt(self.python, "-c", "import caif").stderr,
                         f"\nImportError: .*{explanation}")
        self.succeed(self.python, "-c", "import fusesim; fusesim.Core('golden-cove').statistics()")

    def check_needs(self, name, pattern):
        section = self.succeed("readelf", "--dynamic", self.library(name))
        needed = re.findall(r"\(NEEDED\).*\[(.*)\]", section)
        self.assertIn("libc.so.6", needed)
        for library in needed:
            self.assertRegex(library, rf"^(libc\.|libm\.|ld-linux|{pattern})")
        for folders in re.findall(r"\(R\w*PATH\).*\[(.*)\]", section):
            self.assertRegex(folders, r"^/usr/lib/llvm-\d+/lib$")

    def test_the_wheel_carries_all_but_llvm(self):
        names = self.install_wheel()
        licences = {f"caif-{self.version}.dist-info/licenses/LICENSE{suffix}"
                    for suffix in ("", ".inih", ".cadical")}
        self.assertLessEqual({"caif/py.typed", "fusesim/py.typed", *licences}, names)
        self.check_needs("fusesim", "$")
        self.check_needs("caif", r"libLLVM|libstdc\+\+|libgcc_s")
        self.check_main_job()

        # As on a machine without this LLVM: the library now asks for one that nobody has.
        library = self.library("caif")
        content = library.read_bytes()
        library.write_bytes(re.sub(rb"(libLLVM(?:-|\.so\.))\d\d", rb"\g<1>99", content))
        self.check_only_the_simulator_imports("install libllvm99")

    def test_pip_installs_from_a_git_url(self):
        self.succeed(self.python, "-m", "pip", "install", *OFFLINE,
                     f"git+{self.checkout.as_uri()}#subdirectory=bindings/python")
        shutil.rmtree(self.checkout)
        self.check_main_job()

    def test_without_llvm_the_wheel_has_the_simulator_and_says_so(self):
        self.configure("-DCAIF_LLVM_CONFIG=")  # As if the search had found none.
        self.assertNotIn("caif/libcaif.so", self.install_wheel())
        self.check_only_the_simulator_imports("built without LLVM")

    def test_an_editable_install_is_refused_with_advice(self):
        result = self.attempt(self.python, "-m", "pip", "install", *OFFLINE, "--editable",
                              self.checkout / "bindings" / "python")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("put build/python on the PYTHONPATH", result.stdout + result.stderr)


if __name__ == "__main__":
    unittest.main()
