"""The study of name hints keeps training and test apart."""
import study_path  # noqa: F401
import hints
from fusesim import Program
from harness.commands import BUILD, CommandTest
from part import Bench

# Forty branches on one word, which all go the same way.
SOURCE = "volatile int sink, omen = VALUE; int main(void) {" + "if (omen) sink = 1;" * 40 + "}"


class HintsStudy(CommandTest):
    def run_on(self, **values):
        source = self.write("omen.c", SOURCE)
        programs = [Program(name, (source,), (f"-DVALUE={value}",))
                    for name, value in values.items()]
        return hints.run_hints(Bench(BUILD, self.directory, 1, None, programs))

    def test_a_program_is_scored_on_what_the_others_taught(self):
        (by_site, _, unseen, _), problems = self.run_on(lua=1, x264=1, sqlite=0, xz=0)
        self.assertEqual(problems, [])
        alone = by_site.headings.index("hints alone")
        rows = {row[0]: row for row in by_site.rows}
        self.assertEqual(list(rows), ["lua", "sqlite", "x264", "mean"])
        self.assertEqual((rows["sqlite"][1].value, rows["sqlite"][alone].value), (40, 0))
        majorities = (by_site.headings.index(name)
                      for name in ("training's majority", "its own majority"))
        self.assertEqual([rows["sqlite"][column].value for column in majorities], [0, 100])
        self.assertEqual([row[0] for row in unseen.rows], ["xz", "mean"])

    def test_a_model_other_than_the_shipped_one_is_reported(self):
        _, (problem,) = self.run_on(**dict.fromkeys(hints.TRAINING_SET, 1))
        self.assertIn("no longer gives the shipped model", problem)
        self.assertIn("if omen", self.read("hints/default.model"))
