"""Runs the programs of examples/embed, and checks their answers by arithmetic or under qemu."""
import csv
import os
import re
import sys
import unittest

from harness.commands import BUILD, CC, QEMU, ROOT, CommandTest

SOURCE = ROOT / "examples" / "embed"
BUILT = BUILD / "examples" / "embed"
SAMPLE = (SOURCE / "sample.ll", "sample")
GUEST = SOURCE / "toy" / "guest"
PYTHON_PACKAGES = os.environ.get("CAIF_PYTHON_PACKAGES")

COUNT, LENGTH, ROUNDS = 501, 510, 50  # As in guest/main.c.
PRODUCTS = "c = a * b + a[2] * b[2]"
PROGRAMS = [PRODUCTS, "b = a", "a = a[1] - a * 3 - 7; d = (a + b[9]) * (c - d[1]); b = 0"]


def checksums(program):
    """What guest/main.c must print. The toy's expressions are Python's, once they are indexed."""
    arrays = {name: [index * index + position for index in range(LENGTH)]
              for position, name in enumerate("abcd")}
    indexed = re.sub(r"([a-d])(?:\[(\d)\])?", lambda use: f"{use[1]}[i + {use[2] or 0}]", program)
    statements = [statement.split("=") for statement in indexed.split(";")]
    for target, value in statements * ROUNDS:
        arrays[target.strip()[0]][:COUNT] = eval(
            f"[({value}) % 2**64 for i in range({COUNT})]", dict(arrays))
    return " ".join(f"{name}={sum(n * x for n, x in enumerate(values, 1)) % 2**64}"
                    for name, values in arrays.items())


class Analyses(CommandTest):
    CALLER = """
        long sample(long *p, long *q, long *own, long *any);
        int main(void) {
            long p[] = {1, 2}, q[] = {30, 40}, own = 0;
            long sum = sample(p, q, &own, &q[1]); /* q[1] becomes p[1] before it is read. */
            return sum + 100 * own;
        }"""

    def assert_means_the_same(self, module):
        self.write("caller.c", self.CALLER)
        self.write("changed.ll", module)
        self.succeed(CC, "-fcaif=off", "caller.c", "changed.ll", "-o", "changed")
        self.assertEqual(self.attempt(QEMU, "changed").returncode, 30 + 2 + 100 * 1)

    def test_a_tail_may_lie_below_its_head_but_not_past_64_bytes(self):
        self.write("far.ll", """define void @f(ptr %p) {
            %below = getelementptr i32, ptr %p, i64 -3
            %far = getelementptr i32, ptr %p, i64 16
            store i32 1, ptr %p
            store i32 2, ptr %far
            store i32 3, ptr %below
            ret void
        }""")
        self.assertEqual(self.output(BUILT / "pairs", "far.ll", "f"),
                         "p and below: -12 bytes apart, with 1 between\n")

    def test_an_access_is_itself_and_not_its_neighbour(self):
        self.assertRegex(self.output(BUILT / "alias", *SAMPLE, "p0", "p0"), "^the same bytes")
        self.assertEqual(self.output(BUILT / "alias", *SAMPLE, "p0", "p1"),
                         "independent, proved by offsets\n")

    def test_hoisting_makes_neighbours_and_keeps_the_meaning(self):
        module = self.output(BUILT / "hoist", *SAMPLE, "p0", "p1")
        self.assertRegex(module, r"%a = load.*\n *%b = load")
        self.assert_means_the_same(module)

    def test_a_head_sinks_where_its_tail_cannot_rise(self):
        self.write("sink.ll", """define void @f(ptr %p0) {
            %p1 = getelementptr i64, ptr %p0, i64 1
            %byte = getelementptr i8, ptr %p0, i64 8
            %a = load i64, ptr %p0
            store i8 0, ptr %byte
            %b = load i64, ptr %p1
            ret void
        }""")
        self.assertRegex(self.output(BUILT / "hoist", "sink.ll", "f", "p0", "p1"),
                         r"^; p0 sank\n(.*\n)* *store.*\n *%a = load.*\n *%b = load")

    def test_the_plan_packs_only_the_legal_pair(self):
        module = self.output(BUILT / "plan", *SAMPLE)
        self.assertEqual(module.count("caif.pair"), 1)
        self.assert_means_the_same(module)

    def test_bad_input_gets_a_message(self):
        self.refuse("No such file", BUILT / "pairs", "absent.ll", "f")
        self.refuse("no function", BUILT / "plan", SAMPLE[0], "absent")
        self.refuse("no load or store", BUILT / "hoist", *SAMPLE, "p0", "absent")
        self.refuse("usage", BUILT / "alias")
        with open("/dev/full", "w") as full:
            self.refuse("cannot write", BUILT / "pairs", *SAMPLE, stdout=full)


