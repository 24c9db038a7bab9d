"""The demo prints true figures, and says so when it cannot."""
import json
import re
import sys

from harness.commands import BUILD, CC, FUSESIM, ROOT, CommandTest
from samples import HELLO, KERNEL

STUDY = ROOT / "examples" / "study"
DEMO = (sys.executable, STUDY / "demo.py", "--build", BUILD)

sys.path.insert(0, str(STUDY))
import measure  # noqa: E402
import table  # noqa: E402
import workloads  # noqa: E402

DRIVER = """
#include <cstdio>
#include <cstdlib>
#include "size.h"
extern "C" void add(int, const float *, const float *, float *);
float a[SIZE], sum[SIZE];
int main(int, char **arguments)
{
    for (int pass = 0; pass < PASSES; pass++)
        add(SIZE, a, a, sum);
    int number = 0;
    return std::scanf("%d", &number) == 1 ? number + std::atoi(arguments[1]) : 1;
}
"""


def rows(report, label):
    """The numbers on each of a label's rows: one row for each fusion mode."""
    return [[float(cell.replace(",", "")) for cell in re.findall(r"[-+]?\d[\d,.]*", cells)]
            for cells in re.findall(rf"^{label} +(\|.*)", report, re.MULTILINE)]


class Table(CommandTest):
    def test_savings_and_means_follow_from_the_cycles(self):
        fast, slow = (workloads.Workload(name, (), is_layer=True) for name in ("fast", "slow"))
        cycles = {fast: (1000, 800, 200), slow: (1000, 1500, 1250)}
        results = {measure.Case(layer, compiler, mode): measure.Run(count, share, 0, (b"", b""))
                   for layer, share in ((fast, 0.9), (slow, 0.1))
                   for compiler, count in zip(workloads.COMPILERS, cycles[layer])
                   for mode in measure.MODES}
        report = table.format_results(results, [fast, slow])

        self.assertEqual(rows(report, "fast")[2], [90, 1000, 0, 90, 800, 20, 90, 200, 80, 75])
        self.assertEqual(rows(report, "slow")[2], [10, 1000, 0, 10, 1500, -50, 10, 1250, -25, -25])
        # The square roots of 0.8 x 1.5, of 0.2 x 1.25 and of 0.25 x 1.25.
        self.assertEqual(rows(report, "layers, mean")[2], [50, 0, 50, -9.5, 50, 50, 44.1])


class Demo(CommandTest):
    def test_a_users_program_gets_its_flags_arguments_and_input_in_every_run(self):
        self.write("my kernel.c", KERNEL)
        self.write("main.cpp", DRIVER)
        self.write("headers/size.h", "#define SIZE 1000\n")
        report = self.succeed(*DEMO, "my kernel.c", "-I", "headers", "main.cpp", "-DPASSES=10",
                              "--", "-2", input="44").stdout
        self.assertIn("same output and exit code (42)", report)

        unfused, _, fused = rows(report, "my kernel")
        self.assertEqual(unfused[0:9:3], [0, 0, 0])
        self.assertGreater(fused[6], 70)
        self.assertLess(fused[7], unfused[1])

    def test_the_figures_are_those_of_the_simulator(self):
        report = self.succeed(*DEMO, self.write("hello.c", HELLO)).stdout
        self.output(CC, "-O3", "hello.c", "-o", "hello")
        self.output(FUSESIM, "run", "--json", "hello.json", "hello")
        counts = json.loads(self.read("hello.json"))
        share = 200 * sum(counts["pairs"].values()) / counts["mem_ops"]

        # The program's path differs, and libc's start-up reads it.
        paired, cycles = rows(report, "hello")[2][6:8]
        self.assertAlmostEqual(paired, share, delta=2)
        self.assertAlmostEqual(cycles, counts["cycles"], delta=cycles / 10)

    def test_builds_that_behave_differently_fail_the_demo(self):
        self.write("vain.c", KERNEL + """
            #include <stdio.h>
            int main(void) { fwrite((const char *)add, 1, 40, stdout); }""")
        result = self.attempt(*DEMO, "vain.c")
        self.assertEqual(result.returncode, 1)
        self.assertIn("vain (CAIF, fusion none) printed something else", result.stderr)
        self.assertNotIn("same output", result.stdout)

    def test_bad_programs_get_one_clear_message(self):
        self.write("broken.c", "#error stop\n")
        self.write("crash.c", "int main(void) { return *(volatile int *)8; }")
        self.write("notes.txt", "")
        for pattern, *words in (("'absent.c' is not a file", "absent.c"),
                                ("'notes.txt' is not C or C", "notes.txt"),
                                ("no workload is called 'x'; there are .*relu", "--only", "x"),
                                ("cannot build broken with stock clang:\n.*stop", "broken.c"),
                                ("cannot run crash .stock clang.*main", "crash.c")):
            with self.subTest(pattern):
                result = self.attempt(*DEMO, *words)
                self.assertEqual((result.returncode, result.stdout), (1, ""))
                self.assertRegex(result.stderr, f"demo: error: {pattern}")
                self.assertEqual(result.stderr.count("demo: error"), 1)
