"""What the fusesim command measures and reports: cores, logs, regions, profiles and limits."""
import json
import os

from harness.commands import FUSESIM, ROOT, SYSROOT
from harness.simulator import OWN_ERROR, FusesimTest

LOGS = ROOT / "tests" / "trace" / "fixtures"

# Three calls of 1 + 100 x 5 + 1 instructions, the last between markers. Each trip misses a pair.
CALLS = """
    .globl _start
_start:
    jal work
    jal work
    slti zero, zero, 0x5b1
    jal work
    slti zero, zero, 0x5b0
    li a0, 3
    li a7, 93
    ecall
    .size _start, . - _start
    .type work, @function
work:
    li t0, 100
1:  ld a0, 0(sp)
    addi t0, t0, -1
    ld a1, 8(sp)
    nop
    bnez t0, 1b
    ret
    .size work, . - work
"""

OPENS = r"""
#include <stdio.h>
int main(int count, char **paths)
{
    for (int index = 1; index < count; index++)
        putchar(fopen(paths[index], "r+") ? 'w' : fopen(paths[index], "r") ? 'r' : '-');
}
"""

GREEDY = r"""
#include <stdlib.h>
int main(void)
{
    volatile char *block = malloc(64 << 20);
    for (int index = 0; block && index < 64 << 20; index += 4096)
        block[index] = 1;
    return !block;
}
"""


class Cores(FusesimTest):
    def test_the_printed_core_reads_back_the_same(self):
        options = ["--core", "golden-cove", "--set", "l2_bytes=640", "--fusion", "helios"]
        text = self.output(FUSESIM, "core", *options)
        self.write("mine", text)
        self.assertEqual(self.output(FUSESIM, "core", "--core", "mine"), text)

        direct = self.statistics(*options, self.counted())
        self.assertEqual(self.statistics("--core", "mine", self.directory / "counted"),
                         {**direct, "core": "mine"})

    def test_a_bad_core_is_not_printed(self):
        self.write("bad.ini", "version = 1\nrob = 4\n")
        for pattern, *options in [("bad.ini:2: .*'rob_entries'", "--core", "bad.ini"),
                                  ("/dev/zero:1: .*binary", "--core", "/dev/zero"),
                                  ("alu_ports", "--set", "alu_ports=1"),
                                  ("unexpected argument", "golden-cove")]:
            result = self.refuse(pattern, FUSESIM, "core", *options, code=OWN_ERROR)
            self.assertEqual(result.stdout, "")

    def test_a_comparison_takes_several_cores_and_normalises_energy(self):
        self.write("hot.ini", "version = 1\nl1d_read_fj = 30020\nl1d_write_fj = 31560\n")
        table = self.output(FUSESIM, "compare", "--core", "gracemont", "--core", "hot.ini",
                            "--json", "out.json", self.counted())
        first, hot = json.loads(self.read("out.json"))["runs"]
        self.assertEqual(set(first["relative_energy"].values()), {1})
        self.assertEqual((hot["core"], hot["time_saved"], hot["relative_energy"]["l1d"],
                          hot["relative_energy"]["lq"]), ("hot.ini", 0, 2, 1))
        total = sum(hot["energy"].values()) / sum(first["energy"].values())
        self.assertRegex(table.splitlines()[2], rf" {total:.3f}  .*counted on hot.ini$")


class Logs(FusesimTest):
    def trace(self, *arguments, **options):
        return json.loads(self.output(FUSESIM, "trace", "--json", "-", *arguments, **options))

    def test_a_file_and_a_pipe_read_alike(self):
        plain = self.trace(LOGS / "spike-commits.log", "--fusion", "helios")
        piped = self.trace("--fusion", "helios", "-",
                           input=(LOGS / "spike-commits-verbose.log").read_text())
        self.assertEqual((plain["instructions"], plain["partial"]), (55, False))
        self.assertEqual(piped, {**plain, "log": "-"})
        self.assertIn("55 instructions", self.output(FUSESIM, "trace", LOGS / "spike-commits.log"))

    def test_a_function_is_named_by_its_address(self):
        # The call is lines 17 to 47. Here it returns to a nop instead of to the unlogged ecall.
        lines = (LOGS / "spike-commits.log").read_text().splitlines(keepends=True)
        log = "".join(lines[:47]) + "core   0: 3 0x0000000080000036 (0x00000013)\n"
        result = self.trace("--function", "0x80000046", "-", input=log)
        self.assertEqual(result["instructions"], 31)

    def test_a_bad_log_leaves_no_result(self):
        self.write("cut", (LOGS / "spike-commits.log").read_text()[:100])
        for pattern, *words in [("cut: line 2: .*cut short", "cut"), ("no commit", "-"),
                                ("absent: No such", "absent"), ("Is a directory", "."),
                                ("needs one log",), ("no symbols", "--function", "main", "cut")]:
            self.refuse(pattern, FUSESIM, "trace", "--json", "out.json", *words, code=OWN_ERROR)
        self.assertEqual(self.files(), ["cut"])


