"""Runs unrolled loops under qemu, against arithmetic done here, and reads their assembly."""
import itertools
import operator
import re

from harness.commands import CAIF, CC, QEMU, RV64_HEADER, CommandTest

# Each iteration stores into the next cell; `older` and `newer` trade places, like Fibonacci's.
COUNTED_LOOP = """
define i64 @loop{number}(ptr %cells, i64 %wide_start, i64 %wide_bound) {{
entry:
  %start = {cast} i64 %wide_start to {type}
  %bound = {cast} i64 %wide_bound to {type}
  br label %loop
loop:
  %i = phi {type} [%start, %entry], [%next, %loop]
  %at = phi ptr [%cells, %entry], [%further, %loop]
  %newer = phi i64 [1, %entry], [%sum, %loop]
  %older = phi i64 [0, %entry], [%newer, %loop]
  %sum = add i64 %older, %newer
  store i64 %sum, ptr %at
  %further = getelementptr inbounds i64, ptr %at, i64 1
  %next = add {flags} {type} %i, {step}
  %test = icmp {predicate} {type} {operands}
  br i1 %test, {targets}
exit:
  ret i64 %older
}}
"""

RELATIONS = {"ne": operator.ne, "lt": operator.lt, "le": operator.le, "gt": operator.gt,
             "ge": operator.ge}
SWAPPED_AND_NEGATED = {"ne": "eq", "lt": "le", "le": "lt", "gt": "ge", "ge": "gt"}
COUNTERS = [("ne", step, "") for step in (1, -1, 2, 3, -4, 12)] + [
    ("ult", 1, ""), ("slt", 1, ""), ("ugt", -1, ""), ("sgt", -1, ""), ("ult", 3, "nuw"),
    ("ule", 1, "nuw"), ("slt", 4, "nsw"), ("sle", 2, "nsw"), ("sgt", -3, "nsw"), ("sge", -1, "nsw")]


def trips(predicate, step, bits, tests_next, start, bound):
    """How often the body runs; None if the counter wraps under an ordering, or never arrives."""
    low = -2 ** (bits - 1) if predicate[0] == "s" else 0
    value, bound = (start - low) % 2 ** bits + low, (bound - low) % 2 ** bits + low
    for count in range(1, 258):
        following = (value + step - low) % 2 ** bits + low
        if predicate != "ne" and following != value + step:
            return None
        if not RELATIONS[predicate[-2:]](following if tests_next else value, bound):
            return count
        value = following
    return None


def fibonacci(index):
    older, newer = 0, 1
    for _ in range(index):
        older, newer = newer, (older + newer) % 2 ** 64
    return older


def counted_loop(number, counter, bits, tests_next):
    predicate, step, flags = counter
    operands, targets = ["%next" if tests_next else "%i", "%bound"], ["%loop", "%exit"]
    if number % 3 == 0:
        predicate = predicate[:-2] + SWAPPED_AND_NEGATED[predicate[-2:]]
        operands, targets = operands[::-1], targets[::-1]
    return COUNTED_LOOP.format(
        number=number, cast="bitcast" if bits == 64 else "trunc", type=f"i{bits}", flags=flags,
        step=step, predicate=predicate, operands=", ".join(operands),
        targets=", ".join(f"label {target}" for target in targets))


COUNTED_MAIN = """
#include <stdio.h>
#include <string.h>
typedef unsigned long loop(unsigned long *, long, long);
%s
static const struct { loop *run; long start, bound; } calls[] = {%s};
int main(void) {
    for (unsigned call = 0; call < sizeof calls / sizeof *calls; call++) {
        unsigned long cells[260] = {0}, filled = 0;
        unsigned long result = calls[call].run(cells, calls[call].start, calls[call].bound);
        while (cells[filled]) filled++;
        printf("%%lu %%lu\\n", filled, result);
    }
}
"""

