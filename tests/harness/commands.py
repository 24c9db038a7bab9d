"""Runs the built commands as a user would, in a directory that lasts for one test."""
import os
import pathlib
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ["CAIF_BUILD_DIR"]).resolve()
LLVM = pathlib.Path(os.environ["CAIF_LLVM_BINDIR"])

CAIF = BUILD / "bin" / "caif"
CC = BUILD / "bin" / "caif-cc"
CXX = BUILD / "bin" / "caif-c++"
FUSESIM = BUILD / "bin" / "fusesim"
WRAP = BUILD / "bin" / "caif-wrap"
QEMU = "qemu-riscv64"
# Where a dynamically linked guest finds its libraries.
SYSROOT = "/usr/riscv64-linux-gnu"
# The plain clang that the drivers and the plugin are held against.
CLANG = (LLVM / "clang", "--target=riscv64-linux-gnu", "-march=rv64gc")
LLVM_MAJOR = int(subprocess.check_output([LLVM / "llvm-config", "--version"]).split(b".")[0])

# How a module of LLVM IR starts.
RV64_HEADER = """
target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"
"""

# Only a guard against a hang: nothing is expected to come near it.
HANG_SECONDS = 600


class CommandTest(unittest.TestCase):
    """Commands run in `self.directory`, and must leave nothing in their TMPDIR, `self.scratch`."""

    maxDiff = None

    def setUp(self):
        top = tempfile.TemporaryDirectory(prefix="caif test ")
        self.addCleanup(top.cleanup)
        self.directory = pathlib.Path(top.name, "files")
        self.scratch = pathlib.Path(top.name, "scratch")
        self.directory.mkdir()
        self.scratch.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.scratch), "LC_ALL": "C"}

    def tearDown(self):
        self.assertEqual(os.listdir(self.scratch), [], "temporary files were left behind")
        self.assertEqual(list(self.directory.rglob("*.part")), [], "a draft was left behind")

    def write(self, name, content):
        """Creates a file from text or bytes, and returns its path."""
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return (self.directory / name).read_text()

    def read_bytes(self, name):
        return (self.directory / name).read_bytes()

    def files(self):
        return sorted(os.listdir(self.directory))

    def attempt(self, *command, **options):
        """Returns the CompletedProcess, however it ended. Options are those of subprocess.run."""
        defaults = {"cwd": self.directory, "env": self.environment, "timeout": HANG_SECONDS,
                    "stdout": subprocess.PIPE, "stderr": subprocess.PIPE,
                    "encoding": "utf-8", "errors": "surrogateescape"}
        if "input" not in options:
            defaults["stdin"] = subprocess.DEVNULL
        return subprocess.run([str(word) for word in command], **{**defaults, **options})

    def succeed(self, *command, **options):
        """Asserts a zero exit code, and returns the CompletedProcess."""
        result = self.attempt(*command, **options)
        self.assertEqual(result.returncode, 0, f"{result.args}\n{result.stderr}")
        return result

    def output(self, *command, **options):
        """Asserts success without any diagnostic, and returns stdout."""
        result = self.succeed(*command, **options)
        self.assertEqual(result.stderr, "", result.args)
        return result.stdout

    def refuse(self, pattern, *command, code=1, **options):
        """Asserts that exit code, and one line of error that matches the regular expression."""
        result = self.attempt(*command, **options)
        self.assertEqual(result.returncode, code, f"{result.args}\n{result.stderr}")
        self.assertRegex(result.stderr, r"\A[\w+.-]+: error: [^\n]+\n\Z")
        self.assertRegex(result.stderr, pattern)
        return result

    def build(self, source, *flags, name="program", suffix=".c"):
        """Compiles and links source text with caif-cc or caif-c++; returns the program's path."""
        compiler = CXX if suffix == ".cpp" else CC
        self.succeed(compiler, self.write(name + suffix, source).name, *flags, "-o", name)
        return self.directory / name
