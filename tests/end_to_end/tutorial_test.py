"""Follows docs/tutorial.md, and checks what it says will happen."""
import json
import re

from harness.commands import BUILD, ROOT, CommandTest

TRIPS = 50_000


class TutorialTest(CommandTest):
    def test_the_commands_run_and_the_pair_is_worth_what_the_page_says(self):
        page = (ROOT / "docs/tutorial.md").read_text()
        blocks = re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
        code = {language: "".join(text for each, text in blocks if each == language)
                for language in ("c", "rules", "sh")}
        self.write("random.c", code["c"])
        self.write("shifter.rules", code["rules"])
        self.environment["PATH"] = f"{BUILD / 'bin'}:{self.environment['PATH']}"

        printed = self.output("bash", "-e", "-o", "pipefail", "-c", code["sh"])
        unaware, aware = map(int, re.findall(r"rules.shift-xor +(\d+)", printed))
        self.assertEqual(aware // TRIPS, 6)
        self.assertLessEqual(unaware // TRIPS, 6)

        cycles = {(run["program"], run["rule_set"]): run["cycles"]
                  for run in json.loads(self.read("worth.json"))["runs"]}
        for name, saved_each_trip in [("slot", 0), ("quick", 6 - 3)]:
            saved = cycles["./unaware", "cons-sbr64"] - cycles["./aware", name]
            self.assertAlmostEqual(saved / TRIPS, saved_each_trip, delta=0.1)
        self.succeed(BUILD / "bin/caif", "rules", "export", "shifter.rules:quick")
