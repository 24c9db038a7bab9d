"""Each input has the limit that docs/limits.md states, and one message past it."""
import contextlib
import subprocess

from harness.commands import CAIF, CC, FUSESIM, CommandTest

MIB = 1 << 20
MODULE = 'target triple = "riscv64-unknown-linux-gnu"\ndefine void @f() { ret void }\n'


@contextlib.contextmanager
def endless(line):
    with subprocess.Popen(["yes", line], stdout=subprocess.PIPE) as writer:
        yield writer.stdout
        writer.kill()


class Sizes(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.ll", MODULE)
        self.write("in.s", "f: ret\n")

    def write_sparse(self, size_bytes):
        with self.write("big", "").open("wb") as stream:
            stream.truncate(size_bytes)

    def test_a_file_past_1_gib_is_refused(self):
        self.write_sparse(1024 * MIB + 1)
        for arguments in (["opt", "-S", "big"], ["ise", "big"], ["sched", "big"], ["exact", "big"],
                          ["hints", "train", "big"], ["ise", "--components", "big", "in.ll"],
                          ["opt", "-S", "--profile-use", "big", "in.ll"]):
            with self.subTest(arguments):
                self.refuse("'big': it is larger than the limit of 1024 MiB", CAIF, *arguments)

    def test_the_input_of_a_comparison_is_bounded_too(self):
        self.write_sparse(1024 * MIB + 1)
        self.refuse("limit of 1024 MiB", FUSESIM, "compare", "--input", "big", "in.s", "in.s",
                    code=125)

    def test_json_is_bounded_in_size_and_depth(self):
        self.write_sparse(256 * MIB + 1)
        self.write("deep", "[" * 100_000)
        self.write("odd", '{"schema": 1, "profile": {"functions": [[]], "instructions": [7]}}')
        for command in ([CAIF, "exact", "in.s", "--profile"], [CAIF, "ise", "--suggest-rules"]):
            self.refuse("larger than the limit of 256 MiB", *command, "big")
            self.refuse("maximum parsing depth", *command, "deep")
            self.refuse("1 lacks", *command, "odd")

    def test_an_endless_device_is_refused(self):
        for pattern, code, *command in (
                ("not a rule file", 1, CAIF, "sched", "in.s", "--rules"),
                ("expected 'caif-hints'", 1, CAIF, "opt", "-S", "in.ll", "--hints"),
                ("binary data", 125, FUSESIM, "trace", "in.s", "--core"),
                ("no commit within the limit of 64 MiB", 125, FUSESIM, "trace"),
                ("/dev/zero", 125, FUSESIM, "run")):
            with self.subTest(command):
                self.refuse(pattern, *command, "/dev/zero", code=code)
        self.refuse("limit of 16 MiB", CC, "@/dev/zero")

    def test_an_endless_pipe_is_refused(self):
        with endless("# A comment. " * 20) as lines:
            self.refuse("no commit within", FUSESIM, "trace", "-", stdin=lines, code=125)
            self.refuse("too large for a core file", FUSESIM, "trace", "in.s", "--core",
                        "/dev/stdin", stdin=lines, code=125)
            self.refuse("limit of 256 MiB", CAIF, "ise", "--suggest-rules", "-", stdin=lines)

    def test_a_model_is_bounded_in_size_and_depth(self):
        heading = "caif-hints 1\nprograms\nprior sites 0.5 executions 0.5\n"
        self.write("long", heading + "yes 0.5 sites 1\nend\n" + "\n" * MIB)
        self.write("deep", heading + "if word\n" * 256)
        self.refuse("smaller than 1 MiB", CAIF, "opt", "-S", "--hints", "long", "in.ll")
        self.refuse("at most 255 tests", CAIF, "opt", "-S", "--hints", "deep", "in.ll")

    def test_response_files_cannot_multiply_without_end(self):
        for level in range(40):
            self.write(f"r{level}", f"@r{level + 1} @r{level + 1}")
        self.write("r40", "")
        self.refuse("limit of 10000 files", CC, "@r0")


class Depths(CommandTest):
    """Our own analyses stop at a depth, so these inputs are taken, even with a small stack."""

    def succeed_on_small_stack(self, *command):
        return self.succeed("sh", "-c", 'ulimit -s 512 && exec "$@"', "sh", *command)

    def analyze(self, body):
        self.write("in.ll", 'target triple = "riscv64-unknown-linux-gnu"\n'
                            f"define i64 @f(ptr %p0, i64 %v0, i1 %c) {{\n{body}}}\n")
        self.succeed_on_small_stack(CAIF, "opt", "in.ll", "-o", "out.bc")
        self.succeed_on_small_stack(CAIF, "ise", "--set", "ise_budget=1000", "in.ll")

    def test_a_long_chain_of_addresses_and_sums(self):
        length = 5000
        steps = "".join(f"%v{n + 1} = add i64 %v{n}, %v0\n"
                        f"%p{n + 1} = getelementptr i8, ptr %p{n}, i64 8\n" for n in range(length))
        self.analyze(f"{steps}%q = getelementptr i8, ptr %p{length}, i64 %v{length}\n"
                     "%a = load i64, ptr %q\n%b = load i64, ptr %p0\n"
                     "%s = add i64 %a, %b\nret i64 %s\n")

    def test_a_deep_nest_of_loops(self):
        depth = 1500
        heads = "".join(f"h{n}: br label %h{n + 1}\n" for n in range(depth))
        latches = "".join(f"l{n + 1}: br i1 %c, label %h{n}, label %l{n}\n" for n in range(depth))
        self.analyze(f"br label %h0\n{heads}h{depth}: %a = load i64, ptr %p0\n"
                     f"br label %l{depth}\n{latches}l0: ret i64 %a\n")

    def test_assembly_is_not_expanded_or_followed(self):
        depth = 20_000
        text = (f"f: ld a0, {'(' * depth}8{')' * depth}(a1)\n addi a0, a0, {'-' * depth}1\n"
                '.include "in.s"\n' + ".rept 1000\n" * depth + ".endr\n" * depth +
                ".macro again\n again\n.endm\n again\n ret\n")
        self.write("in.s", text)
        self.assertEqual(self.succeed_on_small_stack(CAIF, "sched", "in.s").stdout, text)
