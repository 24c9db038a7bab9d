"""Reads the remarks back with LLVM's own tool."""
import re

from harness.commands import CAIF, CC, LLVM, RV64_HEADER, CommandTest

SOURCE = """long sum(long *p) {
    return p[0] + p[1];
}
long blocked(long *p, long *q) {
    long first = p[0];
    *q = 0;
    return first + p[1];
}
void fill(long *p, long n) {
    for (long i = 0; i < n; i++) p[i] = i;
}
"""

NAMED = RV64_HEADER + """
define void @"%s"(ptr %%p) {
  %%q = getelementptr i8, ptr %%p, i64 8
  store ptr %%p, ptr %%p
  store ptr %%p, ptr %%q
  ret void
}
"""

# A function's name in LLVM's syntax, and in that of YAML 1.2, section 7.3.
NAMES = [
    ("a: #b, {c}", "'a: #b, {c}'"),
    ("it's", "'it''s'"),
    (r"\22\5C", "'\"\\'"),
    (r"\01plain", "'plain'"),
    (r"caf\C3\A9\F0\9F\98\80", "'caf\u00e9\U0001f600'"),
    (r"a\0A...\0A\22\5C", r'"a\x0A...\x0A\x22\x5C"'),
    (r"\FF\C0\80\ED\A0\80\C3", r'"\xFF\xC0\x80\xED\xA0\x80\xC3"'),
    ("x" * 1000, "'" + "x" * 1000 + "'"),
]


class RemarksTest(CommandTest):
    def read_back(self):
        """The remarks as LLVM writes them, after it has parsed ours."""
        tool = LLVM / "llvm-remarkutil"
        self.output(tool, "yaml2bitstream", "remarks.yaml", "-o", "remarks.bin")
        return self.output(tool, "bitstream2yaml", "remarks.bin").split("--- !")[1:]

    def test_pairs_misses_and_loops_have_their_place_and_reason(self):
        self.write("a: {b}.c", SOURCE)
        self.output(CC, "-O2", "-fcaif=paper", "-c", "a: {b}.c", "-fcaif-remarks=remarks.yaml")
        remarks = self.read_back()

        heading = r"(\w+)\nPass: +caif\nName: +(\w+)\nDebugLoc: +\{ File: 'a: \{b\}.c', Line: (\d+)"
        self.assertEqual([re.match(heading, remark).groups() for remark in remarks],
                         [("Passed", "Packed", "2"), ("Missed", "NotPaired", "5"),
                          ("Passed", "Unrolled", "10"), ("Passed", "CounterRemoved", "10"),
                          ("Passed", "Packed", "10")])
        self.assertRegex(remarks[1], r"Function: +blocked\n")
        self.assertRegex(remarks[1], r"Tail: +load\n.*Line: 7,")
        self.assertRegex(remarks[1], r"Distance: +'8'\n")
        self.assertRegex(remarks[1], r"Reason: +tail-conflict\n")
        self.assertRegex(remarks[1], r"Blocker: +store\n.*Line: 6,")

    def test_any_name_is_quoted_so_that_it_stays_one_scalar(self):
        for in_llvm, in_yaml in NAMES:
            with self.subTest(in_llvm):
                self.write("named.ll", NAMED % in_llvm)
                self.output(CAIF, "opt", "--remarks", "remarks.yaml", "named.ll", "-o", "named.bc")
                self.assertIn(f"\nFunction:        {in_yaml}\n",
                              self.read_bytes("remarks.yaml").decode())
                self.assertEqual(len(self.read_back()), 1)
