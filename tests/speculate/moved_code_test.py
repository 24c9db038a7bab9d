"""Follows moved loads and prefetches through the back end, into the assembly and under qemu."""
import re

from harness.commands import CAIF, CC, LLVM, QEMU, CommandTest

# Each function but `rarely` has a likely load whose partner feeds the branch.
SOURCE = """
#include <stdio.h>
#define APART __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(condition, 1)
struct wide { long key, value; };
struct narrow { int key; signed char value; };
struct real { double key, value; };
struct wide one = {1, 2}, many[4] = {{1, 10}, {0, 20}, {3, 30}, {4, 40}};
APART long show(long value) { return printf("%ld ", value); }
APART void wide(struct wide p[static 1]) { if (LIKELY(p->key > 5)) show(p->value); }
APART void narrow(struct narrow p[static 1]) { if (LIKELY(p->key > 5)) show(p->value); }
APART void real(struct real p[static 1]) { if (LIKELY(p->key > 5)) show(p->value); }
APART void global(void) { if (one.key != 0) show(one.value); }
APART void looped(long count) {
    for (long i = 0; i < count; i++) if (LIKELY(many[i & 3].key != 0)) show(many[i & 3].value);
}
APART void rarely(struct wide p[static 1]) { if (!LIKELY(p->key <= 5)) show(p->value); }
APART void guarded(struct wide *p) { if (p) show(p->value); }
int main(void) {
    for (int key = 5; key < 7; key++) {
        wide(&(struct wide){key, 3});
        narrow(&(struct narrow){key, -4});
        real(&(struct real){key, 5});
        rarely(&(struct wide){key, 6});
        guarded(key == 5 ? NULL : &one);
    }
    global();
    looped(5);
}
"""
OUTPUT = "3 -4 5 6 2 2 10 30 40 10 "
PAIRED = "wide", "narrow", "real", "global", "looped"
PAIR = r"\tf?l[bwd]\t\w+, \d+\((\w+)\)[^\n]*\n\tf?l[bwd]\t\w+, \d+\(\1\)"


def body_of(function, assembly):
    """Its instructions, less those that use the stack."""
    text = assembly[assembly.index(f"\n{function}:"):].partition(".Lfunc_end")[0]
    return "\n".join(line for line in text.splitlines()
                     if re.match(r"\t[a-z]", line) and "(sp)" not in line)


class MovedCodeTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("program.c", SOURCE)

    def assert_paired(self, assembly, functions):
        for function in (*PAIRED, "rarely"):
            with self.subTest(function):
                body = body_of(function, assembly)
                self.assertEqual(bool(re.search(PAIR, body)), function in functions, body)

    def test_the_pairs_survive_the_back_end_without_the_scheduler(self):
        self.succeed(CC, "-O3", "-fcaif=off", "-emit-llvm", "-c", "program.c", "-o", "stock.bc")
        for setting, functions in ("auto", PAIRED), ("off", ()):
            self.succeed(CAIF, "opt", "--level", "full", "--set", f"speculate={setting}",
                         "stock.bc", "-o", "moved.bc")
            assembly = self.output(LLVM / "llc", "-O3", "-mattr=+d", "-relocation-model=pic",
                                   "moved.bc", "-o", "-")
            self.assert_paired(assembly, functions)

    def test_debug_information_changes_nothing_and_locates_the_remarks(self):
        plain = self.output(CC, "-O3", "-S", "program.c", "-o", "-")
        debugged = self.output(CC, "-O3", "-g", "-fcaif-remarks=remarks.yaml", "-S", "program.c",
                               "-o", "-")
        self.assert_paired(debugged, PAIRED)
        for function in PAIRED:
            self.assertEqual(body_of(function, debugged), body_of(function, plain))

        line = next(number for number, text in enumerate(SOURCE.split("\n"), 1) if "rarely" in text)
        self.assertRegex(self.read("remarks.yaml"),
                         rf"Name: +NotSpeculated\nDebugLoc:.* Line: {line},(.+\n)+.*'unlikely'")

    def test_a_narrow_value_is_not_extended_again(self):
        self.write("narrow.c", """long use(long);
            long f(short p[static 2]) { return p[0] > 0 ? (p[1] > 9 ? use(p[1]) : 1) : 0; }""")
        body = body_of("f", self.output(CC, "-O3", "-S", "narrow.c", "-o", "-"))
        self.assertRegex(body, r"\A\tlh\t.*\n\tlh\t")
        self.assertNotIn("srai", body)

    def test_pairs_in_an_earlier_function_leave_a_long_array_its_bounds(self):
        self.write("table.c", """void use(int); static int table[4096];
            void fill(int step) { for (int i = 0; i < 4096; i++) table[i] = i * step; }
            void get(unsigned i, int wanted) { if (wanted) use(table[i % 4096]); }""")
        assembly = self.output(CC, "-O3", "-fcaif-set=speculate=always", "-S", "table.c", "-o", "-")
        self.assertRegex(body_of("get", assembly), r"(?s)\tlw\t.*\tb\w+z\t")

    def test_a_guarded_load_is_prefetched_before_its_branch(self):
        assembly = self.output(CC, "-O3", "-march=rv64gc_zicbop", "-S", "program.c", "-o", "-")
        self.assertRegex(body_of("guarded", assembly), r"(?s)prefetch\.r.*\tb\w+z\t.*\tld\t")

    def test_the_program_prints_the_same(self):
        for flags in [], ["-march=rv64gc_zicbop", "-fcaif-set=speculate=always"]:
            self.succeed(CC, "-O3", *flags, "program.c", "-o", "program")
            self.assertEqual(self.output(QEMU, "program"), OUTPUT)
