"""Damaged and extreme IR ends in a result or a message from all that read it. So does JSON.

CAIF_MUTANTS sets how many random mutants of each format are tried.
"""
import json
import os
import random
import re
import sys

from harness.commands import BUILD, CAIF, CC, FUSESIM, LLVM, CommandTest

MUTANTS = int(os.environ.get("CAIF_MUTANTS", "2"))
TRIPLE = 'target triple = "riscv64-unknown-linux-gnu"\n'
SOURCE = """
struct pair { long first, second; } table[8] = {{1, 2}, {3, 4}};
const char *name = "text";
long sum(struct pair *p, int n) {
    long s = 0;
    for (int i = 0; i < n; i++)
        switch (p[i].first) { case 1: s += p[i].second; break; case 7: s *= 3; break; }
    return s;
}
int main(int n, char **v) { return sum(table, n) + *name; }
"""
PYTHON_READER = """
import caif, sys
try:
    caif.Module.load(sys.argv[1])
except caif.Error as error:
    sys.exit(f"python: error: {error}")
"""
DEPTH = 200_000
TOO_DEEP = {
    "type": "@g = external global " + "[1 x " * DEPTH + "i8" + "]" * DEPTH,
    "constant": "@g = global i64 " + "add (i64 1, i64 " * DEPTH + "1" + ")" * DEPTH,
    "metadata": "!n = !{!0}\n!0 = " + "!{" * DEPTH + "}" * DEPTH,
}
HUGE_VECTOR = "@g = global <4000000000 x i128> splat (i128 1)"


def mutate(content, generator):
    mutant = bytearray(content)
    for _ in range(generator.choice((1, 1, 2, 8))):
        mutant[generator.randrange(4, len(mutant))] ^= 1 << generator.randrange(7)
    return bytes(mutant)


class DamagedIr(CommandTest):
    def commands(self, name):
        yield CAIF, "opt", "-S", name, "-o", "out"
        yield CAIF, "ise", name, "--rewrite", "out"
        yield BUILD / "bin" / "caif-alias-check", name, "out"
        yield CC, "-O2", "-w", "-c", name, "-o", "out"

    def python(self, name):
        sanitized = "CAIF_SANITIZE:STRING=\n" not in (BUILD / "CMakeCache.txt").read_text()
        if sanitized or not (BUILD / "python" / "caif").exists():
            self.skipTest("this Python cannot load the package")
        self.environment["PYTHONPATH"] = str(BUILD / "python")
        return sys.executable, "-c", PYTHON_READER, name

    def assert_ends_in_order(self, *command):
        result = self.attempt(*command)
        self.assertIn(result.returncode, (0, 1), f"{command}\n{result.stderr}")
        self.assertNotRegex(result.stderr, "Stack dump|Traceback|Sanitizer")
        if result.returncode:
            self.assertIn("error: ", result.stderr)
            self.assertNotIn("out", self.files())
        (self.directory / "out").unlink(missing_ok=True)

    def sample(self, name, *flags):
        self.write("sample.c", SOURCE)
        self.succeed(CC, "-fcaif=off", "-O1", "-g", "-fdebug-compilation-dir=.", "-emit-llvm",
                     *flags, "sample.c", "-o", name)
        return self.read_bytes(name)

    def test_random_damage_ends_in_a_result_or_a_message(self):
        for name, flag in (("in.bc", "-c"), ("in.ll", "-S")):
            content = self.sample(name, flag)
            for seed in range(MUTANTS):
                self.write(name, mutate(content, random.Random(seed)))
                for command in self.commands(name):
                    with self.subTest(seed=seed, command=command):
                        self.assert_ends_in_order(*command)

    def test_random_damage_ends_a_link_and_the_python_reader_in_order(self):
        content = self.sample("in.bc", "-c")
        for seed in range((MUTANTS + 1) // 2):
            self.write("in.o", mutate(content, random.Random(seed)))
            with self.subTest(seed=seed):
                self.assert_ends_in_order(CC, "-O2", "in.o", "-o", "out")
                self.assert_ends_in_order(*self.python("in.o"))

    def test_what_overflows_the_stack_or_memory_of_llvm_is_refused(self):
        for kind, text in {**TOO_DEEP, "vector": HUGE_VECTOR}.items():
            self.write("in.ll", TRIPLE + text)
            commands = list(self.commands("in.ll"))
            for command in commands if kind == "type" else commands[:1]:
                with self.subTest(kind=kind, command=command):
                    self.refuse("in.ll: the input is damaged or nests too deeply", *command)
                    self.assertEqual(self.files(), ["in.ll"])

    def test_python_refuses_it_too(self):
        for text in (TOO_DEEP["type"], HUGE_VECTOR):
            self.write("in.ll", TRIPLE + text)
            result = self.attempt(*self.python("in.ll"))
            self.assertRegex(result.stderr, "^python: error: in.ll: LLVM's reader gave up")

    def test_python_refuses_a_file_past_1_gib(self):
        with self.write("big", "").open("wb") as stream:
            stream.truncate((1 << 30) + 1)
        self.assertIn("limit of 1024 MiB: 'big'", self.attempt(*self.python("big")).stderr)

    def test_random_damage_to_the_json_of_a_run_ends_in_order(self):
        self.write("in.s", ".globl _start\n.type _start, @function\n_start: ld a1, 0(sp)\n"
                           "li a0, 0\nli a7, 93\necall\n.size _start, . - _start\n")
        self.succeed(CC, "-nostdlib", "in.s", "-o", "program")
        self.succeed(FUSESIM, "run", "--profile", "--json", "run.json", "program")
        content = json.dumps({key: value for key, value in json.loads(self.read("run.json")).items()
                              if key in ("schema", "profile")}).encode()
        for seed in range(MUTANTS):
            self.write("in.json", mutate(content, random.Random(seed)))
            with self.subTest(seed=seed):
                self.assert_ends_in_order(CAIF, "exact", "--profile=in.json", "in.s", "-o", "out")
                self.assert_ends_in_order(CAIF, "ise", "--suggest-rules", "in.json", "--json=out")

    def test_broken_debug_information_does_not_reach_the_linker(self):
        text = self.sample("in.ll", "-S").decode()
        self.write("in.ll", re.sub(r'(name: "i", scope: !\d+, file: )!\d+', r"\1!0", text))
        self.succeed(LLVM / "llvm-as", "--disable-verify", "--disable-auto-upgrade-debug-info",
                     "in.ll", "-o", "in.o")
        self.refuse("in.o: invalid LLVM IR: invalid file", CC, "-O2", "in.o")

    def test_a_link_names_the_file_or_member_that_is_invalid(self):
        self.write("in.ll", TRIPLE + "define i32 @main() { %a = add i32 %a, 1\n ret i32 %a }")
        self.succeed(LLVM / "llvm-as", "--disable-verify", "in.ll", "-o", "in.o")
        self.succeed(LLVM / "llvm-ar", "rcS", "in.a", "in.o")
        self.refuse("in.ll: invalid LLVM IR: Only PHI", CC, "-c", "in.ll")
        self.refuse("in.o: invalid LLVM IR: Only PHI", CC, "-O2", "in.o")
        self.refuse(r"in.a\(in.o\): invalid LLVM IR: Only PHI", CC, "-O2", "in.a")
        self.assertEqual(self.files(), ["in.a", "in.ll", "in.o"])
