"""caif ise: its estimates, its report, its files and its errors."""
import json
import os
import re

from harness.commands import CAIF, CC, CLANG, QEMU, ROOT, CommandTest

# Figure 1 of Kim and Hoskote: four sums, each multiplied, with a butterfly between the two layers.
FIGURE_1 = """
define void @f(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h, ptr %p, ptr %q) {
  %s1 = add i32 %a, %b
  %m1 = mul i32 %s1, %c
  %s2 = add i32 %d, %e
  %m2 = mul i32 %s2, %f
  %s3 = add i32 %m1, %g
  %m3 = mul i32 %s3, %m2
  %s4 = add i32 %m2, %h
  %m4 = mul i32 %s4, %m1
  store i32 %m3, ptr %p
  store i32 %m4, ptr %q
  ret void
}
"""
FIGURE_1_COMPONENTS = "caif-components 1\nadd 1 0.5 1\nmultiply 2 1.4 8\nstore 0\nbranch 0\n"

# The deeper loop never runs.
PROGRAM = """
volatile unsigned sink, rounds = 1000, never;
__attribute__((noinline)) void often(void) { sink = (sink & sink) ^ sink; }
__attribute__((noinline)) void deep(void) {
    for (unsigned i = 0; i < never; i++)
        for (unsigned j = 0; j < never; j++) sink = (sink | sink) + sink;
}
int main(void) {
    for (unsigned i = 0; i < rounds; i++) often();
    deep();
}
"""

KERNEL = """
void blend(unsigned *restrict out, const unsigned *a, const unsigned *b, long n) {
    for (long i = 0; i < n; i++) out[i] = (a[i] * b[i] + a[i]) * b[i] ^ a[i];
}
"""

SUMS = """
void layer(unsigned *restrict out, const unsigned *in, const unsigned *weights, long rows, long n) {
    for (long row = 0; row < rows; row++) {
        unsigned sum = 0;
        for (long i = 0; i < n; i++) sum = (sum ^ in[i]) * weights[row * n + i] + in[i];
        out[row] = sum;
    }
}
"""


class IseTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.ll", FIGURE_1)
        self.write("table", FIGURE_1_COMPONENTS)

    def figure(self, *flags):
        return (CAIF, "ise", "--components", "table", "--ports", "3,2", "--vector-width", "2",
                "--set", "free_transfers=on", *flags, "in.ll")

    def results(self, *command):
        return json.loads(self.output(*command, "--json", "-"))

    def emit_ir(self, source):
        self.output(*CLANG, "-O2", "-S", "-emit-llvm", self.write("c.c", source))
        return "c.ll"


