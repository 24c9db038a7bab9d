"""When caif-cc fails or is stopped, it says why once and leaves things as they were."""
import os
import signal
import subprocess

from harness.commands import CC, HANG_SECONDS, LLVM_MAJOR, CommandTest
from samples import HELLO, KERNEL

FLAGGED_CALLS = """
void old(void) __attribute__((warning("outdated")));
void bad(void) __attribute__((error("never")));
void f(int x) {
    if (x) old();
    if (x != x + 0) bad();
#ifdef FATAL
    bad();
#endif
}
#pragma clang diagnostic ignored "-Wattribute-warning"
void excused(void) { old(); }
"""


class Failures(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("kernel.c", KERNEL)
        self.write("out", "precious")

    def tearDown(self):
        self.assertEqual(self.read("out"), "precious")
        super().tearDown()

    def fail_once(self, message, *words):
        result = self.attempt(CC, "-O2", *words, "-o", "out")
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertEqual(result.stderr.count(message), 1, result.stderr)

    def test_bad_options_are_named(self):
        for option, pattern in (("-fcaif=fast", "'fast'"), ("-fcaif=", "level"),
                                ("-fcaif-rules=none.rules", "'none.rules'"),
                                ("-fcaif-rule=x", "unknown option '-fcaif-rule=x'"),
                                ("-fcaif-set=unroll", "NAME=VALUE"),
                                ("-fcaif-set=colour=red", "'colour'"),
                                ("-fcaif-set=unroll_limit=0", "unroll_limit"),
                                ("-fcaif-remarks=absent/r.yaml", "cannot write 'absent/r.yaml'"),
                                ("--no-such-option", "--no-such-option")):
            with self.subTest(option):
                self.refuse(pattern, CC, "-O2", "-c", "kernel.c", option, "-o", "out")

    def test_missing_inputs_are_named(self):
        self.refuse("no input files", CC)
        self.refuse("no such file.*'absent.c'", CC, "absent.c", "-o", "out")
        self.refuse("no such file.*'@absent'", CC, "@absent", "-o", "out")

    def test_bad_response_files_are_named(self):
        self.write("loop", "@loop @loop")
        self.write("wide", "-O2".encode("utf-16"))
        self.refuse("'loop' includes itself", CC, "@loop")
        self.refuse("'wide' is not text", CC, "@wide")
        self.refuse("cannot read '.'", CC, "@.")

    def test_a_failure_in_any_stage_keeps_the_output_and_the_remarks(self):
        self.write("r.yaml", "precious")
        for name, text, message, *flags in (
                ("a.c", "int f( {", "error: expected parameter", "-c"),
                ("a.c", "#error stop\n", "error: stop", "-E"),
                ("a.c", 'void f(void) { __asm__("bogus"); }', "unrecognized instruction", "-c"),
                ("a.c", 'void f(void) { __asm__("j .Lost"); }', "Undefined temporary", "-c"),
                ("a.s", "bogus\n", "unrecognized instruction", "-c"),
                ("a.ll", "junk\n", "error: expected top-level entity", "-c"),
                ("a.bc", b"BC\xc0\xde\x35\x14", "error: ", "-c"),
                ("a.c", "int g(void); int main(void) { return g(); }", "undefined symbol: g")):
            with self.subTest(message):
                self.write(name, text)
                self.fail_once(message, name, *flags, "-fcaif-remarks=r.yaml")
                self.assertEqual(self.read("r.yaml"), "precious")

    def test_invalid_ir_is_refused(self):
        if LLVM_MAJOR < 22:
            self.skipTest("older clangs optimise their input without verifying it")
        self.write("a.ll", "define i8 @f() {\n%a = add i8 %a, 1\nret i8 %a\n}")
        self.fail_once("Only PHI nodes", "a.ll", "-c")

    def test_every_source_is_diagnosed_and_nothing_is_linked(self):
        self.write("a.c", "#error first\n")
        self.write("b.c", "#error second\n")
        errors = self.attempt(CC, "-O2", "a.c", "kernel.c", "b.c", "-o", "out").stderr
        self.assertRegex(errors, "(?s)error: first.*error: second")
        self.assertNotIn("lld", errors)

    def test_each_warning_appears_once(self):
        self.write("a.c", "void g(char *); void f(void) { int idle; char big[999]; g(big); }")
        log = self.succeed(CC, "-O9", "-Wall", "-Wbogus", "-Wframe-larger-than=99", "-lm", "-c",
                           "a.c").stderr
        for warning in ("unused variable", "'-Wbogus'", "'-O9'", "stack frame size", "-lm: "):
            self.assertEqual(log.count(warning), 1, log)

    def test_flagged_calls_are_reported_as_clang_alone_reports_them(self):
        self.write("a.c", FLAGGED_CALLS)
        for flags, code, count in (((), 0, 1), (("-S", "-g"), 0, 1), (("-DFATAL",), 1, 2),
                                   (("-Werror",), 1, 1), (("-Wno-attribute-warning",), 0, 0),
                                   (("-Werror", "-Wno-error=attribute-warning"), 0, 1)):
            with self.subTest(flags):
                ours = self.attempt(CC, "-O2", "-c", "a.c", *flags)
                clangs = self.attempt(CC, "-O2", "-c", "a.c", *flags, "-fcaif=off")
                self.assertEqual((ours.returncode, ours.stderr), (code, clangs.stderr))
                self.assertEqual(ours.stderr.count("declared with"), count)

    def test_a_flagged_call_repeats_no_other_warning(self):
        self.write("a.c", "#warning noise\n" + FLAGGED_CALLS)
        self.assertEqual(self.succeed(CC, "-O2", "-c", "a.c").stderr.count("warning: noise"), 1)

    def test_a_flagged_call_in_a_pipe_fails_without_quoting_bitcode(self):
        result = self.attempt(CC, "-O2", "-DFATAL", "-c", "-xc", "-", "-o", "out",
                              input=FLAGGED_CALLS)
        self.assertEqual(result.returncode, 1)
        self.assertIn("'error' attribute: never", result.stderr)
        self.assertNotIn(" | ", result.stderr)

    def test_unwritable_outputs_are_reported(self):
        for path, reason in (("/dev/full", "No space left"), ("absent/a.o", "No such file"),
                             (".", "Is a directory")):
            self.refuse(f"cannot write '{path}': {reason}", CC, "-O2", "-c", "kernel.c", "-o", path)

    def test_remarks_never_replace_an_input(self):
        profile = "caif-profile 1\nend\n"
        self.write("counts", profile)
        for name in ("kernel.c", "counts"):
            self.refuse(f"overwrite the input '{name}'", CC, "-O2", "-c", "kernel.c",
                        f"-fcaif-remarks=./{name}", "-fcaif-profile-use=counts")
        self.assertEqual((self.read("kernel.c"), self.read("counts")), (KERNEL, profile))

    def test_a_report_and_the_output_cannot_share_a_file(self):
        os.symlink("new", self.directory / "link")
        before = self.files()
        for report in ("-fcaif-remarks=", "-fcaif-exact-json="):
            for path, *words in (("new", "-c", "-o", "./new"), ("link", "-shared", "-o", "new"),
                                 ("kernel.o", "-c"), ("kernel.d", "-c", "-MD"),
                                 ("-", "-S", "-o", "-")):
                with self.subTest(report=report, path=path):
                    self.refuse("cannot both go to", CC, "-O2", "kernel.c", "-fcaif-exact",
                                report + path, *words)
                    self.assertEqual(self.files(), before)
        self.succeed(CC, "-O2", "-c", "kernel.c", "-fcaif-remarks=/dev/null", "-o", "/dev/null")

    def test_the_output_never_replaces_a_profile_in_use(self):
        profile = "caif-profile 1\nend\n"
        self.write("counts", profile)
        for words in (["-c", "-o"], ["-shared", "-o"], ["-c", "-MD", "-MF"]):
            self.refuse("overwrite the input 'counts'", CC, "-O2", "kernel.c",
                        "-fcaif-profile-use=counts", *words, "./counts")
        self.assertEqual(self.read("counts"), profile)

    def test_with_stderr_closed_messages_land_in_no_file(self):
        self.write("noisy.c", "#warning noise\n" + KERNEL)
        self.succeed(CC, "-O2", "-c", "noisy.c", "-fcaif-remarks=r.yaml",
                     preexec_fn=lambda: os.close(2))
        self.assertNotIn("noise", self.read("r.yaml"))

    def test_an_unusable_temporary_directory_is_reported(self):
        self.refuse("temporary directory in 'absent'", CC, "-c", "kernel.c", "-o", "out",
                    env={**self.environment, "TMPDIR": "absent"})

    def test_a_signal_stops_clang_and_removes_every_temporary_file(self):
        self.write("hello.c", HELLO)
        self.write("stuck.c", '#include "fifo"\n')
        os.mkfifo(self.directory / "fifo")

        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            with self.subTest(number), subprocess.Popen(
                    [CC, "-O2", "hello.c", "stuck.c", "-fcaif-remarks=r.yaml", "-o", "out"],
                    cwd=self.directory, env=self.environment,
                    preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as driver:
                # Opening returns when clang, done with the first source, reads the second.
                with open(self.directory / "fifo", "wb", buffering=0) as fifo:
                    self.assertTrue(list(self.scratch.glob("*/hello*.o")))
                    driver.send_signal(number)
                    self.assertEqual(driver.wait(HANG_SECONDS), -number)
                    self.assertRaises(BrokenPipeError, fifo.write, b"\n")
                self.assertEqual(os.listdir(self.scratch), [])
                self.assertNotIn("r.yaml", self.files())
