"""The caif command, and through it the output files that all the commands share."""
import os
import resource
import stat

from harness.commands import CAIF, CC, CLANG, LLVM, QEMU, CommandTest
from samples import KERNEL, KERNEL_MAIN

TRIPLE = 'target triple = "riscv64-unknown-linux-gnu"\n'
VALID = TRIPLE + "define i64 @f(i64 %x) {\n  ret i64 %x\n}\n"
INVALID = TRIPLE + "define i64 @f() {\n  %a = add i64 %b, 1\n  %b = add i64 1, 1\n  ret i64 %a\n}\n"
DEBUG_VERSION = '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}\n'


class Commands(CommandTest):
    def test_every_command_has_help_with_an_example_and_a_version(self):
        for words in ((), ("opt",), ("options",)):
            self.assertIn("\nExample: caif ", self.output(CAIF, *words, "--help"))
            self.assertRegex(self.output(CAIF, *words, "--version"), r"\Acaif \d+\.\d+\.\d+ ")

    def test_each_listed_option_accepts_its_listed_default(self):
        self.write("in.ll", VALID)
        settings = [f"--set={line.split('=')[0]}={line.split()[-1].rstrip(')')}"
                    for line in self.output(CAIF, "options").splitlines() if line[0] != " "]
        self.assertIn("--set=rules=cons-sbr64", settings)
        self.assertIn("@f", self.output(CAIF, "opt", "-S", "in.ll", *settings))

    def test_bad_command_lines_are_explained(self):
        self.write("in.ll", VALID)
        for pattern, line in (("no command", ""), ("unknown command 'run'", "run"),
                              ("unexpected argument 'x'", "options x"),
                              ("one input file, not 0", "opt"), ("not 2", "opt in.ll in.ll"),
                              ("unknown option '--fast'", "opt --fast in.ll"),
                              ("unknown option '-x'", "opt -xS in.ll"),
                              ("'-o' needs a value", "opt in.ll -o"),
                              ("'fast'", "opt --level fast in.ll"),
                              ("'none.rules'", "opt --rules none.rules in.ll"),
                              ("unroll_limit", "opt --set unroll_limit=99999 in.ll"),
                              ("overwrite the input", "opt --remarks in.ll in.ll"),
                              ("cannot both go to '-'", "opt --remarks - in.ll"),
                              ("cannot both go to 'out'", "opt --remarks ./out -o out in.ll")):
            with self.subTest(line):
                self.assertEqual(self.refuse(pattern, CAIF, *line.split()).stdout, "")

    def test_no_result_overwrites_the_rules(self):
        rules = "version 1\ninclude cons-sbr64\n"
        for name, text in (("mine", rules), ("in.ll", VALID), ("in.s", "ret\n"), ("in.c", KERNEL)):
            self.write(name, text)
        for program, line in ((CAIF, "opt --rules mine in.ll -o mine"),
                              (CAIF, "opt --set rules=mine in.ll -o out --remarks mine"),
                              (CAIF, "ise --set rules=mine in.ll --json mine"),
                              (CAIF, "sched --rules mine in.s -o mine"),
                              (CAIF, "exact --rules mine in.s -o mine"),
                              (CAIF, "exact --rules mine in.s --json mine"),
                              (CC, "-O2 -c in.c -fcaif-rules=mine -o mine"),
                              (CC, "-O2 -c in.c -fcaif-rules=mine -fcaif-remarks=mine")):
            with self.subTest(line):
                self.refuse("would overwrite the input 'mine'", program, *line.split())
                self.assertEqual(self.read("mine"), rules)

    def test_the_result_does_not_overwrite_a_profile(self):
        self.output(CC, "-O2", "-fcaif-profile-generate=counts", self.write("kernel.c", KERNEL),
                    self.write("main.c", KERNEL_MAIN))
        self.output(QEMU, "a.out")
        self.refuse("would overwrite the input 'counts'", CAIF, "opt", "--profile-use", "counts",
                    self.write("in.ll", VALID), "-o", "counts")


