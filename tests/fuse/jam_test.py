"""Runs the nests of jam_kernels.c under qemu, jammed and not, and reads the remarks on them."""
import pathlib
import re

from harness.commands import CC, QEMU, CommandTest

KERNELS = pathlib.Path(__file__).with_name("jam_kernels.c")
MAIN = KERNELS.with_name("jam_main.c")
TYPES = dict(re.findall(r"^KERNEL\((\w+), (\w+)\)", KERNELS.read_text(), re.MULTILINE))

REFUSALS = {
    "never_skewed": "loop-dependence",
    "never_feedback": "loop-diverges",
    "never_one_chain": "loop-diverges",
    "never_triangle": "loop-diverges",
    "never_early_exit": "loop-not-counted",
    "never_volatile": "loop-effects",
    "never_pragma": "loop-hint",
}

PRODUCT = """
float in[64], weights[64][%(columns)d], out[%(columns)d];
%(attributes)s void product(void) {
    for (int j = 0; j < %(columns)d; j++) {
        float sum = 0;
        for (int k = 0; k < 64; k++) sum += in[k] * weights[k][j];
        out[j] = sum;
    }
}
"""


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

    def product(self, *flags, columns=64, attributes=""):
        source = self.write("product.c", PRODUCT % {"columns": columns, "attributes": attributes})
        return self.compile(source, *flags).get("product", set())

    def test_jammed_nests_agree_with_stock_bit_for_bit(self):
        runs = " ".join(f"RUN({name}, {type})" for name, type in TYPES.items())
        self.succeed(CC, "-fcaif=off", "-O0", "-c", MAIN, f"-DKERNELS={runs}", "-o", "main.o")
        self.succeed(CC, "-fcaif=off", "-O3", "-c", KERNELS, "-o", "kernels.o")
        expected = self.results()

        for factor in (3, 6):
            with self.subTest(factor=factor):
                outcomes = self.compile(KERNELS, "-fcaif-set=cost_model=off",
                                        f"-fcaif-set=jam_factor={factor}")
                self.assertEqual(self.results(), expected)
                jammed = {name for name in outcomes if any(map(str.isdigit, outcomes[name]))}
                self.assertEqual(jammed, set(TYPES) - set(REFUSALS))
                for name, reason in REFUSALS.items():
                    self.assertIn(reason, outcomes[name], name)
                self.assertIn(str(min(factor, 5)), outcomes["far_dependence"])
