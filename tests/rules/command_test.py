"""`caif rules`, and rule files given to `caif opt`."""
import re

from harness.commands import CAIF, LLVM, LLVM_MAJOR, ROOT, CommandTest

MINE = "version 1\ninclude cons-sbr64\nrule shift-add: slli + add, chain\n"
MISSPELT = "version 1\nrule mine: lui + addi, chian\n"
COMPLAINT = ("caif: error: bad.rules:2:24: unknown condition 'chian'; did you mean 'chain'?\n"
             "rule mine: lui + addi, chian\n"
             "                       ^\n")


class Rules(CommandTest):
    def shipped(self):
        return [line.split()[0] for line in self.output(CAIF, "rules", "list").splitlines()]

    def test_the_list_has_every_file_of_the_sets_folder(self):
        files = (ROOT / "lib" / "rules" / "sets").glob("*.rules")
        self.assertCountEqual(self.shipped(), [path.stem for path in files])

    def test_a_sets_rules_are_listed_with_their_ports(self):
        table = self.output(CAIF, "rules", "list", "-", input=MINE + "disable store-pair")
        self.assertEqual([line.split() for line in table.splitlines()[1:]],
                         [["load-pair", "memory", "on", "1", "2", "-"],
                          ["store-pair", "memory", "off", "3", "0", "-"],
                          ["shift-add", "idiom", "on", "2", "1", "-"]])

    def test_check_goes_through_every_file_and_fails_if_one_does(self):
        self.write("mine.rules", MINE)
        self.write("bad.rules", MISSPELT)
        result = self.attempt(CAIF, "rules", "check", "bad.rules", "mine.rules")
        self.assertEqual((result.returncode, result.stdout, result.stderr),
                         (1, "mine.rules: ok, set mine has 3 rules\n", COMPLAINT))

    def test_what_show_writes_is_a_rule_file(self):
        self.output(CAIF, "rules", "show", "-o", "copy.rules", "xiangshan-nanhu")
        self.assertEqual(self.output(CAIF, "rules", "show", "copy.rules"), self.read("copy.rules"))

    def test_names_are_found_in_any_letter_case(self):
        self.write("two.rules", "version 1\nset Small\ninclude CONS_SBR\nset large\n")
        for action in "list", "show", "export":
            for typed, proper in [("Veyron_V1", "veyron-v1"),
                                  ("two.rules:SMALL", "two.rules:Small")]:
                self.assertEqual(self.succeed(CAIF, "rules", action, typed).stdout,
                                 self.succeed(CAIF, "rules", action, proper).stdout)

    def test_a_mistake_leaves_no_output(self):
        self.write("bad.rules", MISSPELT)
        for command in ("rules", "show"), ("rules", "export"), ("opt", "in.ll", "--rules"):
            result = self.attempt(CAIF, *command, "bad.rules", "-o", "out")
            self.assertEqual((result.returncode, result.stderr), (1, COMPLAINT))
        self.assertEqual(self.files(), ["bad.rules"])

    def test_the_rule_file_is_never_overwritten(self):
        self.write("mine.rules", MINE)
        for action, source in ("export", "mine.rules"), ("show", "./mine.rules:mine"):
            self.refuse("would overwrite the input", CAIF, "rules", action, source,
                        "-o", "mine.rules")
        self.assertEqual(self.read("mine.rules"), MINE)

    def test_bad_arguments_are_named(self):
        self.write("large.rules", MINE + "#" * 2**20)
        self.refuse("expected list, check, show or export", CAIF, "rules")
        self.refuse("needs a set's name or a file", CAIF, "rules", "check")
        self.refuse("takes one set, not 2", CAIF, "rules", "show", "a", "b")
        self.refuse("'-o' needs a value", CAIF, "rules", "show", "cons-sbr", "-o")
        self.refuse("unknown option '-x'", CAIF, "rules", "list", "-x")
        self.refuse("the sets are cons-sbr, cons-sbr64, ", CAIF, "rules", "show", "pentium")
        self.refuse("cannot read 'a.rules': No such file", CAIF, "rules", "show", "a.rules")
        self.refuse("cannot read '.': Is a directory", CAIF, "rules", "show", ".")
        self.refuse("is not a rule file", CAIF, "rules", "show", CAIF)
        self.refuse("is too large", CAIF, "rules", "show", "large.rules")

    def test_the_samples_of_the_help_and_the_manual_are_rule_files(self):
        manual = (ROOT / "docs" / "rules.md").read_text()
        samples = re.findall(r"```\n(version 1\n.*?)```", manual, re.S)
        samples += re.findall(r"version 1\n.*?\n\n", self.output(CAIF, "rules", "--help"), re.S)
        self.assertGreaterEqual(len(samples), 3)
        for sample in samples:
            self.output(CAIF, "rules", "check", "-", input=sample)
        for name in self.shipped():
            self.assertIn(f"`{name}`", manual)

    def test_the_features_that_the_sets_name_are_llvms(self):
        if LLVM_MAJOR != 22:
            self.skipTest("the sets name the features of LLVM 22")
        listing = self.attempt(LLVM / "llc", "-march=riscv64", "-mattr=help").stderr
        known = set(re.findall(r"\S+-fusion", listing)) - {"conditional-cmv-fusion"}
        shown = "".join(self.output(CAIF, "rules", "show", name) for name in self.shipped())
        self.assertEqual(set(re.findall(r"llvm (\S+)", shown)), known)
