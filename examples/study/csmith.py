#!/usr/bin/env python3
"""Checks that random Csmith programs behave the same under qemu with and without CAIF."""
import re
from pathlib import Path

import campaign
from tools import make_parser, parse_campaign_options, run_main, run_tool
from trial import Trial

CSMITH_HEADERS = "/usr/include/csmith"
LEVELS = ("-O3", "-O2", "-O1")
PAIR_RICH_OPTIONS = ("--no-volatiles", "--no-consts", "--no-bitfields", "--no-packed-struct")


def is_pair_rich(seed: int) -> bool:
    """An ordinary program keeps about one pair, so every other one is made to keep more."""
    return seed % 2 == 1


def program_text(seed: int, directory: Path, cache: Path | None) -> str:
    command = ["csmith", "--seed", str(seed), *(PAIR_RICH_OPTIONS if is_pair_rich(seed) else ())]
    text = campaign.remember(cache, command, lambda: run_tool(f"generate program {seed}", *command,
                                                              directory=directory))

    # Clang splits static aggregates, and folds most accesses to them away.
    return re.sub(r"^static ", "", text, flags=re.MULTILINE) if is_pair_rich(seed) else text


def main() -> None:
    parser = make_parser("csmith.py", __doc__, "examples/study/csmith.py --count 300")
    campaign.add_options(parser)
    options = parse_campaign_options(parser)

    def generate(seed: int, directory: Path) -> Trial:
        source = directory / f"{seed}.c"
        source.write_text(program_text(seed, directory, options.cache))
        flags = (LEVELS[seed % len(LEVELS)], *["-fno-inline"] * is_pair_rich(seed),
                 f"-I{CSMITH_HEADERS}")
        return Trial(options.build, seed, source, flags)

    campaign.Campaign(options, generate).run()


if __name__ == "__main__":
    run_main("csmith.py", main)
