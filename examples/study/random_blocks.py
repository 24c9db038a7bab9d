#!/usr/bin/env python3
"""Checks that random blocks behave the same under qemu after `caif sched` and the block API."""
import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from block_generator import NUMBERS, Block, generate
from tools import (StudyError, add_campaign_options, find_command, make_parser, map_in_parallel,
                   parse_campaign_options, run_main, run_tool)

RUNNER = Path(__file__).with_name("block_runner.s")
HASH_BYTES_PER_BLOCK = 3 * 8
HANG_SECONDS = 120

# One program holds a batch. The periods share no factor, so each rule set meets each flag.
BATCH_BLOCKS = 20
RULE_SETS = ("cons-sbr64", "veyron-v1", "cons-sbr", "xiangshan-kunminghu", "cons-sbr64",
             "sifive-p870", "arcv-rhx100")
VOLATILE_PERIOD = 3
PINNED_SHARE = 0.02

TEXT, API = "caif sched", "the block API"


@dataclass
class Batch:
    blocks: list[Block]
    rules: str
    no_volatile: bool
    directory: Path
    failures: list[str] = field(default_factory=list)
    changed: Counter[str] = field(default_factory=Counter)


def function_text(block: Block) -> str:
    """After the body, it stores the live registers and overwrites the dead ones."""
    name, tail = f"block{block.seed}", f".Ltail{block.seed}"
    ending = []
    for place, register in enumerate(NUMBERS):
        if register.startswith("f"):
            clear, store = f"fmv.d.x {register}, zero", "fsd"
        else:
            clear, store = f"li {register}, 0", "sd"
        ending.append(clear if register in block.dead else f"{store} {register}, {8 * place}(gp)")

    lines = [f".type {name}, @function", f"{name}:", ".cfi_startproc", *block.body,
             f"{tail}:", f"j {tail}_", f"{tail}_:", *ending, "ret", ".cfi_endproc",
             f".size {name}, .-{name}", f".set bytes{block.seed}, {tail}-{name}"]
    return "".join(f"{line}\n" if line.endswith(":") else f"\t{line}\n" for line in lines)


def source_text(blocks: list[Block]) -> str:
    table = "".join(f"\t.quad block{block.seed}\n" for block in blocks)
    return (f"\t.text\n{''.join(map(function_text, blocks))}"
            f"\t.section .rodata\n\t.balign 8\n\t.globl blocks\nblocks:\n{table}\t.quad 0\n")


def link(source: Path) -> Path:
    """The data's address is fixed, since it reaches the hashes and the code's size may change."""
    program = source.with_suffix("")
    run_tool(f"build {source.name}", "riscv64-linux-gnu-gcc", "-nostdlib", "-static", "-fno-pic",
             "-march=rv64gc_zicbop", "-mno-relax", "-Wl,--no-relax,-Tdata=0x1000000", RUNNER,
             source, "-o", program)
    return program


def execute(program: Path) -> list[bytes]:
    """Each block's hashes, as far as the program got."""
    try:
        output = subprocess.run(["qemu-riscv64", program], stdin=subprocess.DEVNULL,
                                capture_output=True, cwd=program.parent,
                                timeout=HANG_SECONDS).stdout
    except subprocess.TimeoutExpired as hang:
        output = hang.stdout or b""
    starts = range(0, len(output) - HASH_BYTES_PER_BLOCK + 1, HASH_BYTES_PER_BLOCK)
    return [output[start:start + HASH_BYTES_PER_BLOCK] for start in starts]


def run_scheduler(batch: Batch, way: str, *command: str | Path, requests: str = "") -> str:
    """A warning is a failure too: it says that the checker refused the scheduler's work."""
    result = subprocess.run(command, input=requests, capture_output=True, text=True)
    if result.returncode != 0:
        raise StudyError(f"{way} failed on the batch from seed {batch.blocks[0].seed}:\n"
                         f"{result.stderr.rstrip()}")
    batch.failures += [f"{way}: {line}" for line in result.stderr.splitlines()]
    return result.stdout


def bodies(text: str) -> list[str]:
    return re.findall(r"^block\d+:$(.*?)^\.Ltail", text, re.MULTILINE | re.DOTALL)


def schedule_text(batch: Batch, caif: Path, source: Path) -> Path:
    flags = ["--rules", batch.rules, *(["--no-volatile"] if batch.no_volatile else [])]
    text = run_scheduler(batch, TEXT, caif, "sched", *flags, source, "-o", "-")
    batch.changed[TEXT] = sum(old != new for old, new in zip(bodies(source.read_text()),
                                                             bodies(text)))
    scheduled = batch.directory / "text.s"
    scheduled.write_text(text)
    return link(scheduled)


