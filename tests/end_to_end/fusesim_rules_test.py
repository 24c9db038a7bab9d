"""Rule sets on the command line of fusesim, and in core files."""
import json
import os

from harness.commands import FUSESIM, ROOT
from harness.simulator import LOOP_RULES, OWN_ERROR, FusesimTest

EACH_TRIP = {"load-pair": 1000, "count.down": 1000}


class RulesTest(FusesimTest):
    def setUp(self):
        super().setUp()
        self.program = self.counted()
        self.write("loop.rules", LOOP_RULES)

    def test_a_set_replaces_the_pairs_of_the_mode(self):
        result = self.statistics("--functional", "--rules=loop.rules", self.program)
        self.assertEqual((result["rule_set"], result["rules"]), ("loop", EACH_TRIP))
        self.assertEqual(result["pairs"], {"sbr_contiguous": 1000, "sbr_64b": 0, "dbr": 0,
                                           "non_consecutive": 0, "idiom": 1000})

        own = self.statistics("--functional", self.program)
        self.assertEqual(own["rules"], {"load-pair": 1000, "store-pair": 1000})
        unfused = self.statistics("--fusion=none", "--rules=loop.rules", self.program)
        self.assertEqual(set(unfused["pairs"].values()), {0})

    def test_the_reports_show_each_rule_and_its_switch(self):
        report = self.succeed(FUSESIM, "run", "--rule", "Load_Pair=OFF", "--rules=loop.rules",
                              "--functional", "--stats", self.program).stderr
        self.assertRegex(report, r"rules.load-pair +0  pairs \(switched off\)\n"
                                 r"rules.count.down +1000  pairs\n")
        self.assertIn("paired and 1000 idioms fused under loop\n", report)

    def test_a_comparison_has_a_row_for_each_set(self):
        table = self.output(FUSESIM, "compare", "--functional", "--rules=cons-sbr",
                            "--rules=loop.rules:loop", "counted")
        self.assertEqual([line.split() for line in table.splitlines()],
                         [["fusion", "instructions", "paired", "idioms", "program"],
                          ["cons-sbr", "9004", "40.0%", "0", "counted"],
                          ["loop", "9004", "40.0%", "1000", "counted"]])

    def test_a_comparison_takes_a_pipe_only_for_a_single_row(self):
        compare = (FUSESIM, "compare", "--functional", "counted")
        for option in ("--rules=/dev/stdin", "--rules=/dev/stdin:loop", "--core=/dev/stdin"):
            self.refuse("is a pipe", *compare, "counted", option, input="", code=OWN_ERROR)

        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        os.write(writer, LOOP_RULES.encode())
        os.close(writer)
        table = self.output(*compare, "--rules=cons-sbr", f"--rules=/dev/fd/{reader}",
                            pass_fds=[reader])
        self.assertEqual(table.splitlines()[-1].split()[0], "loop")

    def test_a_trace_and_a_pipeline_log_show_idioms(self):
        self.write("any.rules", "version 1\nrule any-addi: * + addi\n")
        options = ("--rules=any.rules", "--set=register_read_ports=4", "--json=-")
        log = ROOT / "tests/trace/fixtures/spike-commits.log"
        result = json.loads(self.output(FUSESIM, "trace", *options, "--konata=log", log))
        self.assertGreater(result["pairs"]["idiom"], 0)
        self.assertEqual(self.read("log").count("[tail of"), result["pairs"]["idiom"])

    def test_a_core_file_finds_its_rules_beside_it_and_is_written_back(self):
        self.write("cores/near.rules", LOOP_RULES + "set other\ninclude cons-sbr\n")
        self.write("cores/mine.ini",
                   "version = 1\nrules = near.rules:loop\nrules_off = load-pair\n")
        self.write("deep/copy.ini", self.output(FUSESIM, "core", "--core=cores/mine.ini"))
        for core in ("cores/mine.ini", "deep/copy.ini"):
            result = self.statistics("--functional", "--core", core, self.program)
            self.assertEqual((result["rules"], result["rules_off"]),
                             ({"load-pair": 0, "count.down": 1000}, ["load-pair"]))

        result = self.statistics("--functional", "--rule=load-pair=on", "--core=deep/copy.ini",
                                 self.program)
        self.assertEqual(result["rules"], EACH_TRIP)

    def test_a_core_file_holds_a_path_with_quotes_or_signs_of_comments(self):
        for name in ("o'brien.rules", "c# ;1.rules", 'the "best".rules'):
            with self.subTest(name):
                self.write(name, LOOP_RULES)
                self.write("odd.ini", self.output(FUSESIM, "core", f"--rules={name}"))
                result = self.statistics("--functional", "--core=odd.ini", self.program)
                self.assertEqual(result["rules"], EACH_TRIP)

        for name in ("'\".rules", "no\u00a0break.rules", "last.rules ", "bell\a.rules"):
            with self.subTest(name):
                self.write(name, LOOP_RULES)
                self.refuse("cannot hold the path", FUSESIM, "core", f"--rules={name}",
                            code=OWN_ERROR)

    def test_no_core_file_is_written_that_would_not_read_back(self):
        def file_for_a_line_of(length):
            name = "r" * (length - len(f"rules = {self.directory.resolve()}/"))
            self.write(name, LOOP_RULES)
            return f"--rules={name}"

        self.write("full.ini", self.output(FUSESIM, "core", file_for_a_line_of(198)))
        self.assertEqual(self.output(FUSESIM, "core", "--core=full.ini"), self.read("full.ini"))
        self.refuse("too long", FUSESIM, "core", file_for_a_line_of(199), code=OWN_ERROR)

        names = [letter * 40 for letter in "abcde"]
        self.write("many.rules", "version 1\n" + "".join(
            f"rule {name}: add + add, chain\n" for name in names))
        self.refuse("too many rules are off", FUSESIM, "core", "--rules=many.rules",
                    *(f"--rule={name}=off" for name in names), code=OWN_ERROR)

    def test_mistakes_are_named(self):
        self.write("wide.rules", "version 1\nrule wide: add + mul\n")
        for pattern, *options in [
                ("did you mean 'veyron-v1'", "--rules=veyron-v2"),
                ("unknown rule 'zext'", "--rule=zext=off"),
                ("needs NAME=on or NAME=off", "--rule=load-pair"),
                ("must be on or off, not 'maybe'", "--rule=load-pair=maybe"),
                ("'wide' reads up to 4 registers", "--rules=wide.rules"),
                ("would overwrite the input", "--rules=loop.rules:loop", "--json=loop.rules")]:
            with self.subTest(options):
                self.refuse(pattern, FUSESIM, "run", *options, self.program, code=OWN_ERROR)

        self.write("typo.rules", "version 1\nrule r: lui + adi\n")
        result = self.attempt(FUSESIM, "run", "--rules=typo.rules", self.program)
        self.assertEqual(result.returncode, OWN_ERROR)
        self.assertRegex(result.stderr, r"typo.rules:2:15: .*\n.*lui \+ adi\n +\^")
