"""caif exact and caif-cc -fcaif-exact, as a user runs them. tests/exact has the solver's tests."""
import json
import os
import pty
import re
import subprocess

from harness.commands import CAIF, CC, CLANG, FUSESIM, LLVM, QEMU, CommandTest
from samples import KERNEL, KERNEL_MAIN

# It returns its first argument plus what the second points to, by way of a spill and a move.
WASTEFUL = """\
\t.option rvc
\t.globl f
f:
\taddi sp, sp, -16
\tsd a0, 8(sp)
\tld t2, 0(a1)
\tld a3, 8(sp)
\tmv a4, a3
\tadd a0, a4, t2
\taddi sp, sp, 16
\tret
"""
CALLER = "long f(long, long *);\nint main(void) { long two = 2; return f(40, &two) - 42; }\n"
TWO = WASTEFUL + WASTEFUL.replace(" f\nf:", ' "all é"\n"all é":')

# The loop of `often` runs 700 times, and that of `never` does not.
LOOPS = "".join(f"""
__attribute__((noinline)) void {name}(volatile long *to, long count)
{{
    #pragma clang loop unroll(disable)
    for (long i = 0; i < count; i++)
        *to = i;
}}""" for name in ("often", "never")) + """
__attribute__((hot, noinline)) long marked(long value) { return value + 1; }
int main(int count, char **words)
{
    long place;
    often(&place, 700 * count);
    if (count > 1)
        never(&place, marked(count));
}
"""

SUMMARY = r"\Acaif: note: \d+ optimal, \d+ improved, \d+ unchanged, \d+ skipped[^\n]*\n\Z"
SMALL_BUDGET = "-fcaif-set=budget=100K"


class ExactTest(CommandTest):
    def results(self, name="r.json"):
        return {each["name"]: each for each in json.loads(self.read(name))["functions"]}

    def heaviest(self, name):
        return max(block["weight"] for block in self.results()[name]["blocks"])


