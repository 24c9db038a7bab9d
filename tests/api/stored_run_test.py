"""A run's JSON of schema 1 keeps its meaning, for the commands that read it and for scripts."""
import json

from harness.commands import CAIF, CC, FUSESIM, ROOT, CommandTest

SOURCE = ROOT / "tests/api/fixtures/schema1.s"
SAMPLE = SOURCE.with_suffix(".json")


def key_paths(value, path=()):
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, path)}
    if isinstance(value, dict):
        return {found for key, item in value.items() for found in key_paths(item, (*path, key))}
    return {path}


class StoredRun(CommandTest):
    def test_it_weighs_the_blocks_of_its_program(self):
        results = json.loads(self.output(CAIF, "exact", "-q", "--json=-", "--profile", SAMPLE,
                                         SOURCE))
        weights = [block["weight"] for block in results["functions"][0]["blocks"]]
        self.assertEqual(weights[:3], [1, 700, 1])

    def test_it_counts_the_pairs_of_a_suggested_rule(self):
        self.output(CAIF, "ise", "--suggest-rules", SAMPLE, "-o", "rules", "--json=ranking.json")
        shares = {rule["name"]: rule["neighbour_pairs"]
                  for rule in json.loads(self.read("ranking.json"))["rules"]}
        self.assertAlmostEqual(shares["add-load-chain"], 700 / (4 * 700 + 4), places=4)

    def test_a_new_run_has_all_its_keys(self):
        self.output(CC, "-nostdlib", "-static", SOURCE, "-o", "loop")
        self.succeed(FUSESIM, "run", "--profile", "--json=run.json", "loop")
        stored, new = (key_paths(json.loads(text))
                       for text in (SAMPLE.read_text(), self.read("run.json")))
        self.assertIn(("profile", "functions", "stretches"), stored)
        self.assertEqual(stored - new, set())
