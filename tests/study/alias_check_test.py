"""The run-time alias check, on programs whose overlaps are known by construction."""
import study_path  # noqa: F401
import alias_check
from fusesim import Program
from harness.commands import BUILD, CommandTest

PRELUDE = """
#include <setjmp.h>
#include <stdlib.h>
#define APART __attribute__((noinline))
static void *volatile opaque;
static void *hide(void *pointer) { opaque = pointer; return opaque; }
"""

#: Two 8-byte accesses lie as far apart as the argument says.
AT_DISTANCE = """
typedef long __attribute__((aligned(1), may_alias)) word;
APART void copy(word *to, word *from) { *to = 1; to[4] = *from; }
int main(int count, char **arguments) {
    static char bytes[128];
    copy(hide(bytes + 16), hide(bytes + 16 + atoi(arguments[1])));
    return 0;
}
"""

LAWFUL_OVERLAPS = """
APART long add(long *restrict a, long *restrict b, long *restrict sum) { return *sum = *a + *b; }
APART float reuse(int *a, float *b, float *c) { *a = 1; *b = 2; return *c; }
APART long renew(long *old) {
    long value = *old;
    free(old);
    long *fresh = malloc(sizeof *fresh);
    *fresh = value;
    return (long)hide(fresh);
}
static jmp_buf back;
APART void leave(long *p) { p[0] = 1; p[2] = 5; longjmp(back, 1); }
int main(void) {
    long *block = hide(calloc(4, sizeof *block));
    add(hide(block), hide(block), hide(block + 1));
    if (!setjmp(back)) leave(hide(block));
    reuse(hide(block), hide(block), hide(block));
    return !renew(hide(block));
}
"""

PUNNING = """
APART float pun(int *a, float *b) { *a = 1; return *b; }
int main(void) { int *cell = hide(malloc(4)); return pun(hide(cell), hide(cell)) > 1; }
"""

WRITING_CALL = """
APART void bump(long *p) { ++*p; }
APART long watch(long *p, long *q) { long before = *p; bump(q); return before; }
int main(void) { long cell = 0; return (int)watch(hide(&cell), hide(&cell)); }
"""

TWO_FILES = ("""
APART long fill(long *a, long *b, int n) { a[n] = 1; b[n] = 2; return a[n + 1]; }
""", """
long fill(long *, long *, int);
int main(int count, char **arguments) {
    long *a = calloc(9, 8), *b = calloc(9, 8);
    return (int)(fill(a, b, count) + fill(a + 1, b + 1, count));
}
""")


class AliasCheck(CommandTest):
    def check(self, *sources, arguments=(), **how):
        paths = [self.write(f"{index}.c", PRELUDE + text) for index, text in enumerate(sources)]
        program = Program("p", tuple(paths), ("-w",), arguments=arguments)
        return alias_check.Checker(BUILD, **how).check(program)

    def test_a_lying_oracle_is_caught_by_one_byte_on_either_side(self):
        for distance, overlaps in ((-8, False), (-7, True), (7, True), (8, False)):
            outcome = self.check(AT_DISTANCE, arguments=(str(distance),), flags=("--lie",))
            self.assertEqual(outcome.problems, overlaps * [
                "wrong answer by oracle: access 0 overlaps access 1 in block 0 of copy"])

        grids, problems = alias_check.judge([outcome, self.check(AT_DISTANCE, arguments=("0",))])
        self.assertEqual(problems, [])
        self.assertIn("oracle", [row[0] for row in grids[1].rows])

    def test_a_lie_about_a_call_is_caught(self):
        outcome = self.check(WRITING_CALL, flags=("--lie",))
        self.assertEqual(outcome.tallies["calls", "oracle"].violations, 2)  # In watch and in main.
        self.assertRegex(alias_check.judge([outcome])[1][0], "changed by a call .* of watch")

    def test_lawful_overlaps_are_counted_apart(self):
        outcome = self.check(LAWFUL_OVERLAPS)
        self.assertEqual(outcome.problems, [])
        self.assertEqual(outcome.tallies["pairs", "noalias"].shared_reads, 1)
        self.assertEqual(outcome.tallies["pairs", "types"].retyped, 2)

    def test_a_load_of_another_type_than_was_stored_is_a_violation(self):
        self.assertEqual(self.check(PUNNING).problems, [
            "wrong answer by types: access 0 overlaps access 1 in block 0 of pun"])

    def test_the_whole_program_gives_more_answers_to_check(self):
        outcome = self.check(*TWO_FILES, is_whole_program=True)
        self.assertEqual(outcome.problems, [])
        self.assertGreater(outcome.tallies["pairs", "points-to"].executed, 0)

    def test_a_program_that_leaves_no_report_does_not_pass(self):
        outcome = self.check("int main(void) { _Exit(0); }")
        self.assertEqual(outcome.problems, ["it left no complete alias-check.txt"])
