"""With -flto, libcaif gets the whole program, and the link means what it would without CAIF."""
import re

from harness.commands import CC, CLANG, CXX, LLVM, QEMU, SYSROOT, CommandTest
from samples import KERNEL, KERNEL_MAIN

LTO = (CC, "-O2", "-flto")
AR = LLVM / "llvm-ar"

# Only the caller, in another file, shows that the two pointers never meet.
COPY = """\
volatile long first;
__attribute__((noinline)) void copy(long *to, const long *from)
{
    from += first;
    to[0] = from[0] + 1;
    to[1] = from[1] * 3;
}
"""
COPY_MAIN = """\
void copy(long *, const long *);
long a[2], b[2], c[2] = {1, 2}, d[2] = {3, 4};
int main(void) { copy(a, c); copy(b, d); return a[0] + a[1] + b[0] + b[1]; }
"""


def announcer(name):
    """A file with a function `name`, which prints its name at start-up if it is linked."""
    return (f'int puts(const char *);\nint {name}(void) {{ return 1; }}\n'
            f'__attribute__((constructor)) static void announce(void) {{ puts("{name}"); }}\n')


class LinkTime(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("kernel.c", KERNEL)
        self.write("main.c", KERNEL_MAIN)

    def disassemble(self, function, program="a.out"):
        return self.output(LLVM / "llvm-objdump", f"--disassemble-symbols={function}", program)

    def assert_loads_pair(self, program):
        """Stock clang leaves the kernel's loop with one load from each array."""
        self.assertRegex(self.disassemble("add", program),
                         r"flw\s+\w+, \w+\((\w+)\)\n.*flw\s+\w+, \w+\(\1\)")

    def test_the_whole_program_shows_what_one_file_cannot(self):
        self.write("copy.c", COPY)
        self.write("both.c", COPY_MAIN)
        neighbours = r"ld\s+\w+, 0x0\((\w+)\)\n.*ld\s+\w+, 0x8\(\1\)"
        self.output(CC, "-O2", "both.c", "copy.c")
        self.assertNotRegex(self.disassemble("copy"), neighbours)

        self.output(*LTO, "-c", "both.c", "copy.c", "-fcaif-remarks=unused.yaml")
        self.output(*LTO, "both.o", "copy.o", "-fcaif-remarks=r.yaml")
        self.assertEqual(self.attempt(QEMU, "a.out").returncode, 2 + 6 + 4 + 12)
        self.assertRegex(self.disassemble("copy"), neighbours)
        self.assertRegex(self.read("r.yaml"), r"!Passed(.*\n){3}.*copy\.c")

    def test_a_native_caller_keeps_the_world_open(self):
        self.write("copy.c", COPY)
        self.write("both.c", COPY_MAIN.replace("{ copy(a, c);", "{ int overlap(void); copy(a, c);")
                   .replace("return", "return overlap() +"))
        self.write("native.c", "void copy(long *, const long *);\n"
                               "long x[3] = {4};\n"
                               "int overlap(void) { copy(x + 1, x); return x[2]; }")
        self.output(CC, "-O2", "-c", "native.c")
        self.output(*LTO, "both.c", "copy.c", "native.o")
        self.assertEqual(self.attempt(QEMU, "a.out").returncode, 15 + 24)

    def test_archives_give_the_members_that_they_would_to_lld(self):
        names = ["bitcode_with_long_name", "native_with_long_name", "dead_use", "unused", "idle"]
        for name in names:
            self.write(f"{name}.c", announcer(name))
        self.output(*LTO, "-c", f"{names[0]}.c", "unused.c")
        self.output(CC, "-c", f"{names[1]}.c", "dead_use.c", "idle.c")
        self.write("user.c", f"int {names[0]}(void), {names[1]}(void), dead_use(void);\n"
                             "int never_called(void) { return dead_use(); }\n"
                             f"int main(void) {{ return {names[0]}() - {names[1]}(); }}")
        self.output(*LTO, "-c", "user.c")

        for folder, style in (("a=(b)", "--format=gnu"), ("bsd", "--format=bsd"), ("c", "--thin")):
            with self.subTest(style):
                (self.directory / folder).mkdir()
                self.output(AR, style, "rc", f"{folder}/libm2.a", *(f"{name}.o" for name in names))
                self.output(*LTO, "user.o", f"-L{folder}", "-lm2")
                self.assertCountEqual(self.output(QEMU, "a.out").split(), names[:3])

        self.output(*LTO, "user.o", "-Wl,--whole-archive", "c/libm2.a", "-Wl,--no-whole-archive")
        self.assertCountEqual(self.output(QEMU, "a.out").split(), names)

    def test_constructors_and_destructors_run_in_the_order_of_lld(self):
        for name in ("before", "bitcode", "after"):
            self.write(f"{name}.c", "int puts(const char *);\n" + "".join(
                f'__attribute__(({kind})) static void f{index}(void) {{ puts("{name} {kind}"); }}\n'
                for index, kind in enumerate(("constructor", "constructor(200)", "constructor()",
                                              "destructor", "destructor(200)", "destructor()"))))
        self.output(CC, "-c", "before.c", "after.c", "main.c", "kernel.c")
        self.output(*LTO, "-c", "bitcode.c")
        printed = []
        for option in ("-fcaif=off", "-fcaif=full"):
            self.output(*LTO, option, "-Wl,--gc-sections", "before.o", "bitcode.o", "after.o",
                        "main.o", "kernel.o")
            printed.append(self.output(QEMU, "a.out").splitlines())
        self.assertEqual(len(printed[0]), 3 * 6 + 1)
        self.assertEqual(*printed)

    def test_an_inline_variable_is_initialized_once_and_in_its_turn(self):
        shared = 'extern "C" int puts(const char *);\ninline int shared = puts("shared");\n'
        self.write("native.cpp", shared + 'int first = puts("native");')
        self.write("user.cpp", shared + 'int last = puts("user");\nint main() { return !shared; }')
        self.output(CXX, "-c", "native.cpp")
        self.output(CXX, "-O2", "-flto", "native.o", "user.cpp")
        self.assertEqual(self.output(QEMU, "a.out").split(), ["shared", "native", "user"])

    def test_thin_objects_get_caif_even_if_the_link_has_no_options(self):
        self.output(CC, "-O3", "-g", "-flto=thin", "-c", "main.c", "kernel.c")
        self.output(CC, "main.o", "kernel.o", "-u", "add")
        self.assertEqual(self.output(QEMU, "a.out"), "42\n")
        self.assert_loads_pair("a.out")
        self.assertRegex(self.output(LLVM / "llvm-symbolizer", "-e", "a.out", "add", "main"),
                         r"kernel\.c:[1-4]\b(.|\n)*main\.c:")
        self.assertNotIn(bytes(self.scratch), self.read_bytes("a.out"))

    def test_make_learns_of_the_real_inputs(self):
        self.output(*LTO, "-c", "main.c", "kernel.c")
        self.output(AR, "rc", "my lib.a", "kernel.o")
        self.output(*LTO, "main.o", "my lib.a", "-Wl,--dependency-file=rules")
        self.write("Makefile", "a.out:\n\ttrue\ninclude rules\n")
        self.environment.pop("MAKEFLAGS", None)
        for changed, code in (("main.c", 0), ("main.o", 1), ("my lib.a", 1)):
            with self.subTest(changed):
                result = self.attempt("make", "-r", "--question", f"--what-if={changed}")
                self.assertEqual(result.returncode, code, result.stderr)

    def test_a_shared_library_keeps_its_exports(self):
        self.output(*LTO, "-fPIC", "-shared", "kernel.c", "-o", "libkernel.so",
                    env={**self.environment, "CAIF_PROCESSES": "1"})
        self.assert_loads_pair("libkernel.so")
        self.output(*LTO, "main.c", "./libkernel.so")
        self.assertEqual(self.output(QEMU, "-L", SYSROOT, "a.out"), "42\n")

    def test_an_idle_libcaif_gives_the_instructions_of_lld(self):
        self.write("idle.rules", "version 1\nrule never: lui + xori, chain, second.imm == 1234\n")
        flags = ("-O3", "-flto", "-march=rv64gc_zba", "-mcmodel=medany", "-ffixed-x15", "main.c",
                 "kernel.c", "-u", "add")
        code = []
        for option in ("-fcaif=off", "-fcaif-rules=idle.rules"):
            self.output(CC, *flags, option)
            code.append(re.findall(r"\t([a-z][\w.]*)(?:\t(\w+),)?", self.disassemble("add,main")))
        self.assertGreater(len(code[0]), 20)
        self.assertEqual(*code)

    def test_cxx_shares_inline_functions_and_throws_through_native_code(self):
        shared = "inline int &calls() { static int count; return count; }\n"
        self.write("native.cpp", shared + "void relay(void (*f)()) { ++calls(); f(); ++calls(); }")
        self.write("catch.cpp", shared + "#include <new>\nvoid relay(void (*)());\nint main() {\n"
                   "try { relay([] { calls() += 10; throw std::bad_alloc(); }); }\n"
                   "catch (std::exception &) { return calls(); } }")
        self.output(CXX, "-O2", "-c", "native.cpp")
        self.output(CXX, "-Os", "-flto", "catch.cpp", "native.o")
        self.assertEqual(self.attempt(QEMU, "a.out").returncode, 11)

    def test_what_caif_cannot_follow_is_left_to_lld_with_a_warning(self):
        self.output(*CLANG, "-O2", "-flto=thin", "-c", "kernel.c", "-o", "thin.o")
        for words, reason in ((["thin.o"], "ThinLTO"),
                              (["kernel.c", "-Wl,-mllvm,-inline-threshold=1"], "option -mllvm")):
            with self.subTest(reason):
                result = self.succeed(*LTO, "main.c", *words)
                self.assertRegex(result.stderr, f"a.out is linked without CAIF: .*{reason}")
                self.assertEqual(self.output(QEMU, "a.out"), "42\n")

    def test_a_failure_in_any_stage_is_told_once_and_keeps_the_output(self):
        self.write("bad.c", 'int main(void) { __asm__("nonsense"); }')
        for sources, error in ((["main.c", "kernel.c", "kernel.c"], "duplicate symbol: add"),
                               (["bad.c"], "unrecognized instruction"),
                               (["main.c"], "undefined symbol: add")):
            with self.subTest(error):
                self.write("a.out", "old")
                self.write("r.yaml", "old")
                result = self.attempt(*LTO, "-fcaif-remarks=r.yaml", *sources)
                self.assertEqual((result.returncode, result.stderr.count(error)), (1, 1))
                self.assertEqual((self.read("a.out"), self.read("r.yaml")), ("old", "old"))
