/*
 * Prints every counter of a long random run. The build makes this program twice, once with the
 * model unoptimised, and the two must print the same: a compiler's fault must not change a result.
 */
#include <inttypes.h>
#include <stdio.h>

#include "config/settings.h"
#include "core/random_program.h"
#include "harness/suite.h"

/* More half-predictable branches than the tables hold, so that entries compete. */
static void emit_crowded_branches(struct program *program)
{
    uint32_t random = 1;
    for (unsigned round = 0; round < 1500; round++) {
        for (unsigned site = 0; site < 100; site++) {
            random = random * 1103515245 + 12345;
            bool taken = (round % (2 + site % 5) == 0) != (random >> 26 == 0);
            emit_transfer(program, RISCV_OP_BEQ, X0, X0, program->pc + (taken ? 8 : 4));
            if (!taken) {
                emit(program, RISCV_OP_ADD, X0, X0, X0);
            }
        }
        emit_transfer(program, RISCV_OP_JAL, X0, X0, CODE);
    }
}

START_TEST(print_counters)
{
    struct program program = {0};
    emit_random_program(&program, 1, 100000);
    emit_crowded_branches(&program);
    struct tally tally = run_program(&program, "fusion=helios");
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
        printf("%" PRIu64 "\n", tally.of[counter]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, print_counters);
}
