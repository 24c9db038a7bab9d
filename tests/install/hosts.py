"""Builds the hosts in consumer/ against a copy of CAIF, and gives them the main job."""
import json
import pathlib
import shlex

from harness.commands import CLANG, CommandTest

CONSUMER = pathlib.Path(__file__).resolve().parent / "consumer"
LIBRARY_OF_HOST = {"optimize": "caif", "match": "caif-machine", "simulate": "fusesim"}
CLANG_O2 = (*CLANG, "-O2")

LENGTH = 8192
KERNEL = r"""
#include <stdio.h>
long values[%d];
__attribute__((noinline)) long sum(const long *values, long count)
{
    long total = 0;
    for (long index = 0; index < count; index++)
        total += values[index];
    return total;
}
volatile long length = sizeof values / sizeof *values;
int main(void)
{
    for (long index = 0; index < length; index++)
        values[index] = index;
    printf("%%ld\n", sum(values, length));
}
""" % LENGTH
SUM = LENGTH * (LENGTH - 1) // 2
# The sum's loads can make LENGTH / 2 pairs. Stock clang does not unroll, and so makes none there.
LEAST_NEW_PAIRS = LENGTH // 4


def library_folder(prefix):
    found, = prefix.rglob("libfusesim.a")
    return found.parent


class HostTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.environment.pop("LD_LIBRARY_PATH", None)
        self.write("kernel.c", KERNEL)

    def link(self, bitcode, name):
        self.succeed(*CLANG_O2, "-Xclang", "-disable-llvm-passes", "-fuse-ld=lld", "-static",
                     bitcode, "-o", name)

    def build_stock(self):
        if "stock" not in self.files():
            self.succeed(*CLANG_O2, "-emit-llvm", "-c", "kernel.c", "-o", "stock.bc")
            self.link("stock.bc", "stock")

    def simulate(self, host, program):
        """Checks the program's output, and returns its count of pairs."""
        total, pairs = map(int, self.output(host, program).split())
        self.assertEqual(total, SUM)
        return pairs

    def check_hosts(self, folder, suffix=""):
        """Optimises the kernel with libcaif and simulates it with libfusesim."""
        self.build_stock()
        self.output(folder / f"match{suffix}")
        self.output(folder / f"optimize{suffix}", "stock.bc", "fused.bc")
        self.link("fused.bc", "fused")
        stock, fused = (self.simulate(folder / f"simulate{suffix}", program)
                        for program in ("stock", "fused"))
        self.assertGreater(fused - stock, LEAST_NEW_PAIRS)

    def check_commands(self, folder):
        """Compiles the kernel in both of the driver's forms, and simulates it."""
        self.assertIn("cons-sbr64", self.output(folder / "caif", "rules", "list"))
        self.assertIn("caif-wrap", self.output(folder / "caif-wrap", "--version"))
        for compiler, processes in (("caif-cc", "0"), ("caif-c++", "1")):
            self.output(folder / compiler, "-O2", "-x", "c", "kernel.c", "-o", "fused",
                        env={**self.environment, "CAIF_PROCESSES": processes})
            self.check_fused(folder / "fusesim")

    def check_plugin(self, prefix):
        plugin, = prefix.rglob("caif/caif-plugin.so")
        self.succeed(*CLANG_O2, f"-fpass-plugin={plugin}", "-fuse-ld=lld", "-static", "kernel.c",
                     "-o", "fused")
        self.check_fused(prefix / "bin/fusesim")

    def check_fused(self, simulator):
        self.build_stock()
        pairs = {}
        for program in ("stock", "fused"):
            run = self.succeed(simulator, "run", "--json", "run.json", program)
            self.assertEqual(run.stdout, f"{SUM}\n")
            pairs[program] = json.loads(self.read("run.json"))["pairs"]["sbr_contiguous"]
        self.assertGreater(pairs["fused"] - pairs["stock"], LEAST_NEW_PAIRS)

    def check_pkg_config(self, prefix):
        """The hosts as C with the shared libraries, and as C++ with the static ones."""
        libraries = library_folder(prefix)
        self.environment["PKG_CONFIG_PATH"] = str(libraries / "pkgconfig")
        strict = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")
        for host, library in LIBRARY_OF_HOST.items():
            query = ("pkg-config", "--cflags", "--libs", library)
            flags = shlex.split(self.output(*query))
            self.succeed("cc", "-std=c99", *strict, CONSUMER / f"{host}.c", *flags,
                         f"-Wl,-rpath,{libraries}", "-o", host)

            flags = shlex.split(self.output(*query, "--static"))
            flags[flags.index(f"-l{library}")] = f"-l:lib{library}.a"
            self.succeed("c++", "-std=c++11", *strict, "-c", "-x", "c++", CONSUMER / f"{host}.c",
                         *(flag for flag in flags if flag.startswith("-I")), "-o", "host.o")
            # The C compiler adds no library that could hide a gap in Libs.private.
            self.succeed("cc", "host.o", *flags, "-o", f"{host}_static")
        self.check_hosts(self.directory)
        self.check_hosts(self.directory, "_static")

    def build_consumer(self, *settings):
        """Returns the folder of the hosts, and what CMake said on stderr."""
        said = self.succeed("cmake", "-S", CONSUMER, "-B", "hosts", *settings).stderr
        self.succeed("cmake", "--build", "hosts", "--parallel", "2")
        return self.directory / "hosts", said

    def check_find_package(self, prefix):
        """The hosts as C++ with the shared libraries, and as C with the static ones."""
        folder, _ = self.build_consumer(f"-DCMAKE_PREFIX_PATH={prefix}", "-DMORE_LANGUAGES=CXX")
        self.assertIn(f"caif_DIR:PATH={prefix}/", self.read("hosts/CMakeCache.txt"))
        self.check_hosts(folder)
        self.check_hosts(folder, "_static")
