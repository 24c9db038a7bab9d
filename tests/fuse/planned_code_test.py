"""Runs separated loops, expanded copies and parted loads under qemu, against sums done here."""
from harness.commands import CAIF, CC, QEMU, RV64_HEADER, CommandTest

# Scans four cells, and starts again after lowering the first that is not zero. Each step counts.
RESTARTED = RV64_HEADER + """
@cells = global [4 x i32] [i32 2, i32 0, i32 3, i32 1]
define i32 @main() {{
entry:
  br label %scan
scan:
  %i = phi i64 [0, %entry], {counter}
  %steps = phi i32 [0, %entry], {steps}
  %more = add i32 %steps, 1
  %at = getelementptr i32, ptr @cells, i64 %i
  %cell = load i32, ptr %at
  %is_zero = icmp eq i32 %cell, 0
  br i1 %is_zero, label %step, label %lower
lower:
  %less = add i32 %cell, -1
  store i32 %less, ptr %at
  br label %{back}
step:
  %next = add i64 %i, 1
  %is_last = icmp eq i64 %next, 4
  br i1 %is_last, label %exit, label %{back}
{join}
exit:
  ret i32 %more
}}
"""
JOINED = {"counter": "[%chosen, %join]", "steps": "[%more, %join]", "back": "join",
          "join": "join: %chosen = phi i64 [0, %lower], [%next, %step]  br label %scan"}
DIRECT = {"counter": "[0, %lower], [%next, %step]", "steps": "[%more, %lower], [%more, %step]",
          "back": "scan", "join": ""}

STRUCTURES = """
#include <stdio.h>
struct node { struct node *next; long unused[4]; long key; };
struct odd { int cells[5]; };
#define APART __attribute__((noinline))
APART void copy_node(struct node *to, const struct node *from) { *to = *from; }
APART void copy_odd(struct odd *to, const struct odd *from) { *to = *from; }
APART long walk(const struct node *node) {
    long sum = 0;
    for (; node; node = node->next) sum = 10 * sum + node->key;
    return sum;
}
struct node nodes[4] = {{nodes + 1, {0}, 1}, {nodes + 2, {0}, 2}, {0, {0}, 3}};
struct odd odds[3] = {{{1, 2, 3, 4, 5}}, {{0}}, {{9}}};
int main(void) {
    copy_node(nodes + 3, nodes);
    copy_odd(odds + 1, odds);
    copy_odd(odds + 1, odds + 1);
    printf("%ld ", walk(nodes + 3));
    for (int i = 0; i < 5; i++) printf("%d", odds[1].cells[i]);
    printf(" %d", odds[2].cells[0]);
}
"""


class PlannedCodeTest(CommandTest):
    def test_a_restarted_loop_gets_its_own_header_and_takes_the_same_steps(self):
        for shape in JOINED, DIRECT:
            self.write("scan.ll", RESTARTED.format(**shape))
            self.succeed(CAIF, "opt", "--remarks", "scan.yaml", "scan.ll", "-o", "scan.bc")
            self.assertIn("Separated", self.read("scan.yaml"))
            self.succeed(CC, "-fcaif=off", "scan.bc", "-o", "scan")
            self.assertEqual(self.attempt(QEMU, "scan").returncode, 2 * 1 + 3 * 3 + 1 * 4 + 4)

    def test_a_counter_that_also_goes_back_by_other_ways_is_left_alone(self):
        self.write("scan.ll", RESTARTED.format(**JOINED).replace("[0, %lower]", "[%i, %lower]"))
        self.succeed(CAIF, "opt", "--remarks", "scan.yaml", "scan.ll", "-o", "scan.bc")
        self.assertNotIn("Separated", self.read("scan.yaml"))

    def test_copies_and_chased_lists_keep_their_contents(self):
        self.write("list.c", STRUCTURES)
        self.succeed(CC, "-O2", "-fcaif-remarks=list.yaml", "list.c", "-o", "list")
        self.assertEqual(self.read("list.yaml").count("CopyExpanded"), 2)
        self.assertIn("Parted", self.read("list.yaml"))
        self.assertEqual(self.succeed(QEMU, "list").stdout, "123 12345 9")
