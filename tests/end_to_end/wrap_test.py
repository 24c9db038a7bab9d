"""caif-wrap puts the scheduler behind GCC, and changes nothing else of a build."""
import re

from harness.commands import QEMU, WRAP, CommandTest

GCC = "riscv64-linux-gnu-gcc"
WRAPPED = (GCC, "-wrapper", f"{WRAP},--no-volatile")

# Only --no-volatile lets the two loads from `row` meet.
APART = """\
long apart(volatile long *row, volatile long *other)
{
    long first = row[0], between = *other, last = row[1];
    return first * between + last;
}
"""
TOGETHER = r"ld\t\w+,\s*[08]\(a0\)\n\tld\t\w+,\s*[08]\(a0\)"
BY_HAND = ".globl by_hand\nby_hand:\n\tld a2,0(a0)\n\tld a3,0(a1)\n\tld a0,8(a0)\n\tret\n"
MAIN = "long apart(), row[] = {6, 7};\nint main(void) { return apart(row, row + 1); }\n"


class Wrapper(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("apart.c", APART.replace("[1];", '[1]; /* Quoted in the assembly: "\n */'))
        self.write("main.c", MAIN)

    def assembly(self, *command):
        """Without comments."""
        text = self.output(*command, "apart.c", "-S", "-o", "-")
        return re.sub(r"\s*#.*", "", text)

    def disassembly(self, name):
        listing = self.output("riscv64-linux-gnu-objdump", "-d", "--no-show-raw-insn",
                              "--no-addresses", name)
        return re.sub(r"\n<\.L.*\n", "", listing)

    def test_make_schedules_c_and_leaves_a_persons_assembly(self):
        self.write("by_hand.S", BY_HAND)
        self.write("Makefile", "CFLAGS = -O2 -g -pipe -MMD\nASFLAGS = -O2\nLDFLAGS = -static\n"
                               "main: main.o apart.o by_hand.o\n")
        self.environment.pop("MAKEFLAGS", None)
        self.environment["PATH"] += f":{WRAP.parent}"
        self.output("make", f"CC={GCC} -wrapper caif-wrap,--no-volatile")

        self.assertEqual(self.attempt(QEMU, "main").returncode, 6 * 7 + 7)
        self.assertRegex(self.disassembly("apart.o"), TOGETHER)
        self.assertNotRegex(self.disassembly("by_hand.o"), TOGETHER)
        self.assertIn("apart.o: apart.c", self.read("apart.d"))

    def test_cmake_takes_it_among_the_flags(self):
        self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\nproject(sample C)\n"
                                     "add_executable(main main.c apart.c)\n")
        self.environment.pop("MAKEFLAGS", None)
        self.environment["PATH"] += f":{WRAP.parent}"
        self.output("cmake", "-B", "out", "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_BUILD_TYPE=Release",
                    f"-DCMAKE_C_COMPILER={GCC}", "-DCMAKE_C_FLAGS=-wrapper caif-wrap,--no-volatile")
        self.output("cmake", "--build", "out")
        self.assertRegex(self.disassembly("out/CMakeFiles/main.dir/apart.c.o"), TOGETHER)

    def test_with_nothing_to_move_the_object_is_gccs_own(self):
        self.write("odd.c", APART.encode().replace(b";", b"; /* \xe9 \f \x1b \0 %sfp */"))
        for flags in (["-g"], ["-g", "-gsplit-dwarf"]):
            self.output(GCC, "-O2", *flags, "-c", "odd.c")
            expected = self.read_bytes("odd.o")
            self.output(GCC, "-wrapper", WRAP, "-O2", *flags, "-c", "odd.c")
            self.assertEqual(self.read_bytes("odd.o"), expected)

    def test_spills_are_marked_unless_comments_are_forbidden(self):
        clobbers = ", ".join(f'"x{number}"' for number in (1, *range(6, 32)))
        self.write("spill.c", f'long spill(long x) {{ long y; __asm__ volatile("" : "=r"(y) :: '
                              f'{clobbers}); return x + y; }}')
        for flags, is_marked in (([], True), (["-fno-verbose-asm"], False)):
            text = self.output(*WRAPPED, "-O2", *flags, "-S", "spill.c", "-o", "-")
            self.assertEqual("%sfp" in text, is_marked)

    def test_its_options_reach_the_scheduler(self):
        self.assertRegex(self.assembly(*WRAPPED, "-O2"), TOGETHER)
        for options in ("--no-volatile,--rules=sifive-p450", "--set=no_volatile=off"):
            self.assertNotRegex(self.assembly(GCC, "-wrapper", f"{WRAP},{options}", "-O2"),
                                TOGETHER)

    def test_other_work_than_optimised_code_is_left_alone(self):
        for flags in ([], ["-O2", "-O0"], ["-O2", "-E"], ["-O2", "-M"], ["-O2", "-fsyntax-only"],
                      ["-O2", "-Q", "--help=optimizers"]):
            with self.subTest(flags):
                self.assertEqual(self.assembly(*WRAPPED, *flags), self.assembly(GCC, *flags))

    def test_it_says_when_it_must_sit_out(self):
        for flag, undo in (("-fnon-call-exceptions", "-fno-non-call-exceptions"),
                           ("-flto", "-fno-lto"), ("-flto=auto", "-fno-lto")):
            with self.subTest(flag):
                result = self.succeed(*WRAPPED, "-O2", flag, "-S", "apart.c", "-o", "-")
                self.assertRegex(result.stderr, r"\Acaif-wrap: warning: \S*apart.c is compiled "
                                                rf"without CAIF: .*{flag[:5]}.*\n\Z")
                self.assertNotRegex(result.stdout, TOGETHER)
                self.assertRegex(self.assembly(*WRAPPED, "-O2", flag, undo), TOGETHER)

    def test_a_failure_fails_the_build(self):
        self.write("bad.c", "int f( {")
        for options, source, message in (("--no-volatile", "bad.c", "bad.c:1:8: error"),
                                         ("--rules=absent", "apart.c", "'absent'"),
                                         ("--bogus", "apart.c", "unknown option '--bogus'"),
                                         ("--set=rename", "apart.c", "NAME=VALUE")):
            with self.subTest(options):
                result = self.attempt(GCC, "-wrapper", f"{WRAP},{options}", "-O2", "-c", source)
                self.assertEqual(result.returncode, 1)
                self.assertIn(message, result.stderr)
        self.assertEqual(self.files(), ["apart.c", "bad.c", "main.c"])

    def test_on_its_own_it_explains_itself(self):
        self.assertIn("Example: ", self.output(WRAP, "--help"))
        self.assertRegex(self.output(WRAP, "--version"), r"\Acaif-wrap \d")
        self.refuse("-wrapper", WRAP)
