"""Functions that the exact solver rewrites can still be unwound and debugged."""
from harness.commands import CAIF, CLANG, LLVM_MAJOR, QEMU, CommandTest
from machine import text_test, unwinding
from scheduling_test import SOURCES, instructions_of_subject


class Solved:
    """A subclass gives the `compiler` for C and for C++, and the `assembler` flags of clang."""

    def solve(self, name, *flags):
        """Leaves plain.s and solved.s. The solver must have done more than the scheduler does."""
        self.output(*self.compiler[name.endswith(".cpp")], "-O2", "-fasynchronous-unwind-tables",
                    *flags, "-S", SOURCES / name, "-o", "plain.s")
        promises = ("--no-volatile", "--standard-calls", "plain.s")
        self.output(CAIF, "exact", "-q", "--goal=size", "--budget=200000", *promises, "-o",
                    "solved.s")
        self.assertNotEqual(instructions_of_subject(self.read("solved.s")),
                            instructions_of_subject(self.output(CAIF, "sched", *promises)))
        return self.read("solved.s")

    def link(self, assembly, *flags):
        self.output(*CLANG, *self.assembler, "-fuse-ld=lld", *flags, assembly, "-o", "program")
        return self.directory / "program"

    def compare(self, *link_flags):
        """Returns what both builds print."""
        expected = self.output(QEMU, self.link("plain.s", "-static", *link_flags))
        self.assertEqual(self.output(QEMU, self.link("solved.s", "-static", *link_flags)), expected)
        return expected

    def test_exceptions_restore_registers_and_run_destructors(self):
        self.solve("exceptions.cpp")
        self.assertRegex(self.compare("--driver-mode=g++"), r"\A\d+\n\d+ \d+\n\Z")

    def test_unwinding_is_true_at_every_instruction(self):
        self.solve("frames.c", "-fPIC")
        count, faults = unwinding.judge(self.link("solved.s", "-shared", "-nostdlib"))
        self.assertGreater(count, 250)
        self.assertEqual(faults, [])

    def test_a_backtrace_passes_and_debugging_information_changes_nothing(self):
        def located_operations(text):
            return {key: count for key, count in text_test.located(text).items()
                    if key[1] not in ("mv", "ld", "sd")}

        without = self.solve("calls.c", "-fno-asynchronous-unwind-tables")
        debug = self.solve("calls.c", "-g")
        self.assertEqual(text_test.operations(debug), text_test.operations(without))
        self.assertEqual(located_operations(debug), located_operations(self.read("plain.s")))
        self.assertRegex(self.compare(), r"\A(1\n){4}\d+\n\Z")


class BehindClang(Solved, CommandTest):
    compiler = (CLANG, CLANG)
    assembler = ()

    def test_a_static_function_gets_the_arguments_that_come_in_temporaries(self):
        self.solve("private.c")
        self.assertRegex(self.read("plain.s"), r"\tt[3-6], sp")
        self.compare()

    def test_unwinding_is_true_at_every_instruction(self):
        if LLVM_MAJOR < 20:
            self.skipTest("this clang does not describe its own epilogues")
        super().test_unwinding_is_true_at_every_instruction()


class BehindGcc(Solved, CommandTest):
    compiler = (("riscv64-linux-gnu-gcc", "-fno-ipa-ra"), ("riscv64-linux-gnu-g++", "-fno-ipa-ra"))
    assembler = ("-fno-integrated-as",)
