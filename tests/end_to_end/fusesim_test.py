"""The fusesim command: its contract, its bad input, and comparisons."""
import json
import os

from harness.commands import CC, FUSESIM, ROOT
from harness.simulator import OWN_ERROR, FusesimTest

CRASH = """
__attribute__((noinline)) void crash(void) { BODY; }
int main(void) { crash(); }
"""


class Run(FusesimTest):
    def test_streams_arguments_and_exit_code_pass_through(self):
        program = self.echo(code=7, noise="noise")
        result = self.attempt(FUSESIM, "run", "--json", "out.json", program, "--help", "a b", "",
                              input="text")
        self.assertEqual((result.returncode, result.stdout, result.stderr),
                         (7, "[--help][a b][]text", "noise"))
        self.assertEqual(json.loads(self.read("out.json"))["exit_code"], 7)

    def test_the_environment_is_empty_unless_asked_for(self):
        result = self.succeed(FUSESIM, "run", "--env", "A=1=2", "--env", "LC_ALL", self.echo())
        self.assertEqual(result.stdout, "<A=1=2><LC_ALL=C>")
        self.assertRegex(result.stderr, r"\Afusesim: \d+ instructions in \d+ cycles .*\n\Z")

    def test_functional_counts_are_exact_and_have_no_cycles(self):
        program = self.counted()
        for mode, contiguous, nearby in [("none", 0, 0), ("cons-sbr", 1000, 0),
                                         ("cons-sbr64", 1000, 1000)]:
            result = self.statistics("--functional", "--fusion", mode, program)
            self.assertEqual((result["schema"], result["instructions"], result["mem_ops"]),
                             (1, 9004, 5000))
            self.assertEqual(result["pairs"], {"sbr_contiguous": contiguous, "sbr_64b": nearby,
                                               "dbr": 0, "non_consecutive": 0, "idiom": 0})
            self.assertEqual(result["paired_share"], 200 * (contiguous + nearby) / 5000)
            self.assertNotIn("cycles", result)

    def test_a_functional_run_says_that_it_predicts_no_pairs(self):
        program = self.counted()
        for warnings, *words in [(0, "run", "--functional"), (0, "run", "--fusion", "helios"),
                                 (1, "run", "--functional", "--fusion", "cons"),
                                 (1, "compare", "--functional", "--fusion", "helios", program)]:
            result = self.succeed(FUSESIM, *words, "--json", "out.json", program)
            self.assertEqual(result.stderr.count("only those of cons-sbr64"), warnings, words)

    def test_parameters_reach_the_core(self):
        result = self.statistics("--set", "rename_width=1", "--core", "Gracemont", "--fusion",
                                 "none", self.counted())
        self.assertEqual(result["parameters"]["rename_width"], 1)
        self.assertAlmostEqual(result["cycles"], 9004, delta=900)

    def test_two_runs_agree_bit_for_bit(self):
        program = self.echo()
        self.assertEqual(self.statistics(program), self.statistics(program))

    def test_any_program_name_gives_valid_json(self):
        for name, shown in ('"quoted"\\\né', None), (os.fsdecode(b"latin\xe9"), "latin?"):
            self.counted().rename(self.directory / name)
            self.assertEqual(self.statistics(name)["program"], shown or name)

    def test_a_fault_names_the_pc_and_the_symbol(self):
        for body, signal in ('__asm__(".word 0xffffffff")', 4), ("*(volatile int *)16 = 1", 11):
            program = self.build(CRASH, "-O1", f"-DBODY={body}")
            self.refuse(r"0x[0-9a-f]+.*crash", FUSESIM, "run", "--json", "out.json", program,
                        code=128 + signal)
            self.assertEqual(json.loads(self.read("out.json"))["signal"], signal)

    def test_every_command_has_help_with_an_example_and_a_version(self):
        commands = [line.split()[0] for line in self.output(FUSESIM, "--help").splitlines()
                    if line.startswith("  ")]
        self.assertIn("compare", commands)
        for words in [[]] + [[command] for command in commands]:
            self.assertIn("Example: fusesim", self.output(FUSESIM, *words, "--help"))
            self.assertRegex(self.output(FUSESIM, *words, "--version"), r"\Afusesim \d+\.\d+")

    def test_the_reference_page_holds_the_current_tables(self):
        page = (ROOT / "docs" / "simulator-reference.md").read_text()
        self.assertIn(self.output(FUSESIM, "parameters"), page)
        self.assertIn(self.output(FUSESIM, "statistics"), page)


