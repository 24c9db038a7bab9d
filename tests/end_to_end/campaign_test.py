"""A seeded handful of random programs, and proof that a campaign would notice a miscompile."""
import shlex
import sys

from harness.commands import BUILD, CAIF, CC, ROOT, CommandTest

STUDY = ROOT / "examples" / "study"
CSMITH = (sys.executable, STUDY / "csmith.py", "--jobs", "1")
KERNELS = (sys.executable, STUDY / "random_kernels.py", "--jobs", "1", "--build", BUILD)
SPILLS = (sys.executable, STUDY / "random_spills.py", "--jobs", "1", "--build", BUILD)


def variants(*names):
    return [f"--variant={name}" for name in names]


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

    def test_csmith_programs_behave_the_same_with_caif(self):
        report = self.output(*CSMITH, "--build", BUILD, "--count", 2,
                             *variants("default", "forced", "real-core", "gcc", "gcc-real-core"))
        self.assertIn("2 programs compared", report)
        self.assertRegex(report, r"default: changed [12] programs.* [1-9]\d* (Packed|Clustered)")
        self.assertRegex(report, r"gcc: changed [12] programs")

    def test_random_kernels_reach_every_loop_pass_and_behave_the_same(self):
        report = self.output(*KERNELS, "--count", 5, *variants("default", "forced"))
        self.assertIn("5 programs compared", report)
        for change in ("Jammed", "Packed", "Unrolled", "Versioned"):
            self.assertRegex(report, rf"forced: .* [1-9]\d* {change}")

    def test_guarded_loads_move_and_behave_the_same(self):
        report = self.output(*KERNELS, "--count", 1, *variants("speculate"))
        self.assertRegex(report, r"speculate: .* [1-9]\d* Prefetched, [1-9]\d* Speculated")

    def test_starved_functions_are_solved_and_behave_the_same(self):
        report = self.output(*SPILLS, "--first-seed", 2, "--count", 1, *variants("gcc-exact"))
        self.assertRegex(report, r"gcc-exact: .* [1-9] Improved")

    def test_new_instructions_replace_operations_and_behave_the_same(self):
        report = self.output(*SPILLS, "--count", 2, *variants("ise"))
        self.assertRegex(report, r"ise: .* [1-9]\d* Grouped, [1-9]\d* Replaced")

    def test_a_campaign_that_forms_no_simd_group_fails(self):
        build = self.compiler_that_substitutes("*", "int main(void) {}")
        result = self.attempt(*CSMITH, *build, "--count", 1, *variants("ise"))
        self.assertEqual(result.returncode, 1)
        self.assertIn("ise tested nothing", result.stderr)

    def test_gcc_may_round_differently_from_clang(self):
        report = self.output(*KERNELS, "--first-seed", 3, "--count", 1, *variants("gcc"))
        self.assertIn("seeds 3 to 3: 1 programs compared", report)

    def test_a_campaign_that_moves_no_load_fails(self):
        build = self.compiler_that_substitutes("*", "int main(void) {}")
        result = self.attempt(*CSMITH, *build, "--count", 1, *variants("speculate"))
        self.assertEqual(result.returncode, 1)
        self.assertIn("speculate tested nothing", result.stderr)

    def test_a_miscompile_or_a_warning_is_reported_and_the_program_kept(self):
        build = self.compiler_that_substitutes("*-fcaif=paper*", "int main(void) {}",
                                               scheduler="echo warning: refused >&2")
        result = self.attempt(*CSMITH, *build, "--first-seed", 5, "--count", 1, "--keep", "kept",
                              *variants("paper", "gcc"))
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"kept/\d+.c: paper \(-O\d.*, not .*checksum")
        self.assertRegex(result.stderr, r"gcc .*: cannot schedule.*\nwarning: refused")
        self.assertIn("RANDOMLY GENERATED", next(self.directory.glob("kept/*.c")).read_text())

    def test_a_program_that_never_ends_is_replaced_also_from_the_cache(self):
        options = ("--first-seed", 4, "--count", 1, "--cache", "cache", *variants("paper"))
        build = self.compiler_that_substitutes("*/4.c*", "int main(void) { for (;;); }")
        for folder in (build, ("--build", BUILD)):
            report = self.output(*CSMITH, *folder, *options)
            self.assertRegex(report, "seeds 4 to .*: 1 programs compared, [1-9] skipped")
