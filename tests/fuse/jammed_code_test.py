"""Runs the nests of jam_kernels.c under qemu, jammed and not, and reads the remarks on them."""
import pathlib
import re

from harness.commands import CC, LLVM_MAJOR, QEMU, CommandTest

KERNELS = pathlib.Path(__file__).with_name("jam_kernels.c")
MAIN = KERNELS.with_name("jam_main.c")
TYPES = dict(re.findall(r"^KERNEL\((\w+), (\w+)\)", KERNELS.read_text(), re.MULTILINE))

REFUSALS = {
    "never_skewed": "loop-dependence",
    "never_feedback": "loop-diverges",
    "never_one_chain": "loop-diverges",
    "never_wrapping": "loop-diverges",
    "never_triangle": "loop-diverges",
    "never_early_exit": "loop-not-counted",
    "never_volatile": "loop-effects",
    "never_pragma": "loop-hint",
}

# An older clang does not say that a function of libm writes only errno.
MISSED = set() if LLVM_MAJOR >= 22 else {"activation", "only_errno_wanted"}

PRODUCT = """
%(attributes)s void nest(int n, float *%(restrict)s out, const float *in, const float *weights) {
    for (int j = 0; j < %(columns)s; j++) {
        float sum = 0;
        for (int k = 0; k < 300; k++) sum += in[k] * weights[k * 200 + j];
        out[j] = sum;
    }
}
"""

# No chain to overlap and no load to share.
ELEMENTWISE = """
void nest(float (*restrict out)[500], const float (*in)[500], const float *scale) {
    for (int row = 0; row < 64; row++)
        for (int k = 0; k < 500; k++) out[row][k] = in[row][k] * scale[row];
}
"""

CONVOLUTION = """
void nest(float *restrict out, const float *in, const float *weights) {
    for (int x = 0; x < 120; x++) {
        float sum = 0;
        for (int channel = 0; channel < 100; channel++)
            for (int tap = 0; tap < 3; tap++)
                sum += in[channel * 122 + x + tap] * weights[channel * 3 + tap];
        out[x] = sum;
    }
}
"""

# If `stop` is odd, these never end, and C lets them.
ENDLESS_OUTER = """
void nest(float *restrict out, const float *in, unsigned char stop) {
    for (unsigned char j = 0;;) {
        for (int k = 0; k < 300; k++) out[k] += in[j + k];
        if ((j += 2) == stop) break;
    }
}
"""

ENDLESS_INNER = """
void nest(float *restrict out, const float *in, unsigned char stop) {
    for (int j = 0; j < 200; j++) {
        float sum = 0;
        for (unsigned char k = 0;;) {
            sum += in[j] * in[k];
            if ((k += 2) == stop) break;
        }
        out[j] = sum;
    }
}
"""


def product(columns="200", attributes="", restrict="restrict"):
    return PRODUCT % {"columns": columns, "attributes": attributes, "restrict": restrict}


def is_jammed(outcomes):
    return any(outcome.isdigit() for outcome in outcomes)


