"""`caif hints train`, `eval` and `show`."""
import json
import re

from harness.commands import CAIF, ROOT, CommandTest

MODEL = ROOT / "tests/speculate/fixtures/version1.model"
BRANCHES = ROOT / "tests/speculate/fixtures/version1.branches"


def training_file(program, *branches):
    lines = [f"branch {block} {branch}\n" for block, branch in enumerate(branches)]
    return f'caif-branches 1\nprogram "{program}"\nfunction "f"\n{"".join(lines)}end\n'


FIRST = training_file("first", "yes 1023 no 0 words can", "yes 0 no 1023 words fast")
SECOND = training_file("second", "yes 255 no 0 words can", "yes 1023 no 0 words fast",
                       "yes 1 no 0 words")


class Hints(CommandTest):
    def scores(self, *arguments):
        document = json.loads(self.output(CAIF, "hints", "eval", "--json", *arguments))
        return {(row["program"], row["predictor"], row["only_hinted"]): row
                for row in document["scores"]}

    def test_each_command_is_listed_and_has_an_example(self):
        overview = self.output(CAIF, "hints", "--help")
        for command in "train", "eval", "show":
            self.assertIn(f"\n  {command} ", overview)
            self.assertIn(f"Example: caif hints {command} ",
                          self.output(CAIF, "hints", command, "--help"))

    def test_show_prints_a_model_as_it_is_stored_and_the_shipped_one_by_default(self):
        for arguments, path in ([MODEL], MODEL), ([], ROOT / "lib/speculate/hints/default.model"):
            shown = self.succeed(CAIF, "hints", "show", *arguments).stdout
            self.assertEqual(re.sub(r"(?m)^#.*\n", "", shown), path.read_text())
            self.assertEqual(self.succeed(CAIF, "hints", "show", "-", input=shown).stdout, shown)

    def test_the_scores_are_those_of_arithmetic(self):
        """The four sites that ran went 80:20, 0:20, 15:45 and 20:0."""
        scores = self.scores("--model", MODEL, BRANCHES)
        for predictor, sites, executions, coverage in [
                ("majority", 2, 80 + 0 + 15 + 20, 1),
                ("llvm", 1.5, 20 + 0 + 30 + 20, 0.75),
                ("heuristics", 2.5, 20 + 10 + 45 + 20, 0.75),
                ("hints", 2.5, 80 + 20 + 30 + 0, 0.75),
                ("combined", 4, 80 + 20 + 45 + 20, 1),
                ("best", 4, 80 + 20 + 45 + 20, 1)]:
            with self.subTest(predictor):
                row = scores["unseen", predictor, False]
                self.assertEqual((row["sites"], row["executions"]), (4, 200))
                self.assertAlmostEqual(row["site_accuracy"], sites / 4)
                self.assertAlmostEqual(row["execution_accuracy"], executions / 200)
                self.assertAlmostEqual(row["site_coverage"], coverage)

        hinted = scores[None, "hints", True]
        errors = [0.8 * 0.1**2 + 0.2 * 0.9**2, 0.1**2, 0.9**2]
        self.assertAlmostEqual(hinted["site_brier"], sum(errors) / 3)
        self.assertAlmostEqual(hinted["execution_brier"], (5 * errors[0] + sum(errors[1:])) / 7)
        self.assertAlmostEqual(scores[None, "hints", False]["execution_coverage"], 140 / 200)

    def test_the_table_says_which_programs_were_not_held_out(self):
        self.write("seen", training_file("seen", "yes 3 no 1 words can"))
        tables = self.output(CAIF, "hints", "eval", "--model", MODEL, "seen", BRANCHES)
        self.assertRegex(tables, r"\nseen: 1 site, 4 executions\n  NOT HELD OUT")
        self.assertRegex(tables, r"\nunseen: 4 sites, 200 executions\n +per site")
        self.assertRegex(tables, r"\nall programs: 5 sites, 204 executions\n  NOT HELD OUT")
        self.assertRegex(tables, r"\n  hints +62.5% +75.0% +0.310 +65.0% +70.0% +0.242\n")

    def test_cross_validation_is_training_on_the_others(self):
        self.write("first", FIRST)
        self.write("second", SECOND)
        crossed = self.scores("--cross-validate", "first", "second")
        for program, other in ("first", "second"), ("second", "first"):
            self.output(CAIF, "hints", "train", other, "-o", "model")
            for key, row in self.scores("--model", "model", program).items():
                self.assertEqual(crossed[program, key[1], key[2]], {**row, "program": program})
        self.assertEqual(crossed[None, "hints", True]["site_accuracy"], 0.5)

    def test_files_may_be_joined_reordered_and_saved_on_windows(self):
        self.write("first", FIRST)
        self.write("second", SECOND)
        model = self.output(CAIF, "hints", "train", "first", "second")
        joined = "".join("\ufeff" + text.replace("can", "CAN can").replace("\n", "\r\n\r\n")
                         for text in (SECOND, FIRST))
        self.assertIn("if can\n", model)
        self.assertEqual(self.output(CAIF, "hints", "train", "-", input=joined), model)

    def test_a_model_without_words_gets_a_warning(self):
        result = self.succeed(CAIF, "hints", "train", "--max-tests=0", "-", input=FIRST)
        self.assertIn("warning: the model tests no word", result.stderr)

    def test_damage_stops_every_command_with_its_line(self):
        self.write("bad.model", MODEL.read_text().replace("0.9", "9"))
        self.write("bad.branches", BRANCHES.read_text().replace("no 45", "no x"))
        self.write("in.ll", 'target triple = "riscv64-unknown-linux-gnu"\n')
        for place, *command in [
                ("bad.model:8", "hints", "show", "bad.model"),
                ("bad.model:8", "hints", "eval", "--model", "bad.model", BRANCHES),
                ("bad.model:8", "opt", "--hints", "bad.model", "in.ll"),
                ("bad.model:8", "opt", "--set", "hints=bad.model", "in.ll"),
                ("bad.branches:13", "hints", "train", BRANCHES, "bad.branches"),
                ("bad.branches:13", "hints", "eval", BRANCHES, "bad.branches")]:
            self.refuse(f"{place}: expected a ", CAIF, *command, "-o", "out")
        self.assertNotIn("out", self.files())

    def test_mistaken_commands_are_explained(self):
        self.write("first", FIRST)
        self.write("idle", training_file("idle", "yes 0 no 0 words can"))
        for pattern, *command in [
                ("expected collect, train, eval or show", "learn"),
                ("expected a training file", "train"),
                ("no branch that ran", "train", "idle"),
                ("cannot read 'absent'", "eval", "absent"),
                ("'first'", "train", "first", "-o", "first"),
                ("from 1 to 50, not '0'", "train", "--confidence", "0", "first"),
                ("unknown option '--json'; see 'caif hints train --help'", "train", "--json"),
                ("at least two programs", "eval", "--cross-validate", "first"),
                ("takes no --model", "eval", "--cross-validate", "--model", MODEL, "first"),
                ("--min-cases needs --cross-validate", "eval", "--min-cases", "3", "first"),
                ("one model, not 2", "show", MODEL, MODEL)]:
            self.refuse(pattern, CAIF, "hints", *command)
        self.refuse("model 'on'.*must be off, default or", CAIF, "opt", "--hints", "on", "-")
