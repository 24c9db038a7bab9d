"""Each loop transformation has a remark and a switch, and none grows code under -Os."""
import re

from harness.commands import CC, CommandTest

SOURCE = """
void scale(float *out, const float *in, const float *factor, unsigned long size) {
    for (unsigned i = 0; i < size; i++) out[i] = in[i] * *factor;
}
float dot(const float *left, const float *right, int size) {
    _Pragma("clang fp reassociate(on)")
    float sum = 0;
    for (int i = 0; i < size; i++) sum += left[i] * right[i];
    return sum;
}
void dense(float *out, const float *in, const float *weights, int rows, int columns) {
    for (int column = 0; column < columns; column++) {
        float sum = 0;
        for (int row = 0; row < rows; row++) sum += in[row] * weights[row * columns + column];
        out[column] = sum;
    }
}
"""

GROWING = {"jam": "Jammed", "version": "Versioned", "unroll": "Unrolled"}
REMARKS = {**GROWING, "lift": "Lifted", "remove_counters": "CounterRemoved",
           "split_sums": "SumSplit", "widen_counters": "Widened"}


class Switches(CommandTest):
    def passed(self, *flags):
        self.write("kernels.c", SOURCE)
        self.output(CC, *flags, "-fcaif-remarks=remarks.yaml", "-S", "-emit-llvm", "kernels.c")
        return set(re.findall(r"!Passed\nPass:.*\nName: +(\w+)", self.read("remarks.yaml")))

    def test_a_remark_comes_and_goes_with_its_switch(self):
        self.assertLessEqual(set(REMARKS.values()), self.passed("-O3"))
        for switch, remark in REMARKS.items():
            self.assertNotIn(remark, self.passed("-O3", f"-fcaif-set={switch}=off"))

    def test_no_loop_is_copied_for_small_code_even_without_the_cost_model(self):
        for level in ("-Os", "-Oz"):
            passed = self.passed(level, "-fcaif-set=cost_model=off")
            self.assertEqual(passed & set(GROWING.values()), set())
