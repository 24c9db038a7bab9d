"""Identifiers survive -O3 and reach the name hints, and `caif hints collect` counts truly."""
import re

from harness.commands import CAIF, CC, CLANG, CXX, LLVM_MAJOR, QEMU, CommandTest

EXPLAIN = "-fcaif-set=explain_branches=on"
MODEL = """\
caif-hints 1
programs
prior sites 0.5 executions 0.5
if lucky
  yes 0.99 sites 1
else
  yes 0.5 sites 1
end
"""

# In each function, act() runs when NAME is true or non-zero. -O3 leaves no trace of that name.
PRELUDE = """\
void act(void);
struct state { int NAME_count, other; };
static int isNAME(const int *p) { return p[1] == 0; }
static int has_NAME(const int *p) { if (p[1] > 9) return 0; return 1; }
"""
CASES = {
    "field": "(struct state *s) { if (s->NAME_count) act(); }",
    "variable": "(int *p) { int NAME = p[1]; if (NAME) act(); }",
    "flag": "(int *p) { int NAME = p[1] < 0; if (!NAME) return; act(); }",
    "function": "(int *p) { if (isNAME(p)) act(); }",
    "returns": "(int *p) { if (has_NAME(p)) act(); }",
}
SOURCE = PRELUDE + "".join(f"void {name}{rest}\n" for name, rest in CASES.items())

METHODS = """\
void act();
template <class T> struct Box { T size; bool isLucky() const { return size > 1 && size != 7; } };
extern "C" void method(const Box<long> &box) { if (box.isLucky()) act(); }
"""

# The size may be loaded beside the number, if the call is likely to return true.
GUARDED = """\
int is_lucky(long) __attribute__((const));
void act(long);
struct file { long number, size; } files[64] __attribute__((aligned(64)));
void visit(unsigned i) { if (is_lucky(files[i % 64].number)) act(files[i % 64].size); }
"""

SILENCED = """\
#pragma clang diagnostic ignored "-Wpass-failed"
void act(int);
void repeat(int count)
{
#pragma clang loop vectorize(enable)
    for (int i = 0; i < count; i++) act(i);
}
"""

# Of the numbers below the argument, one in four is lucky and one in ten is broken.
COUNTED = """\
int atoi(const char *);
static volatile int sink;
static int is_lucky(int number) { return number % 4 == 0; }
__attribute__((noinline)) void step(int number) { if (is_lucky(number)) sink = 1; }
__attribute__((noinline)) void check(int broken) { if (!broken) sink = 2; }
int main(int count, char **words)
{
    for (int i = atoi(words[1]); i-- > 0;)
        step(i), check(i % 10 == 0);
    if (count > 3)
        __builtin_trap();
    return count - 2;
}
"""


