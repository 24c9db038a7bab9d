"""The reference pages agree with the commands."""
import json
import re

from harness.commands import CAIF, FUSESIM, ROOT, CommandTest

#: The page describes their values in words, since each also takes a file.
OPEN_ENDED = ("rules", "hints")

SOURCE = "long data[9]; int main(int count, char **words) { return count > 2 && data[count]; }"


def page(name):
    return (ROOT / "docs" / name).read_text()


class References(CommandTest):
    def test_the_options_page_has_each_option_once_with_its_values_and_default(self):
        listed = re.findall(r"^(\w+)=(\S+) \(default (\S+)\)", self.output(CAIF, "options"), re.M)
        rows = re.findall(r"^\| `(\w+)` \| (.+?) \| `?(\S+?)`? \| .+ \|$", page("options.md"), re.M)
        rows = [(name, values.replace("`", "").replace(", ", "|").replace(" to ", ".."), default)
                for name, values, default in rows]

        def comparable(options):
            return sorted((name, "" if name in OPEN_ENDED else values, default)
                          for name, values, default in options)

        self.assertGreater(len(listed), 40)
        self.assertEqual(comparable(rows), comparable(listed))

    def row(self, title):
        return re.search(rf"^\| \[{title}\].*", page("formats.md"), re.M)[0].split(" | ")

    def test_the_formats_page_has_the_marks_that_the_commands_write(self):
        for flag in ("-fcaif-profile-generate=counts", "-fcaif-hints-collect=branches"):
            self.succeed(FUSESIM, "run", "--functional", self.build(SOURCE, "-O2", flag))
        texts = {"Rule file": self.output(CAIF, "rules", "show", "cons-sbr"),
                 "Core file": self.output(FUSESIM, "core"),
                 "Block counts": self.read("counts"),
                 "Training file": self.read("branches"),
                 "Model of name hints": self.output(CAIF, "hints", "show"),
                 "Component table": self.output(CAIF, "ise", "--show-components")}
        for title, text in texts.items():
            _, version, mark, *_ = self.row(title)
            self.assertIn(mark.strip("`"), text.splitlines())
            self.assertTrue(mark.endswith(f" {version}`"), title)

    def test_the_formats_page_has_the_schemas_that_the_commands_write(self):
        self.build(SOURCE, "-O2", "-fcaif-hints-collect=branches")
        self.write("f.s", ".globl f\nf:\n ret\n")
        self.write("f.ll", 'target triple = "riscv64"\ndefine void @f() {\n ret void\n}\n')
        self.succeed(FUSESIM, "run", "--profile", "--json", "run.json", "program")
        commands = {"A run's results": ("cat", "run.json"),
                    "A comparison": (FUSESIM, "compare", "--json", "-", "program", "program"),
                    "Solved functions": (CAIF, "exact", "--json", "-", "f.s", "-o", "g.s"),
                    "Custom instructions": (CAIF, "ise", "--json", "-", "f.ll"),
                    "Ranked rules": (CAIF, "ise", "--suggest-rules", "--json", "-", "run.json",
                                     "-o", "mine.rules"),
                    "Scores of name hints": (CAIF, "hints", "eval", "--json", "branches")}
        for title, command in commands.items():
            schema = json.loads(self.succeed(*command).stdout)["schema"]
            self.assertEqual(self.row(title)[1], str(schema), title)
