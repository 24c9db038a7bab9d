"""The verdict on suggested rules, from made-up counts, and one real trial."""
import study_path  # noqa: F401
import suggested_rules
from fusesim import Program
from harness.commands import BUILD, ROOT, CommandTest
from part import Bench
from results import Entry


def trial(is_held_out, cycles, output="same"):
    def row(cycles, digest="same"):
        return {"status": "ok", "exit_code": 0, "output_sha256": digest, "cycles": cycles,
                "instructions": 2000, "pairs.idiom": 100}

    return suggested_rules.Trial("p", is_held_out, row(1000), row(990), row(cycles, output),
                                 row(950))


class Verdicts(CommandTest):
    def test_a_gain_on_mined_programs_is_not_enough(self):
        (grid,), problems = suggested_rules.judge([trial(False, 800), trial(True, 1000)])
        self.assertEqual([str(cell) for cell in grid.rows[0]],
                         ["p", "mined", "1,000", "5.0", "+1.0%", "+20.0%", "+5.0%"])
        self.assertEqual(problems, ["suggested rules: the held-out programs save no cycles"])

    def test_a_miscompile_earns_nothing(self):
        (grid,), problems = suggested_rules.judge([trial(True, 500, output="other")])
        self.assertEqual(grid.rows, [])
        self.assertRegex(problems[0], "behaves differently")

    def test_a_held_out_program_is_measured_but_not_mined(self):
        def measure(*names):
            programs = [Program(name, (ROOT / f"examples/workloads/programs/{name}.c",),
                                ("-D_GNU_SOURCE",), arguments=("50",)) for name in names]
            entries = [Entry(name, "", "", name == "orbits") for name in names]
            study = Bench(BUILD, self.directory, 1, None, programs, entries)
            return suggested_rules.run_suggested_rules(study)[0]

        cycles, ranking = measure("orbits", "words")
        self.assertEqual([row[:2] for row in cycles.rows[:2]],
                         [["words", "mined"], ["orbits", "held out"]])
        self.assertEqual([row[0] for row in ranking.rows],
                         [row[0] for row in measure("words")[1].rows])