SHAPES = """
#include <stdio.h>
#define KERNEL __attribute__((noinline)) long
static volatile long sink;
KERNEL branchy(long *a, long n) {
    long last = 0;
    for (long i = 0; i < n; i++) { if (a[i] & 1) { a[i + 1] += last; last = i; } }
    return last;
}
KERNEL switched(long *a, long n) {
    long sum = 0;
    for (long i = 0; i < n; i++) {
        switch (a[i] & 7) { case 0: a[40] ^= i; break; case 1: sum++; break;
                            case 2: case 5: a[i] = sum; break; case 3: sink = i; }
    }
    return sum;
}
KERNEL backwards(long *a, long n) { for (long i = 0; i < n; i++) a[40 - i] += a[i]; return 0; }
KERNEL carried(long *a, long n) { for (int i = 0; i < n; i++) a[i + 1] = a[i] * 3; return 0; }
KERNEL pointers(long *a, long n) {
    long *end = a + n, sum = 0;
    for (; a < end; a += 2) sum = sum * 5 + *a;
    return sum + (a - end);
}
KERNEL columns(long *a, long n) {
    long (*rows)[4] = (long (*)[4])a, sum = 0;
    for (long j = 0; j < n % 5; j++) for (long i = j; i < n; i++) rows[i][j] += sum += i;
    return sum;
}
int main(void) {
    long (*const kernels[])(long *, long) = {
        branchy, switched, backwards, carried, pointers, columns};
    for (int kernel = 0; kernel < 6; kernel++) {
        for (long n = 0; n < 19; n++) {
            long a[80];
            for (int i = 0; i < 80; i++) a[i] = i * i * 7 % 31 + n;
            unsigned long hash = kernels[kernel](a, n);
            for (int i = 0; i < 80; i++) hash = hash * 33 + a[i];
            printf("%lu %ld\\n", hash, sink);
        }
    }
}
"""

# Valid C: each cell of malloc's block is used as an int for the last time, then becomes a float.
REUSE = """
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) long reuse(float *fresh, int *old, const short *zeros, long n, int x) {
    long sum = 0;
    for (long i = 0; i < n; i++) { %s }
    return sum;
}
short zeros[10];
int main(int count, char **arguments) {
    int *cells = malloc(11 * sizeof *cells);
    for (int i = 0; i < 11; i++) cells[i] = i;
    printf("%%ld", reuse((float *)cells, cells + 1, zeros, 9 + count, 2 + count));
    for (int i = 0; i < 10; i++) printf(" %%g", ((float *)cells)[i]);
}
"""

ADD = """
void add(float *restrict sum, const float *restrict a, const float *restrict b, %s rows, %s n) {
    for (%s row = 0; row < rows; row++)
        for (%s i = 0; i < n; i++) sum[row * n + i] = a[row * n + i] + b[i];
}
"""

ENDLESS_LOOP = """
declare void @visit()
define void @walk(ptr %cell, i8 %bound) {
entry:
  br label %loop
loop:
  %i = phi i8 [0, %entry], [%next, %loop]
  store i8 %i, ptr %cell
  call void @visit()
  %next = add i8 %i, 2
  %more = icmp ne i8 %next, %bound
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
"""

ENDLESS_MAIN = """
#include <setjmp.h>
#include <stdio.h>
void walk(char *, char);
static jmp_buf out;
static int visits, bound;
void visit(void) { if (++visits == 300) longjmp(out, 1); }
int main(void) {
    for (char cell; ++bound <= 10; visits = 0) {
        if (!setjmp(out)) walk(&cell, bound);
        printf("%d\\n", visits);
    }
}
"""

# Whole numbers add up exactly in any order. In `strict`, each 1 is lost unless it is reordered.
SUMS = """
#include <stdio.h>
#define KERNEL __attribute__((noinline)) float
KERNEL dot(const float *a, int n) {
    _Pragma("clang fp reassociate(on)")
    float sum = 7, less = 0;
    for (int i = 0; i < n; i++) { sum += a[i] * a[i + 1]; less -= a[i]; }
    return sum + less;
}
KERNEL running(const float *a, float *sums, int n) {
    _Pragma("clang fp reassociate(on)")
    float sum = 0;
    for (int i = 0; i < n; i++) sums[i] = sum += a[i];
    return sums[n / 2];
}
KERNEL strict(const float *a, int n) {
    float sum = 16777216;
    for (int i = 0; i < n; i++) sum += a[i];
    return sum;
}
float counts[72], ones[72], sums[72];
int main(void) {
    for (int i = 0; i < 72; i++) counts[i] = i, ones[i] = 1;
    for (int n = 1; n < 71; n++)
        printf("%.0f %.0f %.0f\\n", dot(counts, n), running(ones, sums, n), strict(ones, n));
}
"""

