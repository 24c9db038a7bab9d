"""Programs that the scheduler really changes still work, behind clang and behind GCC."""
import collections
import json
import pathlib
import re

from harness.commands import (CAIF, CC, CLANG, FUSESIM, LLVM, LLVM_MAJOR, QEMU, ROOT, SYSROOT,
                              WRAP, CommandTest)
from machine import unwinding

SOURCES = pathlib.Path(__file__).with_name("scheduled")
RULES = SOURCES / "eager.rules"


def instructions_of_subject(assembly):
    body = re.search(r"^subject[.\w]*:.*?^\t\.size\tsubject", assembly, re.MULTILINE | re.DOTALL)
    return re.findall(r"^\t([a-z][^#\n]*?)\s*(?:#|$)", body[0], re.MULTILINE)


class Programs:
    """A subclass gives `plain` and `scheduling`: two commands that differ only in the scheduler."""

    def compile(self, name, *flags, no_volatile=True):
        """Leaves plain.s and scheduled.s, whose functions `subject` must differ."""
        words = ("-O2", *flags, "-S", SOURCES / name, "-o")
        self.output(*self.plain(name), *words, "plain.s")
        self.output(*self.scheduling(name, no_volatile), *words, "scheduled.s")
        self.assertNotEqual(instructions_of_subject(self.read("scheduled.s")),
                            instructions_of_subject(self.read("plain.s")))

    def linker(self, name):
        mode = ["--driver-mode=g++"] * name.endswith(".cpp")
        return *CLANG, *mode, *self.assembler, "-fuse-ld=lld", "-static"

    def execute(self, name, assembly):
        self.output(*self.linker(name), assembly, "-o", "program")
        return self.output(QEMU, "program")

    def compare(self, name, *flags, **options):
        """Returns what both builds print."""
        self.compile(name, *flags, **options)
        expected = self.execute(name, "plain.s")
        self.assertEqual(self.execute(name, "scheduled.s"), expected)
        return expected

    def test_exceptions_restore_registers_and_run_destructors(self):
        self.assertRegex(self.compare("exceptions.cpp"), r"\A\d+\n\d+ \d+\n\Z")

    def test_longjmp_returns_to_scheduled_code(self):
        self.compare("longjmp.c", no_volatile=False)

    def test_every_model_of_thread_local_storage_works(self):
        self.compare("tls.c", "-fPIC")
        for sequence in ("tls[._]gd", "tls[._]ie", "%tprel_add"):
            self.assertRegex(self.read("scheduled.s"), sequence)

    def test_position_independent_code_works_in_a_shared_library(self):
        self.compile("library.c", "-fPIC", "-DLIBRARY")
        outputs = []
        for assembly in ("plain.s", "scheduled.s"):
            self.output(CC, *self.assembler, "-shared", assembly, "-o", "library.so")
            if not outputs:
                self.output(CC, SOURCES / "library.c", "./library.so", "-o", "program")
            outputs.append(self.output(QEMU, "-L", SYSROOT, "program"))
        self.assertEqual(*outputs)

    def test_a_backtrace_passes_a_scheduled_prologue(self):
        output = self.compare("calls.c", "-fasynchronous-unwind-tables", no_volatile=False)
        self.assertRegex(output, r"\A(1\n){4}\d+\n\Z")
        saves = [re.findall(r"sd\ts\d", "".join(instructions_of_subject(self.read(name))))
                 for name in ("plain.s", "scheduled.s")]
        self.assertNotEqual(*saves)

    def false_unwinding_rules(self, assembly):
        self.output(*CLANG, *self.assembler, "-fuse-ld=lld", "-shared", "-nostdlib", assembly,
                    "-o", "frames.so")
        count, faults = unwinding.judge(self.directory / "frames.so")
        self.assertGreater(count, 250)
        return faults

    def test_unwinding_is_true_at_every_instruction(self):
        for frame_pointer in ("-fomit-frame-pointer", "-fno-omit-frame-pointer"):
            self.compile("frames.c", "-fPIC", "-fasynchronous-unwind-tables", frame_pointer)
            self.assertEqual(self.false_unwinding_rules("scheduled.s"), [])

        early = re.sub(r"(\tsd\t.*\n)(\t\.cfi_offset .*\n)", r"\2\1", self.read("scheduled.s"))
        self.assertNotEqual(self.false_unwinding_rules(self.write("early.s", early)), [])

    def test_a_local_is_reached_however_its_address_gets_out(self):
        self.compare("aliases.c")

    def test_the_linker_relaxes_scheduled_addresses(self):
        self.compile("relaxed.c", "-fno-pie", *self.small_data)
        expected = self.execute("relaxed.c", "plain.s")
        for linker in (("-fuse-ld=bfd",), ("-Wl,--relax-gp",)):
            self.output(*self.linker("relaxed.c"), *linker, "scheduled.s", "-o", "program")
            self.assertEqual(self.output(QEMU, "program"), expected)
        self.assertIn("gp", self.output(LLVM / "llvm-objdump", "--disassemble-symbols=subject",
                                        "program"))

    def test_registers_are_saved_by_library_calls(self):
        self.compare("calls.c", "-msave-restore")
        self.assertIn("__riscv_save_", self.read("scheduled.s"))

    def test_fixed_registers_are_never_borrowed(self):
        output = self.compare("fixed.c", *(f"-ffixed-x{number}" for number in range(28, 32)))
        self.assertRegex(output, r"\A4321 ")
        self.assertNotRegex(" ".join(instructions_of_subject(self.read("scheduled.s"))), "t[3-6]")

    def test_a_caller_keeps_values_in_the_temporaries_that_its_callee_spares(self):
        self.compare("across.c", *self.allocation_across_functions)
        self.assertRegex(self.read("plain.s"), r"(?s)\tld\tt[3-6],.*\tcall\tsubject")

    def test_volatile_accesses_keep_their_order_unless_the_user_denies_them(self):
        self.compile("order.c")
        self.output(*self.scheduling("order.c", False), "-O2", "-S", SOURCES / "order.c")
        self.assertEqual(self.execute("order.c", "order.s"), "1042\n")

        loads = [line for line in instructions_of_subject(self.read("scheduled.s")) if "(" in line]
        self.assertNotIn("(a1)", loads[1])

    def test_every_kind_of_volatile_access_keeps_its_order(self):
        def accesses(assembly):
            functions = re.split(r"(?m)^\w+:", assembly)[1:]
            return [re.findall(r"\t([ls]d)\t\w+, ?(\S+)", function) for function in functions]

        words = ("-O2", "-S", SOURCES / "volatile.c", "-o-")
        plain = self.output(*self.plain("volatile.c"), *words)
        scheduled = self.output(*self.scheduling("volatile.c", False), *words)
        self.assertEqual(accesses(scheduled), accesses(plain))

        denied = self.output(CAIF, "sched", "--no-volatile", "--rules", RULES, "-", input=plain)
        self.assertEqual(len(accesses(plain)), 4)
        for before, after in zip(accesses(plain), accesses(denied), strict=True):
            self.assertNotEqual(before, after)

    def lines_of_instructions(self, assembly):
        """How often each source line has each operation. Renaming changes the operands."""
        self.output(*self.linker("calls.c"), assembly, "-o", "program")
        listing = self.succeed(LLVM / "llvm-objdump", "--disassemble-symbols=subject", "-l",
                               "--no-show-raw-insn", "program").stdout
        counts, place = collections.Counter(), None
        for line in listing.splitlines():
            if match := re.fullmatch(r"; .*/(\w+\.[ch]:\d+)", line):
                place = match[1]
            elif match := re.match(r" +[0-9a-f]+: +\t(l[dw]|s[dw]|mul|slli)\t", line):
                counts[place, match[1]] += 1
        return counts

    def test_each_instruction_keeps_its_source_line(self):
        self.compile("calls.c", "-g")
        expected = self.lines_of_instructions("plain.s")
        self.assertGreater(len(expected), 10)
        self.assertEqual(self.lines_of_instructions("scheduled.s"), expected)

    def test_debug_information_costs_no_pairs(self):
        def pairs(*command):
            self.output(*command, "-O2", "-static", ROOT / "examples/workloads/programs/orbits.c",
                        "-lm", "-o", "program")
            self.succeed(FUSESIM, "run", "--functional", "--rules", RULES, "--json", "counts",
                         "program", "20")
            return sum(json.loads(self.read("counts"))["pairs"].values())

        without = pairs(*self.scheduling("orbits.c", True))
        self.assertGreater(without, pairs(*self.plain("orbits.c")))
        self.assertGreaterEqual(pairs(*self.scheduling("orbits.c", True), "-g"), without)


