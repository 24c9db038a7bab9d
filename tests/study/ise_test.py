"""How the study judges the estimates of custom instructions."""
import unittest

import study_path  # noqa: F401
import ise
from results import Entry, Results


def reports(scalar, *simd):
    return {(level, width): {"cycles": {"base": 1000, "scalar": scalar, "simd": cycles}}
            for level in ise.LEVELS for width, cycles in zip(ise.WIDTHS, simd)}


def judge(**found):
    entries = [Entry(name, "programs", "", False) for name in found]
    grids, problems = ise.judge(Results(entries, []), found)
    return {row[0]: list(map(str, row[1:])) for row in grids[-1].rows}, problems


class Judgement(unittest.TestCase):
    def test_gains_are_shares_of_the_base_and_of_the_scalar_cycles(self):
        rows, problems = judge(p=reports(800, 600, 400, 400), q=reports(1000, 1000, 1000, 1000))
        self.assertEqual(rows["p"], ["20.0%", "40.0%", "60.0%", "60.0%", "25.0%", "50.0%", "50.0%"])
        self.assertEqual(rows["all"][:2], ["10.0%", "20.0%"])
        self.assertEqual(problems, [])

    def test_a_wider_machine_that_is_worse_fails_the_part(self):
        self.assertEqual(judge(p=reports(800, 600, 400, 401))[1],
                         ["with partial vectors, p is worse on a wider machine"])