# The remainder is one iteration, then steps, then a loop.
FACTORS = (("level=paper",), ("cost_model=off", "unroll_factor=8"),
           ("cost_model=off", "unroll_factor=3", "remove_counters=off"))


class UnrolledCodeTest(CommandTest):
    def run_unrolled(self, module, loop_count, main, settings):
        self.write("loops.ll", module)
        self.output(CAIF, "opt", *(f"--set={setting}" for setting in settings),
                    "--remarks", "remarks.yaml", "loops.ll", "-o", "loops.bc")
        self.assertEqual(self.read("remarks.yaml").count(" Unrolled\n"), loop_count)
        program = self.build(main, "-fcaif=off", "-O2", "-Xclang", "-disable-llvm-passes",
                             "loops.bc")
        return self.output(QEMU, program).splitlines()

    def test_every_kind_of_counter_runs_as_often_as_arithmetic_says(self):
        kinds = list(itertools.product(COUNTERS, (8, 32, 64), (True, False)))
        module, calls, expected = RV64_HEADER, [], []
        for number, (counter, bits, tests_next) in enumerate(kinds):
            module += counted_loop(number, counter, bits, tests_next)
            predicate, step, _ = counter
            for start, gap in itertools.product((-5, 125), (*range(-2, 19), 24, 36, 68)):
                bound = start + (gap if step > 0 else -gap)
                count = trips(predicate, step, bits, tests_next, start, bound)
                if count:
                    calls.append(f"{{loop{number}, {start}, {bound}}}")
                    expected.append(f"{count} {fibonacci(count - 1)}")

        declarations = "".join(f"loop loop{number};" for number in range(len(kinds)))
        main = COUNTED_MAIN % (declarations, ",".join(calls))
        for settings in FACTORS:
            with self.subTest(settings):
                self.assertEqual(self.run_unrolled(module, len(kinds), main, settings), expected)

    def test_every_constant_trip_count_around_the_factor_is_kept(self):
        counts = range(2, 19)
        loops = [counted_loop(count, ("ne", 1, "nsw"), 64, True) for count in counts]
        module = RV64_HEADER + "".join(
            loop.replace("[%start,", "[0,").replace("%bound = ", "%unused = ")
            .replace("%bound", str(count)) for count, loop in zip(counts, loops))
        main = COUNTED_MAIN % ("".join(f"loop loop{count};" for count in counts),
                               ",".join(f"{{loop{count}}}" for count in counts))
        for settings in FACTORS:
            with self.subTest(settings):
                self.assertEqual(self.run_unrolled(module, len(counts), main, settings),
                                 [f"{count} {fibonacci(count - 1)}" for count in counts])

    def test_a_counter_that_steps_over_its_bound_goes_on_until_a_call_leaves(self):
        for settings in FACTORS:
            with self.subTest(settings):
                visits = self.run_unrolled(RV64_HEADER + ENDLESS_LOOP, 1, ENDLESS_MAIN, settings)
                self.assertEqual(visits,
                                 [str(300 if bound % 2 else bound // 2) for bound in range(1, 11)])

    def test_loops_of_many_shapes_give_what_they_give_unoptimised(self):
        expected = self.output(QEMU, self.build(SHAPES, "-O0", name="reference"))
        for settings in FACTORS:
            flags = [f"-fcaif-set={setting}" for setting in settings]
            program = self.build(SHAPES, "-O3", "-g", *flags, "-fcaif-remarks=remarks.yaml")
            self.assertEqual(self.output(QEMU, program), expected)
            unrolled = re.findall(r" Unrolled\n.*\nFunction: +'(\w+)'", self.read("remarks.yaml"))
            self.assertLessEqual(
                {"branchy", "switched", "backwards", "carried", "pointers", "columns"},
                set(unrolled))

    def test_only_a_sum_that_may_be_reordered_and_is_not_watched_is_split(self):
        program = self.build(SUMS, "-O3")
        self.assertEqual(self.output(QEMU, program).splitlines(),
                         [f"{7 + sum(i * i for i in range(n))} {n // 2 + 1} {2 ** 24}"
                          for n in range(1, 71)])

        self.write("sums.c", SUMS)
        self.output(CC, "-O3", "-fcaif=off", "-S", "-emit-llvm", "sums.c")
        functions = self.output(CAIF, "opt", "-S", "sums.ll").split("\ndefine ")[1:4]
        self.assertEqual(["-0.0" in function for function in functions], [True, False, False])

    def test_a_store_that_reuses_memory_for_another_type_stays_after_the_old_type_is_done(self):
        for body, total in (("fresh[i] = 3; sum += old[i];", 55),
                            ("fresh[i] = x; sum += old[i + zeros[i]];", 55),
                            ("fresh[i] = x; old[i + zeros[i]] = i;", 0),
                            ("fresh[i] = x; old[i] = sum = sum * sum / x;", 0)):
            for level in ("paper", "full"):
                with self.subTest(body, level=level):
                    program = self.build(REUSE % body, "-O3", f"-fcaif={level}")
                    self.assertEqual(self.output(QEMU, program), str(total) + " 3" * 10)

    def test_a_doubled_loop_has_only_its_work_a_step_for_each_array_and_a_branch(self):
        for index, flags in itertools.product(("int", "unsigned long"), ((), ("-g",))):
            self.write("add.c", ADD % ((index,) * 4))
            assembly = self.output(CC, "-O3", "-fcaif=paper", *flags, "-S", "add.c", "-o", "-")
            blocks = re.split(r"(?m)^\.LBB", assembly)
            loop = next(block for block in blocks if "caif.pair" in block)
            mnemonics = re.findall(r"(?m)^\t([a-z.]+)\t", loop)
            mnemonics = [name for name in mnemonics if not name.startswith(".")]
            self.assertEqual(sorted(mnemonics[:11]),
                             ["addi"] * 3 + ["fadd.s"] * 2 + ["flw"] * 4 + ["fsw"] * 2)
            self.assertIn(mnemonics[11], ("bne", "beq"))

    def test_a_long_round_has_one_base_register_and_one_step_for_each_array(self):
        self.write("add.c", ADD % (("int",) * 4))
        assembly = self.output(CC, "-O3", "-fcaif-set=jam=off", "-S", "add.c", "-o", "-")
        blocks = re.split(r"(?m)^\.LBB|^\tb(?:ne|eq)\t", assembly)
        loop = max(blocks, key=lambda block: block.count("fsw"))
        self.assertEqual(len(set(re.findall(r"(?m)^\tf[ls]w\t.*\((\w+)\)", loop))), 3)
        self.assertEqual(loop.count("caif.pair") * 2, loop.count("flw") + loop.count("fsw"))
        self.assertEqual(re.findall(r"(?m)^\t([^f.#\s]\w*)\t", loop), ["addi"] * 3)

    def decisions(self, source):
        self.write("loops.c", source)
        self.output(CC, "-O2", "-c", "loops.c", "-fcaif-remarks=remarks.yaml")
        remarks = [remark for remark in self.read("remarks.yaml").split("--- !")
                   if "Unrolled\n" in remark]
        return [re.search(r"(?:Factor|Reason): +'(.*)'", remark)[1] for remark in remarks]

    def test_a_loop_that_uses_every_register_is_declined(self):
        for count, decision in ((4, "8"), (30, "loop-spills")):
            masks = [f"m{index}" for index in range(count)]
            body = "".join(f"x = (x ^ {mask}) + 1;" for mask in masks)
            source = (f"void f(long *a, long n, {', '.join('long ' + mask for mask in masks)}) {{"
                      f"for (long i = 0; i < n; i++) {{ long x = a[i]; {body} a[i] = x; }} }}")
            self.assertEqual(self.decisions(source), [decision])

    def test_a_large_module_stops_growing_unless_its_loops_are_numeric(self):
        kernel = "void f{0}({1} *a, int n) {{ for (int i = 0; i < n; i++) a[i] += {0}; }}"
        for element, is_numeric in (("int", False), ("double", True)):
            decisions = self.decisions("".join(kernel.format(number + 1, element)
                                               for number in range(160)))
            self.assertTrue(decisions[0].isdigit())
            self.assertEqual(decisions[-1] == "growth", not is_numeric)
