"""Programs for the tests of the sweep. Without the C library, they build and run at once."""
import pathlib

import fusesim
from harness.commands import CC, CommandTest

START = """
#include "count.h"
static long call(long number, long first, const void *second, long third)
{
    register long a0 __asm__("a0") = first, a1 __asm__("a1") = (long)second;
    register long a2 __asm__("a2") = third, a3 __asm__("a3") = 0666, a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a7) : "memory");
    return a0;
}

void _start(void)
{
    long code = 0;
    for (volatile int trip = 0; trip < COUNT; trip++) {}
    BODY;
    call(93, code, 0, 0);
}
"""

GCC = fusesim.Compiler("gcc", c=("riscv64-linux-gnu-gcc", "-O1"), takes_ir=False)
CLANG = fusesim.Compiler("clang", c=(CC, "-fcaif=off", "-O1"))


class SweepTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.cache = self.directory / "cache"
        self.write("count.h", "#define COUNT 10\n")

    def program(self, name, body="", **fields):
        source = self.write(f"{name}.c", START.replace("BODY", body))
        return fusesim.Program(name, (source,), link_flags=("-nostdlib",), **fields)

    def sweep(self, programs, compilers=(GCC,), **keywords):
        return fusesim.sweep(programs, compilers, **{"cache": self.cache, **keywords})

    def column(self, rows, name):
        return [row[name] for row in rows]

    def entries(self, kind):
        return sorted(pathlib.Path(self.cache, kind).glob("*"))
