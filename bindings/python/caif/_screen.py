"""The process in which LLVM first meets an input; see _reader.py."""
import resource
import sys
from pathlib import Path

from _caif_support.files import MIB
from caif._reader import screen

# docs/limits.md states these, and examples/drivers/ir/trial.c has the same.
BASE_SECONDS = 10
SECONDS_PER_MIB = 2
BASE_MEMORY_BYTES = 512 * MIB
MEMORY_PER_INPUT_BYTE = 200
STACK_MARGIN = 2


def lower_limit(kind: int, most: int) -> None:
    soft, hard = resource.getrlimit(kind)
    if soft == resource.RLIM_INFINITY or most < soft:
        resource.setrlimit(kind, (most, hard))


def set_limits(input_bytes: int) -> None:
    lower_limit(resource.RLIMIT_CORE, 0)
    lower_limit(resource.RLIMIT_CPU, BASE_SECONDS + SECONDS_PER_MIB * (input_bytes // MIB))

    usage = Path("/proc/self/statm")
    if usage.exists():
        mapped_bytes = int(usage.read_text().split()[0]) * resource.getpagesize()
        lower_limit(resource.RLIMIT_AS,
                    mapped_bytes + BASE_MEMORY_BYTES + MEMORY_PER_INPUT_BYTE * input_bytes)

    stack_bytes, _ = resource.getrlimit(resource.RLIMIT_STACK)
    if stack_bytes != resource.RLIM_INFINITY:
        lower_limit(resource.RLIMIT_STACK, stack_bytes // STACK_MARGIN)


if __name__ == "__main__":
    content = sys.stdin.buffer.read()
    set_limits(len(content))
    sys.exit(screen(content, sys.argv[1]))