class Names(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("model", MODEL)
        self.write("lucky.c", SOURCE.replace("NAME", "Lucky"))
        self.write("plain.c", SOURCE.replace("NAME", "Plain"))

    def branches(self, key):
        """One entry of the remark on each function's last branch."""
        return dict(re.findall(rf"(?s)Name: +Branch\n.*?Function: +'(\w+)'.*?{key}: +'(.*?)'",
                               self.read("remarks")))

    def chances_to_act(self, *command):
        """Of the branch that leads to the call, in each function."""
        text = self.output(*command, "-O3", "-fcaif-hints=model", EXPLAIN, "-fcaif-remarks=remarks",
                           "-S", "-emit-llvm", "-o", "-")
        acting = r'(?s)define [^@]*@(\w+).*?br i1 \S+ label %([\w.]+).*?\n([\w.]+):[^:]*call void'
        edges = {name: int(first != caller) for name, first, caller in re.findall(acting, text)}
        return {name: float(chances.split()[edges[name]])
                for name, chances in self.branches("Probabilities").items()}

    def test_a_function_a_variable_and_a_field_each_change_a_probability(self):
        lucky, plain = self.chances_to_act(CC, "lucky.c"), self.chances_to_act(CC, "plain.c")
        for case in CASES:
            with self.subTest(case):
                self.assertGreater(lucky[case], 0.9)
                self.assertLess(plain[case], 0.7)

    def test_an_inlined_method_of_a_template_counts(self):
        self.write("box.cpp", METHODS)
        self.assertGreater(self.chances_to_act(CXX, "box.cpp")["method"], 0.9)

    def test_the_words_are_the_same_however_the_file_is_built(self):
        def words(*flags):
            self.output(CC, "-O3", "-fcaif-hints=model", EXPLAIN, "-fcaif-remarks=remarks", *flags,
                        "-fPIC", "-shared", "lucky.c")
            return self.branches("Words")

        expected = words()
        self.assertEqual(expected["function"], "is is:nonzero lucky")
        for flag in ("-g", "-flto", "-save-temps", "-ftime-trace"):
            with self.subTest(flag):
                self.assertEqual(words(flag), expected)

    def test_keeping_names_changes_no_byte_of_an_object(self):
        self.write("counted.c", COUNTED)
        for flags in (["counted.c"], ["-g", "lucky.c"]):
            with self.subTest(flags):
                for hints in ("off", "model"):
                    self.output(CC, "-O3", "-fcaif-set=speculate=off", f"-fcaif-hints={hints}",
                                "-MD", "-c", *flags, "-o", f"{hints}.o")
                self.assertEqual(self.read_bytes("model.o"), self.read_bytes("off.o"))
                self.assertIn(f"model.o: {flags[-1]}", self.read("model.d"))

    def test_a_warning_is_given_once(self):
        self.write("unused.c", "void f(void) { int unused; }")
        result = self.succeed(CC, "-O3", "-Wall", "-fcaif-hints=model", "-c", "unused.c")
        self.assertEqual(result.stderr.count("warning: "), 1)

    def test_a_warning_that_the_source_silences_fails_no_build(self):
        self.write("silenced.c", SILENCED)
        for flag in ("-Werror", "-Werror=pass-failed"):
            self.succeed(CC, "-O3", flag, "-fcaif-hints=model", "-c", "silenced.c")

    def test_a_name_decides_whether_a_load_moves(self):
        self.write("guarded.c", GUARDED)
        for hints, loads_above_the_call in (("off", 1), ("model", 2)):
            code = self.output(CC, "-O3", f"-fcaif-hints={hints}", "-S", "guarded.c", "-o", "-")
            above = code[:code.index("is_lucky")]
            self.assertEqual(len(re.findall(r"\tld\t", above)), loads_above_the_call, code)

    def test_no_result_overwrites_the_model(self):
        self.output(*CLANG, "-O3", "-c", "-emit-llvm", "lucky.c")
        for command in ((CC, "-O3", "-c", "lucky.c", "-fcaif-hints=model", "-o", "model"),
                        (CC, "-O3", "-c", "lucky.c", "-fcaif-set=hints=model",
                         "-fcaif-remarks=model"),
                        (CAIF, "opt", "lucky.bc", "--hints", "model", "-o", "model"),
                        (CAIF, "opt", "lucky.bc", "--hints", "model", "--remarks", "model")):
            with self.subTest(command):
                self.refuse("would overwrite the input 'model'", *command)
                self.assertEqual(self.read("model"), MODEL)

    def hinted_in_other_ir(self, *flags):
        self.output(*CLANG, "-O3", *flags, "-c", "-emit-llvm", "lucky.c")
        self.output(CAIF, "opt", "--hints", "model", "--set", "explain_branches=on", "--remarks",
                    "remarks", "lucky.bc", "-o", "out.bc")
        sources = self.branches("Source")
        self.assertEqual(set(sources), set(CASES))
        return {name for name, source in sources.items() if source == "hint"}

    def test_ir_without_names_falls_back_quietly(self):
        self.assertEqual(self.hinted_in_other_ir("-fdiscard-value-names"), set())

    def test_debug_information_serves_for_names(self):
        shows_records = LLVM_MAJOR >= 22
        expected = {"function", "returns", *(["field", "variable"] if shows_records else [])}
        self.assertLessEqual(expected, self.hinted_in_other_ir("-fdiscard-value-names", "-g"))


class Collecting(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("counted.c", COUNTED)

    def counts(self, path, word):
        """How often the branches with that word said yes and no, in each run."""
        return [(int(yes), int(no)) for yes, no in re.findall(
            rf"yes (\d+) no (\d+) llvm .* words .*\b{word}\b", self.read(path))]

    def test_one_command_leads_from_sources_to_a_training_file(self):
        self.output(CAIF, "hints", "collect", "-o", "data.txt", "counted.c", "--", "100")
        self.assertIn('program "data"', self.read("data.txt"))
        self.assertEqual(self.counts("data.txt", "lucky"), [(25, 75)])
        self.assertEqual(self.counts("data.txt", "broken"), [(10, 90)])
        self.assertIn("executions", self.output(CAIF, "hints", "eval", "data.txt"))

    def test_another_runner_may_run_it_and_end_with_any_code(self):
        self.output(CAIF, "hints", "collect", "--runner", f"env {QEMU}", "--name=a.b", "-flto",
                    "--any-exit-code", "counted.c", "-odata.txt", "--", "8", "more")
        self.assertIn('program "a.b"', self.read("data.txt"))
        self.assertEqual(self.counts("data.txt", "lucky"), [(2, 6)])

    def test_a_program_of_another_build_system_adds_each_run(self):
        self.output(CC, "-O2", "-fcaif-hints-collect=data.txt", "counted.c")
        for limit in ("4", "40"):
            self.output(QEMU, "a.out", limit)
        self.assertEqual(self.counts("data.txt", "lucky"), [(1, 3), (10, 30)])

    def test_a_failure_is_named_and_leaves_the_old_file(self):
        self.write("data.txt", "old")
        for pattern, *words in (
                ("cannot build", "missing.c"),
                ("cannot run 'missing'", "--runner", "missing", "counted.c"),
                ("wrote no counts", "-O0", "counted.c", "--", "4"),
                ("exit code is not 0", "counted.c", "--", "4", "more"),
                ("the run failed", "--any-exit-code", "counted.c", "--", "4", "and", "trap"),
                ("name is too long", "--name", "n" * 250, "counted.c"),
                ("expected a source",), ("needs a command", "counted.c", "--runner")):
            with self.subTest(pattern):
                result = self.attempt(CAIF, "hints", "collect", "-o", "data.txt", *words)
                self.assertEqual(result.returncode, 1)
                self.assertIn(pattern, result.stderr)
                self.assertEqual(self.read("data.txt"), "old")

    def test_it_tells_its_version(self):
        self.assertEqual(self.output(CAIF, "hints", "collect", "--version"),
                         self.output(CAIF, "--version"))

    def test_contradictions_are_refused(self):
        self.refuse("expected -o", CAIF, "hints", "collect", "counted.c")
        self.refuse("counted.c", CAIF, "hints", "collect", "-o", "counted.c", "counted.c")
        self.refuse("cannot generate or use a profile", CC, "-fcaif-profile-generate",
                    "-fcaif-hints-collect=data.txt", "counted.c")
