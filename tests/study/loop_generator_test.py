"""A random kernel stays within the arrays that its rehearsal asks for."""
import study_path  # noqa: F401
from harness.commands import CC, QEMU, CommandTest

from loop_generator import Kernel
from random_kernels import PRELUDE, RUNTIME

# Each has a `break` on a counter inside a branch on data, so it may go on where it could have left.
# With each seed of a kernel goes one for its sizes and places, which puts it at an unmapped page.
UNCERTAIN_BREAKS = {
    15414650662026786526: 181, 4637096395672491859: 486, 6818918454292864582: 562,
    612700757376689820: 599, 17171309341572164764: 969, 7818272337264473231: 1032,
    10480874841740527992: 1066, 16261717859498880629: 1688,
}


class Rehearsal(CommandTest):
    def test_it_does_not_leave_a_loop_that_the_kernel_may_stay_in(self):
        kernels, calls = [], []
        for seed, places in UNCERTAIN_BREAKS.items():
            kernels.append(Kernel(f"kernel{places}", seed, places % 2 == 0).text())
            calls.append(f"runtime_exercise(&kernel{places}_description, {places});")
        source = self.write("kernels.c", "\n".join([PRELUDE, *kernels, "int main(void) {", *calls,
                                                    "}"]))

        self.succeed(CC, "-fcaif=off", "-O0", f"-I{RUNTIME}", source, *RUNTIME.glob("*.c"),
                     "-o", "kernels")
        self.assertEqual(len(self.output(QEMU, "kernels").splitlines()), len(kernels))