class BehindClang(Programs, CommandTest):
    assembler = ()
    small_data = ("-msmall-data-limit=8",)
    allocation_across_functions = ("-mllvm", "-enable-ipra")

    def plain(self, name):
        return *self.scheduling(name, False), "-fcaif-no-schedule"

    def scheduling(self, name, no_volatile):
        """Only the test of volatile accesses needs the flag: the IR vouches for all the others."""
        return (CC, f"-fcaif-rules={RULES}", "-fcaif-set=pack=off",
                *["-fcaif-no-volatile"] * (no_volatile and name in ("order.c", "across.c")))

    def test_descriptors_of_thread_local_storage_work(self):
        self.compare("tls.c", "-fPIC", "-mtls-dialect=desc")
        self.assertIn("%tlsdesc_call", self.read("scheduled.s"))

    def test_unwinding_is_true_at_every_instruction(self):
        if LLVM_MAJOR < 20:
            self.skipTest("this clang does not describe its own epilogues")
        super().test_unwinding_is_true_at_every_instruction()


class BehindGcc(Programs, CommandTest):
    assembler = ("-fno-integrated-as",)
    small_data = ("-mexplicit-relocs",)
    # Not every version of GCC acts on -fipa-ra for RISC-V. The other flags have the same effect.
    allocation_across_functions = ("-fipa-ra", *(f"-fcall-saved-t{number}" for number in (3, 4, 5)))

    def plain(self, name):
        return ("riscv64-linux-gnu-g++" if name.endswith(".cpp") else "riscv64-linux-gnu-gcc",)

    def scheduling(self, name, no_volatile):
        return (*self.plain(name), "-wrapper",
                f"{WRAP},--rules={RULES}{',--no-volatile' * no_volatile}")

    def test_a_global_register_variable_lets_an_address_out(self):
        self.assertEqual(self.compare("register.c"), "503\n")

    def test_a_nested_function_keeps_its_static_chain(self):
        self.compare("nested.c")
        self.assertIn("t2", self.read("scheduled.s"))
