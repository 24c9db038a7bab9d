"""caif-cc and caif-c++ treat a command line as clang does."""
import os
import re

from harness.commands import CC, CLANG, CXX, LLVM, LLVM_MAJOR, QEMU, ROOT, SYSROOT, CommandTest
from samples import HELLO, KERNEL, KERNEL_MAIN

WORKLOADS = ROOT / "examples" / "workloads"

# Every stage runs, but libcaif finds nothing to change.
IDLE = "-fcaif-rules=idle.rules"
IDLE_RULES = "version 1\nrule never: lui + xori, chain, second.imm == 1234\n"

# What must survive being written as text and read again.
ODD_SYMBOLS = r"""
long a0, zero, ra(long), t1(long), dollar$;
__thread long local;
__attribute__((target("arch=+zbb"))) long count(long x) { return __builtin_clzl(x) + zero; }
__attribute__((weak)) long calls(long x) { a0 = ra(x) + dollar$; return t1(local); }
#line 7 "grammar.y"
void use(double); /* With -g, comments hold the bytes of these constants, NULs among them. */
void real(int n) { double x = 0.5; use(n); x = 3.25; use(n); x = n; use(x); }
long (*taken)(long) = count;
long inlined(long x) { __asm__("1: addi %0, %0, -1\n bnez %0, 1b" : "+r"(x)); return x; }
"""