class Compiler(CommandTest):
    def compile(self, *arguments):
        self.write("kernel.s", self.output(BUILT / "toy-compiler", *arguments))
        self.succeed(CC, "-O2", GUEST / "main.c", "kernel.s", "-o", "toy")
        return "toy"

    def table(self, *command):
        """The rows of a harness's CSV, which follow the guest's one line."""
        return list(csv.DictReader(self.output(*command).splitlines()[1:]))

    def test_programs_compute_what_python_does(self):
        for program in PROGRAMS:
            expected = checksums(program) + "\n"
            for options in ([], ["--stock"]):
                with self.subTest(program=program, options=options):
                    self.assertEqual(self.output(QEMU, self.compile(*options, program)), expected)

    def test_libcaif_pairs_more_accesses(self):
        stock, fused = (self.table(BUILT / "harness", "gracemont", self.compile(*options, PRODUCTS),
                                   "kernel")[2] for options in (["--stock"], []))
        self.assertGreater(float(fused["paired_share"]), float(stock["paired_share"]))

    def test_a_mistake_is_reported_with_its_column(self):
        for program, message in [("", "1: expected an array"), ("a = e", "5: expected an array"),
                                 ("a b", "3: expected '='"), ("a = b[x]", "7: expected a digit"),
                                 ("a = (b", r"7: expected '\)'"), ("a = b c", "7: .* the end"),
                                 (f"a = {2**64}", "5: .* 64 bits"),
                                 ("a = " + "(" * 50_000, "106: .* fewer parentheses")]:
            self.assertEqual(self.refuse(message, BUILT / "toy-compiler", program).stdout, "")


class Jit(CommandTest):
    def setUp(self):
        super().setUp()
        self.succeed(CC, "-O2", GUEST / "main.c", GUEST / "loader.c", "-o", "loader")

    def count_pairs(self, program, *options):
        result, report = self.output(BUILT / "toy-jit", "loader", program, *options).splitlines()
        self.assertEqual(result, checksums(program))
        return int(report.split()[0])

    def test_each_place_for_libcaif_adds_pairs(self):
        stock = self.count_pairs(PRODUCTS)
        transformed = self.count_pairs(PRODUCTS, "--ir")
        self.assertGreater(transformed, stock)
        self.assertGreater(self.count_pairs(PRODUCTS, "--block"), stock)
        self.assertGreaterEqual(self.count_pairs(PRODUCTS, "--ir", "--block"), transformed)

    def test_programs_compute_what_python_does(self):
        for program in PROGRAMS[1:]:
            self.count_pairs(program, "--ir", "--block")

    def test_what_cannot_run_gets_a_message(self):
        jit = BUILT / "toy-jit"
        self.refuse("absent", jit, "absent", PRODUCTS)
        self.refuse("options", jit, "loader", PRODUCTS, "--fast")
        result = self.attempt(jit, "loader", "a = a * 12345678901234567891")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("too large", result.stderr)


class Harnesses(CommandTest):
    TRIPS = 10_000
    # Eight loads a trip, from one line of the cache, as four contiguous pairs.
    KERNEL = f"""
        .globl main, loads, unused
        .type loads, @function
        .type unused, @function
        main:   mv t2, ra
                call loads
                li a0, 0
                jr t2
        unused: ret
        loads:  li t0, {TRIPS}
                andi t1, sp, -64
        1:      .irp n, 0, 1, 2, 3, 4, 5, 6, 7
                ld a\\n, 8 * \\n(t1)
                .endr
                addi t0, t0, -1
                bnez t0, 1b
                ret
    """

    def setUp(self):
        super().setUp()
        self.build(self.KERNEL, suffix=".s")
        self.environment["PYTHONPATH"] = PYTHON_PACKAGES or ""

    def rows(self, *harness):
        text = self.output(*harness, "gracemont", "program", "loads")
        return list(csv.DictReader(text.splitlines()))

    def assert_refusals(self, *harness):
        self.refuse("absent", *harness, "absent", "program", "loads")
        self.refuse("function", *harness, "gracemont", "program", "absent")
        self.refuse("never|nothing", *harness, "gracemont", "program", "unused")
        self.build("int main(void) { return 3; }", name="failing")
        self.refuse("exit code", *harness, "gracemont", "failing", "main")

    def test_the_c_harness_counts_the_loads_and_pairs_them_unless_fusion_is_off(self):
        rows = self.rows(BUILT / "harness")
        self.assertEqual([int(row["mem_ops"]) for row in rows], [8 * self.TRIPS] * 5)
        self.assertEqual([round(float(row["paired_share"])) for row in rows], [0] + [100] * 4)
        self.assert_refusals(BUILT / "harness")

    @unittest.skipUnless(PYTHON_PACKAGES, "the Python packages cannot be loaded")
    def test_the_python_harness_finds_that_a_pair_takes_one_port(self):
        harness = (sys.executable, SOURCE / "harness.py")
        cycles = {(row["load_ports"], row["fusion"]): int(row["cycles"]) / self.TRIPS
                  for row in self.rows(*harness)}
        for design, each_trip in [(("1", "none"), 8), (("2", "none"), 4), (("1", "cons-sbr64"), 4)]:
            self.assertAlmostEqual(cycles[design], each_trip, delta=0.1)
        self.assert_refusals(*harness)