class Command(ExactTest):
    def solve(self, *options, name="in.s"):
        self.output(CAIF, "exact", "-q", "--json", "r.json", *options, name, "-o", "out.s")
        return self.results()

    def text_bytes(self, name):
        self.output(*CLANG, "-c", name, "-o", "code.o")
        return int(self.output(LLVM / "llvm-size", "code.o").split()[6])

    def test_the_spill_and_the_move_go_and_the_result_runs(self):
        self.write("in.s", WASTEFUL)
        self.write("main.c", CALLER)
        for goal in "speed", "size":
            result = self.solve("--no-volatile", "--goal", goal)["f"]
            self.assertEqual(result["status"], "optimal")
            self.assertEqual(result["lower_bound"], result["cost_after"])
            self.assertLess(result["cost_after"], result["cost_before"])
            self.assertNotRegex(self.read("out.s"), r"\(sp\)|mv")
            self.output(CC, "main.c", "out.s")
            self.output(QEMU, "a.out")

            os.replace(self.directory / "out.s", self.directory / "again.s")
            again = self.solve("--no-volatile", "--goal", goal, name="again.s")["f"]
            self.assertEqual(again["cost_before"], result["cost_after"])
        self.assertEqual((result["cost_before"], result["cost_after"]),
                         (self.text_bytes("in.s"), self.text_bytes("out.s")))

    def test_a_persons_spill_and_temporaries_go_without_any_promise(self):
        self.write("in.s", WASTEFUL.replace("a3", "t0").replace("a4", "t1"))
        self.write("main.c", CALLER)
        self.assertEqual(self.solve()["f"]["status"], "optimal")
        self.assertNotRegex(self.read("out.s"), r"\(sp\)|mv")
        self.output(CC, "main.c", "out.s")
        self.output(QEMU, "a.out")

    def test_without_a_budget_nothing_gets_worse_and_nothing_is_claimed(self):
        self.write("in.s", WASTEFUL)
        result = self.solve("--budget", "0")["f"]
        self.assertNotEqual(result["status"], "optimal")
        self.assertTrue(0 < result["lower_bound"] < result["cost_after"] <= result["cost_before"])

    def test_streams_and_files_give_the_same_bytes(self):
        self.write("in.s", TWO)
        self.solve()
        piped = self.succeed(CAIF, "exact", "-", input=TWO)
        self.assertEqual(piped.stdout, self.read("out.s"))
        self.assertRegex(piped.stderr, SUMMARY)
        self.assertEqual(self.output(CAIF, "exact", "-q", "--json=-", "in.s"), self.read("r.json"))

        self.output(CAIF, "exact", "-q", "--time-limit", "500", "in.s", "-o", "in.s")
        self.assertEqual(self.read("in.s"), self.read("out.s"))

    def test_only_the_named_function_is_solved(self):
        self.write("in.s", TWO)
        self.assertEqual(list(self.solve()), ["f", "all é"])
        self.assertEqual(list(self.solve("--no-volatile", "--function", "all é")), ["all é"])
        self.assertEqual(self.read("out.s").count("(sp)"), 2)

    def test_a_reserved_register_is_not_borrowed(self):
        self.write("in.s", WASTEFUL)
        free = {f"{kind}{number}" for kind in "at" for number in range(7)} - {"a0", "a1"}
        self.solve("--no-volatile", "--standard-calls", "--goal=size",
                   *(f"--reserve={name}" for name in free - {"t2", "a3", "a4"}))
        self.assertLessEqual(set(re.findall(r"\b[at]\d\b", self.read("out.s"))),
                             set(re.findall(r"\b[at]\d\b", WASTEFUL)))

    def test_a_skipped_function_has_a_reason_and_stays_as_it_was(self):
        text = '.include "other.s"\n' + WASTEFUL
        self.write("in.s", text)
        table = self.succeed(CAIF, "exact", "--stats", "--json=r.json", "in.s")
        result = self.results()["f"]
        self.assertEqual((result["status"], table.stdout), ("skipped", text))
        self.assertRegex(table.stderr, rf"\nskipped .* f: {re.escape(result['reason'])}\n")

    def test_a_failure_leaves_both_outputs_as_they_were(self):
        self.write("in.s", WASTEFUL)
        self.write("other.s", "movl %edi, %eax\n")
        self.write("empty.json", "{}")
        self.write("bad.json", '{"schema": 1, "profile": {"functions": [{"function": "f"}]}}')
        for kept in "out.s", "r.json":
            self.write(kept, "old")
        for pattern, *words in (
                ("not RISC-V assembly", "other.s"),
                ("absent.s", "absent.s"),
                ("expected one input file",),
                ("goal must be speed or size", "--goal=fast", "in.s"),
                ("budget must be a whole number", "--budget=-1", "in.s"),
                ("number of seconds", "--time-limit=nan", "in.s"),
                ("in.s has no function 'g'", "--function=g", "in.s"),
                ("would overwrite the input", "--json=./in.s", "in.s"),
                ("cannot both go", "--json=./out.s", "in.s"),
                ("cannot both go", "--json=-", "-o-", "in.s"),
                ("cannot write '/dev/full'", "--json=/dev/full", "in.s"),
                ("cannot write '/dev/full'", "-o/dev/full", "in.s"),
                ("other.s:1: not a profile", "--profile=other.s", "in.s"),
                ("has no profile", "--profile=empty.json", "in.s"),
                ("function 1 lacks", "--profile=bad.json", "in.s")):
            with self.subTest(words):
                result = self.refuse(pattern, CAIF, "exact", "--json=r.json", "-oout.s", *words)
                self.assertEqual((result.stdout, self.read("out.s"), self.read("r.json")),
                                 ("", "old", "old"))

    def test_a_simulators_profile_weighs_the_blocks_of_any_compiler(self):
        self.write("loops.c", LOOPS)
        self.output("riscv64-linux-gnu-gcc", "-O2", "-w", "-S", "loops.c", "-o", "in.s")
        self.output(CC, "in.s")
        self.succeed(FUSESIM, "run", "--functional", "--profile", "--json", "run.json", "a.out")
        self.solve("--profile=run.json", "--budget=0")
        self.assertEqual((self.heaviest("often"), self.heaviest("main")), (700, 1))

        self.write("in.s", self.read("in.s").replace("often:\n", "often:\n\tbeqz a0, never\n"))
        stale = self.succeed(CAIF, "exact", "--profile=run.json", "--budget=0", "in.s")
        self.assertIn("warning: in.s: the profile is stale for 'often'\n", stale.stderr)

    def test_a_long_solve_shows_its_progress_on_a_terminal(self):
        body = "".join(f"\t{name} a{line % 8}, a{line * 3 % 8}, a{line * 5 % 7}\n"
                       for line in range(1500) for name in ("mul", "add"))
        self.write("in.s", "".join(f".globl f{each}\nf{each}:\n{body}\tret\n" for each in range(9)))
        terminal, side = pty.openpty()
        self.addCleanup(os.close, terminal)
        with subprocess.Popen([CAIF, "exact", "--budget=1G", "in.s", "-o", "out.s"], stderr=side,
                              cwd=self.directory, env=self.environment | {"TERM": "xterm"}) as run:
            os.close(side)
            seen = os.read(terminal, 4096)
            run.terminate()
        self.assertRegex(seen, rb"\[f\d \(\d of 9\): cost \d+ -> \d+, bound \d+")
        self.assertEqual(self.files(), ["in.s"])


