"""A seeded handful of random blocks, and proof that the campaign would notice a wrong one."""
import re
import shlex
import sys

from harness.commands import BUILD, ROOT, CommandTest

CAMPAIGN = (sys.executable, ROOT / "examples" / "study" / "random_blocks.py", "--jobs", "1")
CAIF, RESCHEDULE = "bin/caif", "examples/embed/reschedule"


class Campaign(CommandTest):
    def complaints(self, faulty, afterwards):
        """Of a campaign in which one scheduler's command is followed by some shell text."""
        for name in (CAIF, RESCHEDULE):
            command = f'{shlex.quote(str(BUILD / name))} "$@" {afterwards * (name == faulty)}'
            self.write(f"fake/{name}", f"#!/bin/sh\n{command}\n").chmod(0o755)

        result = self.attempt(*CAMPAIGN, "--build", "fake", "--count", 6, "--keep", "kept")
        self.assertEqual(result.returncode, 1)
        self.assertIn("block1:", self.read("kept/1/original.s"))
        return result.stderr

    def test_random_blocks_behave_the_same_and_most_are_changed(self):
        report = self.output(*CAMPAIGN, "--build", BUILD, "--count", 140, "--keep", "kept")
        changed = re.findall(r"changed (\d+) of 140 blocks", report)
        self.assertEqual([int(count) > 70 for count in changed], [True, True], report)

    def test_wrong_text_is_reported(self):
        self.assertRegex(self.complaints(CAIF, "| sed 's/, 8(a/, 16(a/'"),
                         r"caif sched: block\d behaves differently")

    def test_wrong_bytes_are_reported(self):
        # This turns c.addi16sp sp, -96 into c.addi16sp sp, -112.
        self.assertRegex(self.complaints(RESCHEDULE, "| sed 's/1d71/5971/'"),
                         r"the block API: block\d behaves differently")

    def test_a_refusal_by_the_checker_is_reported(self):
        self.assertIn("caif sched: refused", self.complaints(CAIF, "; echo refused >&2"))