class Reports(FusesimTest):
    def calls(self, *options):
        """Returns the JSON and the text of a run."""
        if "calls" not in self.files():
            self.build(CALLS, "-nostdlib", name="calls", suffix=".s")
        result = self.attempt(FUSESIM, "run", "--json", "-", *options, "calls")
        self.assertEqual(result.returncode, 3, result.stderr)
        return json.loads(result.stdout), result.stderr

    def test_each_kind_of_region_has_its_instructions(self):
        for instructions, *options in [
            (3 * 502 + 8,),
            (3 * 502, "--function", "work"),
            (2 * 502, "--function", "work", "--skip-visits", "1", "--functional"),
            (502, "--function", "work", "--visits", "1"),
            (503, "--markers"),
            (514, "--skip", "1K"),
            (200, "--skip", "100", "--measure", "200", "--warmup", "all"),
        ]:
            result, _ = self.calls(*options)
            self.assertEqual((result["instructions"], result["partial"]), (instructions, False),
                             options)

    def test_programs_are_ranked_only_on_the_same_work(self):
        self.build(CALLS, "-nostdlib", name="thrice", suffix=".s")
        self.build(CALLS.replace("jal work", "nop", 1), "-nostdlib", name="twice", suffix=".s")
        for warning, *options in [
            ("number of times", "--function", "work"),
            ("not the same work", "--measure", "200"),
            ("not the same work", "--markers", "--skip", "200"),
            ("", "--function", "work", "--visits", "2"),
            ("", "--markers"),
        ]:
            result = self.succeed(FUSESIM, "compare", "--json", "-", "--fusion", "none", "--fusion",
                                  "helios", *options, "thrice", "twice")
            self.assertEqual(["time_saved" in run for run in json.loads(result.stdout)["runs"]],
                             [True, True, not warning, not warning], options)
            self.assertRegex(result.stderr, warning or r"\A\Z")

    def test_a_comparison_gives_no_error_for_a_single_sample(self):
        table = self.output(FUSESIM, "compare", "--sample-period", "9004", "--sample-length", "100",
                            self.counted("one"), self.counted("two"))
        self.assertIn("(sampled: error unknown)", table)

    def test_a_warm_up_is_timed_but_not_counted(self):
        cold, _ = self.calls("--skip", "1K", "--warmup", "0")
        warm, _ = self.calls("--skip", "1K", "--warmup", "300")
        self.assertEqual(cold["coverage"]["timed_instructions"], 514)
        self.assertEqual(warm["coverage"]["timed_instructions"], 814)
        self.assertLess(warm["cycles"], cold["cycles"])

    def test_an_endless_program_can_stop_after_its_region(self):
        result = self.statistics("--measure", "5K", "--stop-early", self.endless())
        self.assertEqual((result["instructions"], result["partial"]), (5000, False))
        self.assertNotIn("exit_code", result)

    def test_a_sampled_run_says_that_it_is_an_estimate(self):
        options = ["--sample-period", "200", "--sample-length", "50", "--warmup", "20", "--stats"]
        result, text = self.calls(*options)
        self.assertTrue(result["coverage"]["is_estimate"])
        self.assertIn(result["coverage"]["samples"], (7, 8))
        error_percent = 100 * result["coverage"]["cycles_error"] / result["cycles"]
        self.assertIn(f"+/- {error_percent:.2f}%", text)
        self.assertNotEqual(self.calls(*options, "--sample-seed", "5")[0], result)

    def test_the_full_report_has_every_statistic(self):
        result, text = self.calls("--stats")
        for row in self.output(FUSESIM, "statistics").splitlines()[2:]:
            name, unit = (cell.strip(" `") for cell in row.split("|")[1:3])
            self.assertRegex(text, rf"(?m)^{name} +[\d.]+  {unit}$")
        for name, cycles in result["top_down"].items():
            self.assertRegex(text, rf"  {name} +{100 * cycles / result['cycles']:.1f}%")

    def test_the_profile_names_the_hottest_code_and_the_missed_pair(self):
        result, text = self.calls("--profile", "--profile-rows", "2")
        profile = result["profile"]
        self.assertEqual({row["function"]: row["instructions"] for row in profile["functions"]},
                         {"work": 3 * 502, "_start": 8})
        self.assertEqual(sum(row["cycles"] for row in profile["functions"]), result["cycles"])
        self.assertEqual(len(profile["instructions"]), 2)
        self.assertEqual(profile["functions"][0]["stretches"], [[3, 300], [3, 3]])

        pair = profile["missed_pairs"][0]
        self.assertEqual((pair["count"], pair["distance"], pair["head"]["text"],
                          pair["tail"]["text"]), (300, 2, "ld a0, 0(sp)", "ld a1, 8(sp)"))
        self.assertIn(f"300 x at distance 2: {pair['reason']}\n", text)

    def test_a_symbol_cannot_steer_the_terminal(self):
        program = self.build(CALLS, "-nostdlib", name="calls", suffix=".s")
        program.write_bytes(program.read_bytes().replace(b"work\0", b'\x1b"\n\xff\0'))
        result, text = self.calls("--profile")
        self.assertIn('\x1b"\n?', [row["function"] for row in result["profile"]["functions"]])
        self.assertNotIn("\x1b", text)
        self.refuse(r"\?\[2J", FUSESIM, "run", "\x1b[2J", code=OWN_ERROR)

    def test_the_pipeline_log_shows_its_window(self):
        self.calls("--konata", "log", "--konata-skip", "1", "--konata-count", "4")
        lines = self.read("log").splitlines()
        self.assertEqual(lines[0], "Kanata\t0004")
        self.assertEqual(sum(line.startswith("R\t") for line in lines), 4)
        self.assertIn("ld a1, 8(sp)", self.read("log"))
        self.assertNotIn("jal", self.read("log"))

    def test_options_that_cannot_work_leave_no_file(self):
        program = self.counted()
        before = self.files()
        for pattern, *options in [
            ("no function 'absent'", "--function", "absent"),
            ("not an address", "--function", "0xg"),
            ("marker", "--markers"),
            ("9004", "--skip", "1M"),
            ("exclude", "--markers", "--function", "_start"),
            ("need --function", "--visits", "2"),
            ("need --sample-period", "--sample-seed", "2"),
            ("need a region", "--warmup", "5"),
            ("sample", "--sample-period", "5"),
            ("positive whole number", "--measure", "0"),
            ("whole number", "--skip", "-1"),
            ("whole number", "--skip", "99999999999G"),
            ("needs --profile", "--profile-rows", "3"),
            ("functional", "--functional"),
            ("takes no value", "--stats=yes"),
            ("absent", "--folder", "absent"),
            ("absent", "--sysroot", "absent"),
        ]:
            self.refuse(pattern, FUSESIM, "run", "--json", "out.json", "--konata", "log", *options,
                        program, code=OWN_ERROR)
        self.assertEqual(self.files(), before)