class Compiler(ExactTest):
    def solved(self, *flags):
        self.output(CC, SMALL_BUDGET, "-fcaif-exact-json=r.json", *flags)
        return set(self.results())

    def test_the_program_gives_the_same_output_with_and_without_lto(self):
        self.write("kernel.c", KERNEL)
        self.write("main.c", KERNEL_MAIN)
        for flags, name in (["-g"], "add"), (["-flto", "-fcaif-exact=all"], "main"):
            self.assertIn(name, self.solved("-O2", "-fcaif-exact", "-fcaif-remarks=r.yaml", *flags,
                                            "main.c", "kernel.c"))
            self.assertEqual(self.output(QEMU, "a.out"), "42\n")
            self.assertRegex(self.read("r.yaml"),
                             rf"Name: +Solved\nFunction: +'{name}'\n(?:.*\n){{1,9}}.*CostAfter: +"
                             rf"'{self.results()[name]['cost_after']}'")

    def test_the_flags_choose_the_functions(self):
        self.write("loops.c", LOOPS)
        everything = {"often", "never", "marked", "main"}
        for flags, expected in (("-O2 -fcaif-exact", everything - {"main"}),
                                ("-O2 -fcaif-exact-function=main", {"main"}),
                                ("-O2 -fcaif-exact=all -fcaif-exact=off", set()),
                                ("-Os -fcaif-exact", everything)):
            self.assertEqual(self.solved(*flags.split(), "-c", "loops.c"), expected, flags)

        self.refuse("must be off, hot or all", CC, "-fcaif-exact=some", "loops.c")
        self.refuse("would overwrite", CC, "-O2", "-fcaif-exact-json=loops.c", "loops.c")

    def test_the_goal_follows_the_level_unless_it_is_set(self):
        def cost(*flags):
            self.solved("-fcaif-exact=all", *flags, "-S", "one.c")
            return self.results()["one"]["cost_after"]

        self.write("one.c", "long one(long value) { return value + 1; }\n")
        self.assertEqual(cost("-Os"), 2 + 2)  # c.addi and c.jr
        self.assertEqual(cost("-Os", "-fcaif-set=goal=speed"), cost("-O2"))
        self.assertNotEqual(cost("-O2"), 2 + 2)

    def test_a_profile_chooses_the_functions_and_reaches_the_assembly(self):
        self.write("loops.c", LOOPS)
        self.output(CC, "-O2", "-fcaif-profile-generate", "loops.c")
        self.output(QEMU, "a.out")
        guided = ("-O2", "-fcaif-profile-use", "loops.c")
        self.assertEqual(self.solved("-fcaif-exact", "-c", *guided), {"often"})
        self.assertEqual(self.heaviest("often"), 700)

        self.output(CC, "-S", *guided)
        self.output(CAIF, "exact", "-q", "--budget=0", "--json=r.json", "loops.s")
        self.assertEqual((self.heaviest("often"), self.heaviest("never")), (700, 1))
