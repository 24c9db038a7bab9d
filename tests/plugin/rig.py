"""Stock LLVM tools with the plugin loaded, and a kernel for them."""
from harness.commands import BUILD, CLANG, LLVM, LLVM_MAJOR

PLUGIN = BUILD / "lib" / "caif-plugin.so"
LOAD = (f"-fpass-plugin={PLUGIN}",) + ((f"-fplugin={PLUGIN}",) if LLVM_MAJOR < 22 else ())
OPT = (LLVM / "opt", f"-load-pass-plugin={PLUGIN}")
LINK = (*CLANG, "-fuse-ld=lld", "-static")

# Line 3 has accesses that pair once it is unrolled. On line 8 the store stands between two loads.
KERNEL = """void add(long count, const long *restrict from, long *restrict to)
{
    for (long index = 0; index < count; index++) to[index] += from[index];
}

long blocked(long *from, long *to)
{
    long first = from[0]; *to = first; return first + from[1];
}
"""


def packed_pairs(text):
    """Counts the pseudo-instructions in IR whose source has no inline assembly."""
    return text.count(" asm ")
