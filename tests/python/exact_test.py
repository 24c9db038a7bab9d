"""The package `caif`: the exact solver."""
import json

import caif
from harness.commands import CAIF, CommandTest

MOVES = "".join(f".globl {name}\n{name}:\n\tmv a2, a0\n\tmv a3, a2\n\taddi a0, a3, 1\n\tret\n"
                for name in "fg")
LOOP = ".globl f\nf:\n\tli a1, 9\n.L1:\n\taddi a1, a1, -1\n\tbnez a1, .L1\n\tret\n"


def without_times(record):
    return {key: list(map(without_times, value)) if key == "blocks" else value
            for key, value in record.items() if key != "seconds"}


class ExactTest(CommandTest):
    def test_the_results_are_those_of_the_command(self):
        text = self.output(CAIF, "exact", "-q", "--goal=size", "--json=r.json", "-", input=MOVES)
        solved = caif.solve(MOVES, goal="size")
        self.assertNotIn("mv", solved.text)
        self.assertEqual((solved.text, list(map(without_times, solved.functions))),
                         (text, json.loads(self.read("r.json"))["functions"]))

    def test_a_listener_can_end_the_search_or_raise(self):
        heard = []
        solved = caif.solve(MOVES, progress=lambda now: heard.append(now["function"]) or True)
        self.assertEqual(heard, ["f"])
        self.assertEqual(solved.functions[1]["status"], "unchanged")
        with self.assertRaises(ZeroDivisionError):
            caif.solve(MOVES, progress=lambda _: 1 / 0)

    def test_it_obeys_its_assembly_and_closes_with_it(self):
        with caif.Assembly() as assembly:
            exact = caif.Exact(assembly)
            exact.choose()
            self.assertEqual(exact.solve(MOVES).functions, [])
            exact.choose("g")
            assembly.reserve("a3")
            self.assertRegex(exact.solve(MOVES).text.partition("g:")[2], r"mv\s+a3")
        self.assertTrue(exact.closed)

    def test_the_first_counts_that_fit_are_the_weights(self):
        with caif.Assembly() as assembly, caif.Exact(assembly) as exact:
            exact.add_runs("f", [(5, 5)])
            self.assertEqual(exact.solve(LOOP, name="a.s").warnings,
                             ["a.s: the profile is stale for 'f'"])
            exact.add_runs("f", [(2, 18), (2, 2)])
            solved = exact.solve(LOOP)
        self.assertEqual(([block["weight"] for block in solved.functions[0]["blocks"]],
                          solved.warnings), ([2, 18, 2], []))
