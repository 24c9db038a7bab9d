"""The microbenchmark of load motion, on one small point."""
import dataclasses

import study_path  # noqa: F401
import load_motion
from harness.commands import BUILD, CommandTest
from load_motion import GRACEMONT, PAPER, Lead, Point
from part import Bench

VARIANTS = {variant.name: variant for variant in load_motion.VARIANTS}


class LoadMotion(CommandTest):
    def test_loads_move_in_the_binary_and_faults_are_reported(self):
        point = Point("small", defines=("TESTS=3",), iterations=100, distance=2)
        outcomes = load_motion.measure(Bench(BUILD, self.directory, 1, None, []), [point])
        grids, problems = load_motion.judge(outcomes)
        self.assertEqual(([outcome.core for outcome in outcomes], len(grids), problems),
                         ([PAPER, GRACEMONT], 4, []))

        outcome = outcomes[0]
        moved = ("forced", "by hand", "prefetch")
        self.assertEqual([outcome.leads[VARIANTS[name]].tests for name in ("off", *moved)],
                         [0, 2, 2, 2])
        self.assertEqual([outcome.runs[VARIANTS[name]]["prefetches.issued"] > 0 for name in moved],
                         [False, False, True])

        forced, by_hand = VARIANTS["forced"], VARIANTS["by hand"]
        spoiled = dataclasses.replace(
            outcome, leads={**outcome.leads, forced: Lead(0, 1)},
            runs={**outcome.runs, by_hand: outcome.runs[by_hand] | {"output_sha256": "other"}})
        self.assertRegex("\n".join(load_motion.judge([spoiled])[1]),
                         "forced, .* above 0 tests, not 2\n.*by hand, .* behaves differently")