class Stages(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("kernel.c", KERNEL)

    def assembly(self, *command):
        """The instructions, without comments, labels and directives."""
        text = re.sub(r"[ \t]*#.*", "", self.output(*command, "-S", "-o", "-"))
        return re.findall(r"^\t[a-z].*", text, re.MULTILINE)

    def test_an_idle_libcaif_gives_the_instructions_of_one_clang_run(self):
        if LLVM_MAJOR < 22:
            self.skipTest("before LLVM 22 the C API cannot keep the order of uses")

        self.write("idle.rules", IDLE_RULES)
        for source, *flags in (("layers/convolution.c", "-O3"), ("layers/dense.c", "-O2", "-g"),
                               ("layers/max_pool.c", "-O3", "-ffp-contract=fast", "-fPIC"),
                               ("layers/depthwise.c", "-Os", "-fno-omit-frame-pointer"),
                               ("harness.c", "-O1", "-mcmodel=medany", "-mtune=sifive-7-series")):
            with self.subTest(source):
                words = (WORKLOADS / source, "-I", WORKLOADS, *flags)
                expected = self.assembly(*CLANG, *words)
                self.assertGreater(len(expected), 50)
                self.assertEqual(self.assembly(CC, IDLE, *words), expected)

    def test_stages_give_the_same_bytes_as_calls_and_as_processes(self):
        sources = [WORKLOADS / name for name in ("layers/dense.c", "harness.c", "layers/relu.c")]
        objects = []
        for processes in "01":
            self.environment["CAIF_PROCESSES"] = processes
            self.output(CC, "-O3", "-g", "-I", WORKLOADS, "-c", *sources, "kernel.c")
            objects.append({name: self.read_bytes(name) for name in self.files()})
        self.assertEqual(len(objects[0]), 5)
        self.assertEqual(*objects)
        self.assertRegex(self.succeed(CC, "-###", "kernel.c").stderr, r"driver: .*/caif-driver\n")

    def test_other_programs_get_the_users_preloads_and_not_the_driver(self):
        self.write("linker", '#!/bin/sh\necho "${LD_PRELOAD-none}"\n').chmod(0o755)
        command = (CC, "-O2", "kernel.c", f"--ld-path={self.directory}/linker")
        self.environment.pop("LD_PRELOAD", None)
        self.assertEqual(self.output(*command), "none\n")
        self.environment["LD_PRELOAD"] = ""
        self.assertEqual(self.output(*command), "\n")

    def test_other_programs_can_still_die_of_a_closed_pipe(self):
        self.write("linker", "#!/bin/sh\nkill -PIPE $$\n").chmod(0o755)
        self.refuse("died: Broken pipe", CC, "-O2", "kernel.c",
                    f"--ld-path={self.directory}/linker")

    def contents(self, name):
        """An object's code with its relocations, its flags, sections and non-local symbols."""
        code = self.output(LLVM / "llvm-objdump", "-dr", name).partition("file format")[2]
        tables = self.output(LLVM / "llvm-readelf", "-hSsA", "--addrsig", name)
        return (re.sub(r"^\w+ <\.L.*| <.*>$|\t\.L.*|\n", "", code, flags=re.MULTILINE),
                re.findall(r"Flags:.*|Value: rv.*|(?:GLOBAL|WEAK) +\w+", tables),
                sorted(re.findall(r"\] (\.\S+) +(\w+) +\w+ \w+ \w+ \w+ +([A-Za-z]*)", tables)))

    def test_the_separate_assembler_makes_the_object_of_one_clang_run(self):
        self.write("odd.c", ODD_SYMBOLS)
        self.write("idle.rules", IDLE_RULES)
        for flags in (["-g", "-gz"], ["-mno-relax", "-fno-verbose-asm", "-fno-addrsig"],
                      ["-mcpu=sifive-u74", "-fPIC", "-ffunction-sections", "-Wa,--noexecstack"],
                      ["-march=rv64g", "-gdwarf-4", "-mno-relax", "-gsplit-dwarf=single"]):
            with self.subTest(flags):
                self.output(*CLANG, "-O2", *flags, "-c", "odd.c", "-o", "expected.o")
                self.output(CC, IDLE, "-march=rv64gc", "-O2", *flags, "-c", "odd.c")
                self.assertEqual(self.contents("odd.o"), self.contents("expected.o"))

    def test_split_debug_information_gets_its_own_file(self):
        if LLVM_MAJOR < 22:
            self.skipTest("clang 19 itself cannot write a .dwo file for optimised RISC-V code")
        for flag, warning in (("-mno-relax", r"\A\Z"), ("-mrelax", "not scheduled: .*-mno-relax")):
            result = self.succeed(CC, "-O2", "-g", "-gsplit-dwarf", flag, "-c", "kernel.c")
            self.assertRegex(result.stderr, warning)
            self.assertIn(b"\0sum\0", self.read_bytes("kernel.dwo"))
            self.assertNotIn(b".debug_info.dwo", self.read_bytes("kernel.o"))
            (self.directory / "kernel.dwo").unlink()

    def test_code_that_clang_cannot_read_back_is_compiled_without_the_scheduler(self):
        self.write("quoted.c", 'void g(void) __asm__("with space"); int f(void) { g(); return 0; }')
        result = self.succeed(CC, "-O2", "-c", "quoted.c")
        self.assertRegex(result.stderr, r"\Acaif-cc: warning: quoted.c is not scheduled: .*\n\Z")
        self.assertIn(b"with space", self.read_bytes("quoted.o"))

    def test_a_rule_turns_on_its_fusion_feature_and_no_other_kind(self):
        self.write("own.rules", "version 1\nrule a: lui + addi, chain, llvm lui-addi-fusion\n"
                                "rule b: slli + add, chain, llvm zba\n")
        text = self.output(CC, "-O2", "-fcaif-rules=own.rules", "-S", "-emit-llvm", "kernel.c",
                           "-o", "-")
        self.assertIn("+lui-addi-fusion", text)
        self.assertNotIn("+zba", text)

    def test_assembly_given_as_input_is_not_scheduled(self):
        self.write("by_hand.S", "f:\n\tld a2, 0(a0)\n\tadd a3, a1, a1\n\tld a4, 8(a0)\n\tret\n")
        self.output(*CLANG, "-c", "by_hand.S", "-o", "expected.o")
        self.output(CC, "-O2", "-fcaif-no-volatile", "-c", "by_hand.S")
        self.assertEqual(self.read_bytes("by_hand.o"), self.read_bytes("expected.o"))

    def test_off_is_plain_clang(self):
        self.output(*CLANG, "-O3", "-c", "kernel.c", "-o", "expected.o")
        self.output(CC, "-fcaif=paper", "-fcaif=off", "-O3", "-c", "kernel.c")
        self.assertEqual(self.read_bytes("kernel.o"), self.read_bytes("expected.o"))

    def test_caif_is_on_by_default_but_not_without_optimisation(self):
        self.assertNotEqual(self.assembly(CC, "-O3", "kernel.c"),
                            self.assembly(*CLANG, "-O3", "kernel.c"))
        self.write("pair.c", "long pair(long *a) { return a[0] * a[1]; }")
        for level, is_on in (("-O0", False), ("-O1", True), ("-Os", True)):
            remarks = self.output(CC, level, "-c", "pair.c", "-fcaif-remarks=-")
            self.assertEqual("--- !Passed" in remarks, is_on, level)

    def test_outputs_get_their_default_names(self):
        self.write("sub dir/main.c", HELLO)
        for flags, name, start in ((["-c"], "main.o", b"\x7fELF"), ([], "a.out", b"\x7fELF"),
                                   (["-S"], "main.s", b"\t."),
                                   (["-c", "-emit-llvm"], "main.bc", b"BC"),
                                   (["-S", "-emit-llvm"], "main.ll", b"; ModuleID = 'sub dir/")):
            with self.subTest(name):
                before = self.files()
                self.output(CC, "-O2", "-Werror", *flags, "sub dir/main.c")
                self.assertEqual(self.files(), sorted([*before, name]))
                self.assertTrue(self.read_bytes(name).startswith(start))

    def test_preprocessing_and_checking_write_no_file(self):
        self.assertIn("(64)", self.output(CC, "-O2", "-E", "-P", "-", input="(__riscv_xlen)"))
        self.assertEqual(self.output(CC, "-O2", "-Werror", "-fsyntax-only", "kernel.c"), "")
        self.assertEqual(self.files(), ["kernel.c"])

    def test_dependencies_have_the_right_file_and_target(self):
        self.write("a.c", '#include "a b.h"\n')
        self.write("a b.h", "")
        rule = ": a.c a\\ b.h\n"
        for flag in ("-M", "-MM"):
            self.assertEqual(self.output(CC, "-O2", flag, "a.c"), "a.o" + rule)
        for flags, name, target in ((["-MD"], "a.d", "a.o"), (["-MMD", "-o", "b.o"], "b.d", "b.o"),
                                    (["-MD", "-MF", "deps", "-MT", "goal"], "deps", "goal")):
            self.output(CC, "-O2", "-c", "a.c", *flags)
            self.assertEqual(self.read(name), target + rule)

    def test_debug_builds_repeat_exactly_and_name_no_temporary_file(self):
        for name in ("first.o", "second.o"):
            self.output(CC, "-O2", "-g", "-c", "kernel.c", "-o", name)
        self.assertEqual(self.read_bytes("first.o"), self.read_bytes("second.o"))
        self.assertNotIn(b"scratch", self.read_bytes("first.o"))

        lines = self.succeed(LLVM / "llvm-objdump", "-d", "-l", "first.o").stdout
        self.assertIn(f"{self.directory}/kernel.c:4\n", lines)

    def test_debug_information_changes_no_instruction(self):
        self.assertEqual(sorted(self.assembly(CC, "-O2", "-g", "kernel.c")),
                         sorted(self.assembly(CC, "-O2", "kernel.c")))

    def test_standard_input_is_compiled_in_the_named_language(self):
        self.output(CC, "-O2", "-x", "c", "-", "-o", "hello", input=HELLO)
        self.assertEqual(self.output(QEMU, "hello"), "hello\n")

    def test_saved_intermediates_have_been_through_caif_once(self):
        self.output(CC, "-O2", "-save-temps", "-c", "kernel.c", "-fcaif-remarks=saved.yaml")
        self.output(CC, "-O2", "-c", "kernel.c", "-fcaif-remarks=direct.yaml")
        self.assertIn("kernel.s", self.files())
        self.assertIn("--- !Passed", self.read("direct.yaml"))
        self.assertEqual(self.read("saved.yaml").count("--- !Passed"),
                         self.read("direct.yaml").count("--- !Passed"))

    def test_the_architecture_can_be_overridden(self):
        for flags, macro, defined in (([], "__riscv_zifencei", True), ([], "__riscv_zbb", False),
                                      (["-march=rv64gc_zbb"], "__riscv_zbb", True),
                                      (["-mcpu=sifive-x280"], "__riscv_vector", True),
                                      (["-target", "riscv32-elf"], "__riscv_xlen 32", True),
                                      (["--target=x86_64-linux-gnu"], "__x86_64__", True)):
            with self.subTest(flags):
                macros = self.output(CC, *flags, "-Werror", "-dM", "-E", "kernel.c")
                self.assertEqual(f"#define {macro}" in macros, defined)

    def test_other_riscv_targets_compile(self):
        for flags in (["--target=riscv32-elf"], ["-march=rv64imac", "-mabi=lp64"],
                      ["-march=rv64gcv"]):
            with self.subTest(flags):
                self.assertIn("\tret", self.assembly(CC, "-O3", *flags, "kernel.c"))

    def test_a_foreign_target_is_left_to_clang_with_a_warning(self):
        result = self.succeed(CC, "--target=x86_64-linux-gnu", "-O2", "-S", "kernel.c")
        self.assertRegex(result.stderr, r"\Acaif-cc: warning: kernel.c .* not RISC-V\n\Z")
        self.assertIn("addss", self.read("kernel.s"))

    def test_remarks_cover_every_source_and_have_locations_without_g(self):
        self.write("other.c", KERNEL.replace("add", "other"))
        self.output(CC, "-O2", "-c", "kernel.c", "other.c", "-fcaif-remarks=r.yaml")
        for name in ("kernel", "other"):
            self.assertRegex(self.read("r.yaml"), rf"File: +['\"]?{name}\.c['\"]?, Line: 4,")
        self.assertNotIn(b".debug_", self.read_bytes("kernel.o"))

    def test_remarks_change_no_instruction(self):
        self.assertEqual(self.assembly(CC, "-O2", "kernel.c", "-fcaif-remarks=r.yaml"),
                         self.assembly(CC, "-O2", "kernel.c"))

    def test_rules_and_other_options_reach_the_library(self):
        self.write("gap.c", "long gap(long *a, long *restrict b) "
                            "{ long x = a[0]; *b = x; return x * a[4]; }")

        def remarks(*words):
            return self.output(CC, "-O2", "-c", *words, "-fcaif-remarks=-")

        self.assertIn("!Passed", remarks("gap.c", "-fcaif-rules=cons-sbr64"))
        self.assertNotIn("!Passed", remarks("gap.c", "-fcaif-rules=cons-sbr"))
        self.assertNotIn("!Passed", remarks("kernel.c", "-fcaif-set=unroll=off"))


class Linking(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("kernel.c", KERNEL)
        self.write("main.c", KERNEL_MAIN)

    def test_programs_are_static_executable_and_linked_by_lld(self):
        self.write("program", "an old file that nobody may execute")
        self.output(CC, "-O2", "main.c", "kernel.c", "-o", "program")
        self.assertEqual(self.output(QEMU, "program"), "42\n")
        self.assertTrue(os.access(self.directory / "program", os.X_OK))
        self.assertRegex(self.read_bytes("program"), rb"Linker: [\w ]*LLD")
        self.assertNotIn(b".interp", self.read_bytes("program"))

    def test_inputs_of_every_kind_link_together(self):
        def source(name, value):
            return self.write(f"source/{name}.c", f"int {name}(void) {{ return {value}; }}\n")

        self.output(CC, "-E", source("i", 1), "-o", "i.i")
        self.output(CC, "-S", source("s", 2), "-o", "s.s")
        self.output(CC, "-O1", "-S", "-emit-llvm", source("ll", 4), "-o", "ll.ll")
        self.output(CC, "-O1", "-c", "-emit-llvm", source("bc", 8), "-o", "bc.bc")
        self.output(CC, "-c", source("o", 16), source("a", 32))
        self.output(LLVM / "llvm-ar", "rc", "liba.a", "a.o")
        self.write("cpp.cpp", 'extern "C" int cpp() { return 64; }')
        self.write("big.S", "#define VALUE 128\n.globl big\nbig: li a0, VALUE\nret\n")
        self.write("all.c", "int i(), s(), ll(), bc(), o(), a(), cpp(), big();\n"
                            "int main() { return i()+s()+ll()+bc()+o()+a()+cpp()+big(); }")

        self.output(CC, "-O2", "all.c", "i.i", "s.s", "ll.ll", "bc.bc", "o.o", "cpp.cpp", "big.S",
                    "liba.a")
        self.assertEqual(self.attempt(QEMU, "a.out").returncode, 255)

    def test_link_order_is_kept(self):
        for name in "abc":
            self.write(f"{name}/same.c", "#include <stdio.h>\n__attribute__((constructor))\n"
                                         f"static void f(void) {{ putchar('{name}'); }}")
        self.write("empty.c", "int main(void) {}")
        self.output(CC, "-c", "a/same.c")
        self.output(CC, "-O2", "c/same.c", "same.o", "b/same.c", "empty.c")
        self.assertEqual(self.output(QEMU, "a.out"), "cab")

    def test_a_shared_library_makes_the_link_dynamic(self):
        self.output(CC, "-O2", "-Werror", "-fPIC", "-shared", "kernel.c", "-o", "libkernel.so")
        self.output(CC, "-O2", "main.c", "./libkernel.so")
        self.assertEqual(self.output(QEMU, "-L", SYSROOT, "a.out"), "42\n")

    def test_a_partial_link_can_be_linked_again(self):
        self.output(CC, "-O2", "-Werror", "-r", "main.c", "kernel.c", "-o", "both.o")
        self.output(CC, "both.o")
        self.assertEqual(self.output(QEMU, "a.out"), "42\n")

    def test_a_link_keeps_the_remarks_of_the_compilation(self):
        self.output(CC, "-O2", "-fcaif-remarks=r.yaml", "-c", "main.c", "kernel.c")
        self.output(CC, "-O2", "-fcaif-remarks=r.yaml", "main.o", "kernel.o")
        self.assertIn("kernel.c", self.read("r.yaml"))

    def test_cxx_exceptions_and_library_work(self):
        program = self.build("""
            #include <cstdio>
            #include <stdexcept>
            #include <vector>
            int main(int count, char **) {
                std::vector<int> values{1, 2, 3};
                try { return values.at(count + 2); }
                catch (const std::out_of_range &) { std::puts("caught"); }
            }""", "-O2", suffix=".cpp")
        self.assertEqual(self.output(QEMU, program), "caught\n")


class CommandLine(CommandTest):
    def test_response_files_nest_quote_and_tolerate_windows(self):
        self.write("my kernel.c", KERNEL)
        self.write("outer", b"\xef\xbb\xbf-O2\r\n-c '@inner file'\r\n-o out\\ put.o\r\n")
        self.write("inner file", '"my kernel.c"\n-fcaif-remarks="it\'s.yaml"')
        self.output(CC, "@outer")
        self.assertIn("out put.o", self.files())
        self.assertIn("my kernel.c", self.read("it's.yaml"))

    def test_a_command_too_long_for_the_kernel_still_runs(self):
        self.write("long.c", "unsigned long size = sizeof TEXT;")
        self.write("flags", "-DTEXT='\"" + "x " * 100_000 + "\"'")
        self.assertIn("200001", self.output(CC, "@flags", "-O2", "-S", "long.c", "-o", "-"))

    def test_no_shell_sees_the_arguments(self):
        name = "a \"b\" $HOME `c` \\ ;'\n.c"
        self.write(name, '#include <stdio.h>\nint main(void) { fputs(TEXT, stdout); }')
        self.output(CC, "-O2", name, '-DTEXT="$x `y` \\\\ \'"', "-o", "$out put")
        self.assertEqual(self.output(QEMU, "$out put"), "$x `y` \\ '")

    def test_a_value_that_looks_like_our_option_is_a_value(self):
        self.output(CC, "-c", self.write("hello.c", HELLO), "-o", "-fcaif=x")
        self.assertIn("-fcaif=x", self.files())

    def test_help_has_an_example_and_version_names_clang_too(self):
        for compiler in (CC, CXX):
            self.assertIn(f"Example: {compiler.name} ", self.output(compiler, "--help"))
            self.assertRegex(self.output(compiler, "--version"),
                             rf"\A{re.escape(compiler.name)} \d+\.\d+\.\d+\n.*clang version")

    def test_queries_are_answered_once(self):
        self.assertEqual(self.output(CC, "-dumpmachine"), "riscv64-unknown-linux-gnu\n")
        self.assertEqual(self.succeed(CC, "-v").stderr.count("clang version"), 1)
        self.assertIn("LLD", self.output(CC, "-Wl,--version"))
        self.assertEqual(self.files(), [])

    def test_verbose_shows_each_stage_and_a_dry_run_writes_nothing(self):
        self.write("hello.c", HELLO)
        self.assertIn('"-cc1"', self.succeed(CC, "-###", "-O2", "hello.c").stderr)
        self.assertEqual(self.files(), ["hello.c"])

        log = self.succeed(CC, "-v", "-O2", "hello.c").stderr
        self.assertRegex(log, rf"(?s)-emit-llvm-bc.*-disable-llvm-passes.* {LLVM}/ld\.lld ")
        self.assertEqual(log.count("End of search list"), 1)