class Input(CommandTest):
    def test_optimised_bitcode_has_pairs_and_runs(self):
        self.output(*CLANG, "-O2", "-c", "-emit-llvm", self.write("kernel.c", KERNEL))
        self.output(CAIF, "opt", "--level", "paper", "--rules", "cons-sbr", "--remarks", "r.yaml",
                    "kernel.bc", "-o", "fused.bc")
        self.assertIn("--- !Passed", self.read("r.yaml"))
        self.assertIn(" asm ", self.output(LLVM / "llvm-dis", "fused.bc", "-o", "-"))

        self.output(CC, "fused.bc", self.write("main.c", KERNEL_MAIN))
        self.assertEqual(self.output(QEMU, "a.out"), "42\n")

    def test_both_formats_pass_through_pipes(self):
        bitcode = self.attempt(CAIF, "opt", "-", input=VALID.encode(), encoding=None, errors=None)
        text = self.attempt(CAIF, "opt", "-S", "-", "-o", "-", input=bitcode.stdout, encoding=None,
                            errors=None)
        self.assertTrue(bitcode.stdout.startswith(b"BC\xc0\xde"))
        self.assertIn(b"ret i64 %x", text.stdout)

    def test_a_missing_data_layout_is_the_triples(self):
        """By LLVM's default one, the fields would lie at 4 and 12, and both loads be misaligned."""
        self.write("in.ll", TRIPLE + """
            define i64 @f(ptr align 8 dereferenceable(24) %p) {
              %first = getelementptr {i32, i64, i64}, ptr %p, i32 0, i32 1
              %key = load i64, ptr %first
              %is_set = icmp ne i64 %key, 0
              br i1 %is_set, label %then, label %else
            then:
              %second = getelementptr {i32, i64, i64}, ptr %p, i32 0, i32 2
              %value = load i64, ptr %second
              ret i64 %value
            else:
              ret i64 0
            }""")
        self.assertIn("%p, i64 8, i64 16)", self.output(CAIF, "opt", "-S", "in.ll"))

    def test_text_from_windows_is_read(self):
        self.write("in.ll", "\ufeff" + VALID.replace("\n", "\r\n"))
        self.assertIn("ret i64 %x", self.output(CAIF, "opt", "-S", "in.ll"))

    def test_bad_input_gets_one_message_and_keeps_the_outputs(self):
        self.output(CAIF, "opt", self.write("good.ll", VALID), "-o", "good.bc")
        bitcode = self.read_bytes("good.bc")
        self.write("out", "precious")
        self.write("r.yaml", "precious")

        for pattern, content in (
                ("in: the input is empty", ""), ("in: the input is empty", "\ufeff \r\n"),
                ("in: neither LLVM bitcode nor", b"\x7fELF\x02\x01\x01\0\0"),
                ("in: neither LLVM bitcode nor", VALID.encode("utf-16")),
                ("in:1:1: invalid LLVM IR", KERNEL), ("in:4:1: invalid LLVM IR", VALID[:-2]),
                ("in: truncated or damaged bitcode", bitcode[:4]),
                ("in: truncated or damaged bitcode", bitcode[:len(bitcode) // 8 * 4]),
                ("in: .*does not dominate", INVALID),
                ("in: .*does not dominate", INVALID + DEBUG_VERSION),
                ("in: .* for x86_64.*, not for RISC-V", VALID.replace("riscv64", "x86_64")),
                ("in: the module names no target", VALID.replace(TRIPLE, ""))):
            with self.subTest(pattern):
                self.write("in", content)
                self.refuse(pattern, CAIF, "opt", "in", "-o", "out", "--remarks", "r.yaml")
                self.assertEqual((self.read("out"), self.read("r.yaml")), ("precious",) * 2)

    def test_unreadable_input_is_named(self):
        self.refuse("cannot read 'absent': No such file", CAIF, "opt", "absent")
        self.refuse("cannot read '.': Is a directory", CAIF, "opt", ".")


class Output(CommandTest):
    def setUp(self):
        super().setUp()
        self.command = (CAIF, "opt", "-S", self.write("in.ll", VALID).name)

    def mode(self, name):
        return stat.S_IMODE((self.directory / name).stat().st_mode)

    def test_a_new_file_follows_the_umask_and_an_old_one_keeps_its_mode(self):
        self.write("old", "").chmod(0o604)
        for name in ("new", "old"):
            self.output(*self.command, "-o", name, umask=0o027)
        self.assertEqual((self.mode("new"), self.mode("old")), (0o640, 0o604))

    def test_the_input_can_be_the_output(self):
        self.output(*self.command, "-o", "in.ll")
        self.assertRegex(self.read("in.ll"), "(?s)ModuleID.*ret i64 %x")

    def test_symbolic_links_stay_even_if_they_dangle(self):
        (self.directory / "sub").mkdir()
        os.symlink("sub/second", self.directory / "first")
        os.symlink("target", self.directory / "sub" / "second")
        for _ in ("dangling", "whole"):
            self.output(*self.command, "-o", "first")
            self.assertTrue((self.directory / "first").is_symlink())
            self.assertIn("@f", self.read("sub/target"))
            self.write("sub/target", "old")

    def test_a_loop_of_links_is_reported(self):
        os.symlink("loop", self.directory / "loop")
        self.refuse("cannot write 'loop': Too many levels", *self.command, "-o", "loop")

    def test_a_fifo_is_written_and_not_replaced(self):
        os.mkfifo(self.directory / "fifo")
        with open(os.open(self.directory / "fifo", os.O_RDONLY | os.O_NONBLOCK)) as fifo:
            self.output(*self.command, "-o", "fifo")
            self.assertIn("@f", fifo.read())

    def test_dev_stdout_appends_to_a_redirection(self):
        with open(self.write("log", "before\n"), "a") as log:
            self.succeed(*self.command, "-o", "/dev/stdout", stdout=log)
        self.assertRegex(self.read("log"), r"(?s)\Abefore\n.*@f")

    def test_a_full_device_and_a_closed_pipe_are_reported(self):
        self.refuse("No space left", *self.command, "-o", "/dev/full")
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "w") as pipe:
            self.refuse("standard output: Broken pipe", *self.command, stdout=pipe)

    def test_a_write_that_fails_midway_keeps_the_old_file(self):
        self.write("out", "precious")
        self.refuse("cannot write 'out': File too large", *self.command, "-o", "out",
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))
        self.assertEqual(self.read("out"), "precious")
