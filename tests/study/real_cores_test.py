"""The verdict on real cores, from made-up counts, and one real contest."""
import study_path  # noqa: F401
import real_cores
from fusesim import Program
from harness.commands import BUILD, ROOT, CommandTest
from part import Bench


def contest(clang, ours, *, is_tuned=False, program="p", output="same"):
    def row(pairs, digest):
        return {"status": "ok", "exit_code": 0, "output_sha256": digest, "instructions": 1000,
                "pairs.sbr_contiguous": 1, "pairs.sbr_64b": 2, "pairs.idiom": pairs - 3}

    return real_cores.Contest("core", is_tuned, program, row(clang, "same"), row(ours, output))


class Verdicts(CommandTest):
    def test_a_loss_on_one_program_shows_although_the_sum_wins(self):
        (grid,), missed = real_cores.judge([contest(100, 210), contest(100, 90, program="q")])
        self.assertEqual([str(cell) for cell in grid.rows[0]],
                         ["core", "200", "300", "+50.0%", "-5.56%", "q -10.0%"])
        self.assertEqual(missed, [])

    def test_clangs_best_tuning_is_the_bar(self):
        _, missed = real_cores.judge([contest(100, 150), contest(160, 170, is_tuned=True)])
        self.assertEqual(missed, ["core: CAIF executes 150 pairs, and clang at best 160"])

    def test_a_tie_is_no_win_and_a_miscompile_earns_nothing(self):
        _, missed = real_cores.judge([contest(100, 100), contest(10, 900, output="other")])
        self.assertRegex("\n".join(missed), "behaves differently\n.* no more pairs than clang")

    def test_caif_beats_clang_on_a_core_that_both_know(self):
        self.assertIn("xiangshan-nanhu", real_cores.known_cores(BUILD))
        self.assertNotIn("cons-sbr64", real_cores.known_cores(BUILD))

        words = Program("words", (ROOT / "examples/workloads/programs/words.c",),
                        ("-D_GNU_SOURCE",), arguments=("50",))
        study = Bench(BUILD, self.directory, 1, None, [words])
        (grid,), missed = real_cores.run_real_cores(study, ["xiangshan-nanhu"])
        self.assertEqual((len(grid.rows), missed), (2, []))
