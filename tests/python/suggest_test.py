"""The package `caif`: rule suggestions."""
import json

import caif
import fusesim
from harness.commands import CAIF, FUSESIM, CommandTest


class SuggestTest(CommandTest):
    def test_the_results_are_those_of_the_command(self):
        program = self.build("int main(void) { return 0; }")
        self.succeed(FUSESIM, "run", "--functional", "--profile", "--json=run.json", program)
        self.output(CAIF, "ise", "--suggest-rules", "--rules=cons-sbr", "--max-rules=3",
                    "--ports=3,1", "run.json", "-o", "out", "--json=ranking.json")

        run = fusesim.run(program, functional=True, profile=True)
        suggested = caif.suggest_rules([run], rules="cons-sbr", max_rules=3, ports=(3, 1))
        self.assertEqual(suggested.text, self.read("out"))
        for ours, its in zip(suggested.ranking, json.loads(self.read("ranking.json"))["rules"],
                             strict=True):
            self.assertEqual((ours.keys(), ours["name"]), (its.keys(), its["name"]))
            self.assertAlmostEqual(ours["gain"], its["gain"])
        self.assertEqual([rule["write_ports"] <= 1 for rule in suggested.rules.describe()[2:]],
                         [True] * 3)

    def test_a_run_without_a_profile_is_refused(self):
        with self.assertRaisesRegex(caif.Error, "profile=True"):
            caif.suggest_rules([{"schema": 1}])
