"""How the study judges the exact solver's results."""
import unittest

import study_path  # noqa: F401
import exact
from results import Entry, Results


def block(weight, instructions, local_bound=10, seconds=1):
    return {"weight": weight, "instructions": instructions, "cost_after": 10,
            "local_bound": local_bound, "seconds": seconds}


def judge(exact_cycles, *blocks):
    runs = [{"program": "p", "compiler": compiler, "core": "gracemont", "fusion": exact.MAIN_MODE,
             "status": "ok", "cycles": cycles, "code_bytes": 100}
            for compiler, cycles in ((exact.HEURISTIC, 1000), (exact.EXACT, exact_cycles))]
    function = {"status": "improved", "cost_heuristic": 120, "cost_after": 90, "lower_bound": 80,
                "seconds": 2, "blocks": blocks}
    grids, problems = exact.judge(Results([Entry("p", "programs", "", False)], runs),
                                  {"p": [function]})
    return [list(map(str, grid.rows[0][1:])) for grid in grids], problems


class Judgement(unittest.TestCase):
    def test_cold_and_large_blocks_do_not_count(self):
        self.assertEqual(judge(990, block(1000, 30), block(1000, 31, 0), block(1, 5, 0)),
                         ([["+25.00%", "+1.00%", "1.000", "2.0", "50.0%", "12.5%"],
                           ["0", "1", "0", "0", "1", "100.0%", "1", "100.0%"]], []))

    def test_a_slowdown_and_late_or_missing_proofs_fail_the_part(self):
        _, problems = judge(1011, block(9, 9), block(9, 9), block(9, 9, 9), block(9, 9, seconds=11))
        self.assertEqual(problems, ["the exact solver makes p over 1% slower",
                                    "50.0% of the small hot blocks are proved optimal, under 90%"])
