"""Instrumented programs write true counts, and the counts guide the next build."""
import re

from harness.commands import CAIF, CC, CLANG, CXX, FUSESIM, QEMU, CommandTest
from samples import KERNEL, KERNEL_MAIN

GENERATE = "-fcaif-profile-generate"
USE = "-fcaif-profile-use"

# Three loops alike: one runs long, one runs often but once round, and one never runs.
LOOPS = "".join("__attribute__((noinline)) " + KERNEL.replace("add", name)
                for name in ("hot", "brief", "cold")) + """\
float a[1000], b[1000], sum[1000];
int main(int count, char **words)
{
    for (int i = 0; i < 20000; i++)
        brief(count, a, b, sum);
    for (int i = 0; i < 20; i++)
        hot(1000 * count, a, b, sum);
    if (count > 1)
        cold(1000, a, b, sum);
}
"""

# With -g, the branch's target starts with a record of `next`, and has no phi.
BRANCH = """\
int puts(const char *);
int main(int count, char **words) { if (count < 5) { char **next = words; puts(*next); } }
"""

# Each copy of this file has its own `step`, and they share `twice`.
UNIT = """\
extern volatile int sink;
__attribute__((noinline)) inline void twice() { sink = sink * 2; }
__attribute__((noinline)) static void step() { twice(); sink = 1; }
void NAME(int count) { while (count--) step(); }
"""
UNITS_MAIN = """\
extern "C" void exit(int);
volatile int sink;
void left(int), right(int);
struct Last { ~Last() { right(2); } } last;
__attribute__((noinline)) void leave(int i) { if (i == 9) exit(0); if (i % 2) throw i; }
int main() { left(3); right(5); for (int i = 0;; i++) try { leave(i); } catch (int) { sink = 0; } }
"""