def locate_bodies(program: Path, blocks: list[Block]) -> list[slice]:
    """Where they are in the file."""
    listing = run_tool("list symbols", "riscv64-linux-gnu-nm", "--portability", program)
    symbols = {words[0]: int(words[2], 16) for words in map(str.split, listing.splitlines())}
    sections = run_tool("list sections", "riscv64-linux-gnu-readelf", "-SW", program)
    address, offset = re.findall(r"\.text +PROGBITS +(\w+) (\w+)", sections)[0]
    starts = [symbols[f"block{block.seed}"] - int(address, 16) + int(offset, 16)
              for block in blocks]
    return [slice(start, start + symbols[f"bytes{block.seed}"])
            for start, block in zip(starts, blocks)]


def choose_pins(block: Block, code: bytes) -> list[slice]:
    chance = random.Random(block.seed)
    pins = []
    start = 0
    while start < len(code):
        end = start + (4 if code[start] & 3 == 3 else 2)
        if chance.random() < PINNED_SHARE:
            pins.append(slice(start, end))
        start = end
    return pins


def request_line(batch: Batch, block: Block, code: bytes) -> str:
    dead = sum(1 << NUMBERS[name] for name in block.dead)
    words = [f"{(1 << 64) - 1 - dead:x}", f"{dead:x}", f"{batch.no_volatile:d}", code.hex(),
             *(f"{pin.start:x}" for pin in choose_pins(block, code))]
    return " ".join(words) + "\n"


def schedule_encoded(batch: Batch, reschedule: Path, program: Path) -> Path:
    """Patches a copy of the linked program, so that auipc and branches must stay right."""
    image = bytearray(program.read_bytes())
    places = locate_bodies(program, batch.blocks)
    requests = "".join(request_line(batch, block, bytes(image[place]))
                       for block, place in zip(batch.blocks, places))
    answers = run_scheduler(batch, API, reschedule, batch.rules, requests=requests)

    for block, place, answer in zip(batch.blocks, places, answers.split(), strict=True):
        old, new = bytes(image[place]), bytes.fromhex(answer)
        if len(old) != len(new) or any(old[pin] != new[pin] for pin in choose_pins(block, old)):
            batch.failures.append(f"{API}: block{block.seed} has lost its size or a pin")
            continue
        batch.changed[API] += old != new
        image[place] = new

    patched = Path(shutil.copy(program, batch.directory / "encoded"))
    patched.write_bytes(image)
    return patched


def compare(batch: Batch, build: Path) -> None:
    source = batch.directory / "original.s"
    source.write_text(source_text(batch.blocks))
    original = link(source)
    expected = execute(original)
    if len(expected) != len(batch.blocks):
        raise StudyError(f"block {batch.blocks[len(expected)].seed} fails before scheduling")

    reschedule = build.resolve() / "examples" / "embed" / "reschedule"
    programs = {TEXT: schedule_text(batch, find_command(build, "caif"), source),
                API: schedule_encoded(batch, reschedule, original)}
    for way, program in programs.items():
        actual = execute(program)
        batch.failures += [f"{way}: block{block.seed} behaves differently"
                           for block, old, new in zip(batch.blocks, expected, actual) if old != new]
        if len(actual) < len(expected):
            batch.failures.append(f"{way}: block{batch.blocks[len(actual)].seed} never returns")


def check_batch(seeds: range, build: Path, keep: Path) -> Batch:
    number = (seeds.start - 1) // BATCH_BLOCKS
    with tempfile.TemporaryDirectory(prefix="caif-blocks-") as directory:
        batch = Batch(list(map(generate, seeds)), RULE_SETS[number % len(RULE_SETS)],
                      number % VOLATILE_PERIOD != VOLATILE_PERIOD - 1, Path(directory))
        compare(batch, build)
        if batch.failures:
            kept = shutil.copytree(directory, keep / str(seeds.start), dirs_exist_ok=True)
            flags = f"--rules {batch.rules}{' --no-volatile' * batch.no_volatile}"
            print(*(f"{kept} ({flags}): {failure}" for failure in batch.failures), sep="\n",
                  file=sys.stderr)
    return batch


def run_campaign(options: argparse.Namespace) -> list[Batch]:
    seeds = range(options.first_seed, options.first_seed + options.count)
    batches = [seeds[start:start + BATCH_BLOCKS] for start in range(0, len(seeds), BATCH_BLOCKS)]
    return map_in_parallel(lambda each: check_batch(each, options.build, options.keep), batches,
                           options.jobs)


def main() -> None:
    parser = make_parser("random_blocks.py", __doc__,
                         "examples/study/random_blocks.py --count 5000")
    add_campaign_options(parser, "blocks", default_count=500)
    options = parse_campaign_options(parser)
    batches = run_campaign(options)
    for way in (TEXT, API):
        print(f"{way} changed {sum(batch.changed[way] for batch in batches)} "
              f"of {options.count} blocks")
    if failures := sum(len(batch.failures) for batch in batches):
        raise StudyError(f"{failures} schedules were wrong, or were refused by the checker")
    print("All behaved the same, and the checker refused none.")


if __name__ == "__main__":
    run_main("random_blocks.py", main)
