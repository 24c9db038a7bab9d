"""./run bench from end to end, on one small program of the user's own."""
import json
import re
import sys
from unittest import mock

import dask
import distributed
from harness.commands import BUILD, ROOT, CommandTest

SOURCE = r"""
#include <stdio.h>
int values[1000];
int main(void)
{
    long sum = 0;
    for (int index = 0; index < 1000; index++)
        sum += values[index] = index * index;
    printf("%ld\n", sum + EXTRA);
}
"""

# Only a change of order can put each array's two loads side by side.
SCATTERED = r"""
volatile long left[2], right[2];
int main(void)
{
    long sum = 0;
    for (int round = 0; round < 20000; round++) {
        volatile long *first = left, *second = right;
        __asm__("" : "+r"(first), "+r"(second));
        long a = first[0], b = second[0], c = first[1], d = second[1];
        sum += a + b + c + d;
    }
    return sum;
}
"""

# Its accesses pair only behind a check that the arrays do not overlap.
COPYING = r"""
long left[2000], right[2000];
__attribute__((noinline)) void triple(long *to, const long *from, int count)
{
    for (int index = 0; index < count; index++)
        to[index] = from[index] * 3;
}
int main(void)
{
    for (volatile int count = 1990; count < 2000; count++)
        triple(left, right, count);
}
"""

# The load of `value` has a partner only in the block above.
GUARDED = r"""
struct entry { long key, value; } entries[256];
__attribute__((noinline)) long value_at(unsigned char index)
{
    return __builtin_expect(entries[index].key == 0, 1) ? entries[index].value : -1;
}
int main(void)
{
    long sum = 0;
    for (int round = 0; round < 20000; round++)
        sum += value_at(round);
    return sum;
}
"""

PROGRAMS = """
version = 1
[programs.sums]
sources = ["sums.c"]
"""


class Bench(CommandTest):
    def setUp(self):
        super().setUp()
        self.environment["PYTHONPATH"] = str(BUILD / "python")
        self.write("programs.toml", PROGRAMS)

    def bench(self, *options):
        return self.attempt(sys.executable, ROOT / "examples" / "study" / "bench.py", "--build",
                            BUILD, "--cache", "cache", "--programs", "programs.toml", *options)

    def test_a_second_run_comes_from_the_cache_and_nothing_moves(self):
        self.write("sums.c", SOURCE.replace("EXTRA", "0"))
        for out, cached in ("first", 0), ("second", 50):
            result = self.bench("--only", "sums", "--out", out)
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertIn(f"50 runs gave the stock build's output; {cached} runs came from the "
                          "cache", result.stdout)

        runs = json.loads(self.read("first/results.json"))["runs"]
        self.assertEqual({run["compiler"] for run in runs},
                         {"clang", "clang-unrolled", "gcc", "caif-paper", "caif-full"})
        self.assertEqual(self.bench("--compare", "first", "second/results.json").stdout,
                         "0 of 50 runs moved by 0.5% or more\n")

    def test_large_inputs_run_on_a_dask_cluster(self):
        self.write("sums.c", "int main(int count, char **words) { return count != 2; }")
        self.write("programs.toml", PROGRAMS + 'large = { arguments = ["more"] }')
        self.enterContext(mock.patch.object(sys, "path", [*sys.path, str(BUILD / "python")]))
        self.enterContext(dask.config.set({"temporary-directory": str(self.directory)}))
        cluster = self.enterContext(distributed.LocalCluster(
            n_workers=1, threads_per_worker=1, host="127.0.0.1", scheduler_port=0,
            dashboard_address=None, silence_logs=100,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False}))

        result = self.bench("--only", "sums", "--full", "--dask", cluster.scheduler_address)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertGreater(cluster.scheduler.n_tasks, 0)

    def test_the_scheduler_is_measured_behind_gcc(self):
        self.write("sums.c", SCATTERED)
        result = self.bench("--only", "scheduler", "--only", "sums", "--out", "out")
        row = re.search(r"^\| sums \|(.*)", self.read("out/scheduler.md"), re.MULTILINE)
        stock, scheduled, vouched = map(float, re.findall(r"([\d.]+)%", row[1])[:3])
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertLess(max(stock, scheduled), 30)
        self.assertGreater(vouched, 70)

    def test_the_ablation_credits_only_the_parts_that_did_something(self):
        self.write("sums.c", COPYING)
        result = self.bench("--only", "ablation", "--only", "sums", "--out", "out")
        self.assertEqual(result.returncode, 0, result.stderr)
        points = dict(re.findall(r"^\| (\w+) \| \S+ \| ([-+][\d.]+) ",
                                 self.read("out/ablation.md"), re.MULTILINE))
        self.assertGreater(float(points["version"]), 30)
        self.assertEqual(float(points["jam"]), 0)

    def test_load_motion_is_held_against_the_same_build_without_it(self):
        self.write("sums.c", GUARDED)
        result = self.bench("--only", "speculation", "--only", "sums", "--out", "out")
        self.assertEqual(result.returncode, 0, result.stderr)
        points = dict(re.findall(r"^\| ([\w ]+) \| \S+ \| ([-+][\d.]+) ",
                                 self.read("out/speculation.md"), re.MULTILINE))
        for row in "sums", "by default", "with Zicbop", "with a profile", "forced on":
            self.assertGreater(float(points[row]), 70, row)

    def test_a_build_with_another_output_fails_the_study(self):
        self.write("sums.c", SOURCE.replace("EXTRA", "__GNUC__"))
        result = self.bench("--only", "sums", "--out", "out")
        self.assertEqual(result.returncode, 1)
        self.assertIn("sums (gcc): its output differs from the stock build's", result.stderr)
        self.assertIn("sums (gcc)", self.read("out/index.html"))

    def test_a_misspelt_filter_gets_a_suggestion(self):
        self.write("sums.c", "")
        result = self.bench("--only", "sqlight")
        self.assertEqual(result.returncode, 1)
        self.assertEqual(result.stderr, "bench: error: no benchmark matches 'sqlight'; "
                                        "did you mean 'sqlite'?\n")