class Estimates(IseTest):
    def test_figure_1_takes_12_8_and_4_cycles(self):
        results = self.results(*self.figure("--level", "paper"))
        self.assertEqual(results["cycles"], {"base": 12, "scalar": 8, "simd": 4})
        self.assertEqual((results["estimate"], results["weights"]), (True, "loop depth"))
        row, = results["instructions"]
        self.assertRegex(row.pop("definition"), r"\Ain i32 a, i32 b, i32 c\n"
                         r"  i32 t0 = add \w, \w\n  i32 t1 = mul (t0, \w|\w, t0)\nout t1\n\Z")
        self.assertEqual(row, {"name": "caif.ise.0", "inputs": 3, "outputs": 1, "operations": 2,
                               "latency": 2, "area": 9, "instances": 4, "saved_cycles": 4,
                               "simd_groups": 2, "simd_saved_cycles": 4})

    def test_the_report_gives_the_same_figures_as_estimates(self):
        report = self.output(*self.figure())
        for line in (r"\AEstimated .*not measurements", r"base +12\n", r"scalar +8 +33\.3% ",
                     r"SIMD +4 +66\.7% .* 50\.0% ", "3 reads, 1 write, latency 2, area 9\n",
                     "4 instances, saving 4 cycles", "2 groups, saving 4 cycles", "4 in @f"):
            self.assertRegex(report, line)

    def test_each_limit_binds(self):
        for flags, cycles in (("--vector-width=1", (8, 8)), ("--max-area=9", (8, 4)),
                              ("--max-area=1.999", (12, 12)), ("--max-area=0", (12, 12)),
                              ("--max-instructions=0", (12, 12)), ("--ports=2,1", (12, 12)),
                              ("--level=off", (12, 12)), ("--vector-width=8", (8, 4)),
                              ("--vector-width=8 --level=paper", (8, 8)),
                              ("--vector-width=8 --set=partial_vectors=off", (8, 8))):
            with self.subTest(flags):
                found = self.results(*self.figure(*flags.split()))["cycles"]
                self.assertEqual((found["scalar"], found["simd"]), cycles)

    def test_a_wider_machine_is_never_worse_and_only_level_full_unrolls(self):
        command = (CAIF, "ise", self.emit_ir(KERNEL))
        runs = [self.results(*command, f"--vector-width={width}") for width in (1, 2, 3, 4, 8)]
        cycles = [run["cycles"]["simd"] for run in runs]
        self.assertEqual(cycles, sorted(cycles, reverse=True))
        self.assertLess(cycles[-1], cycles[0])
        self.assertEqual({(run["cycles"]["scalar"], run["loops_unrolled"]) for run in runs},
                         {(cycles[0], 1)})
        self.assertEqual(self.results(*command, "--level=paper")["loops_unrolled"], 0)

    def test_only_jamming_gives_simd_work_in_a_nest_of_chains(self):
        command = (CAIF, "ise", self.emit_ir(SUMS))
        for flag, nests in (("--level=full", 1), ("--set=jam=off", 0), ("--level=paper", 0)):
            with self.subTest(flag):
                run = self.results(*command, flag)
                self.assertEqual(run["nests_jammed"], nests)
                self.assertEqual(run["cycles"]["simd"] < run["cycles"]["scalar"], nests > 0)

    def test_a_profile_outweighs_loop_depth_however_large_it_is(self):
        command = (CAIF, "ise", self.emit_ir(PROGRAM), "--level=paper")
        self.output(CAIF, "opt", "--level=off", "--profile-generate=counts", "c.ll", "-o", "c.bc")
        self.output(CC, "-fcaif=off", "c.bc")
        self.output(QEMU, "a.out")
        self.assertNotIn("= xor", self.results(*command)["instructions"][0]["definition"])

        def saving(*flags):
            results = self.results(*command, "--profile-use=counts", *flags)
            row, = (row for row in results["instructions"] if "= xor" in row["definition"])
            self.assertEqual(results["weights"], "profile")
            self.assertGreater(results["cycles"]["base"], results["cycles"]["scalar"])
            self.assertLess(results["cycles"]["base"], 2**53)
            return row["saved_cycles"] * 10**results["cycle_exponent"]

        self.assertEqual((saving(), saving("--profile-use=counts")), (1000, 2000))
        self.write("counts", re.sub(r"runs.*", lambda line: re.sub(r"\d+", rf"\g<0>{'0' * 14}",
                                                                   line[0]), self.read("counts")))
        self.assertAlmostEqual(saving() / 10**17, 1, places=6)

    def test_a_budget_that_is_reached_is_told_everywhere(self):
        result = self.succeed(*self.figure("--budget=1", "--json=out.json"))
        self.assertRegex(result.stderr, r"\Acaif: warning: in\.ll: .*--budget.*\n\Z")
        self.assertIn("budget of 1 was reached in 1 block,", result.stdout)
        self.assertTrue(json.loads(self.read("out.json"))["enumeration"]["budget_reached"])

    def test_a_block_that_is_searched_in_pieces_does_not_blame_the_budget(self):
        stores = "store volatile i64 %a, ptr %p\n" * 17000
        self.write("long.ll", f"define void @f(ptr %p, i64 %a) {{ {stores} ret void }}")
        result = self.succeed(CAIF, "ise", "--json=out.json", "long.ll")
        self.assertEqual(result.stderr, "")
        self.assertIn("took 1 long block in pieces", result.stdout)
        self.assertFalse(json.loads(self.read("out.json"))["enumeration"]["budget_reached"])

    def test_a_module_without_gain_is_explained(self):
        for code, reason in (("declare void @f()", "no code"),
                             ("define void @f() { ret void }", "none that saves")):
            self.write("in.ll", code)
            self.assertRegex(self.output(*self.figure("--dot=pictures")), f"0.0% (?s:.*){reason}")
            self.assertEqual(self.results(*self.figure())["instructions"], [])

    def test_the_table_that_is_shown_is_the_default(self):
        shown = self.output(CAIF, "ise", "--show-components")
        self.assertEqual(self.output(CAIF, "ise", "--components", "-", "in.ll", input=shown),
                         self.output(CAIF, "ise", "in.ll"))

    def test_the_guide_shows_what_the_command_prints(self):
        page = (ROOT / "docs/ise.md").read_text()
        code, report = re.search(r"```llvm\n(.*?)```.*?\$ caif ise mix.ll\n(.*?)```", page,
                                 re.DOTALL).groups()
        self.assertEqual(self.output(CAIF, "ise", self.write("mix.ll", code)), report)


