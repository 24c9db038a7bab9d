"""Small programs for the tests of the fusesim command."""
import json

from harness.commands import FUSESIM, CommandTest

OWN_ERROR = 125

ECHO = r"""
#include <stdio.h>
int main(int count, char **arguments, char **environment)
{
    for (int index = 1; index < count; index++)
        printf("[%s]", arguments[index]);
    while (*environment)
        printf("<%s>", *environment++);
    for (int letter; (letter = getchar()) != EOF;)
        putchar(letter);
    fputs(NOISE, stderr);
    return CODE;
}
"""

# 1 + 1000 x 9 + 3 instructions. A trip has one contiguous pair, one nearby pair and a lone load.
COUNTED = """
    .globl _start
_start:
    li t0, 1000
1:  ld a0, 0(sp)
    ld a1, 8(sp)
    ld a2, 16(sp)
    sd a0, -64(sp)
    sd a1, -8(sp)
    nop
    nop
    addi t0, t0, -1
    bnez t0, 1b
    li a0, 0
    li a7, 93
    ecall
"""

# Each trip of COUNTED has one pair for each rule.
LOOP_RULES = """version 1
set loop
rule load-pair: load + load, same-base, contiguous
rule count.down: addi + bne, feeds, latency 1
"""


class FusesimTest(CommandTest):
    def echo(self, name="echo", code=0, noise=""):
        return self.build(ECHO, "-O1", f"-DCODE={code}", f'-DNOISE="{noise}"', name=name)

    def counted(self, name="counted"):
        return self.build(COUNTED, "-nostdlib", name=name, suffix=".s")

    def endless(self):
        return self.build(".globl _start\n_start: j _start\n", "-nostdlib", suffix=".s")

    def statistics(self, *arguments):
        return json.loads(self.output(FUSESIM, "run", "--json", "-", *arguments))
