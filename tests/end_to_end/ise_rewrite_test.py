"""A program whose operations have become calls of new instructions prints what it did before."""
import re

from harness.commands import CAIF, CC, CXX, LLVM, QEMU, CommandTest

# Narrow, wide, pointer, Boolean and floating-point lanes. A division is safe only after `check`.
# The floating-point arithmetic is exact, however it is associated.
KERNELS = r"""
#include <stdio.h>
#include <stdlib.h>
#define KERNEL __attribute__((noinline)) void
enum { COUNT = 37 };
struct cell { signed char low; unsigned short high; float real; struct cell *next; } cells[COUNT];
unsigned long words[COUNT];

KERNEL narrow(struct cell *c) {
    for (int i = 0; i < COUNT; i++) {
        c[i].low = (signed char)(c[i].low * 3 + i) >> 2;
        c[i].high = c[i].high * 77 + c[i].low ^ c[i].high >> 3;
    }
}
KERNEL wide(unsigned long *w, unsigned long key) {
    for (int i = 0; i < COUNT; i++)
        w[i] += (unsigned __int128)(w[i] ^ key) * key >> 64 ^ __builtin_popcountl(w[i] + i);
}
KERNEL link(struct cell *c, const unsigned long *w) {
    for (int i = 0; i < COUNT; i++)
        c[i].next = (w[i] & 3) < (w[i] >> 62) ? c + (w[i] >> 7 & 31) : c + i;
}
KERNEL real(struct cell *c, const unsigned long *w) {
    for (int i = 0; i < COUNT; i++)
        c[i].real = -(float)(w[i] & 255) * 0.5f + (c[i].high & 15);
}
KERNEL check(int divisor) {
    if (divisor == 0)
        exit(puts("zero") < 0);
}
KERNEL divide(int x, int y, int z) {
    check(y);
    printf("%d\n", ((x ^ 5) + 1 & 255) / y);
    check(z);
    printf("%d\n", ((x ^ 6) + 1 & 255) / z);
}
int main(int count, char **arguments) {
    for (int round = 0; round < 3; round++) {
        narrow(cells);
        wide(words, 0x9e3779b97f4a7c15 * count);
        link(cells, words);
        real(cells, words);
    }
    for (struct cell *c = cells; c < cells + COUNT; c++)
        printf("%d %d %g %td\n", c->low, c->high, c->real, c->next - cells);
    divide(100 * count, 7 * count, count - 1);
}
"""

THROWER = r"""
extern "C" int printf(const char *, ...);
struct Guard {
    unsigned a, b;
    ~Guard() { printf("%u %u\n", (a * 5 + b) ^ 9, (b * 5 + a) ^ 9); }
};
__attribute__((noinline)) unsigned risk(unsigned x) { if (x % 3 == 0) throw x; return x; }
int main(int count, char **) {
    for (unsigned i = count; i < 9; i++)
        try {
            Guard guard{risk(i + 1), i};
            guard.a = (risk(i) * 5 + guard.b) ^ 9;
        } catch (unsigned x) {
            printf("caught %u %u\n", (x * 5 + i) ^ 9, (i * 5 + x) ^ 9);
        }
}
"""

GROUPING = ("--set=free_transfers=on", "--max-instructions=40", "--budget=10000000")


class Rewriting(CommandTest):
    def rewrite(self, source, target, *options):
        self.succeed(CAIF, "ise", *GROUPING, *options, "--rewrite", target, source)
        self.output(LLVM / "opt", "-passes=verify", "-disable-output", target)
        self.assertRegex(self.read(target), r"call .*@caif\.ise\.\d+\.x\d")

    def compare(self, source, *flags, compiler=(CC, "-fcaif=off"), runner=(QEMU,), options=()):
        def run(module, level):
            self.output(*compiler, level, module, "-o", "program")
            return self.output(*runner, "./program")

        self.output(*compiler, "-O2", *flags, "-S", "-emit-llvm", source, "-o", "old.ll")
        self.rewrite("old.ll", "new.ll", *options)
        expected = run("old.ll", "-O0")
        self.assertGreater(len(expected.splitlines()), 5)
        for level in ("-O0", "-O2"):
            self.assertEqual(run("new.ll", level), expected, level)

    def test_lanes_of_every_type_keep_their_values_under_debug_information(self):
        table = self.write("quick.components", "caif-components 1\ndivide 1 0.1 1\n")
        self.compare(self.write("kernels.c", KERNELS), "-g",
                     options=["--vector-width=3", "--components", table])
        self.assertIn("sdiv", self.read("new.ll").partition("define internal")[2])

    def test_native_code_keeps_its_output_under_fast_math(self):
        self.compare(self.write("kernels.c", KERNELS), "-ffast-math", compiler=[LLVM / "clang"],
                     runner=(), options=["--vector-width=8", "--ports=6,3"])

    def test_exceptions_unwind_through_rewritten_handlers(self):
        self.compare(self.write("thrower.cpp", THROWER), "-g", compiler=(CXX, "-fcaif=off"),
                     options=["--ports=2,1"])

    def test_a_module_can_be_rewritten_again(self):
        self.output(CC, "-fcaif=off", "-O2", "-S", "-emit-llvm", self.write("kernels.c", KERNELS))
        self.rewrite("kernels.ll", "once.ll", "--ports=2,1")
        self.rewrite("once.ll", "twice.ll")
        counts = [len(re.findall(r"define .*@caif\.ise\.", self.read(name)))
                  for name in ("once.ll", "twice.ll")]
        self.assertLess(*counts)

        for name in ("kernels", "twice"):
            self.output(CC, "-fcaif=off", f"{name}.ll", "-o", name)
        self.assertEqual(self.output(QEMU, "twice"), self.output(QEMU, "kernels"))
