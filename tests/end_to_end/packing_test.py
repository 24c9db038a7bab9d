"""Packed pairs compute the right thing, and are fusible and aligned in the program that runs.

The results are held against stock clang's. The pairs are found in the assembly, labelled there,
and then judged in the linked program: by its disassembly, and by qemu's registers at each one.
"""
import collections
import itertools
import re

import packing_cases
from harness.commands import CC, LLVM, QEMU, CommandTest

FLAGS = ("-O2", "-fno-strict-aliasing", "-fcaif-set=pack=always", "-fcaif-set=cost_model=off")
WIDTHS = {"b": 1, "h": 2, "w": 4, "d": 8}
FUSION_SPAN_BYTES = 64

Access = collections.namedtuple("Access", "direction width data offset base")
Pair = collections.namedtuple("Pair", "function address head tail")


def parse_access(line):
    form = re.fullmatch(r" *\w+:\s+f?([ls])([bhwd])u?\t(\w+), (-?\w+)\((\w+)\)( <.*>)?", line)
    assert form, f"not a load or a store: {line}"
    return Access(form[1], WIDTHS[form[2]], form[3], int(form[4], 0), form[5])


class Packing(CommandTest):
    def code_of(self, program):
        self.output(LLVM / "llvm-objcopy", "-O", "binary", "-j", ".text", program, "text")
        return self.read_bytes("text")

    def label_pairs(self, flags):
        """The cases have no inline assembly of their own, so each piece is a packed pair."""
        numbers = itertools.count()
        assembly = re.sub(r"(?m)^\t#APP$", lambda _: f"packed.{next(numbers)}:",
                          self.output(CC, *flags, "-S", "cases.c", "-o", "-"))
        self.output(CC, self.write("labelled.s", assembly), "runtime.o", "-o", "labelled")
        self.assertTrue(self.code_of("labelled") == self.code_of("fused"), "labels moved the code")

    def find_pairs(self):
        lines = self.output(LLVM / "llvm-objdump", "-d", "--no-show-raw-insn", "labelled",
                            "--show-all-symbols").splitlines()
        function, pending = None, False
        for line, following in zip(lines, lines[1:]):
            if label := re.fullmatch(r"\w+ <(.*)>:", line):
                pending |= label[1].startswith("packed.")
                function = label[1] if label[1] in self.cases else function
            elif pending and line:
                pending = False
                yield Pair(function, int(line.split(":")[0], 16), parse_access(line),
                           parse_access(following))

    def assert_fusible(self, pair):
        head, tail = pair.head, pair.tail
        self.assertEqual((head.direction, head.base), (tail.direction, tail.base), pair)
        self.assertFalse(head.direction == "l" and head.data == head.base, pair)
        end = max(head.offset + head.width, tail.offset + tail.width)
        self.assertLessEqual(end - min(head.offset, tail.offset), FUSION_SPAN_BYTES, pair)

    def assert_executed_and_aligned(self, pairs):
        """qemu performs misaligned accesses without complaint, so the addresses are worked out."""
        by_address = {pair.address: pair for pair in pairs}
        self.output(QEMU, "-singlestep", "-d", "cpu,nochain", "-D", "registers", "-dfilter",
                    ",".join(f"{address:#x}+1" for address in by_address), "fused")

        executed = set()
        for dump in self.read("registers").split(" pc ")[1:]:
            pair = by_address[int(dump.split()[0], 16)]
            base = int(re.search(rf"/{pair.head.base} +(\w+)", dump)[1], 16)
            for access in (pair.head, pair.tail):
                self.assertEqual((base + access.offset) % access.width, 0, pair)
            executed.add(pair)
        self.assertEqual(executed, set(pairs))

    def check(self, cases, *extra_flags):
        """Returns the names of the cases in which nothing was packed."""
        flags = (*FLAGS, *extra_flags)
        self.cases = dict(cases)
        self.write("cases.c", packing_cases.program(self.cases))
        self.write("runtime.c", packing_cases.RUNTIME)
        self.output(CC, *FLAGS, "-fcaif=off", "-c", "runtime.c")
        self.output(CC, *flags, "-fcaif=off", "cases.c", "runtime.o", "-o", "stock")
        self.output(CC, *flags, "cases.c", "runtime.o", "-o", "fused")

        expected = self.output(QEMU, "stock").splitlines()
        self.assertEqual([line.split()[0] for line in expected], list(self.cases))
        self.assertEqual(self.output(QEMU, "fused").splitlines(), expected)

        self.label_pairs(flags)
        pairs = list(self.find_pairs())
        for pair in pairs:
            self.assert_fusible(pair)
        self.assert_executed_and_aligned(pairs)
        return sorted(self.cases.keys() - {pair.function for pair in pairs})

    def test_every_combination_of_access_types(self):
        self.assertEqual(self.check(packing_cases.types()), [])

    def test_offsets_at_the_twelve_bit_limits(self):
        self.assertEqual(self.check(packing_cases.offsets()), [])

    def test_frames_from_none_to_far_beyond_an_offset(self):
        self.assertEqual(self.check(packing_cases.frames()), [])

    def test_frames_addressed_from_the_frame_pointer(self):
        self.assertEqual(self.check(packing_cases.frames(), "-fno-omit-frame-pointer"), [])

    def test_full_register_pressure(self):
        self.assertEqual(self.check(packing_cases.pressure()), [])

    def test_misaligned_accesses_are_never_packed(self):
        misaligned = dict(packing_cases.misaligned())
        control = next(packing_cases.frames())
        for flag in ("-mstrict-align", "-mno-strict-align"):
            with self.subTest(flag):
                self.assertEqual(self.check([control, *misaligned.items()], flag),
                                 sorted(misaligned))
