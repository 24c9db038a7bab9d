"""caif ise --suggest-rules, from a profile to measured cycles."""
import json

from harness.commands import CAIF, CC, FUSESIM, CommandTest

SUGGEST = (CAIF, "ise", "--suggest-rules")

MAIN = """
#include <stdio.h>
int main(void)
{
    for (int index = 0; index < 256; index++) table[index] = (index * 77 + 5) % 256;
    printf("%lu\\n", work());
}
"""
HISTOGRAM = """
unsigned long table[256], counts[256];
unsigned long work(void)
{
    for (unsigned long step = 0; step < 20000; step++) counts[table[step & 255]] += step;
    return counts[9];
}
""" + MAIN
WALK = """
unsigned long table[256];
unsigned long work(void)
{
    unsigned long place = 0;
    for (int step = 0; step < 20000; step++) place = table[table[place]];
    return place;
}
""" + MAIN

ADD, LOAD = 0x00c58533, 0x00053503  # add a0, a1, a2; ld a0, 0(a0)


def run_text(**changes):
    rows = [{"pc": "0x1000", "encoding": ADD, "instructions": 5},
            {"pc": "0x1004", "encoding": LOAD, "instructions": 5, **changes}]
    return json.dumps({"schema": 1, "profile": {"instructions": rows}}, indent=1)


class SuggestTest(CommandTest):
    def simulate(self, program, *options):
        printed = self.succeed(FUSESIM, "run", *options, "--json=run.json", program).stdout
        return printed, json.loads(self.read("run.json"))

    def test_rules_mined_from_one_program_save_cycles_on_another(self):
        self.simulate(self.build(HISTOGRAM, "-O2"), "--functional", "--profile")
        self.output(*SUGGEST, "run.json", "-o", "mine.rules")

        expected, before = self.simulate(self.build(WALK, "-O2"))
        printed, after = self.simulate(self.build(WALK, "-O2", "-fcaif-rules=mine.rules"),
                                       "--rules=mine.rules")
        self.assertEqual(printed, expected)
        # Each of the 40,000 dependent loads waits a cycle less for its address.
        self.assertGreater(before["cycles"] - after["cycles"], 36000)

    def test_the_ranking_stays_out_of_rules_that_go_to_stdout_by_name(self):
        self.write("run.json", run_text())
        self.assertEqual(self.succeed(*SUGGEST, "run.json", "-o", "/dev/stdout").stdout,
                         self.succeed(*SUGGEST, "run.json").stdout)

    def test_the_pairs_that_it_promises_are_those_that_a_decoder_finds(self):
        program = self.build(HISTOGRAM, "-O2")
        _, before = self.simulate(program, "--functional", "--profile")
        self.output(*SUGGEST, "run.json", "-o", "mine.rules", "--json=ranking.json")
        _, after = self.simulate(program, "--functional", "--rules=mine.rules")

        promised = sum(rule["neighbour_pairs"]
                       for rule in json.loads(self.read("ranking.json"))["rules"])
        found = sum(after["rules"].values()) - sum(before["rules"].values())
        self.assertGreater(promised, 0.1)
        self.assertAlmostEqual(promised, found / after["instructions"], delta=0.002)

    def test_the_table_keeps_out_of_the_rules_way(self):
        result = self.succeed(*SUGGEST, "-", input=run_text())
        self.assertRegex(result.stderr, r"add-load-chain +50.00 +50.00 +\+0.00 +default +1/1")
        self.assertIn("ok, set suggested has 3 rules",
                      self.output(CAIF, "rules", "check", "-", input=result.stdout))

        self.write("run.json", "\ufeff" + run_text().replace("\n", "\r\n"))
        self.assertEqual(self.output(*SUGGEST, "run.json", "-o", "out"), result.stderr)
        self.assertEqual(self.read("out"), result.stdout)

    def test_what_the_base_fuses_or_the_ports_forbid_is_not_suggested(self):
        for option in ("--rules=veyron-v1", "--ports=1,1"):
            self.assertIn("No rule", self.succeed(*SUGGEST, option, "-", input=run_text()).stderr)

    def test_a_table_that_was_cut_short_draws_a_warning(self):
        self.simulate(self.build(WALK, "-O2"), "--functional", "--profile", "--profile-rows=3")
        self.assertRegex(self.succeed(*SUGGEST, "run.json").stderr, "warning: .*--profile-rows")

    def test_what_is_no_profile_is_refused_with_the_command_that_makes_one(self):
        self.succeed(CC, "-c", "-emit-llvm", self.write("walk.c", WALK), "-o", "walk.bc")
        for cause, content in (("has no profile", '{"schema": 1}'), ("not a profile", ""),
                               ("not a profile", run_text()[:-9]),
                               ("an executable", FUSESIM.read_bytes()[:999]),
                               ("LLVM IR", self.read_bytes("walk.bc")),
                               ("LLVM IR", "define void @f() {\nret void\n}\n"),
                               ("instruction 2", run_text(encoding=None)),
                               ("instruction 2", run_text(encoding=2**32)),
                               ("instruction 2", run_text(instructions=-1)),
                               ("instruction 2", run_text(pc="-4"))):
            self.refuse(f"{cause}.*fusesim run --profile --json", *SUGGEST,
                        self.write("input", content), "-o", "out")
        self.assertNotIn("out", self.files())

    def test_bad_options_leave_every_file_alone(self):
        self.write("run.json", run_text())
        self.write("base", "version 1\nset mine\ninclude cons-sbr\n")
        for cause, *words in (("positive", "--max-rules=0"), ("READS,WRITES", "--ports=3"),
                              ("unknown option", "--vector-width=4"), ("both", "--json=-"),
                              ("run.json", "-o", "run.json"), ("base", "--components=base"),
                              ("base", "--rules=base:mine", "-o", "base"),
                              ("missing", "--json=out", "-o", "missing/out")):
            self.assertEqual(self.refuse(cause, *SUGGEST, "run.json", *words).stdout, "")
        self.refuse("at least one", *SUGGEST)
        self.assertEqual((self.files(), self.read("run.json")), (["base", "run.json"], run_text()))