class JamTest(CommandTest):
    def compile(self, source, *flags):
        """Returns, for each function, the factors it was jammed by and the reasons for not."""
        self.succeed(CC, "-O3", "-c", source, "-o", "kernels.o", "-fcaif=full",
                     "-fcaif-remarks=remarks", *flags)
        outcomes = {}
        for remark in self.read("remarks").split("--- !"):
            if re.search(r"Name: +'?(Not)?Jammed", remark):
                function = re.search(r"Function: +'?(\w+)", remark)[1]
                outcome = re.search(r"(?:Factor|Reason): +'?([\w-]+)", remark)[1]
                outcomes.setdefault(function, set()).add(outcome)
        return outcomes

    def results(self):
        self.succeed(CC, "kernels.o", "main.o", "-lm", "-o", "program")
        return self.output(QEMU, "program").splitlines()

    def outcomes(self, source, *flags):
        return self.compile(self.write("nest.c", source), *flags).get("nest", set())

    def assembly(self, source, *flags):
        return self.output(CC, "-O3", "-S", "-o", "-", self.write("nest.c", source), "-fcaif=full",
                           "-fcaif-set=unroll=off", *flags)

    def test_jammed_nests_agree_with_stock_bit_for_bit(self):
        runs = " ".join(f"RUN({name}, {type})" for name, type in TYPES.items())
        self.succeed(CC, "-fcaif=off", "-O0", "-c", MAIN, f"-DKERNELS={runs}", "-o", "main.o")
        self.succeed(CC, "-fcaif=off", "-O3", "-c", KERNELS, "-o", "kernels.o")
        expected = self.results()

        for factor, flags in (3, ()), (6, ("-g",)):
            with self.subTest(factor=factor):
                outcomes = self.compile(KERNELS, "-fcaif-set=cost_model=off",
                                        f"-fcaif-set=jam_factor={factor}", *flags)
                self.assertEqual(self.results(), expected)
                jammed = {name for name in outcomes if is_jammed(outcomes[name])}
                self.assertEqual(jammed - MISSED, set(TYPES) - set(REFUSALS) - MISSED)
                for name, reason in REFUSALS.items():
                    self.assertIn(reason, outcomes[name], name)
                self.assertIn(str(min(factor, 5)), outcomes["far_dependence"])

        with self.subTest("chosen factors"):
            self.assertTrue(any(map(is_jammed, self.compile(KERNELS).values())))
            self.assertEqual(self.results(), expected)

    def test_a_chain_of_additions_is_jammed_unless_that_is_switched_off(self):
        self.assertTrue(is_jammed(self.outcomes(product())))
        self.assertEqual(self.outcomes(product(), "-fcaif-set=jam=off"), set())
        self.assertEqual(self.outcomes(product(), "-fcaif=paper"), set())

    def test_arrays_that_may_overlap_need_the_run_time_check(self):
        source = product(columns="n", restrict="")
        self.assertTrue(is_jammed(self.outcomes(source)))
        self.assertEqual(self.outcomes(source, "-fcaif-set=version=off"), {"loop-dependence"})

    def test_nothing_is_jammed_for_size(self):
        self.assertEqual(self.outcomes(product(), "-Os", "-fcaif-set=cost_model=off"), {"optsize"})
        self.assertEqual(self.outcomes(product(attributes="__attribute__((minsize))")), {"optsize"})

    def test_a_counter_that_may_step_over_its_bound_for_ever_is_refused(self):
        for source in ENDLESS_OUTER, ENDLESS_INNER:
            self.assertEqual(self.outcomes(source, "-fcaif-set=cost_model=off"),
                             {"loop-not-counted"})
            self.assertTrue(is_jammed(self.outcomes(source.replace("== stop", "== 200"),
                                                    "-fcaif-set=cost_model=off")))

    def test_a_nest_that_gains_nothing_is_left_to_the_unroller(self):
        self.assertEqual(self.outcomes(ELEMENTWISE), {"loop-no-gain"})

    def test_lanes_share_the_loads_of_a_sliding_window(self):
        assembly = self.assembly(CONVOLUTION, "-fcaif-set=jam_factor=6")
        # Six windows of three cover eight inputs. No iteration remains for the original loop.
        self.assertEqual(len(re.findall(r"\sflw\s", assembly)), 8 + 3)
        self.assertEqual(assembly.count("fmadd.s"), 6 * 3)

    def test_the_chosen_factor_spills_nothing_in_the_inner_loop(self):
        for source in product(), CONVOLUTION:
            blocks = re.split(r"^\.LBB\w+:", self.assembly(source), flags=re.MULTILINE)
            inner = max(blocks, key=lambda block: block.count("fmadd.s")).split("\tbne")[0]
            self.assertGreaterEqual(inner.count("fmadd.s"), 4)
            self.assertNotIn("(sp)", inner)