class Bounds(FusesimTest):
    def test_an_instruction_limit_gives_partial_statistics(self):
        self.refuse("limit of 2000 instructions", FUSESIM, "run", "--max-instructions", "2K",
                    "--json", "out.json", self.endless(), code=137)
        result = json.loads(self.read("out.json"))
        self.assertEqual((result["instructions"], result["partial"]), (2000, True))

    def test_programs_that_were_cut_short_are_not_ranked(self):
        result = self.attempt(FUSESIM, "compare", "--max-instructions", "2K", "--json", "out.json",
                              self.endless(), self.counted())
        report = json.loads(self.read("out.json"))
        self.assertEqual((result.returncode, report["partial"]), (1, True))
        self.assertNotIn("time_saved", report["runs"][1])
        self.assertRegex(result.stdout, r" - +-  .*counted \(partial\)\n")

    def test_a_memory_limit_holds(self):
        program = self.build(GREEDY, "-O1")
        self.succeed(FUSESIM, "run", "--functional", program)
        result = self.attempt(FUSESIM, "run", "--functional", "--max-memory", "32M", program)
        self.assertNotEqual(result.returncode, 0)

    def test_a_program_reaches_only_the_folders_that_it_is_given(self):
        program = self.build(OPENS, "-O1")
        paths = [self.write(name, "") for name in ("here/file", "one/file", "two/file")]
        for access, *options in [("w--",), ("---", "--no-folders"),
                                 ("-wr", "--folder", "../one", "--read-folder", "../two")]:
            self.assertEqual(self.output(FUSESIM, "run", "--json", os.devnull, *options, program,
                                         *paths, cwd=paths[0].parent), access, options)

    def test_the_sysroot_is_where_a_dynamic_program_finds_its_libraries(self):
        self.succeed("riscv64-linux-gnu-gcc", self.write("opens.c", OPENS), "-o", "dynamic")
        (self.directory / "empty").mkdir()
        self.succeed(FUSESIM, "run", "--functional", "--sysroot", SYSROOT, "dynamic")
        self.refuse("ld-linux", FUSESIM, "run", "--sysroot", "empty", "dynamic", code=OWN_ERROR)