class BadInput(FusesimTest):
    def refuse_run(self, pattern, *arguments):
        self.write("kept.json", "precious")
        self.refuse(pattern, FUSESIM, "run", "--json", "kept.json", *arguments, code=OWN_ERROR)
        self.assertEqual(self.read("kept.json"), "precious")

    def test_bad_programs(self):
        whole = self.echo().read_bytes()
        self.write("empty", "")
        self.write("junk", "not a program\n" * 20)
        self.write("half", whole[:len(whole) // 4])
        self.succeed(CC, "-c", "echo.c", "-DCODE=0", '-DNOISE=""')
        for name in "absent", "empty", "junk", "half", "echo.o", "/bin/sh", ".":
            self.refuse_run(name, name)

    def test_bad_options(self):
        program = self.counted()
        for pattern, *options in [
            ("unknown option '--bogus'", "--bogus"),
            ("unknown option '-x'", "-xy"),
            ("fusion must be none, cons-sbr.* not 'all'", "--fusion", "all"),
            ("pentium", "--core", "pentium"),
            ("NAME=VALUE", "--set", "rob_entries"),
            ("rob_entries must be a whole number from 1 to", "--set", "rob_entries=0"),
            ("rob_entries must be", "--set", "rob_entries=-4"),
            ("did you mean 'rob_entries'", "--set", "rob_entrys=4"),
            ("multiply_ports .* alu_ports", "--set", "alu_ports=1"),
            ("l1d_bytes .* multiple", "--set", "l1d_bytes=1000"),
            ("misprediction_cycles", "--set", "l1i_latency_cycles=20"),
            ("line_bytes .* power of two", "--set", "line_bytes=96"),
            ("NO_SUCH_VARIABLE is not set", "--env", "NO_SUCH_VARIABLE"),
        ]:
            self.refuse_run(pattern, *options, program)
        self.refuse_run("no program")
        self.refuse_run("'--set' needs a value", "--set")
        self.refuse("unknown command 'walk'", FUSESIM, "walk", code=OWN_ERROR)

    def test_an_unwritable_result_is_refused_before_the_program_runs(self):
        result = self.refuse("absent/out.json", FUSESIM, "run", "--json", "absent/out.json",
                             self.echo(), "ran", code=OWN_ERROR)
        self.assertEqual(result.stdout, "")

    def test_a_result_does_not_overwrite_an_input(self):
        program = self.counted()
        self.write("core", "version = 1\n")
        self.write("text", "text\n")
        inputs = [program, self.directory / "core", self.directory / "text"]
        contents = [path.read_bytes() for path in inputs]

        for words in [
            ["run", "--json", "./counted", program],
            ["run", "--core", "core", "--konata", "core", program],
            ["trace", "--json", "text", "text"],
            ["compare", "--json", "counted", program, program],
            ["compare", "--input", "text", "--json", "text", program, program],
        ]:
            self.refuse("would overwrite the input", FUSESIM, *words, code=OWN_ERROR)
        self.assertEqual([path.read_bytes() for path in inputs], contents)

    def test_two_results_cannot_share_a_file_under_two_names(self):
        self.refuse("both name 'out'", FUSESIM, "run", "--json", "out", "--konata", "./out",
                    self.counted(), code=OWN_ERROR)

    def test_a_full_disk_is_reported(self):
        self.refuse("No space", FUSESIM, "run", "--json", "/dev/full", self.counted(),
                    code=OWN_ERROR)


class Compare(FusesimTest):
    def test_each_row_is_measured_against_the_first(self):
        self.counted("one")
        self.counted("two")
        options = ["--set", "rename_width=1", "--fusion", "none", "--fusion", "cons-sbr64"]
        table = self.output(FUSESIM, "compare", *options, "--json", "out.json", "one", "two")

        result = json.loads(self.read("out.json"))
        self.assertTrue(result["outputs_match"])
        self.assertEqual([(run["program"], run["fusion"]) for run in result["runs"]],
                         [("one", "none"), ("one", "cons-sbr64"),
                          ("two", "none"), ("two", "cons-sbr64")])
        # Seven rename slots a trip instead of nine.
        self.assertAlmostEqual(result["runs"][3]["time_saved"], 100 * 2 / 9, delta=2)
        self.assertIn(f"{result['runs'][3]['time_saved']:+.1f}%", table.splitlines()[4])

    def test_every_program_gets_the_same_arguments_and_input(self):
        self.echo("one")
        self.echo("two")
        text = "a few words\n" * 1000
        self.write("input", text)

        for options, stdin in ([], text), (["--input", "input"], ""), (["--input", "-"], text):
            report = self.output(FUSESIM, "compare", "one", "two", "--functional", "--json", "-",
                                 *options, "--", "-x", input=stdin)
            one, two = json.loads(report)["runs"]
            self.assertEqual(one["instructions"], two["instructions"])
            self.assertGreater(one["instructions"], 10 * len(text))

    def test_an_idle_pipe_on_stdin_does_not_block(self):
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        self.succeed(FUSESIM, "compare", self.echo("one"), self.echo("two"), stdin=reader)

    def test_programs_that_disagree_are_reported(self):
        self.echo("zero")
        self.echo("three", code=3)
        self.counted("silent")
        self.refuse("three exits with 3, but zero with 0", FUSESIM, "compare", "zero", "three")
        self.refuse("output of silent differs", FUSESIM, "compare", "zero", "silent", "--", "x")

    def test_the_table_itself_marks_a_row_that_cannot_be_trusted(self):
        self.echo("zero")
        self.echo("three", code=3)
        self.build(CRASH, "-O1", "-DBODY=*(volatile int *)16 = 1", name="crash")
        rows = self.attempt(FUSESIM, "compare", "zero", "three", "crash").stdout.splitlines()
        self.assertEqual([row.split("  ")[-1] for row in rows[1:]],
                         ["zero", "three (different result)", "crash (killed)"])

    def test_a_comparison_needs_two_good_programs(self):
        program = self.counted()
        self.refuse("two programs", FUSESIM, "compare", program, code=OWN_ERROR)
        self.refuse("absent", FUSESIM, "compare", program, "absent", code=OWN_ERROR)
