#!/usr/bin/env python3
"""Checks, under qemu, that CAIF keeps the behaviour of random programs made to trip it up."""
import random
import tempfile
from pathlib import Path

import campaign
import pointer_generator
from guard_generator import Guards
from loop_generator import Kernel
from pointer_generator import Scene
from tools import ROOT, find_command, make_parser, parse_campaign_options, run_main, run_tool
from trial import Trial

RUNTIME = ROOT / "examples" / "workloads" / "random"
KERNELS, SCENES, GUARDS = 4, 3, 3
LEVELS = ("-O3", "-O3", "-O2")

PRELUDE = """#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

#define NOINLINE __attribute__((noinline))
#define UNOPTIMIZED __attribute__((optnone))"""


def obeys_strict_aliasing(seed: int) -> bool:
    return seed % 2 == 0


def guard_count(seed: int) -> int:
    """They make a module too large for a kernel's budget of growth, so half go without."""
    return GUARDS if seed % 4 < 2 else 0


def program_text(seed: int) -> str:
    """The scenes come last, because one may end the program."""
    seeds = random.Random(seed)
    kernels = [Kernel(f"kernel{number}", seeds.getrandbits(64), obeys_strict_aliasing(seed))
               for number in range(KERNELS)]
    scenes = [Scene(f"scene{number}", seeds.getrandbits(64)) for number in range(SCENES)]
    guards = [Guards(f"guards{number}", seeds.getrandbits(64))
              for number in range(guard_count(seed))]
    calls = [*(f"runtime_exercise(&{kernel.name}_description, {seed});" for kernel in kernels),
             *(each.call(seed) for each in guards),
             *(f"{scene.name}();" for scene in scenes)]
    return "\n\n".join([PRELUDE, pointer_generator.PRELUDE, *(each.text() for each in kernels),
                        *(each.text() for each in guards), *(each.text() for each in scenes),
                        "\n    ".join(["int main(void) {", *calls]) + "\n}\n"])


def build_runtime(build: Path, folder: Path) -> tuple[Path, ...]:
    """It reads one kernel's bytes as another's numbers, whatever their types."""
    objects = {source: folder / f"{source.stem}.o" for source in sorted(RUNTIME.glob("*.c"))}
    for source, target in objects.items():
        run_tool("build the runtime", find_command(build, "caif-cc"), "-fcaif=off", "-O2",
                 "-fno-strict-aliasing", "-c", source, "-o", target)
    return tuple(objects.values())


def main() -> None:
    parser = make_parser("random_kernels.py", __doc__,
                         "examples/study/random_kernels.py --count 300")
    campaign.add_options(parser)
    options = parse_campaign_options(parser)

    with tempfile.TemporaryDirectory(prefix="caif-runtime-") as folder:
        runtime = build_runtime(options.build, Path(folder))

        def generate(seed: int, directory: Path) -> Trial:
            source = directory / f"{seed}.c"
            source.write_text(program_text(seed))
            aliasing = f"-f{'' if obeys_strict_aliasing(seed) else 'no-'}strict-aliasing"
            flags = (LEVELS[seed % len(LEVELS)], aliasing, f"-I{RUNTIME}")
            return Trial(options.build, seed, source, flags, runtime)

        campaign.Campaign(options, generate).run()


if __name__ == "__main__":
    run_main("random_kernels.py", main)
