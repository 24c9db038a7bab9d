#!/usr/bin/env python3
"""Checks, under qemu, that CAIF keeps the behaviour of random functions that lack registers."""
import random
from pathlib import Path

import campaign
from tools import make_parser, parse_campaign_options, run_main
from trial import Trial

FUNCTIONS, CALLS = 4, 24
LEVELS = ("-O2", "-Os", "-O1")

# The compiler is denied some of these, but the exact solver is not. So spills can disappear.
SPARE_REGISTERS = (16, 17, *range(18, 32))

PRELUDE = """#include <stdio.h>

typedef unsigned long word;
word table[8], total;

__attribute__((noinline)) word note(word left, word right) {
    total = total * 31 + (left ^ right >> 3);
    return total;
}
"""


class Function:
    """Its arithmetic is unsigned or bounded, so nothing is undefined."""

    def __init__(self, name: str, seed: int) -> None:
        self.name = name
        self._random = random.Random(seed)
        self._words = [f"w{number}" for number in range(self._random.randint(3, 16))]
        self._reals = [f"r{number}" for number in range(self._random.choice((0, 0, 0, 2, 2, 14)))]

    def _word(self) -> str:
        return self._random.choice(self._words)

    def _assignment(self) -> str:
        first, second, third = self._word(), self._word(), self._word()
        choices = [f"{first} = {second} {self._random.choice('+-*^|')} {third};",
                   f"{first} += {second} >> {self._random.randint(1, 40)};",
                   f"{{ word old = {first}; {first} = {second}; {second} = old; }}",
                   f"{first} = (int){second} + (word)(unsigned){third};",
                   f"{first} ^= table[{self._random.randrange(8)}];",
                   f"table[{first} % 8] = {second};",
                   f"{first} = note({second}, {third});"]
        if self._reals:
            left, right = self._random.choices(self._reals, k=2)
            choices += [f"{left} = {right} * 0.5f + (int)({first} % 64);",
                        f"{first} += (long){left}; {left} = -{right};"]
        return self._random.choice(choices)

    def _statement(self, depth: int) -> str:
        if depth == 0 or self._random.random() < 0.65:
            return self._assignment()

        first, second = self._body(depth - 1), self._body(depth - 1)
        cases = " ".join(f"case {number}: {self._assignment()} break;" for number in range(6))
        return self._random.choice([
            f"if ({self._word()} & 4) {first}",
            f"if ({self._word()} < {self._word()}) {first} else {second}",
            f"for (word left = {self._word()} % 4; left; left--) {first}",
            f"if ({self._word()} % 8 == 1) return {self._word()};",
            f"switch ({self._word()} % 8) {{ {cases} }}"])

    def _body(self, depth: int) -> str:
        statements = [self._statement(depth) for _ in range(self._random.randint(2, 4))]
        return "{\n" + "\n".join(statements) + "\n}"

    def text(self) -> str:
        words = [f"word {name} = table[{number % 8}] + (seed >> {number});"
                 for number, name in enumerate(self._words)]
        reals = [f"{self._random.choice(('float', 'double'))} {name} = (int)({self._word()} % 99);"
                 for name in self._reals]
        result = " + ".join(f"{2 * number + 1} * (word)(long){name}"
                            for number, name in enumerate(self._words + self._reals))
        return "\n".join([f"__attribute__((noinline)) word {self.name}(word seed) {{", *words,
                          *reals, self._body(self._random.randint(1, 2)), f"return {result};", "}"])


def program_text(seed: int) -> str:
    seeds = random.Random(seed)
    functions = [Function(f"starved{number}", seeds.getrandbits(64)) for number in range(FUNCTIONS)]
    calls = [f"note({each.name}(total * 0x9e3779b97f4a7c15 + call), call);" for each in functions]
    return "\n".join([PRELUDE, *(each.text() for each in functions), "int main(void) {",
                      f"for (word call = 0; call < {CALLS}; call++) {{", *calls,
                      "table[call % 8] += total;", "}", 'printf("%lx\\n", total);', "}\n"])


def starving_flags(seed: int) -> list[str]:
    chooser = random.Random(seed)
    denied = chooser.sample(SPARE_REGISTERS, chooser.randint(8, len(SPARE_REGISTERS)))
    return [f"-ffixed-x{number}" for number in sorted(denied)]


def main() -> None:
    parser = make_parser("random_spills.py", __doc__,
                         "examples/study/random_spills.py --count 100 --variant exact")
    campaign.add_options(parser)
    options = parse_campaign_options(parser)

    def generate(seed: int, directory: Path) -> Trial:
        source = directory / f"{seed}.c"
        source.write_text(program_text(seed))
        flags = (LEVELS[seed % len(LEVELS)], "-ffp-contract=off", *starving_flags(seed))
        return Trial(options.build, seed, source, flags)

    campaign.Campaign(options, generate).run()


if __name__ == "__main__":
    run_main("random_spills.py", main)
