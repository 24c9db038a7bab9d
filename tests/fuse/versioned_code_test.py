"""Runs versioned loops under qemu on arrays at every distance, and sees which version ran."""
import dataclasses
import re
import typing

from harness.commands import CAIF, CC, QEMU, CommandTest


def whole(count):
    return range(count)


@dataclasses.dataclass(frozen=True)
class Kernel:
    """A loop over `out` and `in`. Given n, `writes` and `reads` list what it may touch."""

    body: str
    writes: typing.Callable = whole
    reads: typing.Callable = whole
    in_place: bool = True
    element: str = "float"

    def may_run_fast(self, count, distance):
        """With `out` lying `distance` elements after `in`."""
        writes = [distance + index for index in self.writes(count)]
        reads = self.reads(count)
        return (not writes or max(writes) < min(reads) or max(reads) < min(writes)
                or self.in_place and distance == 0)


def rows(pitch):
    return lambda n: [row * pitch(n) + i for row in range(3) for i in range(n)]


KERNELS = {
    "up": Kernel("for (int i = 0; i < n; i++) out[i] = in[i] * 2 + 1;"),
    "down": Kernel("for (long i = n - 1; i >= 0; i--) out[i] = in[i] * 2 + 1;", element="double"),
    "walking": Kernel("for (T *end = in + n; in < end;) *out++ = *in++ * 3 + 1;", element="short"),
    "count_down": Kernel("for (unsigned k = n; k; k--) *out++ = *in++ * 3 + 1;", element="char"),
    "reversed": Kernel("for (int i = 0; i < n; i++) out[i] = in[n - 1 - i] + 1;", in_place=False),
    "by_three": Kernel("for (int i = 0; i < n; i += 3) out[i] = in[i] + 1;",
                       lambda n: range(0, n, 3), lambda n: range(0, n, 3)),
    "fours_left": Kernel("for (unsigned long k = n; k >= 4; k -= 4) *out++ = *in++ + 1;",
                         lambda n: range(n // 4), lambda n: range(n // 4)),
    "column": Kernel("for (int i = 0; i < n; i++) out[i] = in[i * minus_two] + 1;",
                     reads=lambda n: [-2 * i for i in range(n)], in_place=False),
    "neighbours": Kernel("for (int i = 0; i < n; i++) out[i] = in[i - 1] + in[i + 1];",
                         reads=lambda n: range(-1, n + 1), in_place=False),
    "two_lanes": Kernel("for (int i = 0; i < n; i++)"
                        "{ out[2 * i] = in[2 * i] + 1; out[2 * i + 1] = in[2 * i + 1] * 2; }",
                        lambda n: range(2 * n), lambda n: range(2 * n)),
    "crossed_lanes": Kernel("for (int i = 0; i < n; i++)"
                            "{ out[2 * i] = in[2 * i + 1] + 1; out[2 * i + 1] = in[2 * i] * 2; }",
                            lambda n: range(2 * n), lambda n: range(2 * n), in_place=False),
    "conditional": Kernel("for (int i = 0; i < n; i++) if (in[i] & 2) out[i] = in[i] * 3;",
                          element="int"),
    "scaled": Kernel("for (int i = 0; i < n; i++) out[i] = out[i] * in[0] + 1;",
                     reads=lambda n: [0], in_place=False),
    "summed": Kernel("for (int i = 0; i < n; i++) *out = *out * 0.5f + in[i];",
                     lambda n: [0] * n, in_place=False),
    # In a nest the check covers all rows at once.
    "dense_rows": Kernel("for (int y = 0; y < three; y++) for (int x = 0; x < n; x++)"
                         "out[y * n + x] = in[y * n + x] + y;",
                         rows(lambda n: n), rows(lambda n: n)),
    "rising_rows": Kernel("for (int y = 0; y < three; y++) for (int x = 0; x < n; x++)"
                          "out[y * n + x] = in[y * n * minus_two + x] + y;",
                          rows(lambda n: n), rows(lambda n: -2 * n), in_place=False),
    "unsigned_rows": Kernel("for (unsigned y = 0; y < three; y++) for (unsigned x = 0; x < n; x++)"
                            "out[y * n + x + zero] = in[y * n + x + zero] + y;",
                            rows(lambda n: n), rows(lambda n: n)),
    "signed_bound": Kernel("for (unsigned i = zero; i < (long)n * three / 3; i++)"
                           "out[i] = in[i] + 1;"),
    "looking_ahead": Kernel("for (unsigned long i = 0; i + 2 <= (unsigned long)n; i += 2)"
                            "{ out[i] = in[i] + 1; out[i + 1] = in[i + 1] * 2; }",
                            lambda n: range(n & ~1), lambda n: range(n & ~1)),
    "wide_bound": Kernel("for (unsigned i = 0; i < (unsigned long)n * three / 3; i++)"
                         "out[i] = in[i] + 1;"),
    "table": Kernel("for (int i = 0; i < n; i++) out[i] = in[out[i] & 15];",
                    reads=lambda n: range(16), in_place=False, element="int"),
    "unsigned_index": Kernel("for (unsigned i = 0; i < n; i++) out[i + zero] = in[i + zero] + 1;"),
}

# These have no one range, so only their results are compared.
UNEVEN = {
    "triangle": Kernel("for (int y = 0; y < n; y++) for (int x = 0; x < y; x++)"
                       "out[y + x] = in[x] * 0.5f + y;"),
    "previous_row": Kernel("for (int y = 1; y < three; y++) for (int x = 0; x < n; x++)"
                           "out[y * n + x] = out[(y - 1) * n + x] + in[x];"),
    "reloaded_pitch": Kernel("in[0] = n; in[1] = 1; for (int y = 0; y < three; y++)"
                             "for (int x = 0; x < in[0]; x++) out[y * in[0] + x] = in[1] % 2 + 2;",
                             element="int"),
    "late_offset": Kernel("for (int i = 0, offset = three; i < n; i++)"
                          "{ out[i + offset] = i; offset = in[0] & 3; }", element="int"),
    "rare_row": Kernel("for (int y = 0; y < three; y++) if (y == n % 3)"
                       "for (int x = 0; x < n; x++) out[y * n + x] = in[y * n + x] + 1;"),
    "reloaded_bound": Kernel("in[0] = n; for (int i = 0; i < in[0] && i < 40; i++)"
                             "out[i] = 3 + i % 2;"
                             "in[0] = n; for (int i = 0; i < in[0]; i++) out[i] = 3;",
                             element="int"),
}

KERNEL = """
#define T {kernel.element}
void NAME({name})(T *out, T *in, int n, int minus_two, int three, unsigned zero)
{{ {kernel.body} }}
#undef T
"""

MAIN = """
#include <stdio.h>
#include <string.h>
int fell_back;
#define RUN(name, T) { \\
    void name(T *, T *, int, int, int, unsigned); \
    void plain_##name(T *, T *, int, int, int, unsigned); \\
    static T got[CELLS], expected[CELLS]; \\
    for (int n = 0; n < 12; n += n < 5 ? 1 : 3) for (int d = -REACH; d <= REACH; d++) { \\
        for (int i = 0; i < CELLS; i++) got[i] = expected[i] = i * 7 %% 23; \\
        fell_back = 0; \\
        name(got + CELLS / 2 + d, got + CELLS / 2, n, -2, 3, 0); \\
        plain_##name(expected + CELLS / 2 + d, expected + CELLS / 2, n, -2, 3, 0); \\
        printf(#name " %%d %%d %%d %%d\\n", n, d, !memcmp(got, expected, sizeof got), fell_back); \\
    } }
enum { REACH = 80, CELLS = 260 };
int main(void) { %s }
"""

HOPEFUL = """
struct job { char *out, *in; long count; };
void reloading(struct job *job)
{ for (long i = 0; i < job->count; i++) job->out[i] = job->in[i] + 1; }
void wrapping(char *restrict out, const char *restrict in, unsigned first, unsigned count)
{ for (unsigned i = 0; i < count; i++) out[i] = in[first + i] + 1; }
void wrapping_rows(char *restrict out, const char *restrict in, unsigned first, unsigned rows,
                   unsigned count)
{
    for (unsigned y = 0; y < rows; y++)
        for (unsigned x = 0; x < count; x++) out[y * count + x] = in[first + y * count + x] + 1;
}
"""

HOPEFUL_MAIN = """
#include <stdio.h>
#include <sys/mman.h>
int fell_back;
struct job { char *out, *in; long count; };
void reloading(struct job *), wrapping(char *, const char *, unsigned, unsigned);
void wrapping_rows(char *, const char *, unsigned, unsigned, unsigned);
static void show(const char *text, long number)
{ printf("%s %ld %d\\n", text, number, fell_back); fell_back = 0; }
int main(void)
{
    char out[12] = "", in[] = "ABCDEFGHIJK", shrinking[] = {1, -1, -1, -1, 0, 0, 0, 0};
    struct job job = {out, in, 9};
    reloading(&job);
    show(out, job.count);
    job = (struct job){(char *)&job.count, shrinking, 8};
    reloading(&job);
    show("overwritten", job.count);

    char *wide = mmap(0, 1L << 32, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    for (unsigned i = 0; i < 20; i++) wide[i - 10] = 'a' + i;
    for (unsigned first = -9; first != -7; first++) {
        wrapping(out, wide, first, 9);
        show(out, (int)first);
        wrapping_rows(out, wide, first, 3, 3);
        show(out, (int)first);
    }
}
"""

LAYER = """
void layer(float *out, const float *in, const float *scale, int rows, int n)
{
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < n; x++) out[y * n + x] = in[y * n + x] * scale[y];
}
"""


# In place, the accesses are apart within a row, but each row reads what the last one wrote.
SLIDING = """
void skewed(int *out, int *in)
{
    for (long y = 0; y < 4; y++) for (long x = 0; x < 8; x++)
        out[y + 2 * x] = in[y + 2 * x + 1] * 3 + 1;
}
void sliding(int *out, int *in)
{ for (long y = 0; y < 4; y++) for (long x = 0; x < 8; x++) out[y + x] = in[y + x] * 3 + 1; }
"""

SLIDING_MAIN = """
#include <stdio.h>
void skewed(int *, int *), sliding(int *, int *);
int main(void)
{
    int cells[20];
    for (int i = 0; i < 20; i++) cells[i] = i;
    skewed(cells, cells);
    sliding(cells, cells);
    for (int i = 0; i < 20; i++) printf("%d ", cells[i]);
}
"""


def mark_fallbacks(module):
    """Makes each block of a fallback set the global `fell_back`."""
    block = r"(?ms)(^fallback\d*:.*?^)(  (?:br|switch) )"
    return re.sub(block, r"\1  store i32 1, ptr @fell_back\n\2", module) + (
        "@fell_back = external global i32\n")


class VersionedCodeTest(CommandTest):
    def optimize(self, source, *settings, flags=("-O3",)):
        """Returns the optimised IR and the remarks."""
        self.write("kernels.c", source)
        self.output(CC, "-fcaif=off", *flags, "-fno-unroll-loops", "-DNAME(x)=x", "-S",
                    "-emit-llvm", "kernels.c")
        self.write("kernels.ll", self.read("kernels.ll").replace("llvm.loop.unroll.", "unused."))
        settings = [word for setting in ("jam=off", *settings) for word in ("--set", setting)]
        module = self.output(CAIF, "opt", "--level", "full", *settings, "--remarks", "remarks.yaml",
                             "-S", "kernels.ll")
        return module, self.read("remarks.yaml")

    def execute(self, module, main, *objects):
        self.write("marked.ll", mark_fallbacks(module))
        self.output(CC, "-fcaif=off", "-O2", "-Xclang", "-disable-llvm-passes", "-c", "marked.ll")
        program = self.build(main, "-fcaif=off", "-O1", "marked.o", *objects)
        return self.output(QEMU, program).splitlines()

    def test_results_never_change_and_only_overlapping_arrays_fall_back(self):
        kernels = KERNELS | UNEVEN
        source = "".join(KERNEL.format(name=name, kernel=kernels[name]) for name in kernels)
        module, remarks = self.optimize(source, "cost_model=off", "unroll_factor=4")
        self.assertEqual(set(re.findall(r" Versioned\nFunction: +'(\w+)'", remarks)), set(kernels))
        self.assertNotIn("caif.in_place", module)
        self.output(CC, "-fcaif=off", "-O0", "-DNAME(x)=plain_##x", "-c", "kernels.c")

        calls = "".join(f"RUN({name}, {kernels[name].element})" for name in kernels)
        lines = self.execute(module, MAIN % calls, "kernels.o")
        self.assertEqual(len(lines), len(kernels) * 8 * 161)
        for line in lines:
            name, *numbers = line.split()
            count, distance, is_right, fell_back = map(int, numbers)
            self.assertTrue(is_right, line)
            # A single iteration may fall back needlessly.
            if name in KERNELS and (len(KERNELS[name].writes(count)) > 2 or not fell_back):
                self.assertEqual(not fell_back, KERNELS[name].may_run_fast(count, distance), line)

    def test_reloaded_sizes_and_narrow_indices_are_trusted_only_while_they_hold(self):
        module, _ = self.optimize(HOPEFUL, "cost_model=off")
        self.assertEqual(self.execute(module, HOPEFUL_MAIN),
                         ["BCDEFGHIJ 9 0", "overwritten 2 1",
                          *["cdefghijk -9 0"] * 2, *["defghijkl -8 1"] * 2])

    def test_the_fast_version_pairs_and_lifts_and_its_check_leaves_the_nest(self):
        module, remarks = self.optimize(LAYER, "unroll_factor=4", "pack=always")
        self.assertEqual(remarks.count(" Lifted\n"), 1)
        self.assertEqual(remarks.count(" Unrolled\n"), 1)
        # Two pairs of each kind in a round of four, and one in the rest.
        self.assertEqual((module.count('asm "flw'), module.count('asm "fsw')), (3, 3))

        fallback = re.search(r"(?ms)^fallback:.*?^  br ", module)[0]
        self.assertEqual((fallback.count(" load "), fallback.count(" store ")), (2, 1))
        self.assertNotIn("noalias", fallback)
        self.assertLess(module.rindex("ptrtoint"), module.index(" phi "))

    def test_scopes_stay_true_when_the_outer_loop_is_unrolled_afterwards(self):
        def printed(kernels):
            return self.output(QEMU, self.build(SLIDING_MAIN, "-fcaif=off", "-O3", kernels))

        for setting in ("unroll=off", "unroll_factor=8"):
            with self.subTest(setting):
                module, remarks = self.optimize(SLIDING, "cost_model=off", "pack=off", setting)
                self.assertEqual(remarks.count(" Versioned\n"), 2)
                self.assertEqual(printed(self.write("fused.ll", module)), printed("kernels.c"))
                scopes = set(re.findall(r"!alias.scope (!\d+)", module))
                self.assertTrue(scopes)
                self.assertLessEqual(scopes, set(re.findall(r"decl\(metadata (!\d+)", module)))

    def test_nothing_is_versioned_for_size_or_when_switched_off(self):
        for flags, settings in ((["-Os"], ["cost_model=off"]), (["-Oz"], ["cost_model=off"]),
                                (["-O3"], ["version=off"])):
            with self.subTest(flags):
                module, remarks = self.optimize(LAYER, *settings, flags=flags)
                self.assertNotIn("fallback", module)
                self.assertNotIn(" Versioned\n", remarks)

    def test_debug_information_changes_no_decision(self):
        logs = [self.optimize(LAYER + HOPEFUL, "cost_model=off", flags=flags)[1]
                for flags in (["-O3"], ["-O3", "-g"])]
        names = [re.findall(r"Name: +(\w+)", log) for log in logs]
        self.assertEqual(names[0].count("Versioned"), 4)
        self.assertEqual(*names)

    def test_each_refusal_has_its_reason(self):
        many = "".join(f"row[{index}][i] = i;" for index in range(6))
        cases = {
            "uncheckable": "for (int i = 0; i < n; i++) out[where[i]] += in[i];",
            "loop-short": "for (int i = 0; i < (n & 1) + 2; i++) out[i] = in[i] + 1;",
            "loop-cold": "if (n == 7) { rare(); for (int i = 0; i < *where; i++) out[i] = in[i]; }",
            "loop-no-gain": "for (long i = 0; i < n; i++) out[i * n] = in[i * n] + 1;",
            "loop-not-counted": "while (*in) *out++ = *in++;",
            "too-many-checks": f"for (int i = 0; i < n; i++) {{ {many} }}",
        }
        source = "__attribute__((cold)) void rare(void);" + "".join(
            f"void f{number}(float *out, float *in, float **row, int *where, int n) {{ {body} }}"
            for number, body in enumerate(cases.values()))
        _, remarks = self.optimize(source)
        found = re.findall(r"(?s) NotVersioned\n.*?Reason: +'?([\w-]+)", remarks)
        self.assertEqual(found, list(cases))