class Profiles(CommandTest):
    def entry_counts(self, *command):
        """Of each function that the command's IR gives one."""
        text = self.output(*command, "-S", "-emit-llvm", "-o", "-")
        counts = dict(re.findall(r'(!\d+) = !{!"function_entry_count", i64 (\d+)}', text))
        return {name: int(counts[node])
                for name, node in re.findall(r"define .*@(\w+)\(.* !prof (!\d+)", text)}

    def profile_kernel(self):
        self.write("kernel.c", KERNEL)
        self.write("main.c", KERNEL_MAIN)
        self.output(CC, "-O2", GENERATE, "main.c", "kernel.c")
        self.assertEqual(self.output(QEMU, "a.out"), "42\n")

    def test_runs_under_qemu_and_fusesim_add_up(self):
        self.profile_kernel()
        first = self.read("default.caifprof")
        self.assertRegex(first, r"runs 7 edges (1 6|6 1)\n")
        self.write("copy", first)
        self.succeed(FUSESIM, "run", "--functional", "a.out")
        self.assertEqual(self.read("default.caifprof"), 2 * first)
        self.assertEqual(self.entry_counts(CC, "-O2", "-g", USE, f"{USE}=copy", "./kernel.c"),
                         {"add": 3})

    def test_debug_information_changes_no_count(self):
        self.write("branch.c", BRANCH)
        profiles = []
        for level in ("-g0", "-g"):
            self.output(CC, "-O2", level, f"{GENERATE}=counts{level}", "branch.c")
            self.output(QEMU, "a.out")
            profiles.append(self.read(f"counts{level}"))
        self.assertEqual(*profiles)

    def test_only_the_hot_and_long_loop_is_unrolled(self):
        def unrolled(*flags):
            self.output(CC, "-O2", "-fcaif=full", "-fcaif-remarks=r.yaml", *flags, "loops.c")
            self.output(QEMU, "a.out")
            return set(re.findall(r"Name: +Unrolled\n(?:.*\n)?Function: +\W?(\w+)",
                                  self.read("r.yaml")))

        self.write("loops.c", LOOPS)
        self.assertEqual(unrolled(), {"hot", "brief", "cold"})
        unrolled(GENERATE)
        self.assertEqual(unrolled(USE), {"hot"})
        self.assertIn(".text.unlikely", self.output(CC, "-O2", USE, "-S", "loops.c", "-o", "-"))

    def test_static_functions_stay_apart_and_inline_ones_add_up_until_exit(self):
        sources = [self.write(f"{name}/unit.cpp", UNIT.replace("NAME", name))
                   for name in ("left", "right")]
        self.write("main.cpp", UNITS_MAIN)
        self.output(CXX, "-O2", f"{GENERATE}=a b", "main.cpp", "left/unit.cpp", "right/unit.cpp")
        self.output(QEMU, "a.out")

        guided = (CXX, "-O2", f"{USE}=a b")
        self.assertEqual(self.entry_counts(*guided, sources[0]),
                         {"_Z4lefti": 1, "_ZL4stepv": 3, "_Z5twicev": 10})
        self.assertEqual(self.entry_counts(*guided, sources[1]),
                         {"_Z5righti": 2, "_ZL4stepv": 7, "_Z5twicev": 10})
        self.assertEqual(self.entry_counts(*guided, "main.cpp")["_Z5leavei"], 10)
        self.assertRegex(self.read("a b"), r"edges 5 4\n")  # Five returns, and four exceptions.

    def test_switches_and_computed_gotos_count_each_edge(self):
        self.build("""
            volatile int sink, end = 12;
            int main(void) {
                static void *const places[] = {&&again, &&done};
                int i = 0;
            again:
                switch (i++) { case 0: case 5: sink = 1; sink; break; case 2: sink; break;
                               case 3: case 4: case 7: sink = i; sink = 2; break; }
                goto *places[i / end];
            done:
                return 0;
            }""", "-O2", GENERATE)
        self.output(QEMU, "program")
        edges = [sorted(int(count) for count in line.split() if count != "0")
                 for line in re.findall(r"runs 12 edges (.*)", self.read("default.caifprof"))]
        self.assertCountEqual(edges, [[1, 2, 3, 6], [1, 11]])

    def test_a_stale_profile_gets_a_warning_and_is_not_used(self):
        self.profile_kernel()
        for source, warning in ((KERNEL.replace("+ b", "- b"), "is stale for 'add'"),
                                (KERNEL.replace("add", "other"), "matches no function"),
                                (KERNEL.replace("i++", "i += 2") + "void f() {}", "lacks 'f'")):
            with self.subTest(warning):
                self.write("kernel.c", source)
                result = self.succeed(CC, "-O2", USE, "-S", "-emit-llvm", "kernel.c", "-o", "-")
                self.assertRegex(result.stderr, f"warning: kernel.c: the profile .*{warning}")
                self.assertNotIn("!prof", result.stdout)

    def test_the_whole_program_is_profiled_at_link_time(self):
        self.write("loops.c", LOOPS)
        self.output(CC, "-O2", "-flto", GENERATE, "loops.c")
        self.output(QEMU, "a.out")
        self.assertRegex(self.read("default.caifprof"), r'"hot".*\n +block 0 runs 20\b')
        self.output(CC, "-O2", "-flto", USE, "loops.c")
        self.output(QEMU, "a.out")

    def test_caif_opt_generates_and_uses_a_profile(self):
        self.write("loops.c", LOOPS)
        self.output(*CLANG, "-O2", "-c", "-emit-llvm", "loops.c")
        self.output(CAIF, "opt", "--profile-generate=counts", "loops.bc", "-o", "counted.bc")
        self.refuse("instrumented already", CAIF, "opt", "--profile-generate", "counted.bc")
        self.output(CC, "counted.bc")
        self.output(QEMU, "a.out")
        self.assertIn('"function_entry_count", i64 20000}',
                      self.output(CAIF, "opt", "--profile-use", "counts", "-S", "loops.bc"))
        self.refuse("overwrite the input", CAIF, "opt", "--profile-use", "counts", "--remarks",
                    "counts", "-S", "loops.bc")

    def test_a_program_that_cannot_write_its_profile_says_so(self):
        self.build("int main(void) { return 3; }", "-O2", f"{GENERATE}=absent/counts")
        result = self.attempt(QEMU, "program")
        self.assertEqual(result.returncode, 3)
        self.assertRegex(result.stderr, 'cannot write the profile "absent/counts"')

    def test_bad_requests_are_named_and_write_nothing(self):
        self.write("kernel.c", KERNEL)
        self.write("cut", 'caif-profile 1\nfunction "f" checksum 1 blocks 1\nblock 0 runs')
        self.write("empty", "caif-profile 1\nend\n")
        command = (CC, "-O2", "-c", "kernel.c")
        self.refuse("cut:3: expected a count", *command, f"{USE}=cut")
        self.refuse("cannot read 'default.caifprof'", *command, USE)
        self.refuse("name is empty", *command, f"{GENERATE}=")
        self.refuse("both generate and use", *command, f"{USE}=empty", GENERATE)
        self.refuse("RV64 Linux", *command, GENERATE, "--target=riscv32-unknown-elf")
        self.assertNotIn("kernel.o", self.files())
        self.assertIn("will write no profile", self.succeed(*command, "-O0", GENERATE).stderr)
