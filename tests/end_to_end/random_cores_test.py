"""A few cores of the random-core campaign."""
import sys

from harness.commands import BUILD, ROOT, CommandTest


class RandomCores(CommandTest):
    def test_real_programs_finish_alike_on_random_cores(self):
        script = ROOT / "examples" / "study" / "random_cores.py"
        report = self.output(sys.executable, script, "--build", BUILD, "--count", 4, "--jobs", 1)
        self.assertEqual(report, "4 cores ran 2 programs in 5 modes.\n")
