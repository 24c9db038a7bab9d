"""Optimises IR with the installed `caif`, and times the program with the installed `fusesim`.

Its argument is a stock clang. It prints what it saw as JSON.
"""
import json
import subprocess
import sys
from pathlib import Path

import caif
import fusesim

SOURCE = r"""
#include <stdio.h>
long left[1000], right[1000];

__attribute__((noinline)) long dot(const long *a, const long *b, long count)
{
    long sum = 0;
    for (long index = 0; index < count; index++)
        sum += a[index] * b[index];
    return sum;
}

int main(void)
{
    for (long index = 0; index < 1000; index++)
        left[index] = right[index] = index;
    printf("%ld\n", dot(left, right, 1000));
}
"""
CLANG = (sys.argv[1], "--target=riscv64-linux-gnu", "-march=rv64gc", "-O2")


def simulate(name):
    subprocess.run([*CLANG, "-Xclang", "-disable-llvm-passes", "-static", "-fuse-ld=lld",
                    f"{name}.bc", "-o", name], check=True)
    with open(f"{name}.txt", "wb") as output:
        result = fusesim.run(name, stdout=output, region=fusesim.Region(function="dot"))
    return {"output": Path(f"{name}.txt").read_text(), "paired_share": result["paired_share"]}


Path("dot.c").write_text(SOURCE)
subprocess.run([*CLANG, "-emit-llvm", "-c", "dot.c", "-o", "stock.bc"], check=True)
with caif.Module.load("stock.bc") as module:
    caif.optimize(module)
    Path("fused.bc").write_bytes(module.bitcode())

compilers = [fusesim.Compiler("gcc", c=("riscv64-linux-gnu-gcc", "-O2")),
             fusesim.Compiler("absent", c=("no-such-compiler",))]
rows = fusesim.sweep([fusesim.Program("dot", (Path("dot.c"),))], compilers, {"core": "gracemont"},
                     modes=("none",), cache="cache")

json.dump({"stock": simulate("stock"), "fused": simulate("fused"),
           "sweep": {row["compiler"]: [row["status"], row["error"]] for row in rows},
           "versions": [caif.version(), fusesim.version()],
           "files": [caif.__file__, fusesim.__file__]}, sys.stdout)
