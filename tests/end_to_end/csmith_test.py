"""A seeded handful of Csmith programs, and proof that the campaign would notice a miscompile."""
import shlex
import sys

from harness.commands import BUILD, CAIF, CC, ROOT, CommandTest

CAMPAIGN = (sys.executable, ROOT / "examples" / "study" / "csmith.py", "--jobs", "1")


class Campaign(CommandTest):
    def compiler_that_substitutes(self, condition, source, scheduler=""):
        """A build directory whose caif-cc compiles `source` instead when `condition` matches.

        Its `caif` first runs the line `scheduler`.
        """
        self.write("substitute.c", source)
        substitution = f'[[ "$*" == {condition} ]] && set -- "${{@/*.c/substitute.c}}"'
        for command, line in ((CC, substitution), (CAIF, scheduler)):
            script = f'#!/bin/bash\n{line}\nexec {shlex.quote(str(command))} "$@"\n'
            self.write(f"fake/bin/{command.name}", script).chmod(0o755)
        return "--build", "fake"

    def test_random_programs_behave_the_same_with_caif(self):
        report = self.output(*CAMPAIGN, "--build", BUILD, "--first-seed", 1, "--count", 2)
        self.assertIn("2 programs compared", report)
        self.assertRegex(report, r"default: changed [12] programs.* [1-9]\d* (Packed|Clustered)")
        self.assertRegex(report, r"GCC: changed [12] programs")

    def test_a_miscompile_or_a_warning_is_reported_and_the_program_kept(self):
        build = self.compiler_that_substitutes("*pack=always*", "int main(void) {}",
                                               scheduler="echo warning: refused >&2")
        result = self.attempt(*CAMPAIGN, *build, "--first-seed", 5, "--count", 1, "--keep", "kept")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"kept/\d+.c: -O\d.* pack=always: .*checksum")
        self.assertRegex(result.stderr, r"GCC: cannot schedule.*\nwarning: refused")
        self.assertIn("RANDOMLY GENERATED", next(self.directory.glob("kept/*.c")).read_text())

    def test_a_program_that_never_ends_is_replaced(self):
        build = self.compiler_that_substitutes("*/4.c*", "int main(void) { for (;;); }")
        report = self.output(*CAMPAIGN, *build, "--first-seed", 4, "--count", 1)
        self.assertRegex(report, "seeds 4 to .*: 1 programs compared, [1-9] skipped")