class Files(IseTest):
    def test_the_suffix_chooses_the_form_of_the_rewritten_module(self):
        self.assertIn("Estimated", self.output(*self.figure("--rewrite=out.bc")))
        self.assertTrue(self.read_bytes("out.bc").startswith(b"BC\xc0\xde"))
        self.output(*self.figure("--rewrite=out.ll"))
        self.assertEqual(len(re.findall(r"call .*@caif\.ise\.0\.x2\(", self.read("out.ll"))), 2)
        self.assertEqual(self.output(*self.figure("--rewrite=-")), self.read("out.ll"))

    def test_names_stay_text_in_the_report_the_json_and_the_pictures(self):
        name = r"\22\5CN&lt;\1B[2J\FF\0A%s"
        self.write("in.ll", f"""%"{name}" = type {{i64, i64, i64}}
            define i64 @"{name}"(ptr %p, i64 %i, i64 %j) {{
            "{name}":
              %k = add i64 %i, %j
              %q = getelementptr %"{name}", ptr %p, i64 %k
              %r = ptrtoint ptr %q to i64
              ret i64 %r
            }}""")
        report = self.output(CAIF, "ise", "in.ll", "--dot=pictures", "--json=pictures/out.json")
        self.assertIn(f"@{name}, block ", report)
        self.assertRegex(report, r"\A[ -~\n]+\Z")

        row, = json.loads(self.read("pictures/out.json"))["instructions"]
        drawn = json.loads(self.output("dot", "-Tjson", "pictures/caif.ise.0.dot"))
        labels = [[part["text"] for part in node.get("_ldraw_", []) if "text" in part]
                  for node in drawn["objects"] if node.get("shape") == "box"]
        self.assertEqual(len(labels), row["operations"])
        for index, (operation, result) in enumerate(labels):
            self.assertIn(f"{result} t{index} = {operation} ", row["definition"])

    def test_a_failure_leaves_every_file_as_it_was(self):
        self.write("old/caif.ise.0.dot", FIGURE_1)
        self.write("out", "old")
        self.write("own", "version 1\ninclude cons-sbr\n")
        os.symlink("in.ll", self.directory / "link")
        before = self.files()
        for pattern, flags in (("overwrite the input 'in.ll'", "--rewrite=link --dot=new"),
                               ("overwrite the input 'table'", "--json=table"),
                               ("overwrite the input 'own'", "--set=rules=own --json=own"),
                               ("the JSON and the IR cannot both", "--json=out --rewrite=./out"),
                               ("cannot both go to '-'", "--json=- --rewrite=-"),
                               ("the JSON and a picture", "--dot=new --json=new/caif.ise.0.dot"),
                               ("directory 'out'", "--dot=out"), ("not '-'", "--dot=-"),
                               ("cannot write 'no/x'", "--json=out --rewrite=no/x"),
                               ("No space", "--json=/dev/full --rewrite=out --dot=new")):
            with self.subTest(flags):
                self.assertEqual(self.refuse(pattern, *self.figure(*flags.split())).stdout, "")
                self.assertEqual((self.files(), self.read("out")), (before, "old"))
        self.refuse("overwrite the input", CAIF, "ise", "--dot=old", "old/caif.ise.0.dot")

    def test_bad_input_is_explained(self):
        self.write("invalid.ll", "define i8 @f() {\n %a = add i8 %a, 1\n ret i8 %a\n}")
        self.write("junk", "not a file of ours\n")
        for pattern, line in (("one input file, not 0", ""), ("cannot read 'none'", "none"),
                              ("invalid.ll: invalid LLVM IR", "invalid.ll"),
                              ("invalid LLVM IR", "junk"), ("junk:1:", "--components junk in.ll"),
                              ("junk:1:", "--profile-use junk in.ll"),
                              ("only one input", "--components - -"),
                              ("READS,WRITES", "--ports 4 in.ll"),
                              ("ise_write_ports", "--ports 4,0 in.ll"),
                              ("vector_width", "--vector-width 0 in.ll"),
                              ("--max-area", "--max-area nan in.ll"),
                              ("--max-area", "--max-area= in.ll"),
                              ("unknown option '--fast'", "--fast in.ll")):
            with self.subTest(line):
                self.refuse(pattern, CAIF, "ise", "--json=out.json", *line.split())
                self.assertNotIn("out.json", self.files())

    def test_the_help_has_an_example_and_leads_to_the_suggestions(self):
        self.assertRegex(self.output(CAIF, "ise", "--help"), "(?s)--suggest-rules.*\nExample: ")
        self.assertNotIn("--vector-width", self.output(CAIF, "ise", "--suggest-rules", "--help"))
